#pragma once

#include <cmath>

#include "math/constants.hpp"
#include "math/polynomial.hpp"

namespace carom {

/// The first s > 0 at which value + slope s + curve s^2 falls to zero, or infinity. Needs value >= 0.
/// Each branch avoids subtracting nearly equal numbers.
inline double first_fall(double value, double slope, double curve) {
  if (slope >= 0 && curve >= 0) return infinity;
  if (curve == 0) return value / -slope;
  const double discriminant = slope * slope - 4 * curve * value;
  if (discriminant < 0) return infinity;
  const double spread = std::sqrt(discriminant);
  return slope < 0 ? 2 * value / (spread - slope) : (slope + spread) / (-2 * curve);
}

/// The first s in [from, to] at which p falls to zero, or infinity. Needs p(from) > 0; `to` may be infinite.
/// It moves by steps that provably cannot pass a root, so it misses none, however shallow.
double first_fall(const Polynomial& p, double from, double to);

/// A bound on the size of p'' between 0 and s.
double curvature_bound(const Polynomial& p, double s);

}  // namespace carom
