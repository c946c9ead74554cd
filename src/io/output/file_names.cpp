#include "io/output/file_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "base/text.hpp"
#include "carom/checkpoint.hpp"
#include "io/files/seal.hpp"
#include "io/output/output.hpp"
#include "scene/shapes.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

struct FileInUse {
  std::string path;
  std::string role;
};

std::vector<FileInUse> inputs_of(const Scene& scene) {
  std::vector<FileInUse> inputs;
  if (!scene.file.empty()) inputs.push_back({scene.file, "the scene"});
  if (!scene.run.from.empty()) inputs.push_back({path_in(scene, scene.run.from), "the checkpoint of run.from"});
  for (const Import& import : scene.imports) inputs.push_back({path_in(scene, import.file), "an import"});
  for (const Wall& wall : scene.walls) {
    if (!wall.mesh.empty()) inputs.push_back({path_in(scene, wall.mesh), "a mesh"});
    if (!wall.motion.empty()) inputs.push_back({path_in(scene, wall.motion), "a table of motion"});
  }
  for (const NamedShape& shape : scene.shapes) {
    if (names_a_file(shape)) inputs.push_back({path_in(scene, shape.mesh + shape.file), "a shape's file"});
  }
  return inputs;
}

fs::path real_path(const std::string& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

/// Whether writing the output `path` may write to `other`.
bool reaches(const std::string& path, const std::string& other) {
  if (is_standard_output(path)) return path != "-" && same_file(path, other);
  if (same_file(path, other) || same_file(OutputFile::draft_of(path), other)) return true;
  if (extension_of(path) != ".pvd") return false;
  const fs::path folder = real_path(frames_folder_of(path));
  const fs::path file = real_path(other);
  return file == folder || (file.parent_path() == folder && file.filename().string().find(".vt") != std::string::npos);
}

void check_against(const std::vector<FileInUse>& in_use, std::string_view option, const std::string& path) {
  for (const FileInUse& other : in_use) {
    if (is_standard_output(path) && is_standard_output(other.path)) {
      throw InputError(fmt::format("{} {} would be mixed with {} on standard output. Name a file for one of them.",
                                   option, path, other.role));
    }
    if (!reaches(path, other.path) && !reaches(other.path, path)) continue;
    throw InputError(fmt::format("{} {} would overwrite {}. Choose another name.", option, path, other.role));
  }
}

void check_extension(const OutputKind& kind, const std::string& path) {
  std::vector<std::string> known;
  std::istringstream words{std::string(kind.extensions)};
  for (std::string word; words >> word;) known.push_back(word);
  const std::string extension = extension_of(path);
  if (extension.empty() || std::find(known.begin(), known.end(), extension) != known.end()) return;
  throw InputError(fmt::format("{0} {1}: {0} cannot write {2} files. Name a {3} file.", kind.option, path, extension,
                               listed(known)));
}

void check_is_expendable(std::string_view option, const std::string& path) {
  if (is_standard_output(path) || !has_content(path)) return;
  if (is_checkpoint(path)) {
    throw InputError(
        fmt::format("{0} {1} would replace a checkpoint. Go on from it with `carom resume {1}`, choose another name, "
                    "or add --overwrite.",
                    option, path));
  }
  if (is_written_by_hand(path)) {
    throw InputError(
        fmt::format("{0} {1} would replace a scene that is not a run's output. To run it, say `carom run {1}`. Else "
                    "choose another name, or add --overwrite.",
                    option, path));
  }
}

}  // namespace

bool Outputs::has_standard_output() const {
  return std::any_of(output_kinds.begin(), output_kinds.end(),
                     [&](const OutputKind& kind) { return is_standard_output(this->*kind.path); });
}

bool Outputs::collides_with(const std::string& path) const {
  const auto touches = [](const std::string& one, const std::string& other) {
    return reaches(one, other) || (extension_of(one) == ".toml" && (same_file(bodies_file_of(one), other) ||
                                                                    same_file(bodies_file_of(one, true), other)));
  };
  return std::any_of(output_kinds.begin(), output_kinds.end(), [&](const OutputKind& kind) {
    const std::string& own = this->*kind.path;
    return !own.empty() && !path.empty() && (touches(own, path) || touches(path, own));
  });
}

std::string extension_of(const std::string& path) { return lower_case(fs::path(path).extension().string()); }

bool same_file(const std::string& a, const std::string& b) {
  std::error_code error;
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  // Drafts lie at the end of links, even of those that lead nowhere yet.
  const fs::path draft = real_path(OutputFile::draft_of(a));
  return !draft.empty() && draft == real_path(OutputFile::draft_of(b));
}

std::string frames_folder_of(const std::string& path) {
  return fs::path(path).replace_extension().string() + "_frames";
}

std::string bodies_file_of(const std::string& path, bool fixed) {
  return fs::path(path).replace_extension().string() + (fixed ? "_fixed.csv" : "_bodies.csv");
}

std::vector<std::string> files_read_by(const Scene& scene) {
  std::vector<std::string> paths;
  for (FileInUse& input : inputs_of(scene)) paths.push_back(std::move(input.path));
  return paths;
}

void check_paths(const Scene& scene, const Outputs& outputs) {
  std::vector<FileInUse> in_use = inputs_of(scene);
  for (const OutputKind& kind : output_kinds) {
    const std::string& path = outputs.*kind.path;
    if (path.empty()) continue;
    check_against(in_use, kind.option, path);
    check_extension(kind, path);
    if (!outputs.overwrite) check_is_expendable(kind.option, path);
    in_use.push_back({path, fmt::format("the file of {}", kind.option)});
  }
}

void check_table_file(const Scene& scene, const std::string& path) {
  if (is_standard_output(path))
    throw InputError(fmt::format("--table {} would be mixed with the result on standard output. Name a file.", path));
  check_against(inputs_of(scene), "--table", path);
  check_extension({"--table", nullptr, ".csv"}, path);
  check_is_expendable("--table", path);
  const OutputFile trial(path);
}

void check_apart(const Scene& scene, const Outputs& outputs, const std::string& option, const std::string& path) {
  std::vector<FileInUse> in_use = inputs_of(scene);
  for (const OutputKind& kind : output_kinds) {
    if (!(outputs.*kind.path).empty())
      in_use.push_back({outputs.*kind.path, fmt::format("the file of {}", kind.option)});
  }
  check_against(in_use, option, path);
}

}  // namespace carom
