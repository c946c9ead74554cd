#include "forces.hpp"

#include <algorithm>
#include <array>
#include <chrono>

namespace carom::lab {

Json forces_of(const Simulation& simulation) {
  constexpr std::array kinds{"weight", "normal", "friction", "spring",    "tension",
                             "joint",  "drag",   "applied",  "attraction"};
  if (simulation.body_count() > most_bodies_watched) return nullptr;
  Json forces = Json::array();
  for (const BodyForce& force : simulation.forces()) {
    Json& entry = forces.emplace_back(
        Json{{"kind", kinds.at(force.kind)}, {"body", force.body}, {"force", json_of(force.force)}});
    if (force.by_body) entry["byBody"] = *force.by_body;
    if (force.by_wall) entry["byWall"] = simulation.wall_name(*force.by_wall);
  }
  return forces;
}

double foreseen_force(Simulation scout) {
  constexpr int looks = 150;
  if (scout.body_count() > most_bodies_watched) return 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(40);
  const double interval = scout.end().value_or(5 * scout.scene().view.speed) / looks;
  std::vector<double> largest{0};
  try {
    for (double goal = scout.time(); largest.size() <= looks && std::chrono::steady_clock::now() < deadline;) {
      if (!scout.advance_toward(goal)) continue;
      goal += interval;
      largest.push_back(0);
      for (const BodyForce& force : scout.forces()) largest.back() = std::max(largest.back(), norm(force.force));
    }
  } catch (const RunError&) {
    return 0;  // the real run will fail there too, and say why
  }
  std::sort(largest.rbegin(), largest.rend());
  return largest[largest.size() / 50];
}

}  // namespace carom::lab
