#include "hard/shapes/solid.hpp"

namespace carom::hard {
namespace {

Solid solid_of_wall(const Surfaces& surfaces, Index surface, const Precise& time) {
  const Pose pose = surfaces.pose_of(surfaces[surface].wall, time);
  const Vec axis = pose.turn({1});
  Solid wall{&surfaces.faces_of(surface), nullptr, 1, pose.place_of({}), {axis.x, axis.y}};
  wall.velocity = pose.velocity_at(wall.origin);
  wall.spin = pose.spin.z;
  wall.blur = surfaces.blur(surface, time) + 4 * epsilon * largest_component(wall.origin);
  return wall;
}

}  // namespace

Face Solid::face(std::size_t index) const {
  Face placed = (*faces)[index];
  for (Vec* point : {&placed.from, &placed.to, &placed.centre}) *point = place_of(*point);
  for (Vec* normal : {&placed.from_normal, &placed.to_normal, &placed.ends[0].normal, &placed.ends[1].normal})
    *normal = turned(*normal, heading);
  for (double* radius : {&placed.radius, &placed.ends[0].radius, &placed.ends[1].radius}) *radius *= scale;
  return placed;
}

Solid Solid::after(double time, const Vec& its_velocity, double its_spin) const {
  Solid moved = *this;
  moved.origin += time * its_velocity;
  moved.velocity = its_velocity;
  moved.spin = its_spin;
  if (outline == nullptr || its_spin == 0) return moved;
  const Vec axis = turned({heading.cosine, heading.sine}, angle_in_radians(time * its_spin));
  moved.heading = {axis.x, axis.y};
  return moved;
}

Solid solid_of(const Trajectories& trajectories, Neighbour thing, const Precise& time) {
  const Index body = thing.index();
  if (thing.is_wall()) return solid_of_wall(trajectories.surfaces(), thing.index(), time);
  const World& world = trajectories.world();
  const auto [position, velocity] = trajectories.kinematics(body, time);
  const double reach = trajectories.radius(body);
  Solid solid{&faces_of_disc(), world.outline(body), reach, position + thing.shift(world.box), {}, velocity};
  solid.spin = trajectories.spin(body, time).z;
  solid.reach = solid.girth = reach;
  solid.blur = trajectories.blur(body, solid.origin);
  if (solid.outline == nullptr) return solid;

  const Orientation orientation = trajectories.orientation(body, time);
  solid.faces = &trajectories.faces_of(body);
  solid.scale = world.scale(body);
  solid.heading = orientation.heading;
  solid.girth = solid.scale * solid.outline->girth;
  solid.blur += 2 * epsilon * reach * (pi + std::abs(orientation.angle));
  return solid;
}

}  // namespace carom::hard
