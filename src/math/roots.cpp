#include "math/roots.hpp"

#include <algorithm>

namespace carom {
namespace {

/// No root lies beyond this (Fujiwara's bound, rounded up to a power of two).
double last_root_bound(const Polynomial& p, int degree) {
  int exponent = -1000;
  for (int k = 0; k < degree; ++k) {
    if (p[k] != 0) exponent = std::max(exponent, (std::ilogb(p[k]) - std::ilogb(p[degree])) / (degree - k));
  }
  return std::ldexp(1.0, std::min(exponent + 3, 1000));
}

struct Local {
  double value = 0;
  double slope = 0;
  double curvature = 0;
};

/// Value and slope at s, and the curvature bound up to `end`. One loop, so that the three chains overlap.
Local examine(const Polynomial& p, int degree, double s, double end) {
  Local local;
  for (int k = degree; k >= 0; --k) {
    local.slope = local.slope * s + local.value;
    local.value = local.value * s + p[k];
    if (k >= 2) local.curvature = local.curvature * end + k * (k - 1) * std::abs(p[k]);
  }
  return local;
}

}  // namespace

double curvature_bound(const Polynomial& p, double s) { return examine(p, p.size - 1, s, s).curvature; }

double first_fall(const Polynomial& p, double from, double to) {
  int degree = p.size - 1;
  while (degree > 0 && p[degree] == 0) --degree;
  if (degree <= 2) {
    const double s = from + first_fall(std::max(p.at(from), 0.0), p.slope_at(from), p[2]);
    return s <= to ? s : infinity;
  }
  if (to == infinity) to = last_root_bound(p, degree);
  if (p[0] > p.swing_to(to)) return infinity;

  // Within a window, p stays above the parabola of its value, its slope and its worst curvature there. Going to that
  // parabola's root is safe, and converges like Newton's method.
  double s = from;
  double window = to - from;
  while (s < to) {
    const Local local = examine(p, degree, s, std::min(s + window, to));
    if (local.value <= 0 && local.slope < 0) return s;
    const double safe = first_fall(std::max(local.value, 0.0), local.slope, -local.curvature / 2);
    if (!(safe >= window / 64) && window > 0x1p-10 * s && window > 0x1p-900) {
      window /= 16;  // the bound came from far ahead; a closer look gives a longer step
      if (!(safe > 0)) continue;
    } else if (safe <= epsilon * s) {
      if (local.slope < 0) return s;
      s += 2 * epsilon * s;  // touched zero without falling through
      if (s == 0) return 0;
      continue;
    } else if (safe >= window) {
      s += window;
      window *= 4;
      continue;
    }
    s += safe;
  }
  return infinity;
}

}  // namespace carom
