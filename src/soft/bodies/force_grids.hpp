#pragma once

#include "soft/law/law.hpp"

namespace carom::soft {

/// The grids that forces and torques are rounded to, so that each body's sum is exact and needs no order.
///
/// The first grid is coarse enough for the strongest contact. Where that would blur the weakest force that matters, as
/// with a fine grain beside a pebble or a very stiff material, the sums have finer folds as well. A pair's two forces
/// are rounded alike, so momentum is kept exactly.
struct ForceGrids {
  double strongest_contact = 0;  ///< no sound one comes near this force
  double largest_diameter = 0;
  double force_rounder = 0;  ///< of the first fold; see rounder_for
  double torque_rounder = 0;
  Index folds = 1;

  ForceGrids() = default;
  ForceGrids(const World& world, const Laws& laws);

  [[nodiscard]] bool is_folded() const { return folds > 1; }
  /// A force as the sums take it, or as near as matters.
  [[nodiscard]] Vec rounded(const Vec& force) const {
    const Vec shift{force_rounder, force_rounder, force_rounder};
    return is_folded() ? force : (force + shift) - shift;
  }
};

}  // namespace carom::soft
