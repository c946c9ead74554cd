#include "geometry/shapes/biarcs.hpp"

#include <algorithm>
#include <array>

namespace carom {
namespace {

Edge arc_along(const Vec& from, const Vec& first_direction, const Vec& to, const Vec& last_direction) {
  const double sine = cross(first_direction, last_direction).z / norm(first_direction + last_direction);
  return Edge::between(from, to, sine != 0 ? norm(to - from) / (2 * sine) : 0);
}

/// Two arcs that have the ends and directions of a part of a curve, and share a direction where they meet.
std::array<Edge, 2> biarc_between(const Curve::Local& first, const Curve::Local& last) {
  const Vec chord = last.point - first.point;
  const auto direction_of = [&](const Vec& tangent) {
    return unit(dot(tangent, chord) > 0 ? tangent : chord);  // at a cusp it has none
  };
  const Vec out = direction_of(first.tangent);
  const Vec in = direction_of(last.tangent);
  const double ahead = dot(chord, out + in);
  const double leg = squared(chord) / (ahead + std::sqrt(squared(ahead) + squared(out - in) * squared(chord)));
  const Vec join = (first.point + last.point + leg * (out - in)) / 2;
  const Vec direction = unit(chord - leg * (out + in));
  return {arc_along(first.point, out, join, direction), arc_along(join, direction, last.point, in)};
}

/// Halves the part from u = `low` to `high` until a biarc fits it.
void add_biarcs(const Curve& cubic, double low, double high, double tolerance, std::vector<Edge>& edges) {
  const Curve::Local first = cubic.at(low);
  const Curve::Local last = cubic.at(high);
  if (first.point == last.point) return;
  const std::array arcs = biarc_between(first, last);
  const auto is_near = [&](double share) {
    const Vec point = cubic.at(low + share * (high - low)).point;
    return std::min(norm(point - arcs[0].nearest_to(point)), norm(point - arcs[1].nearest_to(point))) <= tolerance;
  };
  if (high - low <= 1.0 / 512 || (is_near(1.0 / 3) && is_near(0.5) && is_near(2.0 / 3))) {
    edges.insert(edges.end(), arcs.begin(), arcs.end());
    return;
  }
  add_biarcs(cubic, low, (low + high) / 2, tolerance, edges);
  add_biarcs(cubic, (low + high) / 2, high, tolerance, edges);
}

}  // namespace

std::vector<Edge> biarcs_along(const Curve& cubic, double tolerance) {
  std::vector<Edge> edges;
  add_biarcs(cubic, 0, 1, tolerance, edges);
  return edges;
}

}  // namespace carom
