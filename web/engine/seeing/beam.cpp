#include "beam.hpp"

#include <algorithm>
#include <cmath>

namespace carom::lab {
namespace {

/// Whether two points lie on opposite sides of a beam's line.
bool separates(const Beam& line, const Vec& a, const Vec& b) {
  const auto is_left = [&](const Vec& point) { return cross(line.to - line.from, point - line.from).z > 0; };
  return is_left(a) != is_left(b);
}

}  // namespace

Vec Beam::offset_to(const Vec& position) const {
  const Vec span = to - from;
  const double share = span == Vec{} ? 0 : std::clamp(dot(position - from, span) / dot(span, span), 0.0, 1.0);
  return position - from - share * span;
}

bool Beam::is_blocked_by(const BodyState& body, std::span<const Vec> outline) const {
  if (outline.empty()) return norm(offset_to(body.position)) < body.diameter / 2;

  const double cosine = std::cos(body.angle);
  const double sine = std::sin(body.angle);
  const auto in_outline = [&](const Vec& point) {
    const Vec arm = (point - body.position) / body.diameter;
    return Vec{cosine * arm.x + sine * arm.y, cosine * arm.y - sine * arm.x};
  };
  const Beam own{in_outline(from), in_outline(to)};
  bool starts_inside = false;
  Vec last = outline.back();
  for (const Vec& corner : outline) {
    if (separates(own, last, corner) && separates({last, corner}, own.from, own.to)) return true;
    // From inside, a ray along x crosses an odd number of edges.
    if ((last.y > own.from.y) != (corner.y > own.from.y) &&
        (cross(corner - last, own.from - last).z > 0) == (corner.y > last.y))
      starts_inside = !starts_inside;
    last = corner;
  }
  return starts_inside;
}

}  // namespace carom::lab
