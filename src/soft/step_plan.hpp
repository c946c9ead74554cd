#pragma once

#include <vector>

#include "soft/contact_kernels.hpp"
#include "soft/pair_search.hpp"
#include "soft/shares.hpp"

namespace carom::soft {

/// A wall in one step.
struct WallNow {
  Pose pose;
  Pose midway;  ///< half a step ago, like the bodies' velocities
  bool exists = true;
};

/// What is the same for every thread in one step.
struct StepPlan {
  const World& world;
  Particles& particles;
  std::span<Block> blocks;
  const Shares& shares;
  const std::vector<WallNow>& walls;
  Space space;
  ForceRule rule;
  const MoveRule& moving;
  const std::optional<Sieve>& sieve;  ///< see NeighbourLists::sieve_for_step
  Index lead;                         ///< see SortedGrid::usual_lead
  bool has_pressure;
  bool takes_scales;  ///< for the ledger
  bool is_watched;    ///< workers keep a Sighting of each contact
  bool moves_early;   ///< contacts are all that a body waits for, so it can move while it is still in the cache

  [[nodiscard]] double last_step() const { return rule.last_step; }
  /// The time for which this step's forces act.
  [[nodiscard]] double kick() const { return (rule.last_step + moving.step) / 2; }
  /// Drag is booked from the velocities, and pressure from the kinetic energy.
  [[nodiscard]] bool tallies_velocities() const { return takes_scales || world.drag > 0; }
  [[nodiscard]] bool tallies_motion() const { return tallies_velocities() || has_pressure; }
};

struct Sighting {
  Pair pair;
  bool with_wall = false;
  ContactReport report;
  Vec wall_velocity;
};

/// What one wall does to the bodies.
struct WallTally {
  OrderlessVec force;
  OrderlessSum torque;  ///< about its axis
  bool is_met = false;
};

struct StepCounts {
  std::size_t pairs = 0;
  std::size_t wall_contacts = 0;
  std::size_t pairs_begun = 0;
  std::size_t wall_contacts_begun = 0;
  double top_speed_squared = 0;
  double top_spin_squared = 0;
};

/// A step's sums. Each has the same bits however the work was shared out.
struct StepTally {
  ContactTally contacts;
  MotionTally motion;  ///< before the kick
  MotionTally spin;
  std::vector<WallTally> walls;
  OrderlessVec wrapped_moment;
  StepCounts counts;

  void merge(const StepTally& other);
};

}  // namespace carom::soft
