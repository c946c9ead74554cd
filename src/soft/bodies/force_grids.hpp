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
  // A force and a torque as the sums take them, or as near as matters. A wall's books must have what the body gets.
  [[nodiscard]] Vec rounded(const Vec& force) const { return rounded_by(force_rounder, force); }
  [[nodiscard]] Vec rounded_torque(const Vec& torque) const { return rounded_by(torque_rounder, torque); }

 private:
  [[nodiscard]] Vec rounded_by(double rounder, const Vec& term) const {
    const Vec shift{rounder, rounder, rounder};
    return is_folded() ? term : (term + shift) - shift;
  }
};

}  // namespace carom::soft
