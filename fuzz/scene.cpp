#include <fmt/core.h>

#include "targets.hpp"

namespace carom::fuzz {

void require_reads_back(const std::string& text) {
  try {
    const std::string once = to_toml(parse_scene(text));
    require(to_toml(parse_scene(once)) == once, "a scene is written the same way twice");
  } catch (const InputError& error) {
    require(false, fmt::format("a scene that Carom wrote reads back: {}", error.what()).c_str());
  }
}

/// The input is the text of a scene, which is written out again and run for a moment.
void run_scene(std::string_view input) {
  const Scene scene = parse_scene(input);
  Simulation simulation(scene, small_run);
  require_reads_back(to_toml(scene));
  simulation.advance_toward(0.01);
  require(simulation.summary().bodies <= simulation.body_count(), "no body comes from nowhere");
}

}  // namespace carom::fuzz
