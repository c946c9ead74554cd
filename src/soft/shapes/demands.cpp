#include "soft/shapes/demands.hpp"

#include <algorithm>

#include "geometry/shapes/overlap.hpp"
#include "soft/clumps/demands.hpp"

namespace carom::soft {
namespace {

/// `depth` is what plain geometry says. Where that is deep and the manifold does not see it, they lie across each
/// other.
StartOverlap overlap_in(const Manifold& manifold, double depth, double girth) {
  StartOverlap overlap;
  for (const Touch& touch : manifold.touches()) overlap.depth = std::max(overlap.depth, touch.overlap);
  overlap.is_through = manifold.is_through() || (depth > 0.3 * girth && overlap.depth < depth / 4);
  return overlap;
}

PlacedBody placed_body(const World& world, const Frame& frame, Index body, const Vec& centre) {
  return {world.outline(body), world.diameter[body] / 2, centre, angle_in_radians(frame.angle_of(body))};
}

}  // namespace

bool is_driven_round(const World& world) {
  return std::any_of(world.loads.begin(), world.loads.end(), [&](const Load& load) {
    return load.thrust != Vec{} || (load.torque != Vec{} && (!world.is_round(load.body) || world.has_arms));
  });
}

Proportions::Proportions(const World& world) : world_(world) {
  for (const Kind& kind : world.kinds) {
    if (!kind.clump || quickness_.contains(kind.clump.get())) continue;
    quickness_[kind.clump.get()] = quickness_of(*kind.clump);
    stacking_ = std::max(stacking_, stacking_of(*kind.clump));
  }
  if (!world.has_outlines) return;
  profiles_ = std::make_unique<const Profiles>(world);
  for (Index kind = 0; kind < world.kinds.size(); ++kind) {
    const Profile* profile = profiles_->of_kind(kind);
    corners_.push_back(profile != nullptr ? std::max(profile->corners_within(profile->thinnest / 25), 2.0) : 1);
  }
}

double Proportions::thickness(Index body) const {
  if (const Clump* clump = world_.clump(body)) return world_.scale(body) * thickness_of(*clump);
  const Profile* profile = profiles_ ? profiles_->of_kind(world_.kind[body]) : nullptr;
  if (profile == nullptr) return world_.radius(body);
  // A face has two springs, and a corner is seldom hit with all the mass behind it.
  return std::min(2 * world_.reach(body) * profile->thinnest, 1.4 * world_.radius(body));
}

double Proportions::quick_mass(Index body) const {
  const double mass = world_.mass[body];
  if (const Clump* clump = world_.clump(body)) return mass / std::max(quickness_.at(clump) / 2, stacking_);
  if (world_.outline(body) == nullptr) return mass / stacking_;
  // Two farthest corners never meet, so half of the worst will do.
  return 2 * mass /
         std::max(1 + mass * squared(world_.reach(body)) / world_.inertia(body), corners_[world_.kind[body]]);
}

double quickest_turning(const World& world, const Frame& frame) {
  double rate = 0;
  for (Index body = 0; (world.has_outlines || world.has_clumps) && body < world.size(); ++body) {
    if (!world.is_round(body)) rate = std::max(rate, norm(frame.spin_of(body)));
  }
  for (const Load& load : world.loads) {
    if (world.dimensions == 1 || (load.thrust == Vec{} && world.is_round(load.body) && !world.has_arms)) continue;
    const double gained = 4 * pi * norm(load.torque) * world.inverse_inertia(load.body);
    rate = std::max(rate, std::sqrt(squared(frame.spin_of(load.body)) + gained));
  }
  return rate;
}

StartOverlap overlap_of_pair(const World& world, const Profiles& profiles, const Frame& frame, Index a, Index b) {
  const Figure first = Figure::of(world, profiles, a, frame.angle_of(a));
  const Figure second =
      Figure::of(world, profiles, b, frame.angle_of(b), world.box.nearest_image(frame.position[b] - frame.position[a]));
  if (length_of(second.centre) >= first.reach + second.reach) return {};
  Manifold manifold;
  manifold.add_pair(first, second);
  const Penetration plain =
      penetration_of(placed_body(world, frame, a, {}), placed_body(world, frame, b, in_space(second.centre)));
  return overlap_in(manifold, plain.depth, std::min(world.girth(a), world.girth(b)));
}

StartOverlap overlap_with_wall(const World& world, const Profiles& profiles, const Frame& frame, Index body, Index wall,
                               double time) {
  Manifold manifold;
  manifold.add_wall(Figure::of(world, profiles, body, frame.angle_of(body)), frame.position[body], world, profiles,
                    wall, time);
  const Penetration plain =
      penetration_of(placed_body(world, frame, body, frame.position[body]), world.walls[wall], time);
  return overlap_in(manifold, plain.depth, world.girth(body));
}

}  // namespace carom::soft
