#pragma once

#include <optional>
#include <span>
#include <vector>

#include "soft/neighbours/drift_gauge.hpp"
#include "soft/neighbours/pair_search.hpp"
#include "soft/neighbours/skins.hpp"
#include "soft/parallel/ghosts.hpp"
#include "soft/parallel/thread_partition.hpp"

namespace carom::soft {

/// The contacts, and the pairs that may become contacts. The latter are only a cache: when they are renewed, and how
/// wide, has no effect on the motion.
///
/// The outer list comes from the grid and lasts until some body has used up half of its skin. The inner list, which
/// is what each step looks at, is sifted from it with a much thinner skin, every few steps. Ranks renew
/// their lists together, and trade bodies and ghosts as they renew the outer ones.
class NeighbourLists {
 public:
  NeighbourLists(const World& world, const ThreadTeam& team, const HistoryLayouts& layouts,
                 const Communicator& comm = {});

  /// No body has moved farther than `distance` since the last call.
  void note_travel(double distance) {
    travel_ += distance;
    drift_ += distance;
    if (distance > 0) last_travel_ = distance;
    waste_ += unevenness_;
  }

  /// Makes the contacts and the inner lists hold every pair that touches, which may reorder the particles. `stride` is
  /// how far the fastest body moves in a `step`.
  void prepare(const World& world, const ThreadTeam& team, Particles& particles, double time, double stride,
               double step);

  /// If the prepared inner lists would hardly outlast the coming step, returns a sieve. That step must then sift every
  /// block after finding its forces, which is much cheaper than leaving it to `prepare`.
  std::optional<Sieve> sieve_for_step(const World& world, const ThreadTeam& team, const Particles& particles);

  [[nodiscard]] std::vector<Block>& blocks() { return blocks_; }
  [[nodiscard]] const ThreadPartition& partition() const { return partition_; }
  [[nodiscard]] Ghosts& ghosts() { return ghosts_; }
  /// See SortedGrid::usual_lead.
  [[nodiscard]] Index lead() const { return lead_; }

  /// Until `recall`, every body stays with its rank.
  [[nodiscard]] SavedContacts remember(const Particles& particles);
  /// Puts these contacts in place of the present ones. The lists must have been prepared at some time.
  void adopt(SavedContacts saved, const Particles& particles);
  /// The same for what `remember` gave, which is quicker.
  void recall(SavedContacts saved, const Particles& particles);

  // For a world that pours, and lists that are prepared.

  /// Calls visit(slot) for every body whose surface is within `reach` of a point, and for some others.
  template <class Visit>
  void for_each_near(const Vec& point, double reach, const Visit& visit) const {
    grid_.for_candidates(0, {point, reach}, [&](Index first, Index end) {
      for (Index slot = first; slot < end; ++slot) visit(slot);
    });
    for (Index slot = sorted_count_; slot < gauge_.size(); ++slot) visit(slot);
  }
  /// Adds a body to the particles and the lists, which must be prepared again afterwards.
  void welcome(const World& world, Particles& particles, const BodyRecord& newcomer);

 private:
  void make_blocks(Index slots);
  bool choose_inner_skin(const ThreadTeam& team, const Particles& particles);

  [[nodiscard]] double measure_drift(const ThreadTeam& team, const Particles& particles) const;
  void count_costs();
  [[nodiscard]] bool is_worth_evening_out() const {
    return waste_ * comm_.count() > 2 * (costs_.sorting + costs_.searching);
  }
  void list_newcomer(const World& world, const Particles& particles, Index newcomer);
  void sort_bodies(const World& world, const ThreadTeam& team, Particles& particles);
  void list_ghost_pairs(const ThreadTeam& team, const Particles& particles, const Space& space);
  void rebuild(const World& world, const ThreadTeam& team, Particles& particles);
  void sift(const World& world, const ThreadTeam& team, const Particles& particles);

  Communicator comm_;
  HistoryLayouts layouts_;
  bool any_fixed_ = false;

  Skins skins_;
  double inner_skin_ = 0;
  ListCosts costs_;
  int sifts_ = 0;  ///< of the present outer list

  double time_ = 0;
  double step_ = 0;
  double closing_ = 0;        ///< the most by which a gap can close in a step
  double travel_ = infinity;  ///< since the last sift; a wall's counts half
  double drift_ = 0;          ///< no body is farther than this from where it was at the last rebuild
  double last_travel_ = 0;
  double swept_ = infinity;  ///< by walls, since then
  double sweep_speed_ = 0;
  DriftGauge gauge_;

  SortedGrid grid_;
  Index sorted_count_ = 0;  ///< later slots have been filled since the grid was made
  Index most_newcomers_ = 0;
  Index newcomers_ = 0;  ///< on all ranks
  Index lead_ = 0;
  std::vector<Block> blocks_;
  ThreadPartition partition_;
  std::vector<PairSearch> searches_;  ///< one for each member of the team

  Domains domains_;
  Ghosts ghosts_;
  std::optional<double> closing_remembered_;  ///< between `remember` and `recall`
  double unevenness_ = 0;                     ///< what a step costs the busiest rank beyond its fair share
  double waste_ = 0;                          ///< and what that has added up to since the last rebuild
};

}  // namespace carom::soft
