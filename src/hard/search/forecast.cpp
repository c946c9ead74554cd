#include "hard/search/forecast.hpp"

#include <algorithm>

#include "hard/search/locate.hpp"
#include "math/roots.hpp"

namespace carom::hard {
namespace {

Polynomial component_along(const Vec& direction, const std::array<Series, 3>& vector) {
  Polynomial component;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] != 0) component.add(direction[axis], vector[axis]);
  }
  return component;
}

}  // namespace

Forecaster::Forecaster(const Trajectories& trajectories, Index body, const Precise& now, double bisect_step)
    : trajectories_(trajectories),
      world_(trajectories.world()),
      body_(body),
      now_(now),
      bisect_step_(bisect_step),
      island_(trajectories.island_of(body)),
      seen_(trajectories.kinematics(body, now)),
      blur_(epsilon * (largest_component(seen_.position) + trajectories.radius(body))) {}

Forecast Forecaster::contact_with(Neighbour other, double limit) const {
  if (other.is_wall()) return contact_with_wall(other.index(), limit);
  const bool fall_alike = island_ == nullptr && trajectories_.flight(other.index()).since < infinity;
  if (fall_alike && bisect_step_ == 0) return {free_flight_contact(other), true};
  return contact_with_body(other, limit);
}

/// Two bodies that fall alike close in a straight line: |r + v t| = reach.
double Forecaster::free_flight_contact(Neighbour other) const {
  const Kinematics partner = trajectories_.kinematics(other.index(), now_);
  const Vec r = partner.position - seen_.position + other.shift(world_.box);
  const Vec v = partner.velocity - seen_.velocity;
  const double closing = -dot(r, v);
  if (closing <= 0) return infinity;
  const double reach = trajectories_.radius(body_) + trajectories_.radius(other.index());
  if (world_.dimensions == 1) return std::max(std::abs(r.x) - reach, blur_) / std::abs(v.x);

  // The two forms of the discriminant are equal; each keeps its digits where the other loses them.
  const double excess = std::max(squared(r) - reach * reach, 2 * reach * blur_);
  const double discriminant = excess < 16 * reach * reach ? closing * closing - squared(v) * excess
                                                          : squared(v) * reach * reach - squared(cross(r, v));
  return discriminant > 0 ? excess / (closing + std::sqrt(discriminant)) : infinity;
}

/// The body's centre, seen from a point that moves with a surface.
std::array<Series, 3> Forecaster::offset_from(const Surface& surface, const Vec& point) const {
  const double elapsed = trajectories_.surfaces().elapsed(now_);
  std::array<Series, 3> offset;
  for (int axis = 0; axis < world_.dimensions; ++axis) {
    offset[axis] = trajectories_.coordinate(body_, axis, now_, own_unit());
    offset[axis][0] -= point[axis] + elapsed * surface.velocity[axis];
    offset[axis][1] -= own_unit() * surface.velocity[axis];
    offset[axis].size = std::max(offset[axis].size, 2);
  }
  return offset;
}

Forecast Forecaster::contact_with_wall(Index surface, double limit) const {
  const Surface& wall = trajectories_.surfaces()[surface];
  const RestingContact* rest = trajectories_.rest_of(body_);
  const bool rests_on_it = rest != nullptr && rest->stands_on(surface);
  const double blur = blur_ + trajectories_.surfaces().blur(surface, now_) / 4;
  if (wall.form == Primitive::plane) return rests_on_it ? Forecast{} : contact_with_plane(wall, blur, limit);
  if (wall.form == Primitive::tube) return contact_with_tube(wall, blur, limit);

  // A body passes the ends of many segments that it does not hit. To look again at each would cost the square of them.
  const std::array<Series, 3> offset = offset_from(wall, wall.point);
  const double clear = time_clear_of(wall, offset, blur, limit);
  if (clear == infinity) return {};
  Forecast forecast = contact_with_segment(wall, offset, rests_on_it, blur, limit);
  if (forecast.delay < 0.99 * clear && !forecast.is_contact) forecast.delay = 0.99 * clear;
  return forecast;
}

Forecast Forecaster::contact_with_plane(const Surface& plane, double blur, double limit) const {
  Polynomial gap;
  for (int axis = 0; axis < world_.dimensions; ++axis) {
    if (plane.normal[axis] != 0) gap.add(plane.normal[axis], trajectories_.coordinate(body_, axis, now_, own_unit()));
  }
  const double advance = dot(plane.normal, plane.velocity);
  gap[0] = gap[0] - (plane.offset + advance * trajectories_.surfaces().elapsed(now_)) - trajectories_.radius(body_);
  gap[1] -= advance * own_unit();
  gap.size = std::max(gap.size, 2);
  return locate(gap, blur, own_unit(), limit);
}

/// The centre stays within R - r of the axis.
Forecast Forecaster::contact_with_tube(const Surface& tube, double blur, double limit) const {
  const std::array<Series, 3> offset = offset_from(tube, tube.point);
  const double room = tube.radius - trajectories_.radius(body_);
  Polynomial distance_squared;
  for (int axis = 0; axis < 3; ++axis) {
    // One component of axis x offset, whose length is the distance from the axis.
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    Series component;
    if (tube.normal[next] != 0) component.add(tube.normal[next], offset[last]);
    if (tube.normal[last] != 0) component.add(-tube.normal[last], offset[next]);
    add_product(distance_squared, component, component);
  }
  Polynomial gap;
  gap.add(-1, distance_squared);
  gap[0] += room * room;
  return locate(gap, 2 * room * blur, own_unit(), limit);
}

/// A delay within which the body cannot touch a segment, by conservative advancement: the segment lies behind the
/// plane through its nearest point, so nothing happens until the body reaches that plane. Infinity if past `limit`.
double Forecaster::time_clear_of(const Surface& segment, const std::array<Series, 3>& offset, double blur,
                                 double limit) const {
  constexpr int most_advances = 8;
  const double reach = trajectories_.radius(body_) + 64 * blur;
  double s = 0;
  for (int advance = 0; advance < most_advances && s < infinity; ++advance) {
    const Vec centre{offset[0].at(s), offset[1].at(s)};
    const Vec nearest = std::clamp(dot(centre, segment.along), 0.0, segment.length) * segment.along;
    const Vec away = Clearance::of_offset(centre - nearest).normal;
    Polynomial gap = component_along(away, offset);
    gap[0] -= std::max(dot(away, segment.along) * segment.length, 0.0) + reach;
    if (gap.at(s) <= blur) break;
    s = first_fall(gap, s, limit / own_unit());
  }
  return own_unit() * s;
}

/// A body is either beside a segment, where it can hit its face, or beyond an end, where it can hit that point. It
/// looks again when it has clearly passed from the one to the other.
Forecast Forecaster::contact_with_segment(const Surface& segment, const std::array<Series, 3>& offset, bool rests_on_it,
                                          double blur, double limit) const {
  const double unit = own_unit();
  const Polynomial along = component_along(segment.along, offset);
  const Polynomial height = component_along(segment.normal, offset);
  const auto passing = [&](double mark, double way) {
    Polynomial room;
    room.add(-way, along);
    room[0] = std::max(room[0] + way * mark, 0.0) + 64 * blur;
    return unit * first_fall(room, 0, limit / unit);
  };

  if (!rests_on_it && (along[0] < 0 || along[0] > segment.length)) {
    const double mark = along[0] < 0 ? 0 : segment.length;
    Forecast change{passing(mark, along[0] < 0 ? 1 : -1), false};
    // A body that rests on one wall may pass on to another that is flush with it.
    if (change.delay < infinity && trajectories_.rest_of(body_) != nullptr) {
      change.is_contact = std::abs(std::abs(height.at(change.delay / unit)) - trajectories_.radius(body_)) <= 16 * blur;
    }
    // A body that slides along a face grazes its end, and rounding must not make that a hit.
    const Forecast hit = approach(offset_from(segment, segment.point + mark * segment.along),
                                  trajectories_.radius(body_) - 4 * blur, blur, unit, std::min(limit, change.delay));
    return hit.delay <= change.delay ? hit : change;
  }

  const Forecast change{std::min(passing(0, -1), passing(segment.length, 1)), rests_on_it};
  if (rests_on_it) return change;
  Polynomial gap;
  gap.add(height[0] < 0 ? -1 : 1, height);
  gap[0] -= trajectories_.radius(body_);
  const Forecast hit = locate(gap, blur, unit, std::min(limit, change.delay));
  return hit.delay <= change.delay ? hit : change;
}

Forecast Forecaster::contact_with_body(Neighbour other, double limit) const {
  double unit = own_unit();
  if (const Island* island = trajectories_.island_of(other.index())) {
    // When its series expire, the partner looks again from its side.
    limit = std::min(limit, island->lifetime - (now_ - island->start));
    unit = island_ != nullptr ? std::min(unit, island->unit) : island->unit;
  }
  const double reach = trajectories_.radius(body_) + trajectories_.radius(other.index());
  const Vec shift = other.shift(world_.box);
  std::array<Series, 3> apart;
  for (int axis = 0; axis < world_.dimensions; ++axis) {
    apart[axis] = trajectories_.coordinate(other.index(), axis, now_, unit);
    apart[axis].add(-1, trajectories_.coordinate(body_, axis, now_, unit));
    apart[axis][0] += shift[axis];
  }

  if (world_.dimensions > 1) return approach(apart, reach, blur_, unit, limit);
  Polynomial gap;
  gap.add(apart[0][0] > 0 ? 1 : -1, apart[0]);
  gap[0] -= reach;
  return locate(gap, blur_, unit, limit);
}

/// When the length of `apart` falls to `reach`.
Forecast Forecaster::approach(const std::array<Series, 3>& apart, double reach, double blur, double unit,
                              double limit) const {
  const double distance = norm({apart[0][0], apart[1][0], apart[2][0]});
  if (limit < infinity) {
    const double end = limit / unit;
    if (distance - reach > norm({apart[0].swing_to(end), apart[1].swing_to(end), apart[2].swing_to(end)}) + blur)
      return {};
  }
  // A squared distance cannot resolve a contact from far off, so that takes a closer look.
  const double target = std::max(reach, distance / 16);
  Polynomial gap;
  for (int axis = 0; axis < world_.dimensions; ++axis) add_product(gap, apart[axis], apart[axis]);
  gap[0] -= target * target;
  Forecast forecast = locate(gap, 2 * reach * blur, unit, limit);
  forecast.is_contact = forecast.is_contact && target == reach;
  return forecast;
}

Forecast Forecaster::locate(Polynomial& gap, double blur, double unit, double limit) const {
  if (bisect_step_ == 0) return {unit * first_fall(gap, clear_start(gap, blur, limit / unit), limit / unit), true};

  constexpr double steps_ahead = 32;
  const double elapsed = now_.value() - bisect_step_ * std::floor(now_.value() / bisect_step_);
  const double first_step = bisect_step_ - std::clamp(elapsed, 0.0, bisect_step_);
  const double horizon = first_step + steps_ahead * bisect_step_;
  const double end = std::min(limit, horizon) / unit;
  const double s =
      bisect_to_contact(gap, clear_start(gap, blur, end), end, first_step / unit, bisect_step_ / unit, probes_);
  for (std::size_t i = 0; probes_ != nullptr && i < probes_->size(); ++i) (*probes_)[i] *= unit;
  return s < infinity ? Forecast{unit * s, true} : Forecast{horizon, false};
}

double Forecaster::escape_from(const Vec& centre, double distance, double limit) const {
  if (island_ == nullptr && world_.gravity == Vec{}) return straight_escape(seen_, centre, distance);
  Polynomial offset_squared;
  for (int axis = 0; axis < world_.dimensions; ++axis) {
    Series offset = trajectories_.coordinate(body_, axis, now_, own_unit());
    offset[0] -= centre[axis];
    add_product(offset_squared, offset, offset);
  }
  Polynomial room;
  room.add(-1, offset_squared);
  room[0] += distance * distance;
  return room[0] > 0 ? own_unit() * first_fall(room, 0, limit / own_unit()) : 0;
}

}  // namespace carom::hard
