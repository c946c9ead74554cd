#pragma once

#include <span>
#include <vector>

#include "soft/neighbours/block.hpp"
#include "soft/step/step_plan.hpp"
#include "soft/walls/wall_spot.hpp"
#include "soft/walls/wall_touch.hpp"

namespace carom::soft {

/// Finds what the walls do to the bodies of a block.
class WallWorker {
 public:
  /// Adds the forces and torques to the particles, and brings the block's contacts up to date.
  void push(const StepPlan& plan, Block& block, StepTally& tally, std::vector<SlotContactSample>& samples);

 private:
  /// What meets the walls: a round body, or one sphere of a clump.
  struct Ball {
    Index slot;
    Index sphere;
    const Place& place;
    const Vec& velocity;
  };
  /// A contact in a world with active walls.
  struct Spot : WallSpot {
    Vec belt;
    bool is_new = false;
  };
  /// A range in one of a block's lists.
  struct Span {
    std::size_t first;
    std::size_t end;
  };

  /// How a ball touches the block's inner walls in `near`, which are all that are near its body, or comes within
  /// `range` of them. The result lasts until the next call.
  std::span<const WallTouch> touches_of(const StepPlan& plan, const Block& block, const Ball& ball, Span near,
                                        double range, bool WallNow::* counts = &WallNow::exists);
  /// Welds a body to the walls that it sticks to. Returns its touches of those that it is not welded to.
  std::span<const WallTouch> weld_sticky(const StepPlan& plan, const Ball& ball, std::span<const WallTouch> touches,
                                         Block& block, StepTally& tally);
  /// Lists the contacts of a ball, or of all of a clump's. The block's contacts in `old` are their last step's.
  void meet(const StepPlan& plan, Block& block, const Ball& ball, Span near, Span old, StepTally& tally);
  void meet_clump(const StepPlan& plan, Block& block, Index slot, Span near, Span old, StepTally& tally);
  void follow(const StepPlan& plan, const Ball& ball, std::span<const WallTouch> touches,
              const ContactList<WallContact>& old, std::size_t first, std::size_t end, StepTally& tally);
  /// For the contact that was listed last.
  void add_kinematics(const StepPlan& plan, const Ball& ball, const WallContact& contact, const Vec& earlier_normal);
  /// Allows for that contact's wall being loaded or a belt, and notes where it is.
  void add_spot(const StepPlan& plan, const Ball& ball, const WallContact& contact);
  /// Books the belts' power, and samples the contacts of gauged walls.
  void tally_spots(const StepPlan& plan, StepTally& tally) const;
  /// Among a clump's contacts, which are those from number `first` on. See push_spheres.
  void share_dashpot(const Particles& particles, Index slot, std::size_t first);
  void apply(const StepPlan& plan, StepTally& tally, std::vector<SlotContactSample>& samples);
  /// All of that but the force, for contact `k`.
  void apply_to_clump(const StepPlan& plan, std::size_t k, const Vec& force, StepTally& tally,
                      std::vector<SlotContactSample>& samples);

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
  std::vector<Spot> spots_;
};

}  // namespace carom::soft
