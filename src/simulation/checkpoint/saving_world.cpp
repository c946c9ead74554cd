#include <fmt/core.h>

#include <algorithm>

#include "carom/error.hpp"
#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/shapes.hpp"
#include "setup/placing.hpp"
#include "simulation/checkpoint/saving.hpp"
#include "world/saving.hpp"

// A world is made again as it is after an edit: from its scene, and from what the old one has that no scene says.

namespace carom {
namespace {

void transfer_kinds(Archive& archive, const Scene& scene, std::vector<Kind>& kinds) {
  const NamedShapes shapes(scene);
  archive.list(kinds, 22, [&](Kind& kind) {
    archive.choice(kind.shape, Shape::sphere);
    archive(kind.fixed, kind.color, kind.material, kind.stands_in_for);
    if (archive.version() > 2) archive(kind.shape_name);
    if (archive.is_reading()) {
      kind.outline = shapes.find(kind.shape_name).outline;
      kind.clump = shapes.find(kind.shape_name).clump;
    }
    archive.require(kind.shape_name.empty() ||
                    (shapes.has(kind.shape_name) && kind.shape == natural_shape(scene.dimensions)));
    archive.require(find_material(scene, kind.material) != nullptr);
    archive.require(kind.stands_in_for == none || (&kind == &kinds.back() && kind.stands_in_for < kinds.size() - 1));
  });
  archive.require(kinds.size() >= scene.bodies.size());
}

void transfer_matter(Archive& archive, const Scene& scene, World& world, double memory) {
  const std::size_t count = archive.count(world.size(), 20);
  archive.require(count >= scene.bodies.size() && static_cast<double>(count) <= limits::bodies);
  if (const double needed = static_cast<double>(count) * bytes_per_body(scene); memory > 0 && needed > memory) {
    throw InputError(
        fmt::format("the checkpoint has {} bodies, which need about {:.1f} GB of memory. There is {:.1f} GB.", count,
                    needed / 1e9, memory / 1e9));
  }
  world.diameter.resize(count);
  world.mass.resize(count);
  world.kind.resize(count);
  archive.rows(count, [&](std::size_t body) {
    archive.finite(world.diameter[body]);
    archive(world.mass[body], world.kind[body]);
    archive.require(world.diameter[body] > 1e-150 && world.mass[body] > 1e-300 && world.mass[body] < 1e300);
    archive.require(body < scene.bodies.size() ? world.kind[body] == body : world.kind[body] < world.kinds.size());
  });
}

void transfer_names(Archive& archive, std::vector<ImportedName>& names, std::size_t unlisted) {
  std::size_t next = 0;
  archive.list(names, 12, [&](ImportedName& named) {
    auto place = static_cast<Index>(named.place);
    archive(place, named.name);
    archive.require(place >= next && place < unlisted);
    if (archive.is_reading()) named.place = place;
    next = place + 1;
  });
}

void transfer_pours(Archive& archive, const Scene& scene, World& world) {
  std::uint64_t next = scene.bodies.size();
  archive.list(world.pours, 69, [&](Pour& pour) {
    auto fill = static_cast<Index>(pour.fill);
    archive(fill, pour.first, pour.count);
    if (archive.is_reading()) pour.fill = fill;
    double rate = pour.timetable.is_steady() ? pour.timetable.rate : 0;
    archive.finite(rate, pour.region.low, pour.region.high);
    if (archive.is_reading()) pour.timetable.rate = rate;
    archive.maybe(pour.region.cylinder, [&](RigidWall& tube) {
      if (archive.is_reading()) tube.form = Primitive::tube;
      archive.finite(tube.point, tube.normal, tube.radius);
    });
    archive.require(fill < scene.fills.size() && pour.first >= next);
    archive.require(rate == 0 || pour.timetable.has_settings_of(Timetable::of(scene.fills[fill])));
    next = std::uint64_t{pour.first} + pour.count;
    archive.require(next <= world.size());
  });
}

/// The pours whose rate is 0 in the world's section have their timetables here.
void transfer_feeds(Archive& archive, const Scene& scene, World& world) {
  const auto is_timed = [](const Pour& pour) { return pour.timetable.rate == 0 || !pour.timetable.is_steady(); };
  if (std::none_of(scene.fills.begin(), scene.fills.end(), is_feed) &&
      std::none_of(world.pours.begin(), world.pours.end(), is_timed))
    return;
  archive.section({"FEED", 1}, [&] {
    archive.list(world.feeds, sizeof(Feed), [&](Feed& feed) {
      archive(feed.fill, feed.first, feed.count);
      archive.require(feed.fill < scene.fills.size() && std::uint64_t{feed.first} + feed.count <= world.size());
    });
    for (Pour& pour : world.pours) {
      if (!is_timed(pour)) continue;
      Timetable& timetable = pour.timetable;
      if (archive.is_reading()) timetable = Timetable::of(scene.fills[pour.fill]);
      archive.finite(timetable.edited_at, timetable.due_at_edit);
      archive.require(timetable.rate > 0 && timetable.due_at_edit >= 0);
    }
  });
}

/// Edits leave their mark on how walls move.
void transfer_fixtures(Archive& archive, const Scene& scene, World& world) {
  archive.finite(world.origin);
  archive(world.box.low, world.box.high);
  archive.list(world.walls, 72, [&](RigidWall& wall) {
    archive(wall.name);
    archive.finite(wall.motion.axis, wall.motion.extra_shift, wall.motion.extra_turns, wall.motion.extra_cycles);
  });
  archive.list(world.springs, 8, [&](SpringElement& spring) { archive.finite(spring.direction); });
  archive.require(world.springs.size() == scene.springs.size());
  if (archive.version() > 1)
    archive.list(world.joints, sizeof(Vec), [&](JointElement& joint) { archive.finite(joint.anchor); });
  archive.require(world.joints.size() == scene.joints.size());
}

void transfer_world(Archive& archive, const Scene& scene, World& world, std::vector<ImportedName>& names,
                    double memory) {
  if (archive.is_reading()) world.has_moved_box = archive.is_next("CELL");
  if (world.has_moved_box) archive.section({"CELL", 1}, [&] { transfer_sides(archive, world.box); });
  archive.section({"WRLD", 3, 1}, [&] {
    transfer_fixtures(archive, scene, world);
    transfer_kinds(archive, scene, world.kinds);
    transfer_matter(archive, scene, world, memory);
    transfer_names(archive, names, world.size() - scene.bodies.size());
    transfer_pours(archive, scene, world);
    archive.texts(world.warnings);
    if (archive.version() > 2) archive(world.has_angles);
    archive.require(!world.has_angles || scene.dimensions == 2);
  });
  transfer_feeds(archive, scene, world);
}

}  // namespace

void save_world(Archive& archive, const Scene& scene, const World& world) {
  transfer_world(archive, scene, to_write(world), to_write(world.names.imported()), 0);
}

World restore_world(Archive& archive, const Scene& scene, double memory) {
  World saved;
  std::vector<ImportedName> names;
  transfer_world(archive, scene, saved, names, memory);
  saved.dimensions = scene.dimensions;
  saved.names = BodyNames(scene, std::move(names));

  Scene boxed = scene;
  keep_imported_box(saved, boxed);
  check_scene(boxed);
  World world = revise_world(boxed, saved, {}, 0).world;
  archive.require(world.walls.size() == saved.walls.size());
  for (std::size_t i = 0; i < world.walls.size(); ++i) {
    WallMotion& motion = world.walls[i].motion;
    const WallMotion& was = saved.walls[i].motion;
    motion.axis = was.axis;
    motion.extra_shift = was.extra_shift;
    motion.extra_turns = was.extra_turns;
    motion.extra_cycles = was.extra_cycles;
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i)
    archive.require(saved.kinds[i].shape_name == world.kinds[i].shape_name);
  world.diameter = std::move(saved.diameter);
  world.mass = std::move(saved.mass);
  world.kinds = std::move(saved.kinds);
  world.warnings = std::move(saved.warnings);
  add_up(world);
  check_sizes(boxed, world, {});
  check_moduli(boxed, world, {});
  return world;
}

}  // namespace carom
