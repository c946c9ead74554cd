#include "hard/search/forecast.hpp"

#include <algorithm>

#include "hard/search/locate.hpp"
#include "math/roots.hpp"

namespace carom::hard {

Forecaster::Forecaster(const Trajectories& trajectories, Index body, const Precise& now, double bisect_step)
    : trajectories_(trajectories),
      world_(trajectories.world()),
      body_(body),
      now_(now),
      bisect_step_(bisect_step),
      island_(trajectories.island_of(body)),
      seen_(trajectories.kinematics(body, now)),
      blur_(epsilon * (largest_component(seen_.position) + trajectories.radius(body))) {}

/// Whether the body's island answers for this neighbour. Its series show when a lasting contact ends, or passes on to
/// the next piece of a wall.
bool Forecaster::is_held_off(Neighbour other) const {
  if (trajectories_.passes_through(body_, other)) return true;
  if (island_->is_stepped())
    return other.moves(world_) ? trajectories_.island_of(other.index()) == island_ : island_->lifetime < infinity;
  if (trajectories_.are_shapes(body_, other)) return false;  // other features of theirs may yet meet
  return std::any_of(island_->constraints.begin(), island_->constraints.end(), [&](const Constraint& held) {
    if (held.kind != Constraint::contact) return false;
    if (held.body != body_)
      return !other.is_wall() && held.body == other.index() && held.other == other.mirrored(body_);
    if (held.other == other) return true;
    if (!held.other.is_wall() || !other.is_wall()) return false;
    const Surfaces& surfaces = trajectories_.surfaces();
    const Surface& piece = surfaces[held.other.index()];
    const auto leads_there = [&](int end) {
      if (piece.ends[end].next != other.index()) return false;
      if (piece.ends[end].is_smooth && !surfaces[other.index()].is_tight_for(trajectories_.radius(body_))) return true;
      return held.feature == Feature::vertex &&
             piece.end_near(surfaces.pose_of(piece.wall, now_).at_rest(seen_.position)) == end;
    };
    return leads_there(0) || leads_there(1);
  });
}

Forecast Forecaster::contact_with(Neighbour other, double limit) const {
  if (island_ != nullptr && trajectories_.is_constrained(body_) && is_held_off(other)) return {};
  return trajectories_.are_shapes(body_, other) ? contact_of_shapes(other, limit) : round_contact_with(other, limit);
}

Forecast Forecaster::round_contact_with(Neighbour other, double limit) const {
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

  const auto [first_step, horizon] = BisectSteps(now_.value(), bisect_step_);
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
