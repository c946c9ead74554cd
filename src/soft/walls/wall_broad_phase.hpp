#pragma once

#include <vector>

#include "soft/neighbours/block.hpp"

namespace carom::soft {

/// Lists the walls and sinks that are near bodies. A body near a periodic side is also near what lies across it, so a
/// list stays good when the body wraps.
class WallBroadPhase {
 public:
  WallBroadPhase(const World& world, const Particles& particles, double time, std::span<const Slide> slides = {});

  /// Adds to the block's outer lists what is within `skin` of the body in `slot`, and the sinks that it may
  /// have passed in the last `step`.
  void list_outer(Index slot, double skin, double step, Block& block) const;
  /// Adds one of the outer list's walls to the inner list if it is within `skin`, with the facets that are.
  void list_inner(const Pair& pair, double skin, Block& block) const;

  /// But for its Slide, no wall comes toward any body faster than this, while the bodies stay within `skin` of where
  /// they are.
  [[nodiscard]] double sweep_speed(double skin) const;

 private:
  /// How far the centres of a body's spheres may lie across a periodic side that its own has not reached.
  [[nodiscard]] double overhang(Index slot) const { return particles_.has_clumps() ? particles_.build[slot].lever : 0; }
  template <class Visit>
  void for_each_image(const Vec& position, double skin, const Visit& visit) const;
  /// The same for a body as it stands to a faceted wall at rest.
  template <class Visit>
  void for_each_resting_image(Index wall, Index slot, double skin, const Visit& visit) const;

  const World& world_;
  const Particles& particles_;
  std::vector<Pose> poses_;
};

}  // namespace carom::soft
