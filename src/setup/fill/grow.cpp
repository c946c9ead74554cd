#include <algorithm>
#include <utility>
#include <vector>

#include "setup/fill/site.hpp"

// Places shapes. They are thrown in at random, largest first, each until it lands clear. Once that gets hard the rest
// are thrown in smaller, and then grow a little at a time while all push and turn each other out of the way, after
// Lubachevsky and Stillinger (1990). Overlaps thus stay shallow: no push could part two rods that lay across each
// other.

namespace carom {
namespace {

/// Calls visit(penetration) for the walls that a body is in, and the sides of its region that it is beyond.
template <class Visit>
void for_each_trespass(const Site& site, const PlacedBody& body, const Visit& visit) {
  const double rounding = 4 * epsilon * (largest_component(body.centre) + body.reach());
  const auto report = [&](const Penetration& found) {
    if (found.depth > rounding) visit(found);
  };
  for (const RigidWall& wall : site.world.walls) report(penetration_of(body, wall, 0));
  if (site.region.cylinder) report(penetration_of(body, *site.region.cylinder, 0));
  for (int axis = 0; axis < 2; ++axis) {
    if (site.wraps(axis)) continue;
    for (const auto& [sense, side] : {std::pair(1.0, site.region.low[axis]), {-1.0, site.region.high[axis]}}) {
      if (sense * (body.centre[axis] - side) > body.reach()) continue;
      Vec inward;
      inward[axis] = sense;
      const Vec outmost = body.farthest_along(-inward);
      report({sense * (side - outmost[axis]), inward, outmost});
    }
  }
}

class Grower {
 public:
  Grower(std::span<const LooseBody> loose, Random& random, Setup& setup)
      : loose_(loose), random_(random), setup_(setup), world_(setup.world), grid_(loose[0].site->grid) {
    setup.frame.angle.resize(world_.size());
    for (Index body = 0; body < world_.size(); ++body) seeds_.push_back({setup.placed(body)});
    std::vector<Index> to_throw;
    for (const LooseBody& one : loose) {
      seeds_[one.body].site = one.site;
      visits_left_ += 600 + 20 * world_.reach(one.body) / world_.girth(one.body);
      if (one.share == 0) to_throw.push_back(one.body);
      if (one.share > 0) resize(one.body, one.share);
    }
    std::stable_sort(to_throw.begin(), to_throw.end(),
                     [&](Index a, Index b) { return world_.reach(a) > world_.reach(b); });
    double share = 1;
    for (const Index body : to_throw) throw_in(body, share);
  }

  /// Returns `none`, or a body that found no room.
  Index run() {
    constexpr int most_rounds = 10;
    for (int round = 1; !sweep_until_stalled(); ++round) {
      // A few may have been thrown into a nook that is too small for them.
      if (round == most_rounds || visits_left_ < 0 || waiting_.size() > 4 + loose_.size() / 10) return waiting_.back();
      for (const Index body : std::vector(waiting_)) {
        double share = 1;
        throw_in(body, share);
      }
    }
    return none;
  }

 private:
  // As shares of a girth: how far a tip grows at a time, and how much further than need be bodies are pushed.
  static constexpr double growth = 0.15;
  static constexpr double margin = 2e-3;
  /// Going too far spreads the room much faster.
  static constexpr double overshoot = 1.7;

  struct Seed {
    PlacedBody placed;
    const Site* site = nullptr;  ///< null if it cannot move
    double share = 1;            ///< of its full size
    bool is_waiting = false;
  };

  void queue(Index body) {
    if (!std::exchange(seeds_[body].is_waiting, true)) waiting_.push_back(body);
  }

  void resize(Index body, double share) {
    Seed& seed = seeds_[body];
    seed.share = share;
    seed.placed.radius = share * world_.radius(body);
    grid_.place(body, {seed.placed.centre, seed.placed.reach()});
    queue(body);
  }

  void turn_to(Index body, double angle) {
    if (world_.outline(body) == nullptr) return;
    setup_.frame.angle[body] = angle;
    seeds_[body].placed.angle = angle_in_radians(angle);
  }

  [[nodiscard]] PlacedBody image_near(Index body, const Vec& point) const {
    PlacedBody image = seeds_[body].placed;
    image.centre -= world_.box.periods_in(image.centre - point);
    return image;
  }

  [[nodiscard]] bool is_clear(Index body) const {
    const Seed& seed = seeds_[body];
    bool is_inside = true;
    for_each_trespass(*seed.site, seed.placed, [&](const Penetration& /*found*/) { is_inside = false; });
    return is_inside && grid_.for_each_near({seed.placed.centre, seed.placed.reach()}, [&](Index other) {
      return other == body || penetration_of(seed.placed, image_near(other, seed.placed.centre)).depth == 0;
    });
  }

  /// `share` is lowered until the body lands clear, and the next one starts from there.
  void throw_in(Index body, double& share) {
    constexpr int throws_for_each_size = 60;
    constexpr double least_share = 0.02;
    Seed& seed = seeds_[body];
    for (int thrown = 1;; ++thrown) {
      seed.site->while_placing();
      seed.placed.radius = share * world_.radius(body);
      seed.placed.centre = seed.site->draw_centre(0, random_);
      turn_to(body, random_.uniform(-pi, pi));
      if (is_clear(body)) break;
      if (thrown % throws_for_each_size != 0) continue;
      if (share < least_share) break;
      share *= 0.9;
    }
    resize(body, share);
  }

  void push(Index body, const Nudge& nudge) {
    PlacedBody& placed = seeds_[body].placed;
    placed.centre = seeds_[body].site->kept_inside({placed.centre + nudge.shift, 0});
    if (placed.outline != nullptr) turn_to(body, setup_.frame.angle[body] + nudge.turn);
    grid_.place(body, {placed.centre, placed.reach()});
    queue(body);
  }

  /// Pushes a body out of another, or out of a wall if that is `none`. Returns the overlap as a share of a girth.
  double part(Index body, Index other, const Penetration& found) {
    const PlacedBody a = seeds_[body].placed;
    const PlacedBody b = other == none ? a : image_near(other, a.centre);
    const double girth = std::min(a.girth(), b.girth());
    const double yield = other != none && seeds_[other].site != nullptr ? a.radius / b.radius : 0;
    const double mobility =
        mobility_of(a, found.point, found.normal) + yield * mobility_of(b, found.point, found.normal);
    const Vec impulse = (overshoot * found.depth + margin * girth) / mobility * found.normal;
    push(body, nudge_of(a, found.point, impulse));
    if (yield > 0) push(other, nudge_of(b, found.point, -yield * impulse));
    return found.depth / girth;
  }

  /// Returns how far the body is from done: its deepest overlap, and the growth that it lacks.
  double tend(Index body) {
    const Seed& seed = seeds_[body];
    double deepest = 0;
    neighbours_.clear();
    grid_.for_each_near(grid_[body], [&](Index other) {
      if (other != body) neighbours_.push_back(other);
      return true;
    });
    for (const Index other : neighbours_) {
      const Penetration found = penetration_of(seed.placed, image_near(other, seed.placed.centre));
      if (found.depth > 0) deepest = std::max(deepest, part(body, other, found));
    }
    for_each_trespass(*seed.site, seed.placed,
                      [&](const Penetration& found) { deepest = std::max(deepest, part(body, none, found)); });

    const double step = 1 + growth * seed.placed.girth() / seed.placed.reach();
    if (deepest > 2 * growth && seed.placed.outline != nullptr) resize(body, std::max(seed.share / step, 1e-3));
    if (seed.share < 1 && deepest < growth / 2) resize(body, std::min(seed.share * step, 1.0));
    return deepest + 4 * (1 - seed.share);
  }

  /// Sweeps until nothing overlaps, and then returns true, or until the work left has stopped shrinking.
  bool sweep_until_stalled() {
    double record = infinity;
    for (int sweeps = 0, record_at = 0; !waiting_.empty(); ++sweeps) {
      visits_left_ -= static_cast<double>(waiting_.size());
      if (sweeps - record_at > 150 + record_at / 2 || visits_left_ < 0) return false;
      double left = 0;
      for (const Index body : std::exchange(waiting_, {})) {
        seeds_[body].site->while_placing();
        seeds_[body].is_waiting = false;
        left += tend(body);
      }
      if (left > 0.95 * record) continue;
      record = left;
      record_at = sweeps;
    }
    return true;
  }

  std::span<const LooseBody> loose_;
  Random& random_;
  Setup& setup_;
  const World& world_;
  SphereGrid& grid_;
  std::vector<Seed> seeds_;  ///< one for each body of the world
  std::vector<Index> waiting_;
  std::vector<Index> neighbours_;
  double visits_left_ = 30'000;  ///< near a jam the work shrinks for ever, so this keeps the cost in proportion
};

}  // namespace

Index grow(std::span<const LooseBody> bodies, Random& random, Setup& setup) {
  return bodies.empty() ? none : Grower(bodies, random, setup).run();
}

}  // namespace carom
