#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "io/output/census.hpp"
#include "io/output/colors.hpp"
#include "io/output/formats.hpp"
#include "scene/check.hpp"
#include "scene/names.hpp"
#include "scene/paths.hpp"
#include "scene/text.hpp"
#include "world/box.hpp"
#include "world/matter.hpp"

namespace carom {
namespace {

namespace fs = std::filesystem;

// A [[body]] takes some 350 bytes of the 16 MiB that a scene may have.
constexpr std::size_t most_bodies_added = 10'000;
constexpr std::size_t most_bodies_listed = 40'000;

/// Makes the scene whose time 0 is the simulation's present.
class Sequel {
 public:
  explicit Sequel(const Simulation& simulation)
      : simulation_(simulation), old_(simulation.scene()), layout_(simulation.layout()), scene_(old_) {
    scene_.origins.clear();
    scene_.imports.clear();
    set_clocks();
    set_box();
    keep_pours();
    keep_springs();
    if (!scene_.contact.stiffness && old_.run.contacts == Contacts::soft && old_.contact.law == Law::linear) {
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
  }

  void import_the_rest(const std::string& file) {
    const Layout::Look& look = layout_.looks[layout_.look_of.back()];
    scene_.imports.push_back({.file = file, .shape = unless_natural(look.shape)});
  }

  /// The text of a file in `folder`.
  std::string text(const fs::path& folder) {
    for (Wall& wall : scene_.walls) {
      if (wall.mesh.empty() || fs::path(wall.mesh).is_absolute()) continue;
      const fs::path mesh = fs::absolute(path_in(old_, wall.mesh));
      std::error_code error;
      const fs::path way = fs::relative(mesh.parent_path(), folder, error);
      wall.mesh = error ? mesh : (way / mesh.filename()).lexically_normal();
    }
    const auto is_lost = [&](const std::string& path) { return names_something_lost(path); };
    std::erase_if(scene_.view.controls, is_lost);
    if (std::any_of(scene_.view.graph.begin(), scene_.view.graph.end(), is_lost)) scene_.view.graph.clear();
    return fmt::format("# This scene goes on from time {} of a run. Its clock and its ledger start afresh.\n{}\n{}",
                       simulation_.time(), remarks_, to_toml(scene_));
  }

 private:
  void set_clocks() {
    const double now = simulation_.time();
    scene_.run.warmup = std::max(old_.run.warmup - now, 0.0);
    for (Wall& wall : scene_.walls) {
      const bool moves = wall.velocity != Vec{} || wall.rotate.rate != 0 || wall.vibrate.amplitude != Vec{};
      wall.start = moves ? wall.start - now : std::max(wall.start - now, 0.0);
      if (wall.until) wall.until = std::max(*wall.until - now, 0.0);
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
    scene_.world.min = corner(layout_.min);
    scene_.world.max = corner(layout_.max);
  }

  /// A body that has left stays where its sink took it, and one that waits stands where it will be poured.
  [[nodiscard]] bool is_waiting(std::size_t index) const {
    const BodyState body = simulation_.body(index);
    return !simulation_.is_present(index) && std::none_of(old_.sinks.begin(), old_.sinks.end(), [&](const Sink& sink) {
      return Bounds{sink.min, sink.max}.distance_squared_to(body.position) < body.diameter * body.diameter / 4;
    });
  }

  void keep_pours() {
    std::size_t end = simulation_.body_count();
    for (const Fill& fill : scene_.fills) end -= fill.count;
    for (Fill& fill : scene_.fills) {
      end += fill.count;
      std::int64_t waiting = 0;
      while (fill.rate && waiting < fill.count && is_waiting(end - 1 - waiting)) ++waiting;
      fill.count = waiting;
      if (waiting == 1) fill.temperature = 0;
    }
    std::erase_if(scene_.fills, [](const Fill& fill) { return fill.count == 0; });
  }

  void keep_springs() {
    scene_.springs.clear();
    for (std::size_t index = 0; index < old_.springs.size(); ++index) {
      const Spring& spring = old_.springs[index];
      if (is_present(simulation_, spring)) {
        scene_.springs.push_back(restrung(spring, simulation_.spring_ends(index)));
      } else {
        lost_.insert(spring.name);
      }
    }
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

  [[nodiscard]] std::optional<Shape> unless_natural(Shape shape) const {
    return shape == natural_shape(old_.dimensions) ? std::nullopt : std::optional(shape);
  }

  [[nodiscard]] Body table_of(std::size_t index) const {
    const BodyState now = simulation_.body(index);
    const Layout::Look& look = layout_.looks[layout_.look_of[index]];
    Body body{simulation_.body_name(index), now.position,  now.velocity, now.spin,  now.diameter, now.mass,
              unless_natural(look.shape),   look.material, look.color,   look.fixed};
    if (look.color == find_material(old_, look.material)->color) body.color.clear();
    // Tables take colours in turn, and the bodies of one fill should go on sharing theirs.
    if (look.color.empty() && index >= old_.bodies.size()) body.color = hex_of(series_color(layout_.look_of[index]));
    return body;
  }

  [[nodiscard]] bool names_something_lost(const std::string& path) const {
    const std::string owner = Path(path).owner;
    const auto is_owner = [&](const auto& table) { return table.name == owner; };
    if (std::any_of(scene_.bodies.begin(), scene_.bodies.end(), is_owner)) return false;
    return lost_.contains(owner) || number_in_name(owner, "body") || number_in_name(lower_case(owner), "fill") ||
           number_in_name(lower_case(owner), "import");
  }

  const Simulation& simulation_;
  const Scene& old_;
  Layout layout_;
  Scene scene_;
  std::set<std::string> lost_;  ///< the bodies and springs that have gone down a sink
  std::string remarks_;
};

/// Where there are too many bodies to list, those of imports and fills go into a CSV file beside the scene.
class FinalScene : public Output {
 public:
  explicit FinalScene(const Order& order) : Output(order) {
    const std::size_t listed = simulation().scene().bodies.size();
    const std::size_t count = simulation().body_count();
    const auto refuse_because = [&](const std::string& fault) {
      throw InputError(
          fmt::format("--final {} cannot hold {}. Use --final FILE.csv, or --checkpoint.", order.path, fault));
    };
    if (listed > most_bodies_listed) refuse_because(fmt::format("more than {} [[body]] tables", most_bodies_listed));
    if (count - listed <= most_bodies_added) return;

    const Layout layout = simulation().layout();
    const auto shape_of = [&](std::size_t body) { return layout.looks[layout.look_of[body]].shape; };
    for (std::size_t body = listed; body < count; ++body) {
      if (shape_of(body) == shape_of(listed)) continue;
      refuse_because(fmt::format("more than {} bodies of mixed shapes", most_bodies_added));
    }
    const std::string path = fs::path(order.path).replace_extension().string() + "_bodies.csv";
    check_apart(simulation().scene(), order.outputs, "the bodies of --final in", path);
    bodies_.emplace(path);
  }

  void finish() override {
    const Scene& scene = simulation().scene();
    Sequel sequel(simulation());
    sequel.list_bodies(bodies_ ? scene.bodies.size() : simulation().body_count());
    if (bodies_) {
      write_csv_heading(scene.dimensions, ExtraColumn::material, *bodies_);
      write_csv_rows(simulation(), ExtraColumn::material, *bodies_, scene.bodies.size());
      bodies_->flush();
      sequel.import_the_rest(fs::path(bodies_->path()).filename());
    }
    file().write(sequel.text(fs::absolute(file().path()).parent_path()));
  }

  void commit() override {
    if (bodies_) bodies_->commit();
    Output::commit();
  }

 private:
  std::optional<OutputFile> bodies_;
};

}  // namespace

std::unique_ptr<Output> make_final_scene(const Output::Order& order) { return std::make_unique<FinalScene>(order); }

}  // namespace carom
