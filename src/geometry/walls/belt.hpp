#pragma once

#include <vector>

#include "geometry/walls/facets.hpp"

namespace carom {

/// The motion of a wall's surface within itself. Points and vectors are those of the wall at rest.
class Belt {
 public:
  /// On a plane.
  Belt(const Vec& velocity, const Vec& normal);
  /// On facets that are listed by their `order`. Of those that lie most nearly along `velocity`, the one that is
  /// farthest `up` goes that way, and the others follow it, so the return run of a closed belt goes back.
  Belt(const Vec& velocity, const std::vector<Facet>& facets, const Vec& up);

  [[nodiscard]] double speed() const { return speed_; }
  /// False if the velocity is at right angles to all of the surface.
  [[nodiscard]] bool runs() const;

  /// Where a body of some `size` touches it along `normal`. A plane has no `facets`.
  [[nodiscard]] Vec velocity_at(const Facets* facets, const Vec& point, const Vec& normal, double size) const;

 private:
  double speed_;
  std::vector<Vec> headings_;  ///< for each facet, of unit length or zero
};

}  // namespace carom
