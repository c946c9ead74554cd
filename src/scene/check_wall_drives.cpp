#include <fmt/core.h>

#include <algorithm>

#include "carom/wall_map.hpp"
#include "math/elementary.hpp"
#include "scene/check.hpp"

// Loaded walls, belts, tables of motion and maps.

namespace carom {
namespace {

void check_waypoints(const Scene& scene, const TableId& table, const Wall& wall) {
  if (wall.motion.empty() && wall.waypoints.empty()) return;
  need_soft_contacts(scene, table, wall.motion.empty() ? "waypoints" : "motion", "a table of motion");
  if (!wall.motion.empty() && !wall.waypoints.empty())
    refuse(scene, table, "waypoints", "motion and waypoints give one wall two tables. Keep one.");
  for (std::size_t row = 1; row < wall.waypoints.size(); ++row) {
    const double time = wall.waypoints[row].time;
    const double earlier = wall.waypoints[row - 1].time;
    if (time > earlier) continue;
    refuse(scene, table, "waypoints",
           fmt::format("the times of waypoints must rise, but row {} has {} after {}. Put them in order.", row + 1,
                       time, earlier));
  }
}

void check_loaded_wall(const Scene& scene, const TableId& table, const Wall& wall) {
  if (wall.force == Vec{}) return;
  need_soft_contacts(scene, table, "force", "a loaded wall");
  const auto goes_along = [&](const Vec& v) { return std::abs(dot(v, unit(wall.force))) > 1e-9 * norm(v); };
  const std::vector<Waypoint>& waypoints = waypoints_of(wall);
  const auto leaves_the_plane = [&](const Waypoint& row) { return goes_along(row.displacement); };
  const bool shakes_along = wall.vibrate.frequency > 0 && goes_along(wall.vibrate.amplitude);
  if (shakes_along || std::any_of(waypoints.begin(), waypoints.end(), leaves_the_plane)) {
    refuse(scene, table, "force",
           fmt::format("a loaded wall is free along its force, so its {} cannot move it that way too. Keep that at "
                       "right angles to the force, or remove one of them.",
                       shakes_along ? "vibration" : "table of motion"));
  }
  const auto names_it = [&](const Spring::End& end) {
    return std::holds_alternative<std::string>(end) && std::get<std::string>(end) == wall.name;
  };
  for (const Joint& joint : scene.joints) {
    if (!names_it(joint.from) && !names_it(joint.to)) continue;
    refuse(scene, table, "force",
           fmt::format("a loaded wall cannot carry the joint {}. Drive the wall by a velocity, or make it a body.",
                       joint.name));
  }
}

bool may_stick_to(const Scene& scene, const Wall& wall) {
  bool is_excepted = false;
  for (const MaterialPair& pair : scene.pairs) {
    if (!pair.stick || (pair.between[0] != wall.material && pair.between[1] != wall.material)) continue;
    if (*pair.stick) return true;
    is_excepted = true;
  }
  return scene.contact.stick && !is_excepted;
}

void check_belt(const Scene& scene, const TableId& table, const Wall& wall) {
  if (wall.surface_velocity == Vec{}) return;
  const char* key = "surface_velocity";
  if (scene.dimensions == 1) refuse(scene, table, key, "nothing rubs on a track, so it has no belts. Remove this.");
  need_soft_contacts(scene, table, key, "a belt with a surface_velocity");
  if (is_round(wall)) {
    refuse(scene, table, key,
           "a round wall moves within itself by rotate, or by a velocity along its axis. Use those.");
  }
  if (may_stick_to(scene, wall)) {
    refuse(scene, table, key,
           "what sticks to a belt would not be carried along. Give the belt's material a [[pair]] with stick = false, "
           "and a surface_energy if it should be sticky.");
  }
}

void check_wall_map(const Scene& scene, const TableId& table, const Wall& wall) {
  if (wall.wear_coefficient > 0) {
    if (scene.dimensions == 1) refuse(scene, table, "wear_coefficient", "nothing slips on a track. Remove this.");
    need_soft_contacts(scene, table, "wear_coefficient", "wear");
  }
  if (!wall.map && !wall.refine) return;
  const char* key = wall.refine ? "refine" : "map";
  need_soft_contacts(scene, table, key, "a map of a wall's load");
  if (has_facets(wall)) return;
  refuse(scene, table, key,
         fmt::format("a plane or a round wall has no facets to {}. Draw it with {}.", key,
                     scene.dimensions == 3 ? "triangles or a mesh" : "points, in 2D"));
}

}  // namespace

void check_wall_drives(const Scene& scene, const TableId& table) {
  const Wall& wall = scene.walls[table.index];
  check_waypoints(scene, table, wall);
  check_loaded_wall(scene, table, wall);
  check_belt(scene, table, wall);
  check_wall_map(scene, table, wall);
}

void map_all_walls(Scene& scene) {
  for (Wall& wall : scene.walls) wall.map = wall.map || (has_facets(wall) && !is_mapped(wall));
}

}  // namespace carom
