#include "forces.hpp"

#include <array>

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

}  // namespace carom::lab
