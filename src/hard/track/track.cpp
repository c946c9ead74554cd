#include "hard/track/track.hpp"

#include <algorithm>
#include <numeric>

namespace carom::hard {

Track line_up(const World& world, const Surfaces& walls, const std::vector<double>& x) {
  std::vector<Index> order(world.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) { return x[a] < x[b]; });

  // A fixed body may lie within a wider fixed one, so a body's neighbour is the one whose face is nearest.
  Track track(world.size());
  const auto link = [&](auto first, const auto& last, int side) {
    const double inward = side == left ? 1 : -1;
    const auto face_of = [&](Index body) { return inward * x[body] + world.radius(body); };
    Neighbour nearest;
    double face = -infinity;
    if (const Index wall = walls.innermost(inward); wall != none) {
      nearest = Neighbour::wall(wall);
      face = walls[wall].offset;
    }
    if (world.box.period.x > 0 && world.size() > 1) {
      const Index outermost = *std::max_element(first, last, [&](Index a, Index b) { return face_of(a) < face_of(b); });
      nearest = Neighbour::body(outermost, side == left ? -1 : 1);
      face = face_of(outermost) - world.box.period.x;
    }
    for (; first != last; ++first) {
      track[*first].neighbour[side] = nearest;
      if (face_of(*first) < face) continue;
      face = face_of(*first);
      nearest = Neighbour::body(*first);
    }
  };
  link(order.begin(), order.end(), left);
  link(order.rbegin(), order.rend(), right);
  return track;
}

}  // namespace carom::hard
