#include "hard/shells.hpp"

#include <algorithm>

#include "math/elementary.hpp"

namespace carom::hard {
namespace {

constexpr Index few_bodies = 24;
constexpr double skin_growth = 1.25;

/// Below this many neighbours a shell grows; at twice as many it shrinks.
std::size_t fewest_neighbours(int dimensions) { return dimensions == 2 ? 5 : 10; }

}  // namespace

Shells::Shells(const World& world, const Frame& frame) : neighbours_(world.size()) {
  if (world.size() <= few_bodies && !world.box.any_periodic()) {
    for (Index body = 0; body < world.size(); ++body) {
      for (Index other = 0; other < world.size(); ++other) {
        if (other != body) neighbours_[body].push_back(Neighbour::body(other));
      }
      for (Index wall = 0; wall < world.walls.size(); ++wall) neighbours_[body].push_back(Neighbour::wall(wall));
    }
    return;
  }

  // Two shells then span less than a period, so only adjacent images can meet.
  for (int axis = 0; axis < world.dimensions; ++axis) {
    if (world.box.period[axis] > 0) thickest_ = std::min(thickest_, world.box.period[axis] / 4);
  }
  double smallest = infinity;
  for (Index body = 0; body < world.size(); ++body) smallest = std::min(smallest, world.radius(body));
  thinnest_ = std::min(0.4 * smallest, thickest_);
  skin_.assign(world.size(), thinnest_);
  grid_ = SphereGrid(world.box, 1.7 * smallest);
  for (Index body = 0; body < world.size(); ++body) join(world, body, frame.position[body]);
}

/// Lists the shells and walls that overlap `shell`. Gives up, returning false, once there are more than `most` shells.
bool Shells::find_neighbours(const World& world, Index body, const SphereGrid::Sphere& shell, std::size_t most) {
  found_.clear();
  const Vec& period = world.box.period;
  const bool complete = grid_.for_each_near(shell, [&](Index other) {
    const Vec apart = grid_[other].centre - shell.centre;
    const double reach = shell.radius + grid_[other].radius;
    if (other == body || squared(world.box.nearest_image(apart)) >= reach * reach) return true;
    const auto from = [&](int axis) { return period[axis] > 0 && apart[axis] - period[axis] > -reach ? -1 : 0; };
    const auto to = [&](int axis) { return period[axis] > 0 && apart[axis] + period[axis] < reach ? 1 : 0; };
    for (int z = from(2); z <= to(2); ++z) {
      for (int y = from(1); y <= to(1); ++y) {
        for (int x = from(0); x <= to(0); ++x) {
          const Neighbour image = Neighbour::body(other, x, y, z);
          if (squared(apart + image.shift(world.box)) < reach * reach) found_.push_back(image);
        }
      }
    }
    return found_.size() <= most;
  });
  for (Index wall = 0; wall < world.walls.size(); ++wall) {
    if (world.walls[wall].distance(shell.centre) < shell.radius) found_.push_back(Neighbour::wall(wall));
  }
  return complete;
}

void Shells::join(const World& world, Index body, const Vec& position) {
  double& skin = skin_[body];
  const auto shell = [&] { return SphereGrid::Sphere{position, world.radius(body) + skin}; };
  const std::size_t crowd = 2 * fewest_neighbours(world.dimensions);
  while (!find_neighbours(world, body, shell(), skin > thinnest_ ? crowd : none)) {
    skin = std::max(skin / skin_growth, thinnest_);
  }
  grid_.place(body, shell());

  // Lists grow by small steps, since doubling would be a third of the memory of a large gas.
  const auto append = [](std::vector<Neighbour>& list, Neighbour neighbour) {
    if (list.size() == list.capacity()) list.reserve(list.size() + list.size() / 4 + 6);
    list.push_back(neighbour);
  };
  for (const Neighbour other : found_) {
    if (!world.fixed(body)) append(neighbours_[body], other);
    if (other.moves(world)) append(neighbours_[other.index()], other.mirrored(body));
  }
}

void Shells::renew(const World& world, Index body, const Vec& position) {
  for (const Neighbour other : neighbours_[body]) {
    if (!other.moves(world)) continue;
    std::vector<Neighbour>& list = neighbours_[other.index()];
    *std::find(list.begin(), list.end(), other.mirrored(body)) = list.back();
    list.pop_back();
  }
  if (neighbours_[body].size() < fewest_neighbours(world.dimensions)) {
    skin_[body] = std::min(skin_[body] * skin_growth, thickest_);
  }
  neighbours_[body].clear();
  join(world, body, position);
}

}  // namespace carom::hard
