#include "hard/rest/guard.hpp"

#include <algorithm>

namespace carom::hard {
namespace {

// Lengths are shares of the smaller diameter.

/// Bodies that are pressed together part fast enough to rise this high.
constexpr double lift_height = 1e-6;

/// With nothing pressing them, bodies that close less than this between impacts are collapsing.
constexpr double collapsed_gap = 1e-10;

/// So many quick impacts in a row are still exact, which is enough for a corner or a cradle.
constexpr int patience = 8;
constexpr int most_haste = 4 * patience;

/// Impacts that carry this many times the weight of all bodies are not what holds them up.
constexpr double fierce_weights = 100;

/// Sliding round a body opens the gap with the acceleration v^2 / r.
double opening_by_curvature(const Trajectories& trajectories, const Contact& contact, const Vec& velocity) {
  const Vec sliding = across(contact.normal, velocity);
  const double radius = trajectories.radius(contact.body);
  if (!contact.other.is_wall()) return squared(sliding) / (radius + trajectories.radius(contact.other.index()));
  return trajectories.surfaces()[contact.other.index()].opening_by_curvature(contact.feature, sliding, radius,
                                                                             squared(still) * squared(velocity));
}

/// The smooth force on a body, with those of the walls that it rests on.
Load net_load_on(const Trajectories& trajectories, Index body, const Precise& time) {
  const Load load = load_on(trajectories, body, time);
  const RestingContact* rest = trajectories.rest_of(body);
  if (rest == nullptr) return load;
  return {rest->along(load.force) + rest->friction_force(load.force), (2 + rest->friction) * load.blur};
}

}  // namespace

// A pile's weight is carried by its impacts, whose rate goes as 1 / sqrt(height). A larger scene is allowed more
// height, or it would all but stand still.
Guard::Guard(const World& world)
    : quick_height_(lift_height * std::min<double>(world.size(), 1000)),
      has_moving_walls_(std::any_of(world.walls.begin(), world.walls.end(),
                                    [](const RigidWall& wall) { return wall.motion.moves(); })),
      history_(world.dimensions > 1 && (world.rules.least_restitution() < 1 || world.has_friction()) ? world.size()
                                                                                                     : 0) {}

Guard::Pace Guard::pace_of(const Trajectories& trajectories, const Contact& contact, double closing_speed,
                           const Precise& now) const {
  const Index body = contact.body;
  const Index other = contact.other.moves(trajectories.world()) ? contact.other.index() : body;
  const auto since_last = [&](Index side) {
    return (now - history_[side].last_impact) - history_[side].last_impact_rest;
  };
  const double interval = std::max(since_last(body), since_last(other));
  const double size = size_at(trajectories, contact);
  const double closed = closing_speed * interval / size;

  const bool has_collapsed = closed * size < small_length(trajectories, contact, collapsed_gap);
  if (!has_collapsed && (closed >= 10 * quick_height_ || !trajectories.forces().any())) return Pace::slow;
  const World& world = trajectories.world();
  const double acceleration = norm(load_on(trajectories, body, now).force) / world.mass[body];
  const double fall = acceleration * squared(interval) / 2 / size;
  if (!has_collapsed && !(fall > 0 && fall < quick_height_)) return Pace::slow;
  if (acceleration == 0 || has_moving_walls_) return Pace::quick;  // weight is then no measure of the forces
  const double impulse = std::min(world.mass[body], world.mass[other]) * closing_speed;
  return impulse > fierce_weights * world.free_mass * acceleration * interval ? Pace::fierce : Pace::quick;
}

bool Guard::note_impact(const Trajectories& trajectories, const Contact& contact, Pace pace) {
  const Index other = contact.other.moves(trajectories.world()) ? contact.other.index() : contact.body;
  for (const Index side : {contact.body, other}) {
    std::int8_t& haste = history_[side].haste;
    // Elastic impacts would keep a rattle hot for ever where it has no room to spread, so its count starts over.
    const bool must_cool = pace == Pace::fierce && haste >= patience + patience / 2;
    haste = static_cast<std::int8_t>(must_cool ? 0 : std::clamp(haste + (pace == Pace::slow ? -1 : 1), 0, most_haste));
  }
  return pace != Pace::slow && std::min(history_[contact.body].haste, history_[other].haste) > patience;
}

double Guard::least_parting_speed(const Trajectories& trajectories, const Contact& contact,
                                  const Vec& relative_velocity, const Precise& now) {
  const World& world = trajectories.world();
  double pressing = -opening_by_curvature(trajectories, contact, relative_velocity);
  const auto add = [&](Index body, double sign) {
    const Load load = net_load_on(trajectories, body, now);
    pressing += (sign * dot(contact.normal, load.force) - load.blur) / world.mass[body];
  };
  add(contact.body, -1);
  if (contact.other.moves(world)) add(contact.other.index(), 1);
  return pressing > 0 ? std::sqrt(2 * pressing * small_length(trajectories, contact, lift_height)) : 0;
}

double Guard::hopping_speed(const Trajectories& trajectories, const Contact& contact, const Precise& now) {
  const auto acceleration = [&](Index body) {
    return norm(load_on(trajectories, body, now).force) / trajectories.world().mass[body];
  };
  const Index other = contact.other.moves(trajectories.world()) ? contact.other.index() : contact.body;
  return std::sqrt(2 * std::max(acceleration(contact.body), acceleration(other)) *
                   small_length(trajectories, contact, lift_height));
}

}  // namespace carom::hard
