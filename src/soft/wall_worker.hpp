#pragma once

#include <span>
#include <vector>

#include "soft/block.hpp"
#include "soft/step_plan.hpp"
#include "soft/wall_touch.hpp"

namespace carom::soft {

/// Finds what the walls do to the bodies of a block.
class WallWorker {
 public:
  /// Adds the forces and torques to the particles, and brings the block's contacts up to date.
  void push(const StepPlan& plan, Block& block, StepTally& tally, std::vector<Sighting>& sightings);

 private:
  std::span<const WallTouch> touches_of(const StepPlan& plan, const Pair& pair, std::span<const Index> facets);
  /// Lists the contacts of one body with one wall. Those numbered `first` to `end` in `old` are last step's.
  void follow(const StepPlan& plan, const Pair& pair, std::span<const WallTouch> touches,
              const ContactList<WallContact>& old, std::size_t first, std::size_t end, StepTally& tally);
  /// For the contact that was listed last.
  void add_meeting(const StepPlan& plan, const WallContact& contact, const Vec& earlier_normal);
  void apply(const StepPlan& plan, StepTally& tally, std::vector<Sighting>& sightings);

  WallTouch only_touch_;
  FacetTouches facet_touches_;
  std::vector<std::uint8_t> goes_on_;

  // One entry for each contact, those that have just ended included.
  ContactList<WallContact> contacts_;
  std::vector<WallMeeting> meetings_;
  std::vector<Force> forces_;     ///< on the wall
  std::vector<Force> torques_;    ///< on the body
  std::vector<Force> reactions_;  ///< not used
  std::vector<ContactReport> reports_;
};

}  // namespace carom::soft
