#pragma once

#include <array>

#include "math/elementary.hpp"

namespace carom {

/// A short piece of an arc or a spline in the plane, as c(u) for u from 0 to 1. Whoever makes one keeps it from turning
/// by more than `widest_turn`, so that a point has one nearest place on it, or nearly so.
struct Curve {
  static constexpr double widest_turn = 1.0 / 12;  ///< in whole turns

  /// A cubic is the sum of c[k] u^k. An arc has its centre in c[0], and the vector from there to its start in c[1].
  std::array<Vec, 4> c;
  double turn = 0;  ///< of an arc, in whole turns to the left; 0 for a cubic
  // Bounds on its curvature, which is positive where it turns left.
  double least_curvature = 0;
  double most_curvature = 0;
  /// No point of it is farther than this from its chord; and for a part, this x the square of its share of u.
  double bulge = 0;

  static Curve arc(const Vec& centre, const Vec& start, double turn);
  static Curve cubic(const std::array<Vec, 4>& coefficients);

  struct Local {
    Vec point;
    Vec tangent;  ///< c'(u)
    Vec bend;     ///< c''(u)
  };
  [[nodiscard]] Local at(double u) const;
  [[nodiscard]] bool is_arc() const { return turn != 0; }

  /// The u between `from` and `to` at which it is nearest to a position.
  [[nodiscard]] double nearest(const Vec& position, double from = 0, double to = 1) const;
};

}  // namespace carom
