#include <fmt/core.h>

#include <algorithm>

#include "simulation/report.hpp"

namespace carom {
namespace {

/// Whether a wall bars the way down, wherever a body is.
bool catches_all(const RigidWall& wall, const Vec& down, double time) {
  if (!wall.exists_at(time) || wall.is_faceted()) return false;
  const Vec normal = wall.motion.pose_at(time).turn(wall.normal);
  return wall.form == Primitive::plane ? dot(normal, down) < -1e-9 : norm(cross(normal, down)) > 1e-9;
}

/// How far a polyline or a mesh reaches along a direction, as it turns and shakes.
double reach_along(const Vec& way, const RigidWall& wall, double time) {
  const Pose pose = wall.motion.pose_at(time);
  double reach = -infinity;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const Vec arm = wall.facets->bounds().corner(corner) - pose.pivot;
    reach = std::max(reach, wall.motion.rate != 0 ? norm(arm) : dot(way, pose.turn(arm)));
  }
  return reach + dot(way, pose.pivot + pose.shift) + 2 * norm(wall.motion.amplitude);
}

/// Below this depth nothing is left that could stop a body or take it away.
double last_depth(const Scene& scene, const World& world, const Observation& seen, const Vec& down) {
  double depth = -infinity;
  for (const RigidWall& wall : world.walls) {
    if (catches_all(wall, down, seen.time)) return infinity;
    if (wall.is_faceted()) depth = std::max(depth, reach_along(down, wall, seen.time));
  }
  for (const Sink& sink : scene.sinks) {
    Vec lowest;  // of one that has no bottom, its top
    for (int axis = 0; axis < 3; ++axis) {
      const auto [top, bottom] =
          down[axis] > 0 ? std::pair(sink.min[axis], sink.max[axis]) : std::pair(sink.max[axis], sink.min[axis]);
      lowest[axis] = std::isfinite(bottom) ? bottom : (std::isfinite(top) ? top : 0);
    }
    depth = std::max(depth, dot(down, lowest));
  }
  // Where anything hangs from a fixed place, whatever is on a joint may.
  std::vector<bool> is_tied(world.size());
  bool any_hangs = false;
  const auto tie = [&](const JointElement& joint) {
    if (!seen.frame.holds(joint, seen.time)) return;
    is_tied[joint.to] = is_tied[joint.from == none ? joint.to : joint.from] = true;
    any_hangs = any_hangs || joint.from == none || world.fixed(joint.from) || world.fixed(joint.to);
  };
  for (const JointElement& joint : world.joints) tie(joint);
  for (const Stuck& weld : seen.frame.stuck) tie(weld.joint);
  for (Index body = 0; body < world.size(); ++body) {
    if (world.fixed(body) || (any_hangs && is_tied[body]))
      depth = std::max(depth, dot(down, seen.rows_with(body).position_of(body)) + world.reach(body));
  }
  return depth;
}

/// The free bodies from `first` on that meet a condition on their number, position and velocity.
struct Strays {
  Index count = 0;
  Index earliest = none;

  template <class Condition>
  Strays(const World& world, const Observation& seen, Index first, const Condition& has_strayed) {
    for (Index body = first; body < world.size(); ++body) {
      if (world.fixed(body) || !seen.frame.has(body)) continue;
      const Frame& rows = seen.rows_with(body);
      if (!has_strayed(body, rows.position_of(body), rows.velocity_of(body))) continue;
      earliest = std::min(earliest, body);
      ++count;
    }
  }

  [[nodiscard]] std::string names(const World& world) const {
    return world.names.of(earliest) + (count > 1 ? fmt::format(" and {} more", count - 1) : "");
  }
};

void warn_of_spills(const Scene& scene, const World& world, const Observation& seen,
                    std::vector<std::string>& warnings) {
  const auto listed = static_cast<Index>(scene.bodies.size());
  Vec gravity = world.gravity;
  for (int axis = 0; axis < 3; ++axis) gravity[axis] = world.box.period[axis] > 0 ? 0 : gravity[axis];
  if (gravity == Vec{} || world.attraction > 0 || listed == world.size() || seen.time == 0) return;
  const Vec down = unit(gravity);
  const double depth = last_depth(scene, world, seen, down);
  if (depth == infinity) return;
  const Strays spilled(world, seen, listed, [&](Index body, const Vec& position, const Vec& velocity) {
    return dot(down, position) - world.reach(body) > depth && dot(down, velocity) > 0;
  });
  if (spilled.count == 0) return;
  warnings.push_back(fmt::format(
      "{} escaped, and will fall for ever with no wall below; their energy swamps that of the rest. Close the vessel, "
      "or add a floor or a [[sink]].",
      spilled.names(world)));
}

/// Whether most of a polyline or a mesh lies along a direction, as a belt does and a piston does not.
bool lies_along(const Vec& way, const Facets& facets) {
  double size = 0;
  double size_across = 0;
  for (Index k = 0; k < facets.size(); ++k) {
    const auto& [a, b, c] = facets[k].corner;
    const Vec area = cross(b - a, b == c ? Vec{0, 0, 1} : c - a);
    size += norm(area);
    size_across += std::abs(dot(way, area));
  }
  return size_across < 0.3 * size;
}

void warn_of_runaway_walls(const World& world, const Observation& seen, std::vector<std::string>& warnings) {
  for (Index index = 0; index < world.walls.size(); ++index) {
    const RigidWall& wall = world.walls[index];
    const bool slides =
        wall.is_faceted() && wall.motion.velocity != Vec{} && wall.motion.rate == 0 && !wall.laps.any_periodic();
    const bool has_load = seen.ledger.walls[index].impulse.value() != Vec{} || !world.pours.empty();
    if (!slides || !has_load || wall.until < infinity) continue;
    const Vec back = -unit(wall.motion.velocity);
    const double first_rear = reach_along(back, wall, 0);
    const double rear = reach_along(back, wall, seen.time);
    const Strays left(world, seen, 0, [&](Index body, const Vec& position, const Vec& /*velocity*/) {
      const double front = dot(back, position) - world.reach(body);
      return front > rear && front < first_rear;
    });
    if (left.count == 0 || !lies_along(back, *wall.facets)) continue;
    warnings.push_back(fmt::format(
        "the wall {} has driven away and left {} behind: a velocity moves a polyline or a mesh whole. For a belt that "
        "stays, give it a surface_velocity, or give the velocity to a plane. If it is a gate, give it an until.",
        wall.name, left.names(world)));
  }
}

}  // namespace

std::vector<std::string> stray_warnings(const Scene& scene, const World& world, const Observation& seen) {
  std::vector<std::string> warnings;
  warn_of_spills(scene, world, seen, warnings);
  warn_of_runaway_walls(world, seen, warnings);
  return warnings;
}

}  // namespace carom
