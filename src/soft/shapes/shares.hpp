// How much of the energy k depth^2 / 2 a point of contact holds. Each share is smooth in the bodies' poses, so the
// force, which is the gradient, is continuous. docs/soft-contacts.md describes the rule.
#pragma once

#include <algorithm>
#include <type_traits>

#include "soft/shapes/profile.hpp"

namespace carom::soft {

/// Gives the points and directions of the body that presses. As Duals they follow its shift, and its turn about
/// `pivot`.
template <class Number>
struct Carrier {
  Vec2 pivot;

  [[nodiscard]] Planar<Number> point(const Vec2& at) const {
    if constexpr (std::is_same_v<Number, double>) {
      return at;
    } else {
      return {{at.x, 1, 0, pivot.y - at.y}, {at.y, 0, 1, at.x - pivot.x}};
    }
  }
  [[nodiscard]] static Planar<Number> direction(const Vec2& way) {
    if constexpr (std::is_same_v<Number, double>) {
      return way;
    } else {
      return {{way.x, 0, 0, -way.y}, {way.y, 0, 0, way.x}};
    }
  }
};

/// 0 up to `low` and 1 from `high` on, with no kink.
template <class Number>
Number smooth_step(const Number& x, double low, double high) {
  if (value_of(x) >= high) return Number{1};
  if (value_of(x) <= low) return Number{0};
  const Number u = (1 / (high - low)) * (x - low);
  return u * u * (3 - 2 * u);
}

/// The larger, with the kink rounded off where they are within `band`.
template <class Number>
Number smooth_max(const Number& a, const Number& b, double band) {
  const Number& larger = value_of(a) > value_of(b) ? a : b;
  const Number closeness = band + (value_of(a) > value_of(b) ? b - a : a - b);
  return value_of(closeness) > 0 ? larger + (0.25 / band) * closeness * closeness : larger;
}

/// A corner presses on a side that it faces: neither of its own sides dives behind that by more than 10 to 30 degrees.
/// So the corners of stacked boxes press on each other's tops, and not on the flanks that they are level with. A sharp
/// tip may dive less, or it would face both ways.
template <class Number>
Number facing_share(const Corner& corner, const Planar<Number>& normal) {
  const Planar<Number> out = Carrier<Number>::direction(corner.normal);
  const Planar<Number> in = Carrier<Number>::direction(corner.other_normal);
  if (std::min(value_of(inner(out, normal)), value_of(inner(in, normal))) > 0.5) return Number{0};
  const double low = -0.5 * corner.dive;
  return smooth_step(wedge(out, normal), low, low / 3) * smooth_step(wedge(normal, in), low, low / 3);
}

/// Past the end of a side the contact goes on either with the next side, or with that end against the side that trails
/// the corner: whichever turns less. The share is handed over across the bisector of that turn, within 0.3 of the
/// depth. `sense` is 1 at the side's last end and -1 at its first.
template <class Number>
Number end_share(const Planar<Number>& corner, const Planar<Number>& trailing_normal, const Number& depth,
                 const Corner& end, double sense) {
  constexpr double width = 0.3;
  const Planar<Number> offset = corner - end.point;
  const Number short_of = -sense * wedge(end.normal, offset);
  const Number behind = -inner(end.normal, offset);
  const auto short_of_bisector = [&](const auto& next_normal) {
    const auto cosine = inner(end.normal, next_normal);
    const auto sine = sense * wedge(end.normal, next_normal);
    // Both (1 + c, s) and (s, 1 - c) point half way round, and their sum never vanishes.
    const auto half = direction_of(Planar<std::decay_t<decltype(sine)>>{1 + cosine + sine, 1 - cosine + sine});
    return (half.x * short_of - half.y * behind) / depth;
  };
  if (value_of(short_of) > 0 && value_of(short_of) > 16 * value_of(depth) && inner(end.normal, end.other_normal) > -0.9)
    return Number{1};

  Number margin{};
  if (end.turn >= 0) {
    margin = short_of_bisector(end.other_normal);
  } else {
    // A hollow holds a corner by both its sides.
    const double cosine = std::max(inner(end.normal, end.other_normal), 0.0);
    margin = (cosine * short_of + std::sqrt(std::max(1 - cosine * cosine, 0.0)) * behind) / depth;
  }
  if (end.weight > 0 && value_of(margin) < 1.2 * width)
    margin = margin + end.weight * (smooth_max(margin, short_of_bisector(-trailing_normal), width / 5) - margin);
  return smooth_step(margin, -width, width);
}

/// An arc holds what it stands out beyond an end that is `way` along the contact from it. The end holds the rest.
template <class Number>
Number bulge_share(const Number& way, double curvature, const Number& depth) {
  if (value_of(way) <= 0) return Number{0};
  const Number rest = 1 - (curvature / 2) * way * way / depth;
  return value_of(rest) > 0 ? 1 - rest * rest : Number{1};
}

}  // namespace carom::soft
