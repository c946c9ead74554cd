#include <algorithm>

#include "hard/motion/contact.hpp"
#include "hard/search/forecast.hpp"
#include "hard/shapes/touch_search.hpp"

// When a body meets a neighbour, where either is a shape.

namespace carom::hard {
namespace {

/// From a unit of time to one in which the faster of two turns by about a radian, if that is shorter or the old one was
/// only a choice. It stays short enough for a parabola to keep its digits.
double unit_for(double turn, double unit, bool is_free) {
  if (turn == 0) return unit;
  const double fitting = unit * power_of_two_below(std::min(1.5 / turn, 0x1p60));
  return is_free ? fitting : std::min(unit, fitting);
}

}  // namespace

/// Until their bounding circles meet they are as good as round.
Forecast Forecaster::contact_of_shapes(Neighbour other, double limit) const {
  const double reach = trajectories_.radius(body_);
  const Contact bounds = measure(trajectories_, body_, seen_.position, other, now_);
  if (bounds.gap > (other.is_wall() ? reach : reach + trajectories_.radius(other.index())) / 64)
    return {round_contact_with(other, limit).delay, false};
  return other.is_wall() ? shape_contact_with_wall(other, limit) : shape_contact_with_body(other, limit);
}

Series Forecaster::turning_of(Index body, double unit) const {
  return world_.outline(body) != nullptr ? trajectories_.turning(body, now_, unit) : Series();
}

Forecast Forecaster::shape_contact_with_wall(Neighbour other, double limit) const {
  TouchSearch search(trajectories_, body_, other, now_, bisect_step_, probes_);
  look_from(trajectories_.surfaces()[other.index()].wall);
  const bool is_free = view().horizon == infinity && (island_ == nullptr || island_->is_polynomial());
  const double unit =
      unit_for((std::abs(search.own().spin) + std::abs(search.other().spin)) * view().unit, view().unit, is_free);
  VecSeries place = in_the_plane(view().position[0], view().position[1]);
  place.stretch(unit / view().unit);
  Series angle = turning_of(body_, unit);
  angle[1] -= search.other().spin * unit;
  angle.keep(std::max(angle.size, 2));
  const Forecast found =
      search.run({place, turn_between(search.own(), search.other()), angle}, unit, std::min(limit, view().horizon));
  return found.delay <= view().horizon ? found : Forecast{view().horizon, false};
}

Forecast Forecaster::shape_contact_with_body(Neighbour other, double limit) const {
  TouchSearch search(trajectories_, body_, other, now_, bisect_step_, probes_);
  double unit = infinity;
  for (const Island* island : {island_, trajectories_.island_of(other.index())}) {
    if (island == nullptr) continue;
    // When its series expire, each looks again from its side.
    limit = std::min(limit, island->lifetime - (now_ - island->start));
    if (!island->is_polynomial()) unit = std::min(unit, island->unit);
  }
  const auto spin_of = [](const Solid& solid) { return solid.outline != nullptr ? std::abs(solid.spin) : 0; };
  const bool is_free = unit == infinity;
  if (is_free) unit = 1;
  unit = unit_for((spin_of(search.own()) + spin_of(search.other())) * unit, unit, is_free);

  std::array<Series, 2> apart;
  for (const int axis : {0, 1}) {
    apart[axis] = trajectories_.coordinate(body_, axis, now_, unit);
    apart[axis].add(-1, trajectories_.coordinate(other.index(), axis, now_, unit));
    apart[axis][0] -= other.shift(world_.box)[axis];
  }
  const Series frame_angle = turning_of(other.index(), unit);
  const Sweep frame({}, search.other().heading, frame_angle);
  Series angle = turning_of(body_, unit);
  angle.add(-1, frame_angle);
  angle.keep(angle.size);
  return search.run(
      {frame.turned_back(in_the_plane(apart[0], apart[1])), turn_between(search.own(), search.other()), angle}, unit,
      limit);
}

}  // namespace carom::hard
