#include <cmath>

#include "io/import/formats.hpp"
#include "targets.hpp"

namespace carom::fuzz {

/// The input is a file of bodies. Its length picks the scene around it, so that seeds can be ordinary files.
void import_bodies(std::string_view input) {
  Scene scene;
  scene.dimensions = 1 + static_cast<int>(input.size() % 3);
  scene.run.contacts = input.size() % 2 == 0 ? Contacts::soft : Contacts::hard;
  Import& import = scene.imports.emplace_back();
  import.file = file_with(input, input.size() % 7 == 0);
  if (input.size() % 5 < 2) import.diameter = 0.5;

  LineReader lines(import.file);
  const auto packing = std::make_shared<const Packing>(read_packing(lines, scene, import, 1000));
  const std::size_t count = packing->position.size();
  for (const std::size_t size : {packing->velocity.size(), packing->spin.size(), packing->diameter.size(),
                                 packing->density.size(), packing->mass.size(), packing->type.size()}) {
    require(size == 0 || size == count, "a column is whole or empty");
  }
  import.packing = packing;
  scene.world.boundary = packing->boundary.value_or(scene.world.boundary);

  const Simulation simulation(std::move(scene), small_run);
  require(simulation.body_count() == count, "no body vanishes");
  for (std::size_t i = 0; i < count; ++i) {
    const BodyState body = simulation.body(i);
    require(std::isfinite(squared(body.position) + body.mass) && body.diameter > 0, "each body has a place and a size");
    require(simulation.body_index(simulation.body_name(i)) == i, "each body has a name of its own");
  }
}

}  // namespace carom::fuzz
