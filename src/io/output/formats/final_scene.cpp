#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <span>
#include <sstream>
#include <utility>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "geometry/box.hpp"
#include "io/files/seal.hpp"
#include "io/output/file_names.hpp"
#include "io/output/formats/formats.hpp"
#include "io/output/formats/frame_header.hpp"
#include "io/output/formats/restarted_stages.hpp"
#include "io/output/formats/restarted_wall.hpp"
#include "io/output/looks.hpp"
#include "io/output/pictures/colors.hpp"
#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/mentions.hpp"
#include "scene/names.hpp"
#include "scene/shapes.hpp"
#include "setup/mend.hpp"
#include "simulation/restarted_joints.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bodies_added = 10'000;
constexpr std::size_t most_bodies_listed = 40'000;

std::string mesh_file_of(const std::string& path, std::size_t wall) {
  return fmt::format("{}_wall{}.stl", fs::path(path).replace_extension().string(), wall + 1);
}

/// As text, since binary STL has only seven digits.
void write_stl(const std::vector<Triangle>& triangles, OutputFile& file) {
  file.write("solid carom\n");
  for (const Triangle& triangle : triangles) {
    file.write("facet normal 0 0 0\nouter loop\n");
    for (const Vec& corner : triangle) file.write(fmt::format("vertex {} {} {}\n", corner.x, corner.y, corner.z));
    file.write("endloop\nendfacet\n");
  }
  file.write("endsolid carom\n");
}

/// Makes the scene whose time 0 is the simulation's present.
class Sequel {
 public:
  explicit Sequel(const Simulation& simulation)
      : simulation_(simulation), old_(simulation.scene()), layout_(simulation.layout()), scene_(old_) {
    scene_.origins.clear();
    scene_.imports.clear();
    scene_.run.from.clear();
    for (NamedShape& shape : scene_.shapes) write_out(shape);
    scene_.run.warmup = std::max(old_.run.warmup - simulation.time(), 0.0);
    restart_walls();
    restart_stages(simulation, scene_);
    set_box();
    keep_pours();
    keep_springs();
    keep_bonds();
    if (!scene_.contact.stiffness && old_.run.contacts == Contacts::soft && law_of(old_) == Law::linear) {
      scene_.contact.stiffness = simulation.summary().stiffness;  // another would change what the overlaps hold
    }
  }

  /// Gives a [[body]] to each of the first `count` that is there.
  void list_bodies(std::size_t count) {
    scene_.bodies.clear();
    for (std::size_t index = 0; index < simulation_.body_count(); ++index) {
      if (index < count && simulation_.is_present(index)) {
        scene_.bodies.push_back(table_of(index));
      } else if (index < old_.bodies.size()) {
        lost_.insert(old_.bodies[index].name);
      }
    }
    keep_joints(count);
  }

  void import_the_rest(const std::string& file, bool fixed) {
    Import& import = scene_.imports.emplace_back(Import{.file = file, .fixed = fixed});
    if (!has_shapes(layout_)) import.shape = table_of(simulation_.body_count() - 1).shape;
  }

  /// The most bytes that the text can come to later in the run, with the first `count` bodies listed. It spoils this
  /// sequel.
  std::size_t longest_text(std::size_t count, const std::string& path) && {
    constexpr double longest = -1.2345678901234567e-101;
    constexpr Vec wide{longest, longest, longest};
    constexpr std::size_t per_wall = 1024;   // for its times, its place and a remark
    constexpr std::size_t per_spring = 256;  // for an anchor and a remark
    constexpr std::size_t per_joint = 256;   // for its fastenings, or all of a weld
    scene_.bodies.clear();
    for (std::size_t index = 0; index < count; ++index) {
      Body& body = scene_.bodies.emplace_back(table_of(index));
      body.position = body.velocity = body.spin = wide;
      if (body.angle) body.angle = longest;
      if (body.orientation) body.orientation = {longest, longest, longest, longest};
    }
    for (const std::size_t index : displaced_) {
      Wall& wall = scene_.walls[index];
      std::fill(wall.points.begin(), wall.points.end(), wide);
      std::fill(wall.triangles.begin(), wall.triangles.end(), Triangle{wide, wide, wide});
    }
    scene_.springs = old_.springs;
    const bool springs_may_change = old_.dimensions == 1 || layout_.period != Vec{};
    const bool sticks = old_.contact.stick || std::any_of(old_.pairs.begin(), old_.pairs.end(),
                                                          [](const MaterialPair& pair) { return pair.stick == true; });
    const std::size_t joints = std::min(old_.joints.size() + (sticks ? 12 * count : 0), limits::joints);
    return text(path).size() + per_wall * (scene_.walls.size() + 1) + per_joint * joints +
           (springs_may_change ? per_spring * old_.springs.size() : 0);
  }

  /// By the name of its file, each mesh that must be written beside the scene `path`.
  [[nodiscard]] std::map<std::string, const std::vector<Triangle>*> new_meshes(const std::string& path) const {
    std::map<std::string, const std::vector<Triangle>*> meshes;
    for (const std::size_t index : remeshed_)
      meshes[mesh_file_of(path, index)] = scene_.walls[index].mesh_triangles.get();
    return meshes;
  }

  /// The text for a file of that name.
  std::string text(const std::string& path) {
    const fs::path folder = fs::absolute(path).parent_path();
    for (std::size_t index = 0; index < scene_.walls.size(); ++index) {
      Wall& wall = scene_.walls[index];
      if (remeshed_.contains(index)) {
        wall.mesh = fs::path(mesh_file_of(path, index)).filename();
        continue;
      }
      if (wall.mesh.empty() || fs::path(wall.mesh).is_absolute()) continue;
      const fs::path mesh = fs::absolute(path_in(old_, wall.mesh));
      std::error_code error;
      const fs::path way = fs::relative(mesh.parent_path(), folder, error);
      wall.mesh = error ? mesh : (way / mesh.filename()).lexically_normal();
    }
    drop_mentions(scene_, [&](const std::string& mentioned) { return names_something_lost(mentioned); });
    std::vector<Stage> stages = std::exchange(scene_.stages, {});  // their paths of fills have been renumbered
    drop_mentions(scene_, names_a_fill);
    scene_.stages = std::move(stages);
    return sealed(
        fmt::format("# This scene goes on from time {} of a run. Its clock and its ledger start afresh.\n{}\n{}",
                    simulation_.time(), remarks_, to_toml(scene_)));
  }

 private:
  void restart_walls() {
    const std::size_t first = layout_.walls.size() - old_.walls.size();  // those of the box come before
    for (std::size_t index = 0; index < old_.walls.size(); ++index) {
      const Wall& wall = old_.walls[index];
      RestartedWall next = restarted(wall, simulation_.wall_pose(first + index), simulation_.time());
      std::error_code error;
      const bool has_lost_file = !wall.mesh.empty() && !fs::exists(path_in(old_, wall.mesh), error);
      if (next.has_new_mesh || has_lost_file) remeshed_.insert(index);
      if (next.is_displaced) displaced_.insert(index);
      if (next.loses_phase) remarks_ += fmt::format("# The vibration of {} begins afresh.\n", excerpt(wall.name));
      scene_.walls[index] = std::move(next.wall);
    }
  }

  /// It may have come from an imported file.
  void set_box() {
    const auto corner = [&](const Vec& sides) {
      Vec given;
      bool is_finite = false;
      for (int axis = 0; axis < old_.dimensions; ++axis) is_finite |= std::isfinite(given[axis] = sides[axis]);
      return is_finite ? std::optional(given) : std::nullopt;
    };
    if (scene_.world.min != corner(layout_.min)) open_probes_at_sides(scene_);
    scene_.world.min = corner(layout_.min);
    scene_.world.max = corner(layout_.max);
    scene_.world.shear_offset = layout_.shear_offset;
  }

  /// A body that has left stays where its sink took it, and one that waits stands where it will be poured.
  [[nodiscard]] bool is_waiting(std::size_t index) const {
    const BodyState body = simulation_.body(index);
    return !simulation_.is_present(index) && std::none_of(old_.sinks.begin(), old_.sinks.end(), [&](const Sink& sink) {
      return Bounds{sink.min, sink.max}.distance_squared_to(body.position) < body.diameter * body.diameter / 4;
    });
  }

  void keep_pours() {
    const std::vector<std::size_t> ends = ends_of_fills(simulation_);
    std::vector<std::size_t> kept;
    scene_.fills.clear();
    for (std::size_t index = 0; index < old_.fills.size(); ++index) {
      const Fill& fill = old_.fills[index];
      if (!fill.stage.empty()) {
        scene_.fills.push_back(fill);
        kept.push_back(index);
        continue;
      }
      const std::size_t count = simulation_.fill_count(index);
      const std::size_t end = ends[index];
      std::size_t waiting = 0;
      double mass = 0;
      while (is_poured(fill) && waiting < count && is_waiting(end - 1 - waiting))
        mass += simulation_.body(end - ++waiting).mass;
      if (waiting == 0 || simulation_.time() >= fill.until.value_or(infinity)) continue;
      keep_pour(fill, waiting, mass);
      kept.push_back(index);
    }
    renumber_fills_in(scene_.stages, kept, old_.fills.size());
  }

  /// A few bodies are counted, since their mass might come to none when their sizes are drawn again.
  void keep_pour(Fill fill, std::size_t waiting, double mass) {
    constexpr std::size_t fewest_weighed = 20;
    const bool is_weighed = (fill.total_mass || fill.mass_rate) && waiting >= fewest_weighed;
    fill.total_mass = is_weighed ? std::optional(mass) : std::nullopt;
    fill.count = is_weighed ? 0 : static_cast<std::int64_t>(waiting);
    if (waiting == 1) fill.temperature = 0;
    fill.start = std::max(fill.start - simulation_.time(), 0.0);
    if (fill.until) *fill.until -= simulation_.time();
    scene_.fills.push_back(std::move(fill));
  }

  void keep_springs() {
    scene_.springs.clear();
    for (std::size_t index = 0; index < old_.springs.size(); ++index) {
      const Spring& spring = old_.springs[index];
      if (is_present(simulation_, spring)) {
        scene_.springs.push_back(
            restrung(refastened_spring(spring, index, simulation_), simulation_.spring_ends(index)));
      } else {
        lost_.insert(spring.name);
      }
    }
  }

  /// Those that hold are named, since a search by the gap would mend some cracks and make others.
  void keep_bonds() {
    for (Bond& bond : scene_.bonds) {
      if (!bond.stage.empty()) continue;
      bond.between = {};
      bond.gap = 0;
      bond.pairs.clear();
    }
    for (const BondPose& bond : simulation_.bonds()) {
      scene_.bonds[bond.table].pairs.push_back(
          {simulation_.body_name(bond.bodies[0]), simulation_.body_name(bond.bodies[1])});
    }
    if (std::erase_if(scene_.bonds, [](const Bond& bond) { return bond.pairs.empty() && bond.stage.empty(); }) > 0) {
      for (std::size_t index = 0; index < old_.bonds.size(); ++index) lost_.insert(fmt::format("bond{}", index + 1));
    }
    if (!scene_.bonds.empty()) remarks_ += "# Its bonds start unstrained, as the bodies stand.\n";
  }

  void keep_joints(std::size_t listed) {
    RestartedJoints next = restarted_joints(simulation_, listed);
    scene_.joints = std::move(next.joints);
    for (const std::string& name : next.lost) lost_.insert({name, "joints." + name});
    if (next.welds_left_out > 0)
      remarks_ += fmt::format("# {} welds of bodies that had stuck are left out.\n", next.welds_left_out);
    if (old_.run.contacts == Contacts::soft) relax_joints(scene_);
  }

  /// A new spring takes the shortest way between its ends, and on a track points that way for good.
  Spring restrung(Spring spring, const std::array<Vec, 2>& ends) {
    const Box box{.period = layout_.period};
    const auto start_of = [&](const Spring::End& end) {
      const Vec* point = std::get_if<Vec>(&end);
      return point != nullptr ? *point : old_.bodies[simulation_.body_index(std::get<std::string>(end))].position;
    };
    Vec span = ends[1] - ends[0];
    const bool began_backwards = box.nearest_image(start_of(spring.to) - start_of(spring.from)).x < 0;
    bool is_inside_out = old_.dimensions == 1 && spring.length > 0 && began_backwards != (span.x < 0);

    // A body that has passed through its anchor feels the same force from one that is two lengths further on.
    for (const auto& [end, sense] : {std::pair(&spring.from, 1), std::pair(&spring.to, -1)}) {
      Vec* anchor = std::get_if<Vec>(end);
      if (anchor == nullptr || !std::exchange(is_inside_out, false)) continue;
      const double shift = (began_backwards ? -2 : 2) * spring.length;
      anchor->x += sense * shift;
      span.x -= shift;
    }
    if (is_inside_out || box.periods_in(span) != Vec{}) {
      remarks_ += fmt::format("# The force of {} is not as it was: that spring was {}.\n", excerpt(spring.name),
                              is_inside_out ? "inside out" : "stretched past half the periodic box");
    }
    return spring;
  }

  [[nodiscard]] Body table_of(std::size_t index) const {
    const Layout::Look& look = look_of(layout_, index);
    Body body = table_of_body(simulation_, layout_, index);
    if (look.color == find_material(old_, look.material)->color) body.color.clear();
    // Tables take colours in turn, and the bodies of one fill should go on sharing theirs.
    if (look.color.empty() && index >= old_.bodies.size()) body.color = hex_of(series_color(layout_.look_of[index]));
    return body;
  }

  [[nodiscard]] bool names_something_lost(const std::string& path) const {
    const std::string owner = KeyPath(path).owner;
    const auto is_owner = [&](const auto& table) { return table.name == owner; };
    if (std::any_of(scene_.bodies.begin(), scene_.bodies.end(), is_owner)) return false;
    const auto is_of_ended = [&](const Stage& stage) {
      return (owner + '.').starts_with("stages." + stage.name + '.');
    };
    return lost_.contains(owner) || lower_case(owner).starts_with("shapes.") || number_in_name(owner, "body") ||
           number_in_name(lower_case(owner), "import") ||
           std::ranges::any_of(std::span(old_.stages).first(simulation_.stage()), is_of_ended);
  }

  static bool names_a_fill(const std::string& path) {
    const std::string owner = lower_case(KeyPath(path).owner);
    return owner.starts_with("fills.") || number_in_name(owner, "fill");
  }

  const Simulation& simulation_;
  const Scene& old_;
  Layout layout_;
  Scene scene_;
  std::set<std::string> lost_;       ///< the bodies, springs and joints that are no more
  std::set<std::size_t> displaced_;  ///< the walls whose shapes have been moved
  std::set<std::size_t> remeshed_;   ///< those whose meshes are in no file
  std::string remarks_;
};

/// Where there are too many bodies to list, those of imports and fills go into a CSV file beside the scene. So does a
/// mesh that is in no file, as STL.
class FinalScene : public Output {
 public:
  explicit FinalScene(const Context& context) : Output(context), outputs_(context.outputs) {
    const std::size_t listed = simulation().scene().bodies.size();
    const std::size_t count = simulation().body_count();
    if (listed > most_bodies_listed) refuse_to_hold(fmt::format("more than {} [[body]] tables", most_bodies_listed));
    lists_all_ = count - listed <= most_bodies_added && has_room_for(count);
    if (!lists_all_) {
      if (!has_room_for(listed)) refuse_to_hold("this scene in the 16 MiB that can be read back");
      if (!simulation().scene().bonds.empty()) refuse_to_hold("the bonds of so many bodies");
      check_shapes(listed);
      for (const bool fixed : fixities()) side_file(bodies_file_of(context.path, fixed));
    }
    for (const auto& [path, mesh] : Sequel(simulation()).new_meshes(context.path)) side_file(path);
  }

  void finish() override {
    const Scene& scene = simulation().scene();
    const std::string& path = file().path();
    Sequel sequel(simulation());
    sequel.list_bodies(lists_all_ ? simulation().body_count() : scene.bodies.size());
    if (!lists_all_) write_the_rest(sequel);
    for (const auto& [name, mesh] : sequel.new_meshes(path)) write_stl(*mesh, side_file(name));
    std::erase_if(side_files_, [](const auto& side) { return side.second.written().length == 0; });
    for (auto& [name, side] : side_files_) side.flush();

    const std::string text = sequel.text(path);
    if (text.size() > limits::scene_bytes) {
      throw RunError(fmt::format("edits have made the scene too big for {} to be read back. Write a .csv file.", path));
    }
    file().write(text);
  }

  void set_aside() override {
    for (auto& [name, side] : side_files_) side.set_aside();
    Output::set_aside();
  }

  [[nodiscard]] bool would_replace() const override {
    return Output::would_replace() || std::any_of(side_files_.begin(), side_files_.end(),
                                                  [](const auto& side) { return side.second.would_replace(); });
  }

  void commit() override {
    for (auto& [name, side] : side_files_) side.commit();
    Output::commit();
  }

 private:
  [[noreturn]] void refuse_to_hold(const std::string& what) const {
    throw InputError(
        fmt::format("--final {} cannot hold {}. Use --final FILE.csv, or --checkpoint.", outputs_.final, what));
  }

  /// Whether the bodies that are not listed are fixed: one answer, or both in the order in which they come.
  std::vector<bool> fixities() {
    const Layout layout = simulation().layout();
    std::vector<bool> found;
    for (std::size_t body = simulation().scene().bodies.size(); body < simulation().body_count(); ++body) {
      const bool fixed = look_of(layout, body).fixed;
      if (found.empty() || (found.size() == 1 && found[0] != fixed)) found.push_back(fixed);
    }
    return found;
  }

  void write_the_rest(Sequel& sequel) {
    const Scene& scene = simulation().scene();
    const Layout layout = simulation().layout();
    CsvColumns columns = CsvColumns::of(layout);
    columns.material = columns.against_flow = true;
    for (const bool fixed : fixities()) {
      const auto belongs = [&](std::size_t body) {
        return body >= scene.bodies.size() && look_of(layout, body).fixed == fixed;
      };
      OutputFile& bodies = side_file(bodies_file_of(file().path(), fixed));
      write_csv_heading(scene.dimensions, columns, bodies);
      write_csv_rows(simulation(), columns, bodies, belongs);
      sequel.import_the_rest(fs::path(bodies.path()).filename(), fixed);
    }
  }

  bool has_room_for(std::size_t count) {
    return Sequel(simulation()).longest_text(count, outputs_.final) <= limits::scene_bytes;
  }

  /// Only a table with outlines or clumps has a column of shapes.
  void check_shapes(std::size_t first) {
    const Layout layout = simulation().layout();
    if (has_shapes(layout)) return;
    const auto shape_of = [&](std::size_t body) { return look_of(layout, body).shape; };
    for (std::size_t body = first; body < simulation().body_count(); ++body) {
      if (shape_of(body) != shape_of(first)) refuse_to_hold("so many bodies of mixed shapes");
    }
  }

  OutputFile& side_file(const std::string& path) {
    check_apart(simulation().scene(), outputs_, "the part of --final in", path);
    std::ostringstream earlier;
    if (has_content(path) && has_content(outputs_.final)) earlier << std::ifstream(outputs_.final).rdbuf();
    if (!outputs_.overwrite && has_content(path) &&
        earlier.str().find(fs::path(path).filename()) == std::string::npos) {
      throw InputError(
          fmt::format("--final {} keeps a part in {}, which is there already. Choose another name, or add "
                      "--overwrite.",
                      outputs_.final, path));
    }
    return side_files_.try_emplace(path, path).first->second;
  }

  Outputs outputs_;
  bool lists_all_ = true;
  std::map<std::string, OutputFile> side_files_;
};

}  // namespace

std::unique_ptr<Output> make_final_scene(const Output::Context& context) {
  return std::make_unique<FinalScene>(context);
}

}  // namespace carom
