#include "geometry/walls/curve.hpp"

#include "math/constants.hpp"

namespace carom {
namespace {

/// Where (c - position) . c' rises through zero, which it does between `low` and `high`. Newton's method, kept within.
double foot_between(const Curve& curve, const Vec& position, double low, double high) {
  double u = (low + high) / 2;
  for (int iteration = 0; iteration < 80; ++iteration) {
    const auto [point, tangent, bend] = curve.at(u);
    const double value = dot(point - position, tangent);
    const double slope = squared(tangent) + dot(point - position, bend);
    (value < 0 ? low : high) = u;
    const double step = value / slope;
    const bool is_within = slope > 0 && u - step >= low && u - step <= high;
    u = is_within ? u - step : (low + high) / 2;
    if (is_within ? std::abs(step) < 1e-9 : high - low < epsilon) break;
  }
  return u;
}

}  // namespace

Curve Curve::arc(const Vec& centre, const Vec& start, double turn) {
  const double radius = norm(start - centre);
  const double curvature = (turn > 0 ? 1 : -1) / radius;
  return {{centre, start - centre}, turn, curvature, curvature, radius * squared(2 * pi * turn) / 8};
}

Curve Curve::cubic(const std::array<Vec, 4>& coefficients) {
  Curve curve{coefficients, 0, infinity, -infinity};
  // The curvature is sampled. Between samples it passes them by less than its largest second difference.
  constexpr int samples = 16;
  std::array<double, samples + 1> curvature{};
  double margin = 0;
  for (int i = 0; i <= samples; ++i) {
    const Local local = curve.at(static_cast<double>(i) / samples);
    curvature[i] = cross(local.tangent, local.bend).z / std::max(squared(local.tangent) * norm(local.tangent), 1e-300);
    if (i >= 2) margin = std::max(margin, std::abs(curvature[i] - 2 * curvature[i - 1] + curvature[i - 2]));
    curve.bulge = std::max(curve.bulge, norm(local.bend) / 8);
  }
  curve.least_curvature = *std::min_element(curvature.begin(), curvature.end()) - margin;
  curve.most_curvature = *std::max_element(curvature.begin(), curvature.end()) + margin;
  return curve;
}

Curve::Local Curve::at(double u) const {
  if (!is_arc())
    return {c[0] + u * (c[1] + u * (c[2] + u * c[3])), c[1] + u * (2 * c[2] + 3 * u * c[3]), 2 * c[2] + 6 * u * c[3]};
  const Angle angle = u * turn < 0 ? angle_of(-u * turn) : angle_of(u * turn);
  const Vec arm = angle.cosine * c[1] + (u * turn < 0 ? -angle.sine : angle.sine) * left_of(c[1]);
  const double rate = 2 * pi * turn;
  return {c[0] + arm, rate * left_of(arm), -rate * rate * arm};
}

double Curve::nearest(const Vec& position, double from, double to) const {
  // From beyond the centre of curvature the distance can dip between two ends at which it slopes the same way.
  const Local first = at(from);
  const double farthest = norm(position - first.point) + 2 * norm(first.tangent) * (to - from);
  const int parts = is_arc() || farthest * std::max(most_curvature, -least_curvature) < 0.9 ? 1 : 4;

  double best = from;
  double least = squared(first.point - position);
  double low = from;
  bool is_nearing = dot(first.point - position, first.tangent) < 0;
  if (is_nearing) least = infinity;
  for (int part = 1; part <= parts; ++part) {
    const double high = part == parts ? to : from + (to - from) * part / parts;
    const Local end = at(high);
    const bool still_nears = dot(end.point - position, end.tangent) < 0;
    if (still_nears ? part == parts : is_nearing) {
      const double u = still_nears ? high : foot_between(*this, position, low, high);
      if (const double distance = squared(at(u).point - position); distance < least) {
        least = distance;
        best = u;
      }
    }
    is_nearing = still_nears;
    low = high;
  }
  return best;
}

}  // namespace carom
