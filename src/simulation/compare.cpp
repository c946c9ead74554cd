#include "carom/compare.hpp"

#include "geometry/box.hpp"
#include "scene/check.hpp"

namespace carom {
namespace {

Scene under(Contacts contacts, Scene scene) {
  scene.run.contacts = contacts;
  scene.run.locate = Locate::predict;
  scene.run.step.reset();
  scene.contact.law = Law::linear;  // it is the stiffness that is varied
  for (Material& material : scene.materials) material = {material.name, material.density, material.color};
  check_scene(scene);
  return scene;
}

}  // namespace

Comparison::Comparison(Scene scene, const Options& options, Runner runner)
    : scene_(under(Contacts::soft, std::move(scene))),
      options_(options),
      runner_(std::move(runner)),
      hard_(under(Contacts::hard, scene_), options) {
  runner_(hard_);
}

double Comparison::usual_stiffness() const { return Simulation(scene_, options_).summary().stiffness.value_or(1); }

SoftTrial Comparison::soft(double stiffness) const {
  Scene scene = scene_;
  scene.contact.stiffness = stiffness;
  SoftTrial trial;
  Simulation simulation(std::move(scene), options_);
  runner_(simulation);
  trial.summary = simulation.summary();

  const Layout layout = simulation.layout();
  const Box box{scene_.dimensions, layout.min, layout.max, layout.period};
  const auto count = static_cast<double>(simulation.body_count());
  double positions = 0;
  double velocities = 0;
  double angles = 0;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    positions += squared(box.nearest_image(simulation.body(i).position - hard_.body(i).position)) / count;
    velocities += squared(simulation.body(i).velocity - hard_.body(i).velocity) / count;
    angles += squared(simulation.body(i).angle - hard_.body(i).angle) / count;
  }
  trial.position_difference = std::sqrt(positions);
  trial.velocity_difference = std::sqrt(velocities);
  if (layout.has_angles) trial.angle_difference = std::sqrt(angles);
  return trial;
}

}  // namespace carom
