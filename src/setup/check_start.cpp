#include <fmt/core.h>

#include <algorithm>

#include "geometry/grids/sphere_grid.hpp"
#include "math/elementary.hpp"
#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/shapes.hpp"
#include "setup/placing.hpp"
#include "world/exclusions.hpp"

namespace carom {
namespace {

/// Whether anything can hold bodies in lasting contact, off a track.
bool is_pressed(const World& world) {
  const auto moves = [](const RigidWall& wall) { return wall.motion.moves(); };
  return world.dimensions > 1 &&
         (world.gravity != Vec{} || !world.loads.empty() || world.attraction > 0 || !world.springs.empty() ||
          !world.joints.empty() || std::any_of(world.walls.begin(), world.walls.end(), moves));
}

class StartCheck {
 public:
  StartCheck(const Scene& scene, const Setup& setup, const std::vector<TableId>& tables)
      : scene_(scene),
        setup_(setup),
        world_(setup.world),
        frame_(setup.frame),
        position_(setup.frame.position),
        time_(setup.time),
        tables_(tables),
        excluded_(setup.world.joints, setup.frame.stuck),
        leeway_(setup.time > 0 || !scene.run.from.empty() ? 2e-3 : (is_pressed(setup.world) ? 1e-4 : 0)) {}

  void check_walls(Index body) const {
    for (Index index = 0; index < world_.walls.size(); ++index) {
      const RigidWall& wall = world_.walls[index];
      if (excluded_.has_wall(body, index, std::min(for_good, std::nextafter(wall.until, 0)))) continue;
      if (!world_.is_round(body)) {
        check_shape_against(body, wall);
        continue;
      }
      const double distance = wall.nearest_within(position_[body], world_.radius(body), time_).distance;
      const double rounding = rounding_at(position_[body], world_.radius(body) + wall.radius + std::abs(wall.offset));
      if (hard() && wall.form == Primitive::tube && wall.exists_at(time_) && !world_.fixed(body) &&
          world_.radius(body) > 0.999 * wall.radius) {
        refuse_body(body, fmt::format("{} leaves no room to move inside {}. Widen the wall, or set run.contacts = "
                                      "\"soft\".",
                                      world_.names.of(body), wall.name));
      }
      if (distance == 0 && wall.is_faceted() && !world_.fixed(body)) {
        refuse_body(body, fmt::format("the centre of {} is on the wall {}, so it is on neither side. Move it.",
                                      world_.names.of(body), wall.name));
      }
      if (distance < -rounding && (!world_.fixed(body) || !wall.motion.moves())) refuse_side(body, wall, -distance);
      if (hard() && !world_.fixed(body) && distance < (1 - leeway_) * world_.radius(body) - rounding)
        refuse_depth(body, wall, world_.radius(body) - distance);
    }
  }

  void check_pair(Index earlier, Index body) const {
    if (world_.fixed(earlier) && world_.fixed(body) && world_.attraction == 0) return;
    if (excluded_.has_pair(earlier, body, for_good) && world_.attraction == 0) return;
    const double distance = norm(world_.box.nearest_image(position_[body] - position_[earlier]));
    const bool are_round = world_.is_round(earlier) && world_.is_round(body);
    if (hard() && !excluded_.has_pair(earlier, body, for_good)) {
      const double depth = penetration_of(setup_.placed(body), setup_.placed_near(earlier, position_[body])).depth;
      const double reach = world_.reach(earlier) + world_.reach(body);
      if (depth > leeway_ * std::min(world_.girth(earlier), world_.girth(body)) +
                      rounding_at(position_[body], reach + largest_component(world_.box.period))) {
        refuse_body(body,
                    fmt::format("{} and {} overlap by {:.3g}{}, which hard contacts do not allow. Move them apart, "
                                "or set run.contacts = \"soft\".",
                                world_.names.of(earlier), world_.names.of(body), depth, are_round ? "" : " or more"));
      }
    }
    // A shape's centre may lie outside it, as a cup's does.
    if (distance == 0 && (are_round || world_.attraction > 0 || are_one_in_another(earlier, body))) {
      refuse_body(body, fmt::format("{} and {} have the same centre, so there is no direction to push them apart in. "
                                    "Move one.",
                                    world_.names.of(earlier), world_.names.of(body)));
    }
  }

  /// Fills see to it themselves that their bodies overlap nothing.
  void check_pairs() const {
    Index count = 0;
    double smallest = infinity;
    for (; count < world_.size() && (tables_.empty() || table_of(count).kind != "fill"); ++count) {
      smallest = std::min(smallest, world_.reach(count));
    }
    SphereGrid grid(world_.box, smallest);
    for (Index body = 0; body < count; ++body) {
      if (!frame_.has(body)) continue;
      // Under soft contacts only a shared centre is a fault, so a point is probe enough.
      grid.for_each_near({position_[body], hard() ? world_.reach(body) : 0}, [&](Index earlier) {
        check_pair(earlier, body);
        return true;
      });
      grid.place(body, {position_[body], world_.reach(body)});
    }
  }

 private:
  /// What a weld holds must be clear when it is cut, so only an exclusion that lasts allows overlap.
  static constexpr double for_good = 2 * limits::largest_number;

  void check_shape_against(Index body, const RigidWall& wall) const {
    const double reach = world_.reach(body);
    const double rounding = rounding_at(position_[body], reach + wall.radius + std::abs(wall.offset));
    const double distance = wall.nearest_within(position_[body], reach, time_).distance;
    if (world_.fixed(body) || distance >= reach) return;
    if (distance < -rounding) refuse_side(body, wall, -distance);
    if (world_.has_clumps && !wall.is_faceted() && time_ == 0 && scene_.run.from.empty()) {
      setup_.placed(body).for_each_sphere([&](const PlacedBody& sphere) {
        const double height = wall.nearest_within(sphere.centre, sphere.radius, time_).distance;
        if (height < -rounding) refuse_side(body, wall, -height);
      });
    }
    const double depth = hard() ? penetration_of(setup_.placed(body), wall, time_).depth : 0;
    if (depth > leeway_ * world_.girth(body) + rounding) refuse_depth(body, wall, depth);
  }

  [[nodiscard]] bool are_one_in_another(Index a, Index b) const {
    const double depth = penetration_of(setup_.placed(a), setup_.placed_near(b, position_[a])).depth;
    return depth > std::min(world_.girth(a), world_.girth(b)) / 4;
  }

  [[noreturn]] void refuse_side(Index body, const RigidWall& wall, double distance) const {
    refuse_body(body, fmt::format("{} is on the wrong side of the wall {}, by {:.3g}. Move the body or the wall.{}",
                                  world_.names.of(body), wall.name, distance, periodic_hint(body)));
  }

  [[noreturn]] void refuse_depth(Index body, const RigidWall& wall, double depth) const {
    refuse_body(body, fmt::format("{} reaches {:.3g} into the wall {}, which hard contacts do not allow. Move it, "
                                  "or set run.contacts = \"soft\".{}",
                                  world_.names.of(body), depth, wall.name, periodic_hint(body)));
  }

  /// How far two things that were typed as touching can overlap in binary. A run adds rounding of its own.
  [[nodiscard]] double rounding_at(const Vec& position, double reach) const {
    return (tables_.empty() ? 1e4 : 16) * epsilon * (largest_component(position) + reach);
  }

  [[nodiscard]] bool hard() const { return scene_.run.contacts == Contacts::hard; }
  [[nodiscard]] const TableId& table_of(Index body) const { return tables_[world_.kind[body]]; }

  [[nodiscard]] std::string periodic_hint(Index body) const {
    const bool imported = !tables_.empty() && table_of(body).kind == "import";
    return imported && sides_are_unsaid(scene_) ? std::string(" ") + periodic_advice : "";
  }

  [[noreturn]] void refuse_body(Index body, const std::string& message) const {
    if (tables_.empty()) refuse({}, message);
    if (table_of(body).kind == "run") refuse(scene_, table_of(body), "from", message);
    refuse(scene_, table_of(body), table_of(body).kind == "import" ? "file" : "position", message);
  }

  const Scene& scene_;
  const Setup& setup_;
  const World& world_;
  const Frame& frame_;
  const std::vector<Vec>& position_;
  double time_;
  const std::vector<TableId>& tables_;
  Exclusions excluded_;
  /// Inexact steps of lasting contact leave overlaps below this share of a radius, and a run must go on from them.
  double leeway_;
};

/// On a ring with no gap an impact would go round for ever in no time.
void check_ring_has_room(const Scene& scene, const World& world) {
  const double ring = world.box.period.x;
  if (world.dimensions > 1 || ring == 0 || scene.run.contacts == Contacts::soft) return;
  double taken = 0;
  for (Index body = 0; body < world.size(); ++body) taken += 2 * world.radius(body);
  if (taken > ring * (1 - 1e-8)) {
    refuse(scene, {"world"}, "max",
           "the bodies fill the whole ring, which leaves hard contacts no room. Raise max, or set run.contacts = "
           "\"soft\".");
  }
}

}  // namespace

void check_sizes(const Scene& scene, const World& world, const std::vector<Fill>& fills_to_come) {
  double smallest = infinity;
  double largest = 0;
  double second = 0;
  const auto include = [&](double diameter) {
    smallest = std::min(smallest, diameter);
    second = std::max(second, std::min(largest, diameter));
    largest = std::max(largest, diameter);
  };
  bool has_shapes = world.has_outlines || world.has_clumps;
  for (Index body = 0; body < world.size(); ++body)
    include(world.is_round(body) ? world.diameter[body] : 2 * world.reach(body));
  const NamedShapes shapes(scene);
  for (const Fill& fill : fills_to_come) {
    if (is_empty(fill)) continue;
    const double width = shapes.swept_diameter(fill.shape_name, diameter_range(fill)[1]);
    include(width);
    if (fill.count != 1) include(width);
    if (fill.shape_name.empty()) smallest = std::min(smallest, diameter_range(fill)[0]);
    has_shapes = has_shapes || !fill.shape_name.empty();
  }

  if (world.slack >= smallest) {
    refuse(scene, {"contact"}, "slack",
           fmt::format("slack = {} leaves nothing of a body of diameter {}. Make it less.", world.slack, smallest));
  }
  // A bridge's gap is at most (1 + angle / 2) times the cube root of its volume.
  const double liquid = world.rules.most(&ContactRule::bridge_volume);
  const double bridges = liquid > 0 ? (2 + world.rules.most(&ContactRule::contact_angle)) * root(liquid, 3) : 0;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double side = world.box.period[axis];
    if (side == 0 || side > largest + second + bridges) continue;
    refuse(scene, {"world"}, "max",
           fmt::format("the periodic side along {} is {} long. It must be longer than the two largest diameters "
                       "{}together, {}{}. Raise max.",
                       axis_letters[axis], side, bridges > 0 ? "and two stretched bridges " : "",
                       largest + second + bridges,
                       has_shapes ? ", where a shape's is that of the circle that it sweeps as it turns" : ""));
  }
}

void check_moduli(const Scene& scene, const World& world, const std::vector<TableId>& tables) {
  if (!takes_moduli(scene) || scene.run.contacts != Contacts::soft) return;
  const Materials materials(scene);
  for (std::size_t kind = 0; kind < world.kinds.size(); ++kind) {
    const std::string& name = world.kinds[kind].material;
    if (materials.find(name)->youngs_modulus) continue;
    const std::string message =
        fmt::format("{} needs the stiffness of every body's material. Add youngs_modulus to [material.{}]{}.",
                    scene.contact.law ? "law = \"hertz\""
                                      : "a youngs_modulus means Hertz's law, unless contact.stiffness is given. That",
                    name, name == "default" ? ", or give each body a material that has one" : "");
    if (name == "default" || tables.empty()) refuse(scene, {"contact"}, "law", message);
    refuse(scene, tables[kind], "material", message);
  }
}

void check_bridges(const Scene& scene, const World& world) {
  if (world.rules.most(&ContactRule::bridge_volume) == 0) return;
  std::vector<double> smallest(world.rules.classes(), infinity);
  for (Index body = 0; body < world.size(); ++body) {
    const Clump* clump = world.clump(body);
    double& radius = smallest[world.contact_class(body)];
    radius = std::min(radius, clump != nullptr ? world.scale(body) * clump->largest_radius : world.radius(body));
  }
  std::vector<bool> is_in_use(smallest.size());
  for (Index other = 0; other < smallest.size(); ++other) is_in_use[other] = smallest[other] < infinity;
  for (const RigidWall& wall : world.walls) is_in_use[wall.contact_class] = true;

  for (Index own = 0; own < smallest.size(); ++own) {
    const double grain = size_of(Shape::sphere, 2 * smallest[own]);
    for (Index other = 0; other < smallest.size(); ++other) {
      const double volume = world.rules.between(own, other).bridge_volume;
      if (!is_in_use[other] || volume <= grain) continue;
      const auto gives_it = [&](const MaterialPair& pair) { return pair.bridge.volume == volume; };
      const std::size_t pair = std::find_if(scene.pairs.begin(), scene.pairs.end(), gives_it) - scene.pairs.begin();
      refuse(scene, pair < scene.pairs.size() ? TableId{"pair", pair} : TableId{"contact"}, "bridge.volume",
             fmt::format("a bridge of volume {} is larger than its grains, the smallest of which has {:.3g}. It is the "
                         "liquid at one contact, commonly 0.1% to 1% of a grain. Lower it, or check its units.",
                         volume, grain));
    }
  }
}

void check_start(const Scene& scene, const Setup& setup, const std::vector<TableId>& tables) {
  const StartCheck check(scene, setup, tables);
  for (Index body = 0; body < setup.world.size(); ++body) {
    if (setup.frame.has(body)) check.check_walls(body);
  }
  check.check_pairs();
  check_ring_has_room(scene, setup.world);
}

}  // namespace carom
