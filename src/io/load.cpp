#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "carom/files.hpp"
#include "carom/rewrite.hpp"
#include "io/import/formats.hpp"
#include "io/import/mesh/mesh.hpp"
#include "io/import/motion_file.hpp"
#include "io/import/shape_file.hpp"
#include "io/output/looks.hpp"
#include "io/parent.hpp"
#include "scene/keys/fields.hpp"
#include "scene/names.hpp"
#include "scene/shapes.hpp"
#include "setup/build.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

/// Of a file that is too long it reads just enough for the scene to be refused.
std::string read_scene_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> chunk{};
  while (file && text.size() <= limits::scene_bytes) {
    file.read(chunk.data(), chunk.size());
    text.append(chunk.data(), file.gcount());
  }
  if (!file && !file.eof()) refuse({path}, fmt::format("cannot read this scene: {}.", std::strerror(errno)));
  return text.size() > limits::scene_bytes ? text : as_clean_text(text);
}

Scene parse_file(const std::string& text, const std::string& name) {
  try {
    return parse_scene(text, name);
  } catch (const InputError&) {
    const std::string ending = lower_case(fs::path(name).extension().string());
    const auto advise = [&](const char* table, const char* key) {
      refuse({name}, fmt::format("this is not a scene. Write one that has {} with {} = \"{}\".", table, key, name));
    };
    if (ending == ".stl" || ending == ".obj") advise("[[wall]]", "mesh");
    for (const char* of_bodies : {".csv", ".data", ".dump", ".lammpstrj", ".xyz", ".extxyz", ".gz"}) {
      if (ending == of_bodies) advise("[[import]]", "file");
    }
    throw;
  }
}

/// Leaves the text that it read in `text`.
Scene read_scene(const std::string& name, std::string& text) {
  std::error_code error;
  const fs::file_status status = fs::status(name, error);
  if (fs::exists(status) && !fs::is_directory(status)) {
    Scene scene = parse_file(text = read_scene_file(name), name);
    scene.file = name;
    return scene;
  }
  try {
    return parse_scene(text = built_in_text(name), name);
  } catch (const InputError& unknown) {
    if (fs::is_directory(status)) refuse({name}, "this is a folder. Name a scene file in it.");
    if (name.find_first_of("./") == std::string::npos) {
      throw InputError(fmt::format("there is no such file, and {}", unknown.what()));
    }
    refuse({name}, "there is no such file. `carom scenes` lists the built-in scenes.");
  }
}

void apply(const std::string& setting, Scene& scene) {
  const std::string source = "--set " + excerpt(setting);
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) refuse({source}, "write it as PATH=VALUE, such as world.drag=0.1.");
  scene.set(setting.substr(0, equals), parse_value(setting.substr(equals + 1)), source);
}

LineReader open_named_file(const Scene& scene, const TableId& table, const char* key, const std::string& file) {
  const std::string path = path_in(scene, file);
  std::error_code error;
  if (!fs::exists(path, error) || fs::is_directory(path, error)) {
    refuse(scene, table, key, fmt::format("there is no file {}. File names are relative to the scene.", path));
  }
  return LineReader(path);
}

/// The files' periodic flags become the scene's own, so that they outlast the files' bodies.
void adopt_boundary(Scene& scene) {
  if (gives_boundary(scene)) return;
  const Import* first = nullptr;
  for (std::size_t index = 0; index < scene.imports.size(); ++index) {
    const Import& import = scene.imports[index];
    const auto flags = import.packing ? import.packing->boundary : std::nullopt;
    if (!flags) continue;
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      if (first != nullptr && scene.world.boundary[axis] != (*flags)[axis]) {
        refuse(scene, {"import", index}, "file",
               fmt::format("{} and {} disagree on which sides are periodic. Add boundary to [world].", first->file,
                           import.file));
      }
      scene.world.boundary[axis] = (*flags)[axis];
    }
    first = &import;
    scene.origins[TableId{"world"}.origin_key("boundary")] = origin_of(scene, {"import", index}, "file");
  }
}

/// Puts the triangles of each mesh file, the rows of each wall's motion, and the spheres of each shape's, into the
/// scene itself.
void write_out_meshes(Scene& scene) {
  constexpr std::size_t most_written = 60'000;  // which leaves room in a scene's text
  for (NamedShape& shape : scene.shapes) write_out(shape);
  std::size_t written = 0;
  for (std::size_t index = 0; index < scene.walls.size(); ++index) {
    Wall& wall = scene.walls[index];
    if (!wall.motion.empty()) wall.waypoints = *wall.motion_waypoints;
    wall.motion.clear();
    if (wall.mesh.empty()) continue;
    written += wall.mesh_triangles->size();
    if (written > most_written) {
      refuse(scene, {"wall", index}, "mesh",
             fmt::format("the lab takes at most {} triangles. Export the mesh more coarsely, or use carom run.",
                         most_written));
    }
    wall.triangles = *wall.mesh_triangles;
    wall.mesh.clear();
  }
}

Scene load(const std::string& name, const std::vector<std::string>& settings, std::string& text) {
  Scene scene = read_scene(name, text);
  for (const std::string& setting : settings) apply(setting, scene);
  load_imports(scene);
  return scene;
}

}  // namespace

Scene load_scene(const std::string& file_or_name, const std::vector<std::string>& settings) {
  std::string text;
  return load(file_or_name, settings, text);
}

std::string portable_scene_text(const std::string& file_or_name, const std::vector<std::string>& settings) {
  std::string text;
  Scene scene = load(file_or_name, settings, text);
  const bool has_meshes = std::any_of(scene.walls.begin(), scene.walls.end(),
                                      [](const Wall& wall) { return !wall.mesh.empty() || !wall.motion.empty(); });
  const bool keeps_its_text = scene.imports.empty() && !has_meshes && std::ranges::none_of(scene.shapes, names_a_file);
  std::string written = portable_scene_text(std::move(scene));
  if (!keeps_its_text) return written;
  return settings.empty() ? text : merge_scenes(text, text, written);
}

std::string portable_scene_text(Scene scene) {
  constexpr std::size_t most_listed = 50'000;
  if (!scene.run.from.empty()) {
    refuse(scene, {"run"}, "from",
           "the lab cannot read a checkpoint. `carom run SCENE --until 0 --final start.toml` writes a scene that it "
           "can open, without the contacts' histories.");
  }
  std::size_t listed = scene.bodies.size();
  for (const Import& import : scene.imports) listed += import.packing ? import.packing->position.size() : 0;
  if (!scene.imports.empty() && listed > most_listed) {
    refuse(scene, {"import"}, "file",
           fmt::format("the lab takes at most {} imported bodies. Use carom run.", most_listed));
  }
  const Simulation start(scene, {.memory = available_memory()});
  write_out_meshes(scene);
  if (scene.imports.empty()) return to_toml(std::move(scene));

  const Layout layout = start.layout();
  scene.world.min = scene.world.max = Vec{};
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    (*scene.world.min)[axis] = layout.min[axis];
    (*scene.world.max)[axis] = layout.max[axis];
  }
  for (std::size_t i = scene.bodies.size(); i < listed; ++i) scene.bodies.push_back(table_of_body(start, layout, i));
  scene.imports.clear();
  return to_toml(std::move(scene));
}

void load_imports(Scene& scene) {
  constexpr double least_bytes_per_body = 300;
  double room = std::min(limits::bodies, available_memory() / least_bytes_per_body);
  for (std::size_t index = 0; index < scene.imports.size(); ++index) {
    Import& import = scene.imports[index];
    if (import.file.empty()) continue;  // checking the scene says what is missing
    LineReader lines = open_named_file(scene, {"import", index}, "file", import.file);
    import.packing = std::make_shared<const Packing>(read_packing(lines, scene, import, room));
    room -= static_cast<double>(import.packing->position.size());
  }
  adopt_boundary(scene);
  load_parent(scene);
  for (std::size_t index = 0; index < scene.walls.size(); ++index) {
    Wall& wall = scene.walls[index];
    if (!wall.motion.empty()) {
      LineReader table = open_named_file(scene, {"wall", index}, "motion", wall.motion);
      wall.motion_waypoints = std::make_shared<const std::vector<Waypoint>>(read_waypoints(table, scene));
    }
    if (wall.mesh.empty()) continue;
    LineReader file = open_named_file(scene, {"wall", index}, "mesh", wall.mesh);
    wall.mesh_triangles = std::make_shared<const std::vector<Triangle>>(read_triangles(file));
  }
  for (std::size_t index = 0; index < scene.shapes.size(); ++index) {
    NamedShape& shape = scene.shapes[index];
    if (scene.dimensions != 3 || shape.mesh.empty() == shape.file.empty()) continue;  // as for a missing import
    LineReader file =
        open_named_file(scene, {"shape", index}, shape.mesh.empty() ? "file" : "mesh", shape.mesh + shape.file);
    shape.loaded = std::make_shared<const LoadedShape>(read_shape(file, shape));
  }
}

std::string path_in(const Scene& scene, const std::string& file) { return fs::path(scene.file).parent_path() / file; }

}  // namespace carom
