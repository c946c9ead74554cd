#include "hard/search/shells.hpp"

#include <algorithm>

#include "math/elementary.hpp"

namespace carom::hard {
namespace {

constexpr Index few_bodies = 24;
constexpr double skin_growth = 1.25;

/// Of the smallest radius. To renew a shell costs more in space.
double thinnest_skin(int dimensions) { return dimensions < 3 ? 0.5 : 0.65; }

/// Below this many neighbours a shell grows; past 2.5 times as many it shrinks.
std::size_t fewest_neighbours(int dimensions) { return dimensions == 2 ? 4 : 8; }

}  // namespace

Shells::Shells(const Trajectories& trajectories) : neighbours_(trajectories.world().size()) {
  const World& world = trajectories.world();
  if (world.size() + trajectories.surfaces().size() / 8 <= few_bodies && !world.box.any_periodic()) {
    for (Index body = 0; body < world.size(); ++body) {
      trajectories.surfaces().for_each_near(world, {}, infinity,
                                            [&](Index surface) { neighbours_.append(body, Neighbour::wall(surface)); });
      for (Index other = 0; other < world.size(); ++other) {
        if (other != body) neighbours_.append(body, Neighbour::body(other));
      }
    }
    return;
  }

  // Two shells then span less than a period, so only adjacent images can meet.
  for (int axis = 0; axis < world.dimensions; ++axis) {
    if (world.box.period[axis] > 0) shortest_period_ = std::min(shortest_period_, world.box.period[axis]);
  }
  thickest_ = shortest_period_ / 4;
  double smallest = infinity;
  for (Index body = 0; body < world.size(); ++body) smallest = std::min(smallest, world.reach(body));
  thinnest_ = std::min(thinnest_skin(world.dimensions) * smallest, thickest_);
  grid_ = SphereGrid(world.box, 1.001 * (1 + thinnest_skin(world.dimensions)) * smallest);
  grid_.reserve(world.size());
  for (Index body = 0; body < world.size(); ++body) {
    fit(trajectories, body, trajectories.flight(body).position, thinnest_);
    list_found(trajectories, body);
    for (const Neighbour other : found_) {
      if (other.moves(world)) neighbours_.append(other.index(), other.mirrored(body));
    }
  }
}

/// Lists the shells that overlap `shell`. Gives up, returning false, once there are more than `most`.
[[gnu::flatten]] bool Shells::find_neighbours(const World& world, Index body, const SphereGrid::Sphere& shell,
                                              std::size_t most) {
  if (!grid_.find_overlapping(shell, most, overlapping_)) return false;
  found_.clear();
  const Vec& period = world.box.period;
  for (const Index other : overlapping_) {
    const Vec apart = grid_[other].centre - shell.centre;
    const double reach = shell.radius + grid_[other].radius;
    const auto from = [&](int axis) { return period[axis] > 0 && apart[axis] - period[axis] > -reach ? -1 : 0; };
    const auto to = [&](int axis) { return period[axis] > 0 && apart[axis] + period[axis] < reach ? 1 : 0; };
    if (other == body) continue;
    if (largest_component(apart) + reach <= shortest_period_) {
      found_.push_back(Neighbour::body(other));
      continue;
    }
    for (int z = from(2); z <= to(2); ++z) {
      for (int y = from(1); y <= to(1); ++y) {
        for (int x = from(0); x <= to(0); ++x) {
          const Neighbour image = Neighbour::body(other, x, y, z);
          if (squared(apart + image.shift(world.box)) < reach * reach) found_.push_back(image);
        }
      }
    }
  }
  return true;
}

/// Gives a body a shell of at most this skin that is not crowded, and finds the shells that it overlaps.
void Shells::fit(const Trajectories& trajectories, Index body, const Vec& position, double skin) {
  const auto shell = [&] { return SphereGrid::Sphere{position, trajectories.radius(body) + skin}; };
  const std::size_t crowd = 5 * fewest_neighbours(trajectories.world().dimensions) / 2;
  while (!find_neighbours(trajectories.world(), body, shell(), skin > 1.001 * thinnest_ ? crowd : none)) {
    skin = std::max(skin / skin_growth, thinnest_);
  }
  grid_.place(body, shell());
}

void Shells::list_found(const Trajectories& trajectories, Index body) {
  neighbours_.clear(body);
  if (trajectories.is_fixed(body)) return;
  trajectories.surfaces().for_each_near(trajectories.world(), grid_[body].centre, grid_[body].radius,
                                        [&](Index surface) { neighbours_.append(body, Neighbour::wall(surface)); });
  for (const Neighbour other : found_) neighbours_.append(body, other);
}

void Shells::renew(const Trajectories& trajectories, Index body, const Vec& position) {
  const World& world = trajectories.world();
  const std::span<const Neighbour> old = neighbours_[body];
  const double skin = grid_[body].radius - trajectories.radius(body);
  const bool is_lonely = old.size() < fewest_neighbours(world.dimensions);

  // A body in a crowd rattles in a cage, and is now at its edge. A shell that follows it halfway finds the middle.
  Vec centre = position;
  if (skin <= 1.001 * thinnest_ && 2 * old.size() >= 3 * fewest_neighbours(world.dimensions)) {
    const Vec middle = position + 0.5 * world.box.nearest_image(grid_[body].centre - position);
    if (world.box.excess(middle) == Vec{}) centre = middle;
  }
  fit(trajectories, body, centre, is_lonely ? std::min(skin * skin_growth, thickest_) : skin);

  // Most neighbours stay, and their lists are left alone.
  const auto lacks = [](const auto& list, Neighbour other) { return std::count(list.begin(), list.end(), other) == 0; };
  for (const Neighbour other : old) {
    if (lacks(found_, other) && other.moves(world)) neighbours_.remove(other.index(), other.mirrored(body));
  }
  for (const Neighbour other : found_) {
    if (lacks(old, other) && other.moves(world)) neighbours_.append(other.index(), other.mirrored(body));
  }
  list_found(trajectories, body);
}

}  // namespace carom::hard
