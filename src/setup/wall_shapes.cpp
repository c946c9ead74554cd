#include <fmt/core.h>

#include <algorithm>

#include "geometry/walls/polyline.hpp"
#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/shapes.hpp"
#include "setup/parent.hpp"
#include "setup/placing.hpp"
#include "setup/slides.hpp"

// Turns a scene's walls into rigid walls.

namespace carom {
namespace {

constexpr Vec out_of_the_page{0, 0, 1};

/// Of a polyline or a mesh. Other walls have none.
std::vector<Facet> facets_of(const Scene& scene, std::size_t index) {
  const Wall& wall = scene.walls[index];
  if (!is_mesh(wall)) return pieces_of(wall.points, wall.radii, wall.smooth);
  if (!wall.mesh.empty() && !wall.mesh_triangles) {
    refuse(scene, {"wall", index}, "mesh", "this file has not been read. Call load_imports first.");
  }
  const std::vector<Triangle>& triangles = wall.mesh.empty() ? wall.triangles : *wall.mesh_triangles;
  std::vector<Facet> facets;
  facets.reserve(triangles.size());
  for (Triangle triangle : triangles) {
    for (Vec& corner : triangle) corner = wall.scale * corner + wall.offset;
    const auto order = static_cast<Index>(facets.size());
    facets.emplace_back(triangle).order = order;
  }
  return facets;
}

double bulge_of(const Facet& facet) { return facet.curve ? facet.curve->bulge : 0; }

void include_facet(const Facet& facet, Bounds& bounds) {
  const Vec bulge{bulge_of(facet), bulge_of(facet)};
  for (const Vec& corner : facet.corner) {
    bounds.include(corner - bulge);
    bounds.include(corner + bulge);
  }
}

Bounds bounds_of(const std::vector<Facet>& facets) {
  Bounds bounds;
  for (const Facet& facet : facets) include_facet(facet, bounds);
  return bounds;
}

/// Whether a line passes nearer to the middle of a box than to its sides.
bool is_central(const Bounds& bounds, const Vec& point, const Vec& axis) {
  const Vec off = across(axis, point - bounds.middle());
  return norm(off) <= norm(across(axis, bounds.high - bounds.low)) / 6;
}

/// Whether a polyline comes round far enough to hold a load, as a U does.
bool is_vessel(const std::vector<Vec>& points) {
  double length = 0;
  for (std::size_t i = 1; i < points.size(); ++i) length += norm(points[i] - points[i - 1]);
  return length > 0 && norm(points.back() - points.front()) <= length / 3;
}

WallMotion motion_of(const Wall& wall, int dimensions, const std::vector<Facet>& facets) {
  WallMotion motion{wall.start, wall.velocity};
  const Vec axis = dimensions == 2 ? out_of_the_page : wall.rotate.axis.value_or(wall.axis.value_or(Vec{}));
  if (dimensions > 1 && norm(axis) > 0) motion.axis = unit(axis);
  motion.pivot = wall.rotate.center.value_or(wall.center.value_or(Vec{}));
  if (!wall.rotate.center && wall.offset != Vec{}) {
    // A mesh that was drawn about its axis takes that along when it is moved.
    const Bounds bounds = bounds_of(facets);
    if (is_central(bounds, wall.offset, motion.axis) &&
        norm(across(motion.axis, wall.offset - bounds.middle())) < norm(across(motion.axis, bounds.middle()))) {
      motion.pivot = wall.offset;
    }
  }
  motion.rate = wall.rotate.rate;
  motion.amplitude = wall.vibrate.amplitude;
  motion.frequency = wall.vibrate.frequency;
  add_drives(wall, motion);
  return motion;
}

/// The ends and lifters of a drum, where they name no `rotate.center`, turn about the drum's.
std::optional<Vec> shared_pivot(const Scene& scene, std::size_t index) {
  const Wall& wall = scene.walls[index];
  if (wall.rotate.rate == 0 || wall.rotate.center || is_round(wall)) return std::nullopt;
  const std::vector<Facet> own = facets_of(scene, index);
  const WallMotion motion = motion_of(wall, scene.dimensions, own);
  if (!is_plane(wall) && is_central(bounds_of(own), motion.pivot, motion.axis)) return std::nullopt;

  for (std::size_t other = 0; other < scene.walls.size(); ++other) {
    const Wall& drum = scene.walls[other];
    if (drum.rotate.rate == 0 || is_plane(drum)) continue;
    const std::vector<Facet> shell = facets_of(scene, other);
    const Bounds bounds = bounds_of(shell);
    const WallMotion its = motion_of(drum, scene.dimensions, shell);
    if (norm(cross(its.axis, motion.axis)) > 1e-9 || !(is_round(drum) || is_central(bounds, its.pivot, its.axis)))
      continue;
    const double radius = drum.radius.value_or(norm(across(its.axis, bounds.high - bounds.low)) / 2);
    const auto is_within = [&](const Vec& point) { return norm(across(its.axis, point - its.pivot)) <= radius; };
    const auto reaches_in = [&](const Facet& facet) {
      return std::any_of(facet.corner.begin(), facet.corner.end(), is_within);
    };
    const bool is_part = is_plane(wall) ? is_within(wall.point) || norm(across(its.axis, unit(wall.normal))) < 1e-9
                                        : std::any_of(own.begin(), own.end(), reaches_in);
    if (is_part) return its.pivot;
  }
  return std::nullopt;
}

/// Adds the images of the facets that a body near a periodic side could touch.
void add_images(const Box& box, int axis, std::vector<Facet>& facets) {
  const double period = box.period[axis];
  for (std::size_t i = 0, count = facets.size(); i < count; ++i) {
    for (const double shift : {-period, period}) {
      Vec by;
      by[axis] = shift;
      const Facet image = facets[i].shifted(by);
      Bounds bounds;
      include_facet(image, bounds);
      const double margin = 0.75 * period;
      if (bounds.high[axis] > box.low[axis] - margin && bounds.low[axis] < box.high[axis] + margin)
        facets.push_back(image);
    }
  }
}

/// Only soft spheres and clumps can follow facets that go round and round a periodic box.
bool may_lap(const Scene& scene, const Wall& wall) {
  const auto holds_on = [&](const Joint& joint) { return joint.from == Spring::End(wall.name); };
  return scene.run.contacts == Contacts::soft && (scene.dimensions == 3 || scene.shapes.empty()) &&
         std::none_of(scene.joints.begin(), scene.joints.end(), holds_on);
}

/// Whether the wall looks the same from every period along an axis, at all times.
bool repeats_along(const RigidWall& wall, int axis, bool laps) {
  if (wall.motion.rate != 0 && std::abs(wall.motion.axis[axis]) != 1) return false;
  if (wall.form == Primitive::plane) return wall.normal[axis] == 0;
  return wall.form == Primitive::tube ? std::abs(wall.normal[axis]) == 1 : laps || !wall.motion.travels_along(axis);
}

/// Whether the wall stays between the two sides of an axis, so that its images do not matter. One that
/// has an outside must keep `margin` from them.
bool stays_inside(const RigidWall& wall, const std::vector<Facet>& facets, const Box& box, int axis, double margin) {
  const WallMotion& motion = wall.motion;
  if (wall.form == Primitive::plane || motion.velocity[axis] != 0 || motion.load.way[axis] != 0) return false;
  if (motion.table) margin += motion.table->reach()[axis];
  const auto keeps = [&](const Vec& point, double distance) {
    const Vec arm = motion.rate != 0 ? across(motion.axis, point - motion.pivot) : Vec{};
    const double middle = point[axis] - arm[axis];
    const double swing = norm(arm) * std::sqrt(std::max(0.0, 1 - squared(motion.axis[axis])));
    const double reach = swing + std::abs(motion.amplitude[axis]) + distance;
    return middle - reach >= box.low[axis] && middle + reach <= box.high[axis];
  };
  if (wall.form == Primitive::tube) {
    const bool may_tilt = motion.rate != 0 && std::abs(motion.axis[axis]) != 1;
    const bool tilts = may_tilt && norm(across(motion.axis, wall.normal)) > 1e-12;
    return wall.normal[axis] == 0 && !tilts &&
           keeps(wall.point, wall.radius + (motion.table ? motion.table->reach()[axis] : 0));
  }
  return std::all_of(facets.begin(), facets.end(), [&](const Facet& facet) {
    const double distance = margin + bulge_of(facet);
    return keeps(facet.corner[0], distance) && keeps(facet.corner[1], distance) && keeps(facet.corner[2], distance);
  });
}

double largest_reach(const Scene& scene) {
  const NamedShapes shapes(scene);
  double diameter = 0;
  const auto include = [&](const std::string& shape, double size) {
    diameter = std::max(diameter, shapes.swept_diameter(shape, size));
  };
  for (const Body& body : scene.bodies) include(body.shape_name, body.diameter);
  for (const Fill& fill : scene.fills) include(fill.shape_name, diameter_range(fill)[1]);
  if (const Parent* parent = parent_of(scene)) {
    for (Index body = 0; body < parent->world->size(); ++body) include({}, 2 * parent->world->reach(body));
  }
  for (const Import& import : scene.imports) {
    if (!import.packing) {
      if (import.diameter) include(import.shape_name, *import.diameter);
      continue;
    }
    const Packing& packing = *import.packing;
    for (std::size_t i = 0; i < packing.position.size(); ++i) {
      const int shape = packing.shape.empty() ? 0 : packing.shape[i];
      include(shape > 0 ? packing.shape_names.at(shape - 1) : import.shape_name,
              packing.diameter.empty() ? import.diameter.value_or(0) : import.scale * packing.diameter[i]);
    }
  }
  return diameter / 2;
}

void add_belt(const Scene& scene, std::size_t index, const std::vector<Facet>& facets, RigidWall& rigid) {
  const Vec& velocity = scene.walls[index].surface_velocity;
  if (velocity == Vec{}) return;
  Vec up = -scene.world.gravity;
  if (up == Vec{}) up[scene.dimensions - 1] = 1;
  rigid.belt =
      std::make_shared<const Belt>(rigid.is_faceted() ? Belt(velocity, facets, up) : Belt(velocity, rigid.normal));
  if (rigid.belt->runs()) return;
  refuse(
      scene, {"wall", index}, "surface_velocity",
      "this is at right angles to the wall, so its surface would not move. Point it along the wall, or use velocity.");
}

std::vector<Triangle> tiles_of(const Scene& scene, std::size_t index, const std::vector<Facet>& facets) {
  const double size = scene.walls[index].refine.value_or(infinity);
  if (auto tiles = refined(facets, size, facets.size() + limits::tiles)) return *std::move(tiles);
  refuse(scene, {"wall", index}, "refine",
         fmt::format("facets of {} would number over {}. Make refine larger; it is in the scene's units, after scale.",
                     size, limits::tiles));
}

/// With their images along the periodic axes on which the wall repeats.
Facets with_images(const RigidWall& wall, const Box& box, bool laps, std::vector<Facet> facets) {
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.period[axis] == 0 || !repeats_along(wall, axis, laps)) continue;
    if (wall.motion.travels_along(axis)) {  // it may have been drawn where an earlier run left it, many laps on
      Vec away;
      away[axis] = bounds_of(facets).middle()[axis] - (box.low[axis] + box.high[axis]) / 2;
      for (Facet& facet : facets) facet = facet.shifted(-box.periods_in(away));
    }
    add_images(box, axis, facets);
  }
  return Facets(std::move(facets));
}

}  // namespace

RigidWall tube_of(const Vec& center, const std::optional<Vec>& axis, double radius) {
  return {{.form = Primitive::tube, .normal = unit(axis.value_or(out_of_the_page)), .point = center, .radius = radius}};
}

RigidWall rigid_wall_of(const Scene& scene, std::size_t index, const Box& box) {
  const Wall& wall = scene.walls[index];
  const TableId table{"wall", index};
  if (!wall.motion.empty() && !wall.motion_waypoints)
    refuse(scene, table, "motion", "this file has not been read. Call load_imports first.");
  RigidWall rigid;
  std::vector<Facet> facets;
  if (is_plane(wall)) {
    rigid.normal = unit(wall.normal);
    rigid.offset = dot(rigid.normal, wall.point);
  } else if (is_round(wall)) {
    rigid = tube_of(wall.center.value_or(Vec{}), wall.axis, wall.radius.value_or(0));
  } else {
    rigid.form = Primitive::segment;
    facets = facets_of(scene, index);
  }
  rigid.name = wall.name;
  rigid.material = wall.material;
  rigid.motion = motion_of(wall, scene.dimensions, facets);
  rigid.motion.pivot = shared_pivot(scene, index).value_or(rigid.motion.pivot);
  rigid.until = wall.until.value_or(infinity);
  rigid.given_mass = wall.mass;
  rigid.wear_coefficient = wall.wear_coefficient;
  add_belt(scene, index, facets, rigid);
  const bool laps = may_lap(scene, wall);

  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.period[axis] == 0 || repeats_along(rigid, axis, laps) ||
        stays_inside(rigid, facets, box, axis, largest_reach(scene)))
      continue;
    if (repeats_along(rigid, axis, true)) {
      refuse(scene, table, {},
             fmt::format("{} would cut across the periodic {} axis. It can slide along that only under soft contacts, "
                         "with no joint on it and no [shape] in 2D. Use a plane, or make that boundary a wall.",
                         wall.name, axis_letters[axis]));
    }
    const bool is_still_plane = is_plane(wall) && wall.rotate.rate == 0;
    refuse(scene, table, is_still_plane ? "normal" : "",
           fmt::format("{} would cut across the periodic {} axis. {}, or that boundary a wall.", wall.name,
                       axis_letters[axis],
                       is_still_plane ? "Make that component of its normal 0"
                                      : "Keep it, as it moves, a body's radius inside the box"));
  }
  if (!wall.stage.empty()) {  // it waits where it is written
    rigid.until = 0;
    rigid.motion.start = infinity;
  }
  if (!rigid.is_faceted()) return rigid;
  if (is_mapped(wall)) {
    std::vector<Triangle> tiles = tiles_of(scene, index, facets);
    std::vector<Facet> numbered(tiles.begin(), tiles.end());
    for (Index tile = 0; tile < numbered.size(); ++tile) numbered[tile].order = tile;
    rigid.tiling =
        std::make_shared<const Tiling>(Tiling{std::move(tiles), with_images(rigid, box, laps, std::move(numbered))});
  }
  rigid.facets = std::make_shared<const Facets>(with_images(rigid, box, laps, std::move(facets)));
  find_laps(box, rigid);
  return rigid;
}

void check_pivots(const Scene& scene, const Setup& setup) {
  const std::size_t sides = setup.world.walls.size() - scene.walls.size();
  for (std::size_t index = 0; index < scene.walls.size(); ++index) {
    const Wall& wall = scene.walls[index];
    if (wall.rotate.rate == 0 || wall.rotate.center || !(is_mesh(wall) || is_vessel(wall.points))) continue;
    if (shared_pivot(scene, index)) continue;
    const WallMotion& motion = setup.world.walls[sides + index].motion;
    const Bounds bounds = bounds_of(facets_of(scene, index));
    const auto is_inside = [&](const Vec& position) { return bounds.distance_squared_to(position) == 0; };
    const std::vector<Vec>& positions = setup.frame.position;
    if (is_central(bounds, motion.pivot, motion.axis) || std::none_of(positions.begin(), positions.end(), is_inside))
      continue;
    refuse(scene, {"wall", index}, "rotate.rate",
           fmt::format("{} would swing its load round the origin, far from its own middle. Say which is meant: "
                       "rotate.center = {}, or {}.",
                       wall.name, to_string(Value(bounds.middle(), scene.dimensions)),
                       to_string(Value({}, scene.dimensions))));
  }
}

void move_to_origin(RigidWall& wall, const Vec& origin) {
  if (origin == Vec{}) return;
  if (wall.form == Primitive::plane) wall.offset -= dot(wall.normal, origin);
  wall.point -= origin;
  wall.motion.pivot -= origin;
  if (!wall.is_faceted()) return;
  std::vector<Facet> facets;
  facets.reserve(wall.facets->size());
  for (Index facet = 0; facet < wall.facets->size(); ++facet) facets.push_back((*wall.facets)[facet].shifted(-origin));
  wall.facets = std::make_shared<const Facets>(std::move(facets));
}

}  // namespace carom
