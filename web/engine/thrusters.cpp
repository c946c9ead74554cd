#include "thrusters.hpp"

namespace carom::lab {

Edit burn_for(const Simulation& simulation, const Json& request) {
  const std::size_t index = request.at("body");
  const std::string name = simulation.body_name(index);
  const BodyState body = simulation.body(index);
  const Scene& scene = simulation.scene();
  // Enough to lift the body or to tip it, and besides to move it by its size or turn it by a radian in a second of
  // play.
  const double weight = body.mass * norm(scene.world.gravity);
  const double haste = 2 / (scene.view.speed * scene.view.speed);
  const double thrust = 1.25 * weight + haste * body.mass * body.diameter;
  const double torque = 0.25 * weight * body.diameter + haste * body.inertia;
  const auto way = [&](std::size_t axis) { return request.at("ways").at(axis).get<double>(); };
  return {Edit::fire, name, Value(Vec{way(0) * thrust, way(1) * thrust, way(2) * torque}, 3)};
}

Json thrusts_of(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  Json thrusts = Json::array();
  for (std::size_t i = 0; i < scene.bodies.size() && scene.dimensions == 2; ++i) {
    const Body& body = scene.bodies[i];
    if (body.fixed || (body.thrust == Vec{} && body.torque == Vec{}) || !simulation.is_present(i)) continue;
    thrusts.push_back({{"body", i}, {"thrust", json_of(body.thrust)}, {"torque", body.torque.z}});
  }
  return thrusts;
}

}  // namespace carom::lab
