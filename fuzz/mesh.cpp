#include "io/import/mesh/mesh.hpp"
#include "targets.hpp"

namespace carom::fuzz {

/// The input is an STL or OBJ file, which becomes a wall with a ball near it.
void read_mesh(std::string_view input) {
  Scene scene;
  scene.dimensions = 3;
  scene.run.contacts = Contacts::soft;
  scene.bodies.push_back({.position = {0.25, 0.25, 0.4}, .velocity = {0, 0, -1}, .diameter = 1});
  Wall& wall = scene.walls.emplace_back();
  wall.mesh = file_with(input, input.size() % 7 == 0);

  LineReader file(wall.mesh);
  wall.mesh_triangles = std::make_shared<const std::vector<Triangle>>(read_triangles(file));
  require(!wall.mesh_triangles->empty(), "a mesh has a triangle");

  Simulation simulation(std::move(scene), small_run);
  simulation.advance(3 * simulation.summary().step.value_or(0));
}

}  // namespace carom::fuzz
