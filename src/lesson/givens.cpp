#include <algorithm>

#include "base/text.hpp"
#include "carom/lesson.hpp"
#include "scene/keys/key_path.hpp"
#include "simulation/check_lesson.hpp"

namespace carom {
namespace {

std::vector<std::string> usual_controls(const Scene& scene) {
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < scene.bodies.size() && i < 5; ++i) {
    if (!scene.bodies[i].fixed) paths.push_back(scene.bodies[i].name + ".mass");
  }
  for (std::size_t i = 0; i < scene.springs.size() && i < 3; ++i) {
    const Spring& spring = scene.springs[i];
    paths.push_back(spring.name + ".stiffness");
    paths.push_back(spring.name + ".length");
    if (scene.springs.size() == 1) paths.push_back(spring.name + ".damping");
  }
  for (std::size_t i = 0; i < scene.joints.size() && i < 3; ++i) {
    const Joint& joint = scene.joints[i];
    if (joint.kind == JointKind::rod || joint.kind == JointKind::rope) paths.push_back(joint.name + ".length");
  }
  paths.emplace_back("world.drag");
  if (scene.dimensions > 1) paths.emplace_back(scene.dimensions == 2 ? "world.gravity.y" : "world.gravity.z");
  if (scene.world.attraction > 0) paths.emplace_back("world.attraction");
  paths.emplace_back("contact.restitution");
  if (scene.dimensions > 1) paths.emplace_back("contact.friction");
  for (std::size_t i = 0; i < scene.pairs.size() && i < 3; ++i) {
    if (scene.pairs[i].friction) paths.push_back("pair" + std::to_string(i + 1) + ".friction");
  }
  return paths;
}

/// On a track, a vector is its x.
std::string spelling_of(std::string path, int dimensions) {
  if (dimensions == 1 && path.ends_with(".x")) path.resize(path.size() - 2);
  return path;
}

/// A lone cart is run for as long as the questions last, if that is quick, since its track has ends.
bool may_touch(Simulation simulation) {
  const Scene& scene = simulation.scene();
  if (simulation.body_count() > 1) return true;
  if (simulation.summary().walls.empty()) return false;
  if (scene.dimensions > 1) return true;
  double end = 0;
  for (const Question& question : scene.questions)
    end = std::max(end, question.time.value_or(simulation.end().value_or(0)));
  try {
    for (int slice = 0; slice < 16 && simulation.summary().collisions == 0; ++slice) {
      if (simulation.advance_toward(end)) return simulation.summary().collisions > 0;
    }
  } catch (const RunError&) {
    return true;  // the answers fail too, and say why
  }
  return true;
}

/// Nobody needs telling of a force that is not there, nor how a body would bounce that has nothing to hit.
bool matters(const Given& given, bool can_touch) {
  const KeyPath path(given.path);
  const std::string key = lower_case(path.key);
  if (lower_case(path.owner) == "contact") return can_touch;
  return given.value != 0 || (key != "drag" && key != "damping" && key != "gravity");
}

}  // namespace

std::vector<std::string> slider_paths(const Scene& scene) {
  return scene.view.controls.empty() ? usual_controls(scene) : scene.view.controls;
}

std::vector<Given> unranged_givens(const Scene& scene) {
  const Simulation start(scene, {.threads = 1});
  const bool can_touch = may_touch(start);
  std::vector<std::string> paths = slider_paths(scene);
  for (int axis = 0; axis < scene.dimensions; ++axis) paths.push_back(std::string("world.gravity.") + "xyz"[axis]);

  std::vector<std::string> met;
  met.reserve(scene.ranges.size() + paths.size());
  for (const ValueRange& range : scene.ranges) met.push_back(spelling_of(range.path, scene.dimensions));
  std::vector<Given> givens;
  for (const std::string& path : paths) {
    const std::string spelling = spelling_of(path, scene.dimensions);
    if (std::find(met.begin(), met.end(), spelling) != met.end()) continue;
    met.push_back(spelling);
    const std::optional<double> value = lone_number(start.get(path));
    if (value && matters({path, *value}, can_touch)) givens.push_back({path, *value});
  }
  return givens;
}

}  // namespace carom
