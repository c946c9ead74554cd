#pragma once

#include <array>
#include <span>
#include <vector>

#include "soft/shapes/shape_law.hpp"
#include "soft/step/step_plan.hpp"

namespace carom::soft {

/// A body in a slot. Its centre is left at the origin.
inline Figure figure_in(const Profiles& profiles, const Particles& particles, Index slot) {
  const Attitude& attitude = particles.attitude[slot];
  return {profiles.of_kind(attitude.kind), {}, attitude.turn, particles.place[slot].radius};
}

/// Finds the forces of a block's contacts in which a shape takes part. Pairs stay in the inner list while they touch,
/// and their footings are listed afresh in each step. The first of a pair is the earlier body, whichever slots they
/// have, so no rounding depends on those and a history never flips.
class ShapeWorker {
 public:
  /// Where the results go.
  struct Output {
    const Claim& claim;
    std::vector<HeldPush>& held;
    std::size_t& held_count;
    StepTally& tally;
    std::vector<SlotContactSample>& samples;
    std::vector<Passing>& passings;
  };

  void begin_pairs(Block& block);
  /// For two slots whose bounding circles overlap. Returns whether they have stuck.
  bool push_pair(const StepPlan& plan, const Pair& pair, Block& block, Output& output);
  void end_pairs(const StepPlan& plan, Block& block, Output& output);

  void push_off_walls(const StepPlan& plan, Block& block, Output& output);

 private:
  /// Moves the pair's footings of the last step to `old_`.
  void take_old(const Pair& pair, const Block& block);
  void apply_to_pair(const StepPlan& plan, const Pair& pair, Output& output);

  /// Fills the manifold from the block's inner walls numbered `first` to `end`, which are all that are near one body.
  void meet_walls(const StepPlan& plan, const Block& block, std::size_t first, std::size_t end,
                  bool WallNow::* counts = &WallNow::exists);
  /// Welds a body to the walls that it sticks to. Returns its touches of those that it is not welded to.
  std::span<const Touch> weld_sticky(const StepPlan& plan, Index slot, Block& block, StepTally& tally);
  void apply_to_walls(const StepPlan& plan, Index slot, std::span<const Touch> touches, Output& output);

  Manifold manifold_;
  ShapeLaw law_;
  std::vector<Footing> old_;
  std::vector<Opponent> opponents_;
  std::vector<Index> sides_;
  std::vector<Touch> loose_;

  // The last step's footings that have not been taken, as a chain for each slot of the block.
  std::array<Index, Block::size> heads_{};
  std::vector<Index> next_;
  ContactList<Pair> footings_;
  ContactList<WallFooting> wall_footings_;
};

}  // namespace carom::soft
