#include "hard/track.hpp"

#include <algorithm>
#include <numeric>

namespace carom::hard {
namespace {

/// Of the walls that face along `facing`, only the innermost can be reached.
Neighbour innermost_wall(const World& world, double facing) {
  Neighbour found;
  for (Index wall = 0; wall < world.walls.size(); ++wall) {
    if (world.walls[wall].normal.x * facing < 0) continue;
    if (!found.exists() || world.walls[wall].offset > world.walls[found.index()].offset) found = Neighbour::wall(wall);
  }
  return found;
}

}  // namespace

Track line_up(const World& world, const Frame& frame) {
  if (world.dimensions > 1 || world.size() == 0) return {};
  std::vector<Index> order(world.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return frame.position[a].x < frame.position[b].x; });

  // A fixed body may lie within a wider fixed one, so a body's neighbour is the one whose face is nearest.
  Track track(world.size());
  const auto link = [&](auto first, const auto& last, int side, Neighbour nearest) {
    const double inward = side == left ? 1 : -1;
    double face = -infinity;
    if (nearest.exists() && nearest.is_wall()) face = world.walls[nearest.index()].offset;
    if (world.box.period.x > 0 && world.size() > 1) {
      const auto reach = [&](Index body) { return inward * frame.position[body].x + world.radius(body); };
      const Index outermost = *std::max_element(first, last, [&](Index a, Index b) { return reach(a) < reach(b); });
      nearest = Neighbour::body(outermost, side == left ? -1 : 1);
      face = reach(outermost) - world.box.period.x;
    }
    for (; first != last; ++first) {
      track[*first].neighbour[side] = nearest;
      const double own_face = inward * frame.position[*first].x + world.radius(*first);
      if (own_face < face) continue;
      face = own_face;
      nearest = Neighbour::body(*first);
    }
  };
  link(order.begin(), order.end(), left, innermost_wall(world, 1));
  link(order.rbegin(), order.rend(), right, innermost_wall(world, -1));
  return track;
}

}  // namespace carom::hard
