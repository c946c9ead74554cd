#include <fmt/core.h>

#include <algorithm>

#include "scene/check.hpp"

namespace carom {
namespace {

bool is_given(const Scene& scene, const TableId& table, std::string_view key) {
  return scene.origins.contains(table.origin_key(key));
}

/// A key for each of the shapes that a wall has been given.
std::vector<std::string> shapes_of(const Scene& scene, const TableId& table) {
  const Wall& wall = scene.walls[table.index];
  std::vector<std::string> keys;
  if (wall.normal != Vec{} || is_given(scene, table, "normal")) {
    keys.emplace_back("normal");
  } else if (wall.point != Vec{} || is_given(scene, table, "point")) {
    keys.emplace_back("point");
  }
  if (is_round(wall)) keys.emplace_back(wall.radius ? "radius" : "center");
  if (!wall.points.empty()) keys.emplace_back("points");
  if (!wall.mesh.empty()) keys.emplace_back("mesh");
  if (!wall.triangles.empty()) keys.emplace_back("triangles");
  return keys;
}

void check_shape(const Scene& scene, const TableId& table, const Wall& wall) {
  if (is_plane(wall) && norm(wall.normal) < limits::smallest_positive) {
    refuse(scene, table, "normal", "normal is zero. Point it to the side that the bodies are on.");
  }
  if (is_round(wall)) {
    if (!wall.center || !wall.radius) {
      refuse(scene, table, {},
             fmt::format("this round [[wall]] needs the key {} too.", wall.center ? "radius" : "center"));
    }
    check_axis(scene, table, "axis", wall.axis);
  } else if (wall.axis) {
    refuse(scene, table, "axis", "axis belongs to a cylinder, with center and radius, or inside rotate = {...}.");
  }

  if (!wall.points.empty()) {
    if (scene.dimensions != 2) {
      refuse(scene, table, "points", "points makes a polyline, which needs dimensions = 2. In 3D use a mesh.");
    }
    if (std::all_of(wall.points.begin(), wall.points.end(),
                    [&](const Vec& point) { return point == wall.points[0]; })) {
      refuse(scene, table, "points", "these points are all the same, so they make no line. Move them apart.");
    }
  }
  if (is_mesh(wall)) {
    const char* key = wall.mesh.empty() ? "triangles" : "mesh";
    if (scene.dimensions != 3) refuse(scene, table, key, "a mesh needs dimensions = 3. In 2D use points.");
    need_soft_contacts(scene, table, key, "a mesh");
  } else if (wall.scale != 1 || wall.offset != Vec{}) {
    const char* key = wall.scale != 1 ? "scale" : "offset";
    refuse(scene, table, key, fmt::format("{} only applies to a mesh. Remove it.", key));
  }
}

void check_curves(const Scene& scene, const TableId& table, const Wall& wall) {
  if (wall.radii.empty() && !wall.smooth) return;
  const char* key = wall.radii.empty() ? "smooth" : "radii";
  if (wall.points.empty())
    refuse(scene, table, key, fmt::format("{} bends a polyline. Give points, or remove it.", key));
  if (wall.radii.empty()) return;
  if (wall.smooth)
    refuse(scene, table, "smooth", "radii makes arcs, and smooth a spline. Keep one, or make two walls.");
  if (wall.radii.size() + 1 != wall.points.size()) {
    refuse(scene, table, key,
           fmt::format("radii needs one number for each edge, which is {} for {} points, but it has {}. Give 0 for a "
                       "straight edge.",
                       wall.points.size() - 1, wall.points.size(), wall.radii.size()));
  }
  check_arcs(scene, table, wall.points, wall.radii);
}

void check_motion(const Scene& scene, const TableId& table, const Wall& wall) {
  const bool means_to_turn = is_given(scene, table, "rotate.center") || is_given(scene, table, "rotate.axis");
  if (means_to_turn && !is_given(scene, table, "rotate.rate") && wall.rotate.rate == 0) {
    refuse(
        scene, table, "rotate.center",
        "rotate needs a rate, in radians per unit time. Add it, as rate = 1, or as rate = 0 to only take the torque.");
  }
  if (wall.rotate.rate != 0) {
    check_axis(scene, table, "rotate.axis", wall.rotate.axis ? wall.rotate.axis : wall.axis);
  }

  const bool has_amplitude = wall.vibrate.amplitude != Vec{};
  const bool has_frequency = wall.vibrate.frequency > 0;
  const bool means_to_shake = has_amplitude && is_given(scene, table, "vibrate.amplitude");
  if (means_to_shake && !has_frequency && !is_given(scene, table, "vibrate.frequency")) {
    refuse(scene, table, "vibrate.amplitude", "vibrate needs a frequency too: {amplitude = ..., frequency = ...}.");
  }
}

}  // namespace

void check_arcs(const Scene& scene, const TableId& table, const std::vector<Vec>& points,
                const std::vector<double>& radii) {
  for (std::size_t edge = 0; edge < radii.size(); ++edge) {
    const Vec& end = points[(edge + 1) % points.size()];
    const double half = norm(end - points[edge]) / 2;
    if (radii[edge] == 0 || (half > 0 && std::abs(radii[edge]) >= half * (1 - 1e-9))) continue;
    const std::string from = to_string(Value(points[edge], 2));
    refuse(scene, table, "radii",
           half == 0
               ? fmt::format("edge {} starts and ends at {}, so it cannot be an arc. Make a circle of two halves.",
                             edge + 1, from)
               : fmt::format("a radius of {} is too small for edge {}, from {} to {}. Make it at least half of "
                             "that chord, {}.",
                             std::abs(radii[edge]), edge + 1, from, to_string(Value(end, 2)), half));
  }
}

void check_wall_shapes(const Scene& scene) {
  if (scene.walls.size() > limits::walls) {
    refuse(scene, {"wall", limits::walls}, {}, fmt::format("a scene may have at most {} walls.", limits::walls));
  }
  for (std::size_t index = 0; index < scene.walls.size(); ++index) {
    const TableId table{"wall", index};
    const std::vector<std::string> keys = shapes_of(scene, table);
    if (keys.empty()) {
      refuse(scene, table, {},
             "this [[wall]] has no shape. Give it point and normal, center and radius, points, or mesh.");
    }
    if (keys.size() > 1) {
      refuse(scene, table, keys[1],
             fmt::format("{} and {} give one wall two shapes. Keep one, or make two walls.", keys[0], keys[1]));
    }
  }
}

void check_walls(const Scene& scene) {
  for (std::size_t index = 0; index < scene.walls.size(); ++index) {
    const TableId table{"wall", index};
    check_material(scene, table, "material", scene.walls[index].material);
    check_shape(scene, table, scene.walls[index]);
    check_curves(scene, table, scene.walls[index]);
    check_motion(scene, table, scene.walls[index]);
    check_wall_drives(scene, table);
  }
}

}  // namespace carom
