#include "support/random_shapes.hpp"

#include <fmt/core.h>

#include "math/random.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

bool is_one_in(int n, Random& random) { return random.uniform(0, n) < 1; }

/// Corners at random distances round a point, which keeps it from crossing itself. It reaches about 1 from there.
NamedShape star(const std::string& name, Random& random) {
  NamedShape shape{name};
  const int corners = static_cast<int>(random.uniform(3, 10));
  const double flatness = is_one_in(4, random) ? random.uniform(0.05, 0.3) : 1;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * pi * (i + random.uniform(0, 0.4)) / corners;
    shape.points.push_back(random.uniform(0.3, 1) * Vec{std::cos(angle), flatness * std::sin(angle)});
  }
  return shape;
}

NamedShape any_shape(const std::string& name, Random& random) {
  const double width = random.uniform(0.3, 0.7);
  const double height = random.uniform(0.1, 0.3);
  const std::vector<Vec> corners{{-width, -height}, {width, -height}, {width, height}, {-width, height}};
  switch (static_cast<int>(random.uniform(0, 8))) {
    case 0:
      return {name, {}, corners, {0, height, 0, height}};  // a stadium
    case 1:
      return {name, {}, {{-width, 0}, {width, 0}}, {width, is_one_in(2, random) ? 0 : 2 * width}};
    case 2:
      return {name, {}, corners, {1.5 * width, 0, -1.5 * width, 0}};  // a dish
    case 3:
    case 4:
      return {name, Vec{2 * width, 2 * height}};
    default:
      return star(name, random);
  }
}

Wall any_floor(Random& random) {
  Wall wall{.name = "floor"};
  const int kind = static_cast<int>(random.uniform(0, 5));
  if (kind == 0) {
    wall.center = Vec{0, 3};
    wall.radius = 5.5;
    wall.rotate.rate = is_one_in(2, random) ? random.uniform(-1, 1) : 0;
    return wall;
  }
  for (double x = -6; x < 7; x += 2) wall.points.push_back({x, random.uniform(-1.5, -0.5)});
  wall.smooth = kind == 1;
  for (int edge = 0; edge < 6 && kind == 2; ++edge)
    wall.radii.push_back((is_one_in(2, random) ? 1 : -1) * random.uniform(1.5, 5));
  if (kind == 3) wall.points = {{random.uniform(-3, -1), -0.5}, {random.uniform(1, 3), -0.5}};  // a table
  if (kind == 3 && is_one_in(2, random)) wall.vibrate = {{0.05, 0.02}, random.uniform(1, 3)};
  return wall;
}

void add_fastenings(Scene& scene, Random& random) {
  Body& first = scene.bodies[0];
  const double mass = first.mass.value_or(1);
  if (is_one_in(5, random)) {
    first.thrust = {mass * random.uniform(0, 8), 0};
    first.torque = {0, 0, mass * random.uniform(-0.3, 0.3)};
  }
  if (is_one_in(5, random)) {
    scene.springs.push_back({.from = first.position + Vec{0.5, 1},
                             .to = first.name,
                             .stiffness = 10 * mass,
                             .length = 1,
                             .to_point = {0.1, 0}});
  } else if (is_one_in(5, random)) {
    scene.joints.push_back({.kind = JointKind::pin, .from = first.position + Vec{0.2, 0.1}, .to = first.name});
  } else if (is_one_in(5, random) && scene.bodies.size() > 1) {
    scene.joints.push_back(
        {.kind = JointKind::rope, .from = first.name, .to = scene.bodies[1].name, .to_point = {0.1, 0}});
  }
}

}  // namespace

Scene tumbling_polygons(std::uint64_t seed) {
  Random random(seed);
  Scene scene = scene_of("dimensions = 2\n[world]\nmin = [-3, -3]\nmax = [3, 3]");
  scene.contact.restitution = is_one_in(2, random) ? 1 : random.uniform(0.6, 1);
  scene.contact.friction = is_one_in(2, random) ? 0 : random.uniform(0, 1.5);
  for (int i = 0; i < 4; ++i) {
    NamedShape& shape = scene.shapes.emplace_back(star(fmt::format("shape{}", i), random));
    const double size = i == 0 ? std::exp(random.uniform(-5, 0)) : 1;
    for (Vec& point : shape.points) point = size * point;
    Body& body = scene.bodies.emplace_back();
    body.name = fmt::format("body{}", i);
    body.shape_name = shape.name;
    body.position = {i % 2 == 0 ? -1.5 : 1.5, i < 2 ? -1.5 : 1.5};
    body.mass = std::exp(random.uniform(-3, 3));
    body.velocity = Vec{random.gaussian(), random.gaussian()} - body.position;
    body.angle = random.uniform(-10, 10);
    body.spin = {0, 0, 4 * random.gaussian()};
  }
  return scene;
}

Scene falling_shapes(std::uint64_t seed) {
  Random random(seed);
  Scene scene = scene_of("dimensions = 2\n[world]\nmin = [-6, -3]\nmax = [6, 12]\ngravity = [0, -10]");
  scene.contact.restitution = is_one_in(4, random) ? 0 : random.uniform(0, 0.7);
  scene.contact.friction = is_one_in(4, random) ? 0 : random.uniform(0, 1);
  scene.contact.rolling_friction = is_one_in(5, random) ? 0.05 : 0;
  scene.contact.stick = is_one_in(20, random);
  scene.world.drag = is_one_in(6, random) ? 0.3 : 0;
  scene.walls.push_back(any_floor(random));
  const int count = static_cast<int>(random.uniform(1, 5));
  for (int i = 0; i < count; ++i) {
    Body& body = scene.bodies.emplace_back();
    body.name = fmt::format("body{}", i);
    if (i > 0 && is_one_in(4, random)) {
      body.diameter = random.uniform(0.2, 1.5);
    } else {
      body.shape_name = scene.shapes.emplace_back(any_shape(fmt::format("shape{}", i), random)).name;
    }
    body.position = {random.uniform(-0.7, 0.7), 1.2 + 1.9 * i};
    body.mass = std::exp(random.uniform(-2, 2));
    if (is_one_in(3, random)) continue;
    body.angle = random.uniform(-4, 4);
    body.velocity = {random.gaussian(), random.gaussian()};
    body.spin = {0, 0, 2 * random.gaussian()};
  }
  add_fastenings(scene, random);
  return scene;
}

}  // namespace carom::test
