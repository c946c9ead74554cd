#include <fmt/core.h>

#include "base/text.hpp"
#include "carom/error.hpp"
#include "carom/scene.hpp"

namespace carom {

const std::vector<BuiltInScene>& built_in_scenes() {
  static const std::vector<BuiltInScene> scenes{
#include "built_in_scenes.inc"  // the files under scenes/, by way of cmake/EmbedScenes.cmake
  };
  return scenes;
}

std::string_view built_in_text(std::string_view name) {
  std::vector<std::string> names;
  for (const BuiltInScene& scene : built_in_scenes()) {
    if (scene.name == lower_case(name)) return scene.text;
    names.emplace_back(scene.name);
  }
  throw InputError(fmt::format("there is no built-in scene called {}. {}", excerpt(name), suggestion(name, names)));
}

}  // namespace carom
