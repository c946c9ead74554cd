#include "io/output/looks.hpp"

#include <algorithm>
#include <array>

#include "geometry/box.hpp"
#include "geometry/matter.hpp"
#include "math/elementary.hpp"

namespace carom {

bool has_shapes(const Layout& layout) {
  return std::ranges::any_of(layout.looks, [](const Layout::Look& look) { return !look.shape_name.empty(); });
}

std::string shape_name_of(const Layout::Look& look) {
  constexpr std::array round_names{"block", "disc", "sphere"};
  return look.shape_name.empty() ? round_names.at(static_cast<std::size_t>(look.shape)) : look.shape_name;
}

std::vector<Vec> placed_outline(const Layout::Look& look, const BodyState& body) {
  if (look.outline.empty()) return {};
  const Angle angle = angle_in_radians(body.angle);
  std::vector<Vec> points = look.outline;
  for (Vec& point : points) point = body.position + turned(body.diameter * point, angle);
  return points;
}

std::vector<ClumpSphere> placed_spheres(const Layout::Look& look, const BodyState& body) {
  std::vector<ClumpSphere> spheres = look.spheres;
  for (ClumpSphere& sphere : spheres)
    sphere = {body.position + rotated(body.diameter * sphere.centre, body.orientation), body.diameter * sphere.radius};
  return spheres;
}

Vec velocity_against_flow(const Layout& layout, const BodyState& body) {
  const Box box{
      .low = layout.min, .high = layout.max, .period = layout.period, .flow = {layout.strain_rate, layout.shear_rate}};
  return box.flow == Flow{} ? body.velocity : body.velocity - box.flow_at(body.position);
}

Body table_of_body(const Simulation& simulation, const Layout& layout, std::size_t index) {
  const Scene& scene = simulation.scene();
  const BodyState now = simulation.body(index);
  const Layout::Look& look = look_of(layout, index);
  Body body{
      simulation.body_name(index), now.position, velocity_against_flow(layout, now), now.spin, now.diameter, now.mass};
  if (look.shape != natural_shape(scene.dimensions)) body.shape = look.shape;
  body.shape_name = look.shape_name;
  body.material = look.material;
  body.color = look.color;
  body.fixed = look.fixed;
  if (layout.has_angles) body.angle = now.angle;
  if (!look.spheres.empty()) body.orientation = now.orientation;
  if (index < scene.bodies.size()) {
    const Body& listed = scene.bodies[index];
    body.force = listed.force;
    body.thrust = listed.thrust;
    body.torque = listed.torque;
  }
  return body;
}

}  // namespace carom
