#pragma once

#include <optional>
#include <span>
#include <vector>

#include "soft/drift_gauge.hpp"
#include "soft/pair_search.hpp"
#include "soft/shares.hpp"
#include "soft/skins.hpp"

namespace carom::soft {

/// The contacts, and the pairs that may become contacts. The latter are only a cache: when they are renewed, and how
/// wide, has no effect on the motion.
///
/// The outer list comes from the grid and lasts until some body has used up half of its skin. The inner list, which
/// is what each step looks at, is sifted from it with a much thinner skin, every few steps.
class NeighbourLists {
 public:
  /// The contacts at one moment, with the body that was then in each slot.
  struct Remembered {
    std::vector<BlockContacts> contacts;
    std::vector<Index> body;
  };

  NeighbourLists(const World& world, const Team& team, const memory::Widths& widths);

  /// No body has moved farther than `distance` since the last call.
  void note_travel(double distance) {
    travel_ += distance;
    drift_ += distance;
    if (distance > 0) last_travel_ = distance;
  }

  /// Makes the contacts and the inner lists hold every pair that touches, which may reorder the particles. `stride` is
  /// how far the fastest body moves in a `step`.
  void prepare(const World& world, const Team& team, Particles& particles, double time, double stride, double step);

  /// If the prepared inner lists would hardly outlast the coming step, returns a sieve. That step must then sift every
  /// block after finding its forces, which is much cheaper than leaving it to `prepare`.
  std::optional<Sieve> sieve_for_step(const World& world, const Team& team, const Particles& particles);

  [[nodiscard]] std::vector<Block>& blocks() { return blocks_; }
  [[nodiscard]] const Shares& shares() const { return shares_; }
  /// See SortedGrid::usual_lead.
  [[nodiscard]] Index lead() const { return lead_; }

  [[nodiscard]] Remembered remember(const Particles& particles) const;
  /// Puts these contacts in place of the present ones. The lists must have been prepared at some time.
  void adopt(Remembered remembered, const Particles& particles);
  /// The same for what `remember` gave, which is quicker.
  void recall(Remembered remembered, const Particles& particles);

  // For a world that pours, and lists that are prepared.

  /// Calls visit(slot) for every body whose surface is within `reach` of a point, and for some others.
  template <class Visit>
  void for_each_near(const Vec& point, double reach, const Visit& visit) const {
    grid_.for_candidates(0, {point, reach}, [&](Index first, Index end) {
      for (Index slot = first; slot < end; ++slot) visit(slot);
    });
    for (Index slot = sorted_count_; slot < gauge_.size(); ++slot) visit(slot);
  }
  /// Takes in the body that was just given the last slot. The lists must be prepared again afterwards.
  void welcome(const World& world, const Particles& particles);

 private:
  void make_blocks(Index slots);
  bool choose_inner_skin(const Team& team, const Particles& particles);

  [[nodiscard]] double measure_drift(const Team& team, const Particles& particles) const;
  void count_costs();
  void rebuild(const World& world, const Team& team, Particles& particles);
  void sift(const World& world, const Team& team, const Particles& particles);

  memory::Widths widths_;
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
  Index lead_ = 0;
  std::vector<Block> blocks_;
  Shares shares_;
  std::vector<PairSearch> searches_;  ///< one for each member of the team
};

}  // namespace carom::soft
