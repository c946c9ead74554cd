#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "setup/fill/site.hpp"

// Packs the bodies of many fills at once. Each is thrown in, largest first, where it overlaps least. The sum of the
// squared overlaps is then brought down by gradient descent with momentum, which spreads room across a region in about
// as many steps as it is bodies wide. Nudging takes the square of that.

namespace carom {
namespace {

using Ball = SphereGrid::Sphere;

/// Calls visit(clearance) for the nearest point of each wall that is within `reach`, and for the site's cylinder.
template <class Visit>
void for_each_bound(const Site& site, const Vec& centre, double reach, const Visit& visit) {
  const auto look_at = [&](const RigidWall& wall) {
    if (const Clearance nearest = wall.nearest_within(centre, reach, 0); nearest.distance < reach) visit(nearest);
  };
  for (const RigidWall& wall : site.world.walls) look_at(wall);
  if (site.region.cylinder) look_at(*site.region.cylinder);
}

/// A ball's summed overlap with walls and placed bodies. It stops adding at `enough`.
double overlap_at(const Site& site, const Ball& ball, double enough) {
  double sum = 0;
  for_each_bound(site, ball.centre, ball.radius, [&](const Clearance& wall) { sum += ball.radius - wall.distance; });
  site.grid.for_each_near(ball, [&](Index other) {
    const double distance = norm(site.world.box.nearest_image(site.grid[other].centre - ball.centre));
    sum += std::max(ball.radius + site.grid[other].radius - distance, 0.0);
    return sum < enough;
  });
  return sum;
}

void throw_in(const LooseBody& loose, Random& random) {
  constexpr int throws = 50;
  const Site& site = *loose.site;
  Ball best{{}, site.world.radius(loose.body)};
  double least = infinity;
  for (int thrown = 0; thrown < throws && least > 0; ++thrown) {
    const Ball ball{site.draw_centre(best.radius, random), best.radius};
    if (const double overlap = overlap_at(site, ball, least); overlap < least) {
      least = overlap;
      best = ball;
    }
  }
  site.grid.place(loose.body, best);
}

class Descent {
 public:
  explicit Descent(std::span<const LooseBody> loose)
      : loose_(loose), world_(loose[0].site->world), grid_(loose[0].site->grid), movers_(world_.size()) {
    for (const LooseBody& one : loose_) movers_[one.body] = {.ball = grid_[one.body], .is_loose = true};
  }

  /// Goes on until nothing overlaps, or the overlap has stopped shrinking. Returns `none`, or the worst placed body.
  Index run() {
    constexpr int least_patience = 300;
    double record = infinity;
    for (int steps = 0, record_at = 0; steps - record_at < least_patience + record_at / 4; ++steps) {
      if (is_list_stale_) list_pairs();
      const double energy = find_pushes();
      if (worst_ == none) break;
      if (energy < 0.9 * record) {
        record = energy;
        record_at = steps;
      }
      step();
    }
    update_grid();
    return worst_;
  }

 private:
  /// Bodies are pushed this share of a radius further apart than they need be, so that the search ends.
  static constexpr double margin = 1e-3;
  /// The list has the pairs that would touch if each radius were this share longer.
  static constexpr double skin = 0.4;

  struct Mover {
    Ball ball;
    Vec step;
    Vec push;
    double contacts = 0;
    bool is_loose = false;
  };

  void update_grid() {
    for (const LooseBody& one : loose_) grid_.place(one.body, movers_[one.body].ball);
  }

  /// Each pair is listed by its larger body, or by the loose one.
  void list_pairs() {
    update_grid();
    pairs_.clear();
    for (const LooseBody& one : loose_) {
      one.site->while_placing();
      const Ball& ball = movers_[one.body].ball;
      grid_.for_each_near({ball.centre, (1 + 2 * skin) * ball.radius}, [&](Index other) {
        const Ball& near = movers_[other].ball = grid_[other];
        const bool is_loose = movers_[other].is_loose;
        if (is_loose && std::pair(near.radius, other) >= std::pair(ball.radius, one.body)) return true;
        const double reach = (1 + skin) * ball.radius + (is_loose ? 1 + skin : 1) * near.radius;
        if (squared(world_.box.nearest_image(near.centre - ball.centre)) < squared(reach)) {
          pairs_.push_back({one.body, other});
        }
        return true;
      });
    }
    is_list_stale_ = false;
  }

  /// Returns the sum of the squared overlaps, each as a share of the smaller radius.
  double find_pushes() {
    double energy = 0;
    double deepest = 0;
    worst_ = none;
    const auto press = [&](Index body, const Clearance& from, double reach, double size) {
      const double depth = (reach - from.distance) / size;
      const Vec push = (depth + margin) * size * from.normal;
      movers_[body].push += push;
      ++movers_[body].contacts;
      energy += squared(depth + margin);
      if (depth > deepest) {
        deepest = depth;
        worst_ = body;
      }
      return push;
    };
    for (const LooseBody& one : loose_) {
      one.site->while_placing();
      Mover& mover = movers_[one.body];
      const double radius = mover.ball.radius;
      mover.push = {};
      mover.contacts = 0;
      // A body that just fits between two walls can do no better than touch them, to rounding.
      const double reach = radius - 4 * epsilon * (largest_component(mover.ball.centre) + radius);
      for_each_bound(*one.site, mover.ball.centre, (1 + margin) * radius,
                     [&](const Clearance& wall) { press(one.body, wall, reach, radius); });
    }
    for (const auto& [body, other] : pairs_) {
      const Ball& a = movers_[body].ball;
      const Ball& b = movers_[other].ball;
      const Vec apart = world_.box.nearest_image(a.centre - b.centre);
      const double size = std::min(a.radius, b.radius);
      if (squared(apart) >= squared(a.radius + b.radius + margin * size)) continue;
      movers_[other].push -= press(body, Clearance::of_offset(apart), a.radius + b.radius, size);
      ++movers_[other].contacts;
    }
    return energy;
  }

  /// The momentum builds up, and is dropped when it leads uphill. Sharing a push among a body's contacts keeps it
  /// stable.
  void step() {
    double downhill = 0;
    for (const LooseBody& one : loose_) downhill += dot(movers_[one.body].push, movers_[one.body].step);
    run_ = downhill < 0 ? 0 : run_ + 1;
    const double momentum = run_ / (run_ + 3);
    for (const LooseBody& one : loose_) {
      Mover& mover = movers_[one.body];
      const double radius = mover.ball.radius;
      const Vec descent = mover.push / (2 * std::max(mover.contacts, 2.0));
      Vec step = momentum * mover.step + descent;
      // A short step cannot take a body through a thin wall.
      if (const double length = norm(step); length > radius / 2) step = radius / 2 / length * step;
      const Vec centre = one.site->kept_inside({mover.ball.centre + step, radius});
      mover.step = centre - mover.ball.centre;
      mover.ball.centre = centre;
      is_list_stale_ = is_list_stale_ || squared(centre - grid_[one.body].centre) > squared((skin - margin) * radius);
    }
  }

  std::span<const LooseBody> loose_;
  const World& world_;
  SphereGrid& grid_;           ///< it has the bodies where they were when the pairs were listed
  std::vector<Mover> movers_;  ///< one for each body of the world
  std::vector<std::array<Index, 2>> pairs_;
  bool is_list_stale_ = true;
  double run_ = 0;  ///< steps since the last that went uphill
  Index worst_ = none;
};

}  // namespace

Index pack(std::span<const LooseBody> bodies, Random& random) {
  if (bodies.empty()) return none;
  const World& world = bodies[0].site->world;
  std::vector<LooseBody> largest_first(bodies.begin(), bodies.end());
  std::stable_sort(largest_first.begin(), largest_first.end(),
                   [&](const LooseBody& a, const LooseBody& b) { return world.radius(a.body) > world.radius(b.body); });
  for (const LooseBody& loose : largest_first) {
    loose.site->while_placing();
    throw_in(loose, random);
  }
  return Descent(bodies).run();
}

}  // namespace carom
