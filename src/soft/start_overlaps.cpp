#include "soft/start_overlaps.hpp"

#include <fmt/core.h>

#include <tuple>

#include "geometry/grids/sphere_grid.hpp"
#include "scene/check.hpp"
#include "setup/placing.hpp"
#include "soft/clumps/spheres.hpp"
#include "soft/settings.hpp"
#include "soft/shapes/demands.hpp"
#include "world/exclusions.hpp"

namespace carom::soft {
namespace {

constexpr double typed_overlap = 2e-5;  ///< of a radius: what six digits leave of bodies that only touch

/// A clump has one for each of its spheres.
template <class Visit>
void for_each_wall_overlap(const World& world, const Profiles* profiles, const Observation& start, Index body,
                           Index wall, const Visit& visit) {
  const Vec& centre = start.frame.position[body];
  if (world.clump(body) != nullptr) {
    for_each_overlap(world, body, centre, start.frame.orientation_of(body), world.walls[wall], start.time,
                     [&](double depth, double /*radius*/) { visit(StartOverlap{depth}); });
    return;
  }
  const double reach = world.reach(body);
  const StartOverlap of_circle{reach - world.walls[wall].nearest_within(centre, reach, start.time).distance};
  const bool may_be_less = world.outline(body) != nullptr && of_circle.depth > 0;
  visit(may_be_less ? overlap_with_wall(world, *profiles, start.frame, body, wall, start.time) : of_circle);
}

}  // namespace

Overlaps::Overlaps(const World& world, const Observation& start, const Profiles* profiles, bool is_chosen_alone) {
  double smallest = infinity;
  for (Index body = 0; body < world.size(); ++body) smallest = std::min(smallest, world.reach(body));
  SphereGrid grid(world.box, smallest);
  const Exclusions exclusions(world.joints);
  for (Index body = 0; body < world.size(); ++body) {
    if (!start.frame.has(body)) continue;
    const SphereGrid::Sphere sphere{start.frame.position[body], world.reach(body)};
    const bool is_shape = world.outline(body) != nullptr;
    const auto include = [&](Index other_class, const StartOverlap& overlap, Index wall = none) {
      if (is_chosen_alone && world.rules.between(world.contact_class(body), other_class).stiffness) return;
      if (overlap.is_through) sunk_body = body;
      if (overlap.depth > deepest) std::tie(deepest_body, deepest_wall) = std::pair(body, wall);
      deepest = std::max(deepest, overlap.depth);
      sum_of_squares += squared(std::max(overlap.depth - typed_overlap * sphere.radius, 0.0));
    };
    grid.for_each_near(sphere, [&](Index other) {
      if ((world.fixed(body) && world.fixed(other)) || exclusions.has_pair(body, other, start.time)) return true;
      if (world.clump(body) != nullptr || world.clump(other) != nullptr) {
        for_each_overlap(world, body, start.frame.orientation_of(body), other, start.frame.orientation_of(other),
                         world.box.nearest_image(grid[other].centre - sphere.centre),
                         [&](double depth, double /*radius*/) { include(world.contact_class(other), {depth}); });
        return true;
      }
      const double distance = norm(world.box.nearest_image(grid[other].centre - sphere.centre));
      include(world.contact_class(other), is_shape || world.outline(other) != nullptr
                                              ? overlap_of_pair(world, *profiles, start.frame, other, body)
                                              : StartOverlap{sphere.radius + grid[other].radius - distance});
      return true;
    });
    grid.place(body, sphere);
    for (Index wall = 0; wall < world.walls.size() && !world.fixed(body); ++wall) {
      if (exclusions.has_wall(body, wall, start.time)) continue;
      for_each_wall_overlap(world, profiles, start, body, wall, [&](const StartOverlap& overlap) {
        include(world.walls[wall].contact_class, overlap, wall);
      });
    }
  }
}

/// A chosen stiffness stands for rigid bodies, so whatever energy it puts into their overlaps is made up. That must be
/// lost in the energy of their motion, or too little to lift them by a tenth of the usual overlap.
void check_overlaps(const Scene& scene, const World& world, const Observation& start, const Profiles* profiles,
                    double stiffness, double smallest_radius) {
  const Overlaps overlaps(world, start, profiles, true);
  // After an edit, those that the run itself has made are sound.
  if (start.chosen_stiffness && overlaps.deepest <= 2 * (start.ledger.max_overlap + usual_overlap * smallest_radius))
    return;
  const Holdings held = holdings_of(world, start.frame);
  const double lift = world.free_mass * norm(world.gravity) * usual_overlap * 2 * smallest_radius / 10;
  if (stiffness * overlaps.sum_of_squares / 2 <= 0.02 * (held.kinetic + held.spring) + lift) return;
  if (overlaps.deepest_wall != none && sides_are_unsaid(scene)) {
    refuse(
        scene, {"world"}, "boundary",
        fmt::format("{} starts {:.3g} inside the wall {}. {} If not, set contact.stiffness to what it was packed with.",
                    world.names.of(overlaps.deepest_body), overlaps.deepest, world.walls[overlaps.deepest_wall].name,
                    periodic_advice));
  }
  refuse(scene, {"contact"}, "stiffness",
         fmt::format("bodies {} overlaps, {} by {:.3g}, and a stiffness of Carom's choosing would blow them "
                     "apart. Set contact.stiffness, or the materials' youngs_modulus, to what they were packed with; "
                     "or move them apart.",
                     start.chosen_stiffness ? "would have" : "start with", world.names.of(overlaps.deepest_body),
                     overlaps.deepest));
}

void check_shapes(const Scene& scene, const World& world, const Observation& start, const Profiles& profiles) {
  if (law_of(scene) == Law::hertz) {
    refuse(scene, {"contact"}, "law",
           "Hertz's law is for round bodies, and a shape's corners and faces have no radius. Set contact.law to "
           "\"linear\", with a contact.stiffness or none.");
  }
  if (const Index body = Overlaps(world, start, &profiles).sunk_body; body != none) {
    refuse(scene, {"run"}, "contacts",
           fmt::format("{} overlaps something by half the thickness of a shape, or more, and soft contacts could not "
                       "tell which way to push it out. Move it clear.",
                       world.names.of(body)));
  }
}

}  // namespace carom::soft
