#include <algorithm>
#include <numeric>
#include <utility>

#include "setup/fill/site.hpp"

// Bodies are thrown in at random, largest first, each until it lands clear. That alone stalls at 55% of an area or
// 38% of a volume, so in a denser fill the last ones land anywhere and all are then nudged apart.

namespace carom {
namespace {

using Sphere = SphereGrid::Sphere;

class Nudger {
 public:
  Nudger(Site& site, Index first, std::size_t count) : site_(site), first_(first), queued_(count) {}

  void queue(Index body) {
    if (!queued_[body - first_]) waiting_.push_back(body);
    queued_[body - first_] = true;
  }

  /// Sweeps until nothing overlaps, or until the overlap has stopped shrinking.
  bool run() {
    constexpr std::size_t least_patience = 100'000;
    const std::size_t patience = std::max(least_patience, 20 * queued_.size());
    double record = infinity;
    std::size_t visits_since_record = 0;
    // A large body among fine ones has thousands of neighbours, so those are counted too.
    while (!waiting_.empty() && visits_since_record < patience && tests_since_record_ / 200 < patience) {
      const std::vector<Index> sweep = std::exchange(waiting_, {});
      double overlap = 0;
      for (const Index body : sweep) {
        site_.while_placing();
        queued_[body - first_] = false;
        overlap += nudge(body);
      }
      visits_since_record += sweep.size();
      if (overlap < 0.9 * record) {
        record = overlap;
        visits_since_record = tests_since_record_ = 0;
      }
    }
    return waiting_.empty();
  }

 private:
  /// Pushes one body and its neighbours out of each other. Returns the overlap that it found.
  double nudge(Index body) {
    const World& world = site_.world;
    Sphere sphere = site_.grid[body];
    neighbours_.clear();
    site_.grid.for_each_near(sphere, [&](Index other) {
      if (other != body) neighbours_.push_back(other);
      return true;
    });

    tests_since_record_ += neighbours_.size();

    // Going a little too far spreads the room much faster, and lets the search end.
    const auto push_for = [&](double overlap) { return 1.7 * overlap + 1e-3 * sphere.radius; };
    double found = 0;
    for (const Index other : neighbours_) {
      const Sphere neighbour = site_.grid[other];
      const Vec apart = world.box.nearest_image(sphere.centre - neighbour.centre);
      const double distance = norm(apart);
      const double overlap = sphere.radius + neighbour.radius - distance;
      if (overlap <= 0) continue;
      found += overlap;
      const Vec push = push_for(overlap) * (distance > 0 ? apart / distance : Vec{1});
      const bool yields = other >= first_;
      sphere.centre += yields ? push / 2 : push;
      if (yields) move(other, {neighbour.centre - push / 2, neighbour.radius});
    }
    const auto leave = [&](const RigidWall& wall) {
      const Clearance nearest = wall.nearest_within(sphere.centre, sphere.radius, 0);
      const double overlap = sphere.radius - nearest.distance;
      if (overlap <= 4 * epsilon * (std::abs(wall.offset) + sphere.radius)) return;
      found += overlap;
      sphere.centre += push_for(overlap) * nearest.normal;
    };
    for (const RigidWall& wall : world.walls) leave(wall);
    if (site_.region.cylinder) leave(*site_.region.cylinder);
    if (found > 0) move(body, sphere);
    return found;
  }

  void move(Index body, const Sphere& sphere) {
    site_.grid.place(body, {site_.kept_inside(sphere), sphere.radius});
    queue(body);
  }

  Site& site_;
  Index first_;
  std::vector<bool> queued_;
  std::vector<Index> waiting_;
  std::vector<Index> neighbours_;
  std::size_t tests_since_record_ = 0;
};

}  // namespace

std::optional<std::vector<Vec>> scatter(Site& site, const std::vector<double>& radii, Random& random) {
  const Index first = site.world.size();
  std::vector<Index> largest_first(radii.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::stable_sort(largest_first.begin(), largest_first.end(), [&](Index a, Index b) { return radii[a] > radii[b]; });

  Nudger nudger(site, first, radii.size());
  int throws_allowed = 1000;
  for (const Index i : largest_first) {
    site.while_placing();
    Sphere sphere{{}, radii[i]};
    bool clear = false;
    for (int thrown = 0; thrown < throws_allowed && !clear; ++thrown) {
      sphere.centre = site.draw_centre(sphere.radius, random);
      clear = site.is_clear(sphere);
    }
    site.grid.place(first + i, sphere);
    if (!clear) {
      throws_allowed = 4;
      nudger.queue(first + i);
    }
  }
  if (!nudger.run()) return std::nullopt;

  std::vector<Vec> centres(radii.size());
  for (Index i = 0; i < centres.size(); ++i) centres[i] = site.grid[first + i].centre;
  return centres;
}

}  // namespace carom
