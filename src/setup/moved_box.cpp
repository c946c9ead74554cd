#include "setup/moved_box.hpp"

#include <fmt/core.h>

#include <utility>

#include "carom/error.hpp"
#include "scene/check.hpp"
#include "scene/names.hpp"
#include "scene/stages.hpp"

namespace carom {
namespace {

/// A stage, or a run that has none.
struct Leg {
  Deformation asked;
  double shortest = 0;  ///< that it can last
  double longest = 0;
};

std::vector<Leg> legs_of(const Scene& scene) {
  if (scene.stages.empty()) return {{deformation_of(scene), scene.run.duration.value_or(0)}};
  std::vector<Leg> legs;
  Scene in_force = scene;
  for (const Stage& stage : scene.stages) {
    set_what_fits(in_force, stage.set);
    const double shortest = stage.until.empty() ? stage.duration : std::min(stage.hold, stage.duration);
    legs.push_back({deformation_of(in_force), shortest, stage.duration});
  }
  return legs;
}

[[noreturn]] void refuse_shrinking(const Scene& scene, std::size_t leg, int axis, double side, double time) {
  const std::string fault = fmt::format(
      "at this strain_rate the periodic side along {} would shrink to {:.4g}, the two largest diameters "
      "together, in a time of {:.4g}. Use a lower rate, a shorter duration or a larger box.",
      axis_letters[axis], side, time);
  if (scene.stages.empty()) refuse(scene, {"world"}, "strain_rate", fault);
  refuse(scene, {"stage", leg}, "duration", fmt::format("in the stage {}, {}", scene.stages[leg].name, fault));
}

}  // namespace

Deformation deformation_of(const Scene& scene) {
  Deformation asked{{scene.world.strain_rate, scene.world.shear_rate}};
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    if (scene.world.strain_rate[axis] == 0) asked.pressure[axis] = scene.world.pressure[axis];
  }
  return asked;
}

std::optional<Box> moved_box_of(const World& world, const Frame& now, double time) {
  if (now.box && time > 0) return now.box;
  return world.has_moved_box ? std::optional(world.box) : std::nullopt;
}

void describe_moved_box(const Box& box, const Vec& origin, Scene& scene) {
  WorldSettings& settings = scene.world;
  for (int axis = 0; axis < scene.dimensions && settings.min && settings.max; ++axis) {
    if (box.period[axis] == 0) continue;
    (*settings.min)[axis] = box.low[axis] + origin[axis];
    (*settings.max)[axis] = box.high[axis] + origin[axis];
  }
  settings.shear_offset = box.shift;
  check_deforming_box(scene);
}

void keep_moved_box(const Box& box, World& world) {
  for (int axis = 0; axis < world.dimensions; ++axis) {
    if (world.box.period[axis] == 0 || box.period[axis] == 0) continue;
    world.box.low[axis] = box.low[axis];
    world.box.high[axis] = box.high[axis];
    world.box.period[axis] = box.period[axis];
  }
  world.box.shift = box.shift;
  world.has_moved_box = true;
}

void take_off_flow(const World& old, Setup& setup) {
  Frame& frame = setup.frame;
  if (!frame.box) return;
  setup.flowing = *frame.box;
  frame.box.reset();
  // A run that is divided among ranks is rehearsed without its bodies' rows.
  for (Index body = 0; body < frame.velocity.size(); ++body) {
    if (!old.fixed(body)) frame.velocity[body] -= setup.flowing.flow_at(frame.position[body]);
  }
}

void check_moved_sides_are_kept(const World& world, const Scene& old, const Scene& revised) {
  Scene boxed = old;
  keep_imported_box(world, boxed);
  const WorldSettings& was = boxed.world;
  const WorldSettings& is = revised.world;
  const auto along = [](const std::optional<Vec>& corner, int axis) { return corner.value_or(Vec{})[axis]; };
  bool is_kept = was.shear_offset == is.shear_offset;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    is_kept = is_kept && (world.box.period[axis] == 0 ||
                          (is.boundary[axis] == Boundary::periodic && along(was.min, axis) == along(is.min, axis) &&
                           along(was.max, axis) == along(is.max, axis)));
  }
  if (is_kept) return;
  throw InputError(
      "the periodic sides have moved since the start, so they can no longer be set. Move them with world.strain_rate, "
      "or start again.");
}

void check_sheared_height(const Scene& scene, const World& world) {
  if (world.deformation.rates.shear == 0 && world.box.shift == 0) return;
  const double lowest = sheared_headroom * Grains(world).shortest_side();
  if (world.box.period.y > lowest) return;
  refuse(scene, {"world"}, "max",
         fmt::format("a sheared box must be taller than {:.4g}, a little over the two largest diameters together, but "
                     "along y it is {:.4g}. Raise max.",
                     lowest, world.box.period.y));
}

void check_shrinking(const Scene& scene, const World& world) {
  if (!world.box.any_periodic() || (scene.stages.empty() && !world.deformation.moves())) return;
  const double shortest = Grains(world).shortest_side();
  const std::vector<Leg> legs = legs_of(scene);
  for (int axis = 0; axis < world.dimensions && shortest > 0; ++axis) {
    if (world.box.period[axis] == 0) continue;
    double room = logarithm(world.box.period[axis] / shortest);  // the most strain that may be left
    for (std::size_t index = 0; index < legs.size() && legs[index].asked.pressure[axis] == 0; ++index) {
      const double rate = legs[index].asked.rates.stretch[axis];
      const double strain = rate * (rate < 0 ? legs[index].shortest : legs[index].longest);
      if (rate < 0 && room + strain <= 0) refuse_shrinking(scene, index, axis, shortest, -room / rate);
      room += strain;
    }
  }
}

}  // namespace carom
