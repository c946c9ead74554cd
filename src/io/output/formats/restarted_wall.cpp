#include "io/output/formats/restarted_wall.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "geometry/walls/wall_motion.hpp"
#include "math/constants.hpp"
#include "scene/check.hpp"
#include "setup/slides.hpp"

namespace carom {
namespace {

Vec carried(const Pose& by, const Vec& point) {
  return (by.is_upright() ? point : by.pivot + by.turn(point - by.pivot)) + by.shift;
}

/// A scene can scale and shift a mesh but not turn it, so that is done to its triangles.
void displace_mesh(Wall& wall, const Pose& by) {
  const auto turned = [&](std::vector<Triangle> triangles) {
    for (Triangle& triangle : triangles) {
      for (Vec& corner : triangle) corner = by.turn(corner);
    }
    return triangles;
  };
  wall.offset = carried(by, wall.offset);
  if (by.is_upright()) return;
  wall.triangles = turned(std::move(wall.triangles));
  if (wall.mesh_triangles)
    wall.mesh_triangles = std::make_shared<const std::vector<Triangle>>(turned(*wall.mesh_triangles));
}

void displace(Wall& wall, const Pose& by) {
  if (is_plane(wall)) {
    wall.point = carried(by, wall.point);
    wall.normal = by.turn(wall.normal);
  }
  if (wall.center) wall.center = carried(by, *wall.center);
  wall.surface_velocity = by.turn(wall.surface_velocity);
  if (wall.axis) wall.axis = by.turn(*wall.axis);
  for (Vec& point : wall.points) point = carried(by, point);
  if (is_mesh(wall)) displace_mesh(wall, by);
  if (by.axis != Vec{}) wall.rotate.center = by.pivot + by.shift;
}

}  // namespace

void put_at(const WallPose& pose, Wall& wall) {
  const Pose by{pose.pivot, pose.axis, angle_of(pose.angle / (2 * pi)), pose.shift};
  if (!by.is_upright() || by.shift != Vec{}) displace(wall, by);
}

RestartedWall restarted(Wall wall, const WallPose& pose, double now) {
  const bool shakes = wall.vibrate.amplitude != Vec{} && wall.vibrate.frequency > 0;
  WallMotion motion{wall.start - now,       wall.velocity,         pose.pivot, pose.axis, wall.rotate.rate,
                    wall.vibrate.amplitude, wall.vibrate.frequency};
  add_drives(wall, motion);
  if (!wall.motion.empty()) wall.waypoints = *wall.motion_waypoints;
  wall.motion.clear();
  if (!wall.stage.empty()) return {std::move(wall)};  // its times count from its stage
  if (motion.load.acts() && motion.start <= 0) wall.velocity = motion.velocity + pose.sliding;
  if (!motion.moves()) motion.start = std::max(motion.start, 0.0);
  // Only `start` can give a vibration its phase.
  const bool is_out_of_phase = shakes && motion.cycles_at(0) != pose.cycles;
  if (is_out_of_phase && motion.start <= 0) motion.start = (std::floor(pose.cycles) - pose.cycles) / motion.frequency;
  wall.start = motion.start;
  if (wall.until) wall.until = std::max(*wall.until - now, 0.0);

  // What that motion does not account for. Unless it was edited, this is exactly nothing.
  const double turns = (pose.angle - 2 * pi * motion.turns_at(0)) / (2 * pi);
  const Pose rest{pose.pivot, pose.axis, angle_of(turns), pose.shift - motion.pose_at(0).shift};
  const bool is_displaced = !rest.is_upright() || rest.shift != Vec{};
  if (is_displaced) displace(wall, rest);
  const bool has_new_mesh = !wall.mesh.empty() && !rest.is_upright();
  return {std::move(wall), is_displaced, has_new_mesh, is_out_of_phase && motion.start > 0};
}

}  // namespace carom
