#include "io/parent.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "carom/checkpoint.hpp"
#include "carom/files.hpp"
#include "io/output/formats/restarted_wall.hpp"
#include "io/output/looks.hpp"
#include "scene/check.hpp"
#include "setup/moved_box.hpp"
#include "setup/parent.hpp"
#include "simulation/restarted_joints.hpp"
#include "simulation/state.hpp"

namespace carom {
namespace {

std::optional<Vec> corner_at(const Vec& sides, int dimensions) {
  Vec corner;
  bool is_finite = false;
  for (int axis = 0; axis < dimensions; ++axis) is_finite |= std::isfinite(corner[axis] = sides[axis]);
  return is_finite ? std::optional(corner) : std::nullopt;
}

Scene present_scene_of(const Simulation& simulation) {
  Scene scene = simulation.scene();
  const Layout layout = simulation.layout();
  scene.world.min = corner_at(layout.min, scene.dimensions);
  scene.world.max = corner_at(layout.max, scene.dimensions);
  scene.world.shear_offset = layout.shear_offset;
  const std::size_t sides = layout.walls.size() - scene.walls.size();
  for (std::size_t index = 0; index < scene.walls.size(); ++index) {
    Wall& wall = scene.walls[index];
    const WallPose pose = simulation.wall_pose(sides + index);
    put_at(pose, wall);
    if (pose.sliding != Vec{}) wall.velocity = across(unit(wall.force), wall.velocity) + pose.sliding;
  }
  for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
    if (!simulation.is_present(index)) continue;
    Body& body = scene.bodies[index];
    const BodyState now = simulation.body(index);
    body.position = now.position;
    body.velocity = velocity_against_flow(layout, now);
    body.spin = now.spin;
    if (layout.has_angles) body.angle = now.angle;
    if (layout.has_orientations && !body.shape_name.empty()) body.orientation = now.orientation;
  }
  refasten(simulation, scene);
  const bool has_stiffness = scene.run.contacts == Contacts::soft && law_of(scene) == Law::linear;
  scene.contact.stiffness = has_stiffness ? simulation.summary().stiffness : std::nullopt;
  return scene;
}

}  // namespace

std::shared_ptr<const Parent> as_parent(const Simulation& simulation) {
  auto& state = *simulation.state_;
  if (state.is_divided()) return as_parent(Simulation(state.moved_to(nullptr)));
  Setup now{.frame = state.observe().frame};
  const Box box = now.frame.box.value_or(state.world->box);
  take_off_flow(*state.world, now);
  return std::make_shared<const Parent>(
      Parent{*state.scene, simulation.unstaged_scene().walls, present_scene_of(simulation), state.time, state.world,
             box, std::move(now.frame), state.solver->histories(state.time), simulation.to_bytes()});
}

void load_parent(Scene& scene) {
  if (scene.run.from.empty()) return;
  const std::string path = path_in(scene, scene.run.from);
  if (std::error_code error; !std::filesystem::exists(path, error)) {
    refuse(scene, {"run"}, "from",
           fmt::format("there is no file {}. Make it with --checkpoint. File names are relative to the scene.", path));
  }
  try {
    scene.parent = as_parent(read_checkpoint(path, {.threads = 1, .memory = available_memory()}).simulation);
  } catch (const InputError& error) {
    refuse(scene, {"run"}, "from", error.what());
  }
}

}  // namespace carom
