#include "orientations.hpp"

#include <algorithm>
#include <cmath>

namespace carom::lab {

bool has_friction(const Scene& scene) {
  const auto is_rough = [](const MaterialPair& pair) { return pair.friction.value_or(0) > 0; };
  return scene.dimensions > 1 &&
         (scene.contact.friction > 0 || std::any_of(scene.pairs.begin(), scene.pairs.end(), is_rough));
}

bool has_spin(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const auto is_twisted = [](const Body& body) { return body.torque != Vec{}; };
  return has_friction(scene) || simulation.summary().energy.rotational > 0 ||
         std::any_of(scene.bodies.begin(), scene.bodies.end(), is_twisted) || simulation.layout().has_angles;
}

void Orientations::Turn::rotate(const Vec& rotation) {
  const double angle = norm(rotation);
  if (angle == 0 || !std::isfinite(angle)) return;
  const Vec sine = std::sin(angle / 2) / angle * rotation;
  const double cosine = std::cos(angle / 2);
  const Vec turned = cosine * vector + scalar * sine + cross(sine, vector);
  scalar = cosine * scalar - dot(sine, vector);
  vector = turned;
}

void Orientations::follow(const Simulation& simulation) {
  if (simulation.time() == 0) forget();
  const double elapsed = turns_.empty() ? 0 : simulation.time() - time_;
  time_ = simulation.time();
  turns_.resize(simulation.body_count());
  for (std::size_t i = 0; i < turns_.size(); ++i) {
    const Vec spin = simulation.body(i).spin;
    turns_[i].rotate(elapsed / 2 * (turns_[i].spin + spin));
    turns_[i].spin = spin;
  }
}

void Orientations::pack(std::vector<double>& numbers) const {
  for (const auto& [spin, vector, scalar] : turns_)
    numbers.insert(numbers.end(), {spin.x, spin.y, spin.z, vector.x, vector.y, vector.z, scalar});
}

}  // namespace carom::lab
