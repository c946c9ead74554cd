#pragma once

#include <span>
#include <vector>

#include "soft/neighbours/block.hpp"
#include "soft/step/step_plan.hpp"
#include "soft/walls/wall_touch.hpp"

namespace carom::soft {

/// Finds what the walls do to the bodies of a block.
class WallWorker {
 public:
  /// Adds the forces and torques to the particles, and brings the block's contacts up to date.
  void push(const StepPlan& plan, Block& block, StepTally& tally, std::vector<SlotContactSample>& samples);

 private:
  /// How a body touches the block's inner walls numbered `first` to `end`, which are all that are near it. The result
  /// lasts until the next call.
  std::span<const WallTouch> touches_of(const StepPlan& plan, const Block& block, std::size_t first, std::size_t end,
                                        bool WallNow::* counts = &WallNow::exists);
  /// Welds a body to the walls that it sticks to. Returns its touches of those that it is not welded to.
  std::span<const WallTouch> weld_sticky(const StepPlan& plan, Index slot, std::span<const WallTouch> touches,
                                         Block& block, StepTally& tally);
  /// Lists the contacts of one body. Those numbered `first` to `end` in `old` are last step's.
  void follow(const StepPlan& plan, Index slot, std::span<const WallTouch> touches, const ContactList<WallContact>& old,
              std::size_t first, std::size_t end, StepTally& tally);
  /// For the contact that was listed last.
  void add_kinematics(const StepPlan& plan, const WallContact& contact, const Vec& earlier_normal);
  void apply(const StepPlan& plan, StepTally& tally, std::vector<SlotContactSample>& samples);

  WallTouches touches_;
  std::vector<Pair> welded_;  ///< the block's slots and walls that are, in order
  std::vector<WallTouch> loose_;
  std::vector<std::size_t> earlier_;  ///< for each touch of one body, the old contact that it goes on from

  // One entry for each contact, those that have just ended included.
  ContactList<WallContact> contacts_;
  std::vector<WallKinematics> kinematics_;
  std::vector<Force> forces_;     ///< on the wall
  std::vector<Force> torques_;    ///< on the body
  std::vector<Force> reactions_;  ///< not used
  std::vector<ContactReport> reports_;
};

}  // namespace carom::soft
