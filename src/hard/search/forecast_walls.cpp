#include <algorithm>

#include "hard/search/forecast.hpp"
#include "hard/series/wall_series.hpp"

// When a body meets a wall. It is all worked out in the wall's frame, where the wall stands still.

namespace carom::hard {
namespace {

Polynomial component_along(const Vec& direction, const std::array<Series, 3>& vector) {
  Polynomial component;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] != 0) component.add(direction[axis], vector[axis]);
  }
  return component;
}

Vec term_of(const std::array<Series, 3>& vector, int k) { return {vector[0][k], vector[1][k], vector[2][k]}; }

Forecast sooner(const Forecast& a, const Forecast& b) { return a.delay <= b.delay ? a : b; }

}  // namespace

void Forecaster::look_from(Index wall) const {
  if (view_ && view_->wall == wall) return;
  const Surfaces& surfaces = trajectories_.surfaces();
  const Surfaces::Motion& motion = surfaces.motion_of(wall);
  View& seen = view_.emplace(View{});
  seen.wall = wall;
  seen.unit = own_unit();
  if (motion.fastest_rate() > 0) {
    seen.horizon = power_of_two_below(1 / motion.fastest_rate());
    seen.unit = island_ != nullptr && island_->lifetime < infinity ? std::min(seen.unit, seen.horizon) : seen.horizon;
  }
  for (int axis = 0; axis < world_.dimensions; ++axis)
    seen.position[axis] = trajectories_.coordinate(body_, axis, now_, seen.unit);

  if (motion.fastest_rate() == 0) {
    for (int axis = 0; axis < world_.dimensions; ++axis) {
      seen.position[axis][0] -= surfaces.elapsed(now_) * motion.velocity[axis];
      seen.position[axis][1] -= seen.unit * motion.velocity[axis];
      seen.position[axis].size = std::max(seen.position[axis].size, 2);
    }
    return;
  }
  WallSeries series;
  series.begin(surfaces, wall, now_, seen.unit);
  for (int k = 0; k <= taylor_order; ++k) {
    const Vec term = series.extend(term_of(seen.position, k), k);
    for (int axis = 0; axis < world_.dimensions; ++axis) seen.position[axis][k] = term[axis];
  }
  for (int axis = 0; axis < world_.dimensions; ++axis) seen.position[axis].keep(taylor_order + 1);
}

std::array<Series, 3> Forecaster::offset_from(const Vec& point) const {
  std::array<Series, 3> offset = view().position;
  for (int axis = 0; axis < world_.dimensions; ++axis) offset[axis][0] -= point[axis];
  return offset;
}

/// How far the centre is beyond a point, along a direction.
Polynomial Forecaster::height_along(const Vec& direction, const Vec& point) const {
  Polynomial height = component_along(direction, view().position);
  height[0] = dot(direction, term_of(view().position, 0) - point);
  return height;
}

/// The delay until a height has clearly risen through 0, or if `way` is -1 fallen.
double Forecaster::passing(const Polynomial& height, double way, double blur, double limit) const {
  Polynomial room;
  room.add(-way, height);
  room[0] = std::max(room[0], 0.0) + 64 * blur;
  return view().unit * first_fall(room, 0, limit / view().unit);
}

double Forecaster::time_to_travel(double distance, double limit) const {
  Polynomial way;
  for (Series x : view().position) {
    x[0] = 0;
    add_product(way, x, x);
  }
  Polynomial room;
  room.add(-1, way);
  room[0] = squared(distance);
  return view().unit * first_fall(room, 0, limit / view().unit);
}

Forecast Forecaster::contact_with_wall(Index surface, double limit) const {
  const Surface& wall = trajectories_.surfaces()[surface];
  const double blur = blur_ + trajectories_.surfaces().blur(surface, now_) / 4;
  if (wall.form == Primitive::plane && wall.is_steady) return contact_with_steady_plane(wall, blur, limit);

  look_from(wall.wall);
  limit = std::min(limit, view().horizon);
  Forecast forecast;
  if (wall.form == Primitive::plane) {
    Polynomial gap = height_along(wall.normal, {});
    gap[0] = gap[0] - wall.offset - trajectories_.radius(body_);
    forecast = locate(gap, blur, view().unit, limit);
  } else if (wall.form == Primitive::tube) {
    forecast = contact_with_hollow(wall.point, wall.normal, wall.radius, blur, limit);
  } else {
    forecast = contact_with_piece(wall, blur, limit);
  }
  return sooner(forecast, {view().horizon, false});
}

Forecast Forecaster::contact_with_steady_plane(const Surface& plane, double blur, double limit) const {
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
Forecast Forecaster::contact_with_hollow(const Vec& centre, const Vec& axis, double radius, double blur,
                                         double limit) const {
  const std::array<Series, 3> offset = offset_from(centre);
  const double room = radius - trajectories_.radius(body_);
  Polynomial distance_squared;
  for (int i = 0; i < 3; ++i) {
    // One component of axis x offset, whose length is the distance from the axis.
    const int next = (i + 1) % 3;
    const int last = (i + 2) % 3;
    Series component;
    if (axis[next] != 0) component.add(axis[next], offset[last]);
    if (axis[last] != 0) component.add(-axis[last], offset[next]);
    add_product(distance_squared, component, component);
  }
  Polynomial gap;
  gap.add(-1, distance_squared);
  gap[0] += room * room;
  return locate(gap, 2 * room * blur, view().unit, limit);
}

/// A body that slides along a face grazes its end, and rounding must not make that a hit.
Forecast Forecaster::contact_with_vertex(const Vec& vertex, double blur, double limit) const {
  return approach(offset_from(vertex), trajectories_.radius(body_) - 4 * blur, blur, view().unit, limit);
}

/// A body passes the ends of many pieces that it does not hit. To look again at each would cost the square of them.
Forecast Forecaster::contact_with_piece(const Surface& piece, double blur, double limit) const {
  const double clear = time_clear_of(piece, blur, limit);
  if (clear == infinity) return {};
  Forecast forecast = piece.curve ? contact_with_curve(piece, blur, limit) : contact_with_segment(piece, blur, limit);
  if (forecast.delay < 0.99 * clear && !forecast.is_contact) forecast.delay = 0.99 * clear;
  return forecast;
}

/// A delay within which the body cannot touch a piece, by conservative advancement: its chord lies behind the plane
/// through the chord's nearest point, so nothing happens until the body nears that plane. Infinity if past `limit`.
double Forecaster::time_clear_of(const Surface& piece, double blur, double limit) const {
  constexpr int most_advances = 8;
  const double reach = trajectories_.radius(body_) + 64 * blur + (piece.curve ? piece.curve->bulge : 0);
  const double end = limit / view().unit;
  if (limit < infinity) {
    if (view().travel_end != end)
      view().travel = norm({view().position[0].swing_to(end), view().position[1].swing_to(end)});
    view().travel_end = end;
    const double farthest = view().travel + reach + piece.length;
    if (squared(term_of(view().position, 0) - piece.point) > squared(farthest)) return infinity;
  }
  double s = 0;
  for (int advance = 0; advance < most_advances && s < infinity; ++advance) {
    const Vec centre = Vec{view().position[0].at(s), view().position[1].at(s)} - piece.point;
    const Vec nearest = std::clamp(dot(centre, piece.along), 0.0, piece.length) * piece.along;
    const Vec away = Clearance::of_offset(centre - nearest).normal;
    Polynomial gap = height_along(away, piece.point);
    gap[0] -= std::max(dot(away, piece.along) * piece.length, 0.0) + reach;
    if (gap.at(s) <= blur) break;
    s = first_fall(gap, s, end);
  }
  return view().unit * s;
}

/// A body is either beside a segment, where it can hit its face, or beyond an end, where it can hit that point. It
/// looks again when it has clearly passed from the one to the other.
Forecast Forecaster::contact_with_segment(const Surface& segment, double blur, double limit) const {
  const Polynomial height = height_along(segment.normal, segment.point);
  Forecast change;
  for (const Surface::End& end : segment.ends) {
    const Polynomial inside = height_along(end.inward, end.point);
    if (inside[0] >= 0) {
      change.delay = std::min(change.delay, passing(inside, -1, blur, limit));
      continue;
    }
    change = {passing(inside, 1, blur, limit), false};
    // A body that rests on one wall may pass on to another that is flush with it.
    if (change.delay < infinity && trajectories_.is_constrained(body_)) {
      change.is_contact =
          std::abs(std::abs(height.at(change.delay / view().unit)) - trajectories_.radius(body_)) <= 16 * blur;
    }
    return sooner(contact_with_vertex(end.point, blur, std::min(limit, change.delay)), change);
  }
  Polynomial gap;
  gap.add(height[0] < 0 ? -1 : 1, height);
  gap[0] -= trajectories_.radius(body_);
  return sooner(locate(gap, blur, view().unit, std::min(limit, change.delay)), change);
}

/// The same for a bent piece. One that is tight can have both ends and its face near at once, so it is looked at often.
Forecast Forecaster::contact_with_curve(const Surface& piece, double blur, double limit) const {
  const Curve& curve = *piece.curve;
  const double radius = trajectories_.radius(body_);
  const Vec position = term_of(view().position, 0);
  const double u = curve.nearest(position);
  Forecast forecast;
  const auto consider = [&](const Forecast& candidate) {
    forecast = sooner(forecast, candidate);
    limit = std::min(limit, forecast.delay);
  };
  if (piece.is_tight_for(radius)) {
    consider({time_to_travel(std::max(norm(position - curve.at(u).point) - radius, 0.02 * radius), limit), false});
    for (const Surface::End& end : piece.ends) consider(contact_with_vertex(end.point, blur, limit));
  }

  if (const Surface::End& end = piece.ends[u < 0.5 ? 0 : 1];
      (u == 0 || u == 1) && dot(position - end.point, end.inward) < 0) {
    consider({passing(height_along(end.inward, end.point), 1, blur, limit), false});
    consider(contact_with_vertex(end.point, blur, limit));
  } else if (!curve.is_arc()) {
    consider(contact_with_cubic(piece, u, blur, limit));
  } else {
    for (const Surface::End& either : piece.ends)
      consider({passing(height_along(either.inward, either.point), -1, blur, limit), false});
    const double bend = norm(curve.c[1]);
    if (norm(position - curve.c[0]) > bend) {
      consider(approach(offset_from(curve.c[0]), bend + radius, blur, view().unit, limit));
    } else if (bend > radius) {
      consider(contact_with_hollow(curve.c[0], {0, 0, 1}, bend, blur, limit));
    }
  }
  return forecast;
}

/// The gap to a cubic's face is a series, by way of the parameter of its nearest point.
Forecast Forecaster::contact_with_cubic(const Surface& piece, double u, double blur, double limit) const {
  const double radius = trajectories_.radius(body_);
  FootSeries foot;
  foot.begin(*piece.curve, u, term_of(view().position, 0));
  const double side = foot.height(0) < 0 ? -1 : 1;
  const double first_gap = side * foot.height(0) - radius;
  if (foot.regularity() < (first_gap > 0.02 * radius ? 0.3 : 1e-6))
    return {time_to_travel(std::max(first_gap, 1e-4 * radius), limit), false};

  // The unit is about the time in which the foot could leave the piece.
  const double way = piece.length * std::min(foot.regularity(), 1.0);
  const double passage = time_to_travel(way, std::min(limit, island_ != nullptr ? island_->lifetime : infinity));
  if (passage == infinity && limit == infinity) return {};
  if (limit == 0) return {};
  const double unit = power_of_two_below(std::min(passage, 2 * limit));
  std::array<Series, 3> position = view().position;
  for (Series& x : position) x.stretch(unit / view().unit);
  Polynomial gap;
  Polynomial before;
  Polynomial after;
  gap.size = before.size = after.size = taylor_order + 1;
  for (int k = 0; k <= taylor_order; ++k) {
    if (k > 0) foot.extend(term_of(position, k), k);
    gap[k] = k == 0 ? first_gap : side * foot.height(k);
    before[k] = foot.pace() * foot.place()[k];
    after[k] = (k == 0 ? foot.pace() : 0) - before[k];
  }
  double end = 2;
  const auto tail = [&](const Polynomial& series) {
    return std::ldexp(std::abs(series[taylor_order - 1]) + end * std::abs(series[taylor_order]),
                      (taylor_order - 1) * std::ilogb(end));
  };
  while (end > 0x1p-40 && (tail(gap) > blur || tail(before) > 16 * blur)) end /= 2;

  Forecast change{unit * end, false};
  for (Polynomial* room : {&before, &after}) {
    (*room)[0] += 64 * blur;
    change.delay = std::min(change.delay, unit * first_fall(*room, 0, end));
  }
  return sooner(locate(gap, blur, unit, std::min(limit, change.delay)), change);
}

}  // namespace carom::hard
