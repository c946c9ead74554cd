#pragma once

#include <optional>
#include <vector>

#include "soft/neighbours/drift_gauge.hpp"
#include "soft/neighbours/pair_search.hpp"
#include "soft/neighbours/skins.hpp"
#include "soft/parallel/ghosts.hpp"
#include "soft/parallel/thread_partition.hpp"

namespace carom::soft {

/// The broad phase: the pairs that may become contacts. They are only a cache, so when they are renewed, and how wide,
/// has no effect on the motion.
///
/// The outer list comes from the grid and lasts until some body has used up half of its skin. The inner list, which
/// is what each step looks at, is sifted from it with a much thinner skin, every few steps. All ranks renew theirs
/// together. `Stepper::prepare_lists` shows the order of the calls.
class VerletLists {
 public:
  /// What the lists are of.
  struct Subject {
    const World& world;
    const ThreadTeam& team;
    const ThreadPartition& partition;
    Particles& particles;
    std::vector<Block>& blocks;
    const Box& box;
    std::span<const Slide> slides = {};
  };

  /// They hold every pair with a gap of less than `range`.
  VerletLists(const World& world, const ThreadTeam& team, double range, const Communicator& comm = {});

  /// No body has moved farther than `distance` since the last call, and turning has moved no clump's sphere farther
  /// than `sweep`. That wears out the inner lists alone, since the outer ones are of bounding spheres.
  void note_travel(double distance, double sweep = 0) {
    travel_ += distance + sweep;
    last_sweep_ = sweep;
    drift_ += distance;
    if (distance > 0) last_travel_ = distance;
    waste_ += unevenness_;
  }
  /// Nor has any loaded wall slid farther than this.
  void note_slide(double distance) {
    swept_ += distance;
    travel_ += distance / 2;
    if (distance > 0) last_slide_ = distance;
  }
  /// The bodies and those walls have been put back to where they were before that.
  void note_return() {
    drift_ += last_travel_;
    swept_ += last_slide_;
  }
  /// The contacts have been replaced, so the inner lists are no longer the rest.
  void spoil_inner() { travel_ = infinity; }

  /// Whether the inner lists still hold at `time`. `stride` is how far the fastest body moves in a `step`.
  bool hold_at(double time, double stride, double step);
  /// Chooses the skin of new inner lists. False if the outer ones have too little left for it.
  bool begin_inner(const Subject& of);
  /// Chooses the skin of new outer lists, and sorts the particles for them.
  void sort(const Subject& of);
  /// Makes the outer lists, once the blocks and the ghosts follow the sorted particles.
  void rebuild(const Subject& of, const Ghosts& ghosts);
  void sift(const Subject& of);

  /// If inner lists that hold would hardly outlast the coming step, returns a sieve. That step must then sift every
  /// block after finding its forces, which is much cheaper than a pass of its own.
  std::optional<Sieve> sieve_for_step(const Subject& of);

  /// The inner lists hold every pair that had a gap of less than this.
  [[nodiscard]] double inner_reach() const { return range_ + inner_skin_; }
  /// And the outer ones, less than this.
  [[nodiscard]] double outer_reach() const { return range_ + skins_.outer(); }
  /// The most by which a gap can close in a step.
  [[nodiscard]] double closing() const { return closing_; }
  /// The widest gap between a body and a ghost that it needs, if contacts may have opened by `opening` since they were
  /// last looked at.
  [[nodiscard]] double ghost_margin(double opening) const;
  [[nodiscard]] std::vector<Index> class_ends() const { return grid_.class_ends(); }
  /// See SortedGrid::usual_lead.
  [[nodiscard]] Index lead() const { return lead_; }

  // For a world that pours, and lists that hold.

  [[nodiscard]] Index most_newcomers() const { return most_newcomers_; }
  [[nodiscard]] double newcomer_margin() const { return outer_reach() + 2 * drift_; }
  /// Calls visit(slot) for every body whose surface is within `reach` of a point, and for some others.
  template <class Visit>
  void for_each_near(const Vec& point, double reach, const Visit& visit) const {
    grid_.for_candidates(0, {point, reach}, [&](Index first, Index end) {
      for (Index slot = first; slot < end; ++slot) visit(slot);
    });
    for (Index slot = sorted_count_; slot < gauge_.size(); ++slot) visit(slot);
  }
  /// Takes in a poured body without being made again. Its slot is `none` on a rank that it is not near.
  void add(const Subject& of, const Ghosts& ghosts, Index newcomer);

 private:
  [[nodiscard]] Sieve sieve(const Subject& of) const {
    return {{of.world, of.particles, time_, of.slides}, inner_reach()};
  }
  [[nodiscard]] double measure_drift(const Subject& of) const;
  void count_costs(const std::vector<Block>& blocks);
  [[nodiscard]] bool is_worth_evening_out() const {
    return waste_ * comm_.count() > 2 * (costs_.sorting + costs_.searching);
  }
  void list_ghost_pairs(const Subject& of, const Ghosts& ghosts, const Space& space);

  Communicator comm_;
  double range_;
  bool any_fixed_ = false;
  bool is_gauged_;  ///< in a box that moves or is sheared, a body's coordinates do not tell how far it has drifted
  double widest_pair_ = 0;  ///< in a sheared box, the most that two bodies' radii come to; else 0

  Skins skins_;
  double inner_skin_ = 0;
  ListCosts costs_;
  double cost_of_looks_ = 0;  ///< on this rank
  int sifts_ = 0;             ///< of the present outer list
  double unevenness_ = 0;     ///< what a step costs the busiest rank beyond its fair share
  double waste_ = 0;          ///< and what that has added up to since the last rebuild

  double time_ = 0;
  double step_ = 0;
  double closing_ = 0;
  double travel_ = infinity;  ///< since the last sift; a wall's counts half
  double drift_ = 0;          ///< no body is farther than this from where it was at the last rebuild
  double last_travel_ = 0;
  double last_sweep_ = 0;
  double last_slide_ = 0;
  double swept_ = infinity;  ///< by walls, since then
  double sweep_speed_ = 0;
  DriftGauge gauge_;

  SortedGrid grid_;
  Index sorted_count_ = 0;  ///< later slots have been filled since the grid was made
  Index most_newcomers_ = 0;
  Index newcomers_ = 0;  ///< on all ranks
  Index lead_ = 0;
  std::vector<PairSearch> searches_;  ///< one for each member of the team
};

}  // namespace carom::soft
