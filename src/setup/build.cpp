#include "world/world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "geometry/matter.hpp"
#include "math/elementary.hpp"
#include "math/precise.hpp"
#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/shapes.hpp"
#include "setup/fill/order.hpp"
#include "setup/joints.hpp"
#include "setup/moved_box.hpp"
#include "setup/parent.hpp"
#include "setup/placing.hpp"
#include "setup/slides.hpp"

namespace carom {
namespace {

void check_attraction(const Scene& scene, std::size_t count) {
  if (scene.world.attraction > 0 &&
      (!scene.sinks.empty() || std::any_of(scene.fills.begin(), scene.fills.end(), is_poured))) {
    refuse(scene, {"world"}, "attraction", "attraction cannot be used with pouring or sinks. Remove one or the other.");
  }
  const bool hard = scene.run.contacts == Contacts::hard;
  if (scene.world.attraction > 0 && count > (hard ? limits::attracting_bodies_hard : limits::attracting_bodies_soft)) {
    refuse(scene, {"world"}, "attraction",
           fmt::format("attraction joins every pair, so it is limited to {} bodies under hard contacts and {} under "
                       "soft. The scene has {}.",
                       limits::attracting_bodies_hard, limits::attracting_bodies_soft, count));
  }
}

/// Their mean. Where an import's file is no longer at hand, it is that of the shape with the fewest.
double spheres_per_body(const Scene& scene) {
  std::map<std::string, double> spheres_of;
  double fewest = infinity;
  for (const NamedShape& shape : scene.shapes) {
    const std::size_t count = (shape.loaded && names_a_file(shape) ? shape.loaded->spheres : shape.spheres).size();
    fewest = std::min(fewest, spheres_of[shape.name] = static_cast<double>(count));
  }
  double bodies = 0;
  double spheres = 0;
  const auto add = [&](const std::string& shape, double count) {
    bodies += count;
    spheres += count * std::max(spheres_of[shape], 1.0);
  };
  for (const Body& body : scene.bodies) add(body.shape_name, 1);
  for (const Import& import : scene.imports) {
    if (!import.packing) return fewest;
    const Packing& packing = *import.packing;
    for (const int shape : packing.shape) add(shape > 0 ? packing.shape_names.at(shape - 1) : import.shape_name, 1);
    if (packing.shape.empty()) add(import.shape_name, static_cast<double>(packing.position.size()));
  }
  for (std::size_t i = 0; i < scene.fills.size(); ++i) add(scene.fills[i].shape_name, expected_count(scene, i));
  return bodies > 0 ? spheres / bodies : 1;
}

/// Counts the bodies that the scene asks for, and refuses too many before anything is allocated.
std::size_t count_bodies(const Scene& scene, double memory) {
  auto bodies = static_cast<double>(scene.bodies.size());
  const double each = bytes_per_body(scene);
  const double spheres = scene.dimensions == 3 && !scene.shapes.empty() ? spheres_per_body(scene) : 1;
  const auto add = [&](double more, const TableId& table, const char* key) {
    bodies += more;
    if (bodies > limits::bodies) {
      refuse(scene, table, key,
             fmt::format("this {} brings the scene to {} bodies, past the limit of {:g}. Use fewer.", key, bodies,
                         limits::bodies));
    }
    if (bodies * spheres > limits::bodies) {
      refuse(scene, table, key,
             fmt::format("the scene's clumps come to more than the limit of {:g} spheres. Use fewer, or coarser ones.",
                         limits::bodies));
    }
    if (memory > 0 && bodies * each > memory) {
      refuse(scene, table, key,
             fmt::format("this {} brings the scene to {} bodies, which need about {:.1f} GB of memory. There is "
                         "{:.1f} GB, enough for {:.0f}.",
                         key, bodies, bodies * each / 1e9, memory / 1e9, memory / each));
    }
  };
  if (const Parent* parent = parent_of(scene)) add(parent->world->size(), {"run"}, "from");
  for (std::size_t i = 0; i < scene.imports.size(); ++i) {
    const auto& packing = scene.imports[i].packing;
    if (!packing) refuse(scene, {"import", i}, "file", "this file has not been read. Call load_imports first.");
    add(static_cast<double>(packing->position.size()), {"import", i}, "file");
  }
  for (std::size_t i = 0; i < scene.fills.size(); ++i)
    add(expected_count(scene, i), {"fill", i}, amount_key(scene.fills[i]));

  const auto count = static_cast<std::size_t>(bodies);
  check_attraction(scene, count);
  return count;
}

void add_listed_bodies(const Scene& scene, Setup& setup) {
  const Materials materials(scene);
  const NamedShapes shapes(scene);
  World& world = setup.world;
  for (const Body& body : scene.bodies) {
    const Material& material = *materials.find(body.material);
    const Shape shape = body.shape.value_or(natural_shape(scene.dimensions));
    const ShapeGeometry& named = shapes.find(body.shape_name);
    const std::string& color = body.color.empty() ? material.color : body.color;
    add_kind(world, {shape, body.fixed, color, body.material, 0, none, named.outline, body.shape_name, named.clump});
    const Index number = world.size();
    const double diameter = body.diameter > 0 ? body.diameter : named.diameter();
    add_body(setup, body.position, body.velocity, body.spin, diameter,
             body.mass.value_or(material.density * size_of(shape, diameter)));
    if (body.angle) setup.set_angle(number, *body.angle);
    if (body.orientation) setup.set_orientation(number, *body.orientation);
    if (body.thrust != Vec{} && scene.dimensions == 2) world.has_angles = true;
    if (body.force != Vec{} || body.thrust != Vec{} || body.torque != Vec{})
      world.loads.push_back({number, body.force, body.thrust, body.torque});
  }
}

/// Moves the origin to the first body, along each axis on which all bodies are far from zero compared with their
/// spread. They are then within a factor of two of it, so no position is rounded (Sterbenz's lemma).
void recentre(Setup& setup) {
  World& world = setup.world;
  if (world.has_sources_or_sinks()) return;
  std::vector<Vec>& positions = setup.frame.position;
  for (int axis = 0; axis < world.dimensions && !positions.empty(); ++axis) {
    const double first = positions[0][axis];
    const auto is_close = [&](double x) { return std::abs(x - first) < std::abs(first) / 64; };
    const auto is_close_or_absent = [&](double side) { return std::isinf(side) || is_close(side); };
    if (is_close(first + world.diameter[0]) && is_close_or_absent(world.box.low[axis]) &&
        is_close_or_absent(world.box.high[axis]) &&
        std::all_of(positions.begin(), positions.end(), [&](const Vec& x) { return is_close(x[axis]); })) {
      world.origin[axis] = first;
    }
  }
  for (Vec& position : positions) position -= world.origin;
  for (Stuck& weld : setup.frame.stuck) weld.joint.anchor -= world.origin;
}

void move_fixtures_to_origin(World& world) {
  for (RigidWall& wall : world.walls) move_to_origin(wall, world.origin);
  for (SpringElement& spring : world.springs) spring.anchor -= world.origin;
  for (JointElement& joint : world.joints) joint.anchor -= world.origin;
  world.box.low -= world.origin;
  world.box.high -= world.origin;
}

/// A wall that has been stopped is still turned, so it must be laid out in a periodic box as one that turns.
void add_revised_walls(const Scene& scene, const World& old, const std::optional<Box>& moved, World& world) {
  const auto was_stopped = [&](const Wall& wall) {
    const auto has_turned = [&](const RigidWall& other) {
      return other.name == wall.name && (other.motion.rate != 0 || other.motion.extra_turns != 0);
    };
    return wall.rotate.rate == 0 && std::any_of(old.walls.begin(), old.walls.end(), has_turned);
  };
  Scene turning = scene;
  for (Wall& wall : turning.walls) {
    if (was_stopped(wall)) wall.rotate.rate = 1;
  }
  if (moved) describe_moved_box(*moved, old.origin, turning);
  add_box_and_walls(turning, world);
  for (const Wall& wall : scene.walls) {
    for (RigidWall& rigid : world.walls) {
      if (rigid.name == wall.name) rigid.motion.rate = wall.rotate.rate;
    }
  }
}

void warn_of_loose_fits(const Scene& scene, World& world) {
  for (const NamedShape& shape : scene.shapes) {
    if (shape.mesh.empty() || !shape.loaded || shape.loaded->covered >= 0.5) continue;
    world.warnings.push_back(fmt::format(
        "the {} spheres of shape.{} fill only {:.0f}% of its mesh, so it touches as a smaller body would. Raise its "
        "count.",
        shape.loaded->spheres.size(), shape.name, 100 * shape.loaded->covered));
  }
}

World settings_of(const Scene& scene, std::vector<ImportedName> imported) {
  World world;
  world.dimensions = scene.dimensions;
  world.gravity = scene.world.gravity;
  world.drag = scene.world.drag;
  world.attraction = scene.world.attraction;
  world.deformation = deformation_of(scene);
  world.rules = ContactRules(scene);
  for (const Bond& bond : scene.bonds) {
    const double modulus = bond.youngs_modulus.value_or(0);
    world.bond_rules.push_back({modulus, modulus / (2 * (1 + bond.poisson_ratio)), bond.damping_ratio,
                                bond.tensile_strength.value_or(infinity), bond.shear_strength.value_or(infinity)});
  }
  world.sinks = Sinks(scene.sinks);
  world.slack = scene.contact.slack;
  world.seed = scene.run.seed;
  world.names = BodyNames(scene, std::move(imported));
  return world;
}

}  // namespace

PlacedBody Setup::placed(Index body) const {
  const Outline* outline = world.outline(body);
  return {outline,
          world.radius(body),
          frame.position[body],
          outline != nullptr ? angle_in_radians(frame.angle_of(body)) : Angle{},
          world.clump(body),
          frame.orientation_of(body)};
}

PlacedBody Setup::placed_near(Index body, const Vec& point) const {
  PlacedBody image = placed(body);
  image.centre -= world.box.periods_in(image.centre - point);
  return image;
}

void Setup::set_angle(Index body, double angle) {
  world.has_angles = true;
  if (frame.angle.size() <= body) frame.angle.resize(body + std::size_t{1});
  frame.angle[body] = angle;
}

void Setup::set_orientation(Index body, const Quaternion& orientation) {
  if (frame.orientation.size() <= body) frame.orientation.resize(body + std::size_t{1});
  frame.orientation[body] = normalised(orientation);
}

void Setup::turn(Index body, const Vec& by) {
  if (world.has_angles) set_angle(body, frame.angle_of(body) + by.z);
  if (world.has_clumps) set_orientation(body, rotation_by(by) * frame.orientation_of(body));
}

double bytes_per_body(const Scene& scene) {
  const bool has_friction =
      scene.contact.friction + scene.contact.rolling_friction > 0 || scene.contact.stick || !scene.pairs.empty();
  const double for_bonds = scene.bonds.empty() ? 0 : 4000;
  if (scene.run.contacts == Contacts::soft && scene.dimensions == 3 && !scene.shapes.empty())
    return 400 + 800 * spheres_per_body(scene) + for_bonds;
  if (for_bonds > 0) return 800 + for_bonds;
  if (scene.run.contacts == Contacts::soft && !scene.shapes.empty()) return 1800;  // a pair touches at several points
  if (scene.run.contacts == Contacts::soft) return has_friction ? 800 : 300;
  return scene.world.drag > 0 ? 1400 : 500;  // under drag each body carries a Taylor series
}

void keep_imported_box(const World& world, Scene& scene) {
  if (scene.imports.empty()) return;
  Vec low = world.box.low + world.origin;
  Vec high = world.box.high + world.origin;
  for (int axis = world.dimensions; axis < 3; ++axis) low[axis] = high[axis] = 0;
  scene.world.min = scene.world.min.value_or(low);
  scene.world.max = scene.world.max.value_or(high);
}

void add_up(World& world) {
  Precise mass;
  for (Index body = 0; body < world.size(); ++body) mass += world.fixed(body) ? 0 : world.mass[body];
  world.free_mass = mass.value();
  std::erase_if(world.loads, [&](const Load& load) { return world.fixed(load.body); });
  for (Kind& kind : world.kinds) kind.contact_class = world.rules.class_of(kind.material);
  for (ProbeElement& probe : world.probes) {
    probe.is_of_material.clear();
    for (const Kind& kind : world.kinds) probe.is_of_material.push_back(kind.material == probe.material);
  }
  for (RigidWall& wall : world.walls) {
    wall.contact_class = world.rules.class_of(wall.material);
    if (wall.motion.load.acts())
      wall.motion.load.mass = wall.given_mass.value_or(world.free_mass > 0 ? world.free_mass : 1);
    find_laps(world.box, wall);
  }
}

void add_kind(World& world, Kind kind) {
  if (kind.outline) world.has_outlines = world.has_angles = true;
  if (kind.clump) world.has_clumps = true;
  world.kinds.push_back(std::move(kind));
}

void add_body(Setup& setup, const Vec& position, const Vec& velocity, const Vec& spin, double diameter, double mass) {
  World& world = setup.world;
  if (spin != Vec{}) {
    setup.frame.spin.resize(world.size());
    setup.frame.spin.push_back(spin);
  }
  world.diameter.push_back(diameter);
  world.mass.push_back(mass);
  world.kind.push_back(static_cast<Index>(world.kinds.size() - 1));
  setup.frame.position.push_back(position - world.box.excess(position));
  setup.frame.velocity.push_back(velocity);
}

Index renumber_wall(const World& old, const World& world, Index wall) {
  const auto is_it = [&](const RigidWall& other) { return other.name == old.walls[wall].name; };
  const auto found = std::find_if(world.walls.begin(), world.walls.end(), is_it);
  return found == world.walls.end() ? none : static_cast<Index>(found - world.walls.begin());
}

Setup listed_part_of(const Scene& scene) {
  Setup setup{settings_of(scene, imported_names(scene)), {}};
  add_box_and_walls(scene, setup.world);
  add_listed_bodies(scene, setup);
  add_springs_and_joints(scene, setup);
  return setup;
}

Setup build_world(const Scene& scene, double memory, const std::function<void()>& while_placing) {
  const std::size_t count = count_bodies(scene, memory);
  Setup setup = listed_part_of(scene);
  start_joints(scene, setup);
  World& world = setup.world;
  world.diameter.reserve(count);
  world.mass.reserve(count);
  world.kind.reserve(count);
  setup.frame.position.reserve(count);
  setup.frame.velocity.reserve(count);

  const Materials materials(scene);
  std::vector<TableId> tables;
  tables.reserve(count);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) tables.push_back({"body", i});
  if (const Parent* parent = parent_of(scene)) inherit_bodies(scene, *parent, setup);
  tables.resize(world.kinds.size(), {"run"});
  for (std::size_t i = 0; i < scene.imports.size(); ++i) {
    add_import(scene, materials, i, setup);
    tables.resize(world.kinds.size(), {"import", i});
  }
  check_sizes(scene, world, scene.fills);
  add_fills(scene, materials, while_placing, setup);
  for (std::size_t i = 0; i < scene.fills.size(); ++i) tables.push_back({"fill", i});
  check_start(scene, setup, tables);
  check_moduli(scene, world, tables);
  check_pivots(scene, setup);
  check_sheared_height(scene, world);

  const auto waits = [](const Fill& fill) { return !fill.stage.empty(); };
  if (std::none_of(scene.fills.begin(), scene.fills.end(), waits)) recentre(setup);
  move_fixtures_to_origin(world);
  add_probes(scene, world);
  check_probes_have_room(scene, world);
  add_up(world);
  if (!world.has_clumps) setup.frame.orientation = {};
  check_bridges(scene, world);
  add_bonds(scene, setup);
  start_slides(setup);
  warn_of_loose_fits(scene, world);
  return setup;
}

Setup revise_world(const Scene& scene, const World& old, const Frame& now, double time) {
  check_attraction(scene, old.size());
  Setup setup{settings_of(scene, old.names.imported()), {}, time};
  World& world = setup.world;
  const std::optional<Box> moved = moved_box_of(old, now, time);
  add_revised_walls(scene, old, moved, world);
  add_listed_bodies(scene, setup);
  add_springs_and_joints(scene, setup);

  // Imports and fills are not made again. Their kinds follow those of the listed bodies, one each.
  const auto listed = static_cast<std::ptrdiff_t>(scene.bodies.size());
  const auto carry_over = [&](auto& column, const auto& from) {
    column.insert(column.end(), from.begin() + listed, from.end());
  };
  carry_over(world.diameter, old.diameter);
  carry_over(world.mass, old.mass);
  carry_over(world.kind, old.kind);
  for (auto kind = old.kinds.begin() + listed; kind != old.kinds.end(); ++kind) add_kind(world, *kind);
  world.has_angles = world.has_angles || old.has_angles;
  world.pours = old.pours;
  retime_pours(scene, time, world);
  world.feeds = old.feeds;
  world.origin = old.origin;
  move_fixtures_to_origin(world);
  if (moved) keep_moved_box(*moved, world);
  add_probes(scene, world);
  for (std::size_t i = 0; i < world.springs.size(); ++i) world.springs[i].direction = old.springs[i].direction;
  for (std::size_t i = 0; i < old.joints.size(); ++i) world.joints[i].anchor = old.joints[i].anchor;
  for (RigidWall& wall : world.walls) {
    const auto is_it = [&](const RigidWall& other) { return other.name == wall.name; };
    const auto earlier = std::find_if(old.walls.begin(), old.walls.end(), is_it);
    if (earlier != old.walls.end()) wall.motion.continue_from(earlier->motion, time);
  }
  setup.frame = now;
  continue_slides(old, now, setup);
  take_off_flow(old, setup);
  return setup;
}

}  // namespace carom
