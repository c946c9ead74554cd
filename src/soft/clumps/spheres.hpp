#pragma once

#include <vector>

#include "soft/law/contacts.hpp"

// The spheres of clumps one at a time, for all but the kernels. Among clumps a plain sphere counts as a clump of one.

namespace carom::soft {

/// Two spheres, each from the centre of its own body.
struct SphereMeeting {
  Place first;
  Place second;
  Vec apart;

  SphereMeeting(const Particles& particles, const Box& box, const SpherePair& pair)
      : first(particles.sphere_of(pair.i, pair.sphere_i)),
        second(particles.sphere_of(pair.j, pair.sphere_j)),
        apart(box.nearest_image(particles.place[pair.j].position - particles.place[pair.i].position) +
              (second.position - first.position)) {}

  [[nodiscard]] double overlap() const { return first.radius + second.radius - norm(apart); }
  /// R*
  [[nodiscard]] double radius() const { return first.radius * second.radius / (first.radius + second.radius); }
};

/// A body's spheres, about a centre that is put at `centre`.
std::vector<Place> spheres_of(const World& world, Index body, const Vec& centre, const Quaternion& orientation);

/// Calls visit(overlap, R*) for each two spheres that overlap, of bodies whose centres are `apart`.
template <class Visit>
void for_each_overlap(const World& world, Index a, const Quaternion& orientation_a, Index b,
                      const Quaternion& orientation_b, const Vec& apart, const Visit& visit) {
  if (squared(apart) >= squared(world.reach(a) + world.reach(b))) return;
  std::vector<Place> seconds = spheres_of(world, b, apart, orientation_b);
  std::erase_if(seconds,
                [&](const Place& one) { return squared(one.position) >= squared(world.reach(a) + one.radius); });
  if (seconds.empty()) return;
  for (const Place& first : spheres_of(world, a, {}, orientation_a)) {
    for (const Place& second : seconds) {
      const double radii = first.radius + second.radius;
      const double distance_squared = squared(second.position - first.position);
      if (distance_squared < radii * radii)
        visit(radii - std::sqrt(distance_squared), first.radius * second.radius / radii);
    }
  }
}

/// The same for a body and a wall.
template <class Visit>
void for_each_overlap(const World& world, Index body, const Vec& centre, const Quaternion& orientation,
                      const RigidWall& wall, double time, const Visit& visit) {
  for (const auto& [position, radius] : spheres_of(world, body, centre, orientation)) {
    const double distance = wall.nearest_within(position - world.box.excess(position), radius, time).distance;
    if (distance < radius) visit(radius - distance, radius);
  }
}

}  // namespace carom::soft
