#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {

int scenes(const ScenesRequest& request) {
  if (request.keys) {
    fmt::print("{}", scene_reference());
  } else if (!request.name.empty()) {
    fmt::print("{}", built_in_text(request.name));
  } else {
    std::vector<std::vector<std::string>> rows;
    for (const BuiltInScene& scene : built_in_scenes())
      rows.push_back({std::string(scene.name), parse_scene(scene.text).about});
    fmt::print(
        "Built-in scenes:\n\n{}\nRun one with `carom run NAME`, or start your own with `carom scenes NAME > "
        "mine.toml`.\n",
        aligned(rows));
  }
  return status::done;
}

}  // namespace carom::cli
