#include "io/files/seal.hpp"

#include <fmt/core.h>

#include <fstream>
#include <string_view>

#include "base/limits.hpp"
#include "carom/error.hpp"
#include "carom/scene.hpp"
#include "io/files/output_file.hpp"
#include "io/output/file_names.hpp"

namespace carom {
namespace {

std::string seal_of(std::string_view text) {
  Mark mark;
  mark.add(text);
  return fmt::format("\n# Checksum {:08x}. Once this file is edited, no run replaces it without --overwrite.\n",
                     mark.checksum);
}

bool is_sealed(std::string_view text) {
  const std::size_t length = seal_of({}).size();
  return text.size() >= length && text.ends_with(seal_of(text.substr(0, text.size() - length)));
}

bool reads_as_scene(std::string_view text) {
  try {
    (void)parse_scene(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::string sealed(std::string text) { return text += seal_of(text); }

bool is_written_by_hand(const std::string& path) {
  const std::string extension = extension_of(path);
  if (!extension.empty() && extension != ".toml") return false;
  std::string text(limits::scene_bytes, '\0');
  text.resize(std::ifstream(path, std::ios::binary).read(text.data(), limits::scene_bytes).gcount());
  return !is_sealed(text) && (extension == ".toml" || reads_as_scene(text));
}

}  // namespace carom
