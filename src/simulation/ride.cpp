#include "carom/ride.hpp"

#include <algorithm>

#include "geometry/walls/polyline.hpp"
#include "math/elementary.hpp"
#include "world/forces.hpp"

namespace carom {
namespace {

/// How a body's centre stands to a wall.
struct Seat {
  double distance = infinity;
  Vec normal;
  double curvature = 0;  ///< of the path that keeps this distance
};

bool stands_still(const Wall& wall) {
  return wall.velocity == Vec{} && wall.rotate.rate == 0 && wall.vibrate.amplitude == Vec{} && wall.force == Vec{} &&
         wall.surface_velocity == Vec{} && wall.motion.empty() && wall.waypoints.empty();
}

Seat seat_on(const Facet& piece, const Vec& position) {
  const Foot foot = foot_on(piece, position);
  const auto [distance, normal] = Clearance::of_offset(position - foot.point);
  if (std::abs(dot(normal, foot.direction)) > 1e-6) return {distance, normal, 1 / distance};  // round a corner
  if (!piece.curve) return {distance, normal, 0};
  const Curve::Local local = piece.curve->at(piece.curve->nearest(position));
  const double own = -dot(local.bend, normal) / squared(local.tangent);
  return {distance, normal, own / (1 + own * distance)};
}

Seat seat_on(const Wall& wall, const Vec& position) {
  if (wall.radius) {
    const auto [to_centre, normal] = Clearance::of_offset(wall.center.value_or(Vec{}) - position);
    return {*wall.radius - to_centre, normal, -1 / to_centre};
  }
  Seat nearest;
  for (const Facet& piece : pieces_of(wall.points, wall.radii, wall.smooth)) {
    if (const Seat seat = seat_on(piece, position); seat.distance < nearest.distance) nearest = seat;
  }
  return nearest;
}

Vec spring_force_on(const Simulation& simulation, std::size_t body) {
  const Spring::End name = simulation.body_name(body);
  const auto velocity_of = [&](const Spring::End& end, const Vec& arm) {
    const std::string* owner = std::get_if<std::string>(&end);
    const BodyState state = owner != nullptr ? simulation.body(simulation.body_index(*owner)) : BodyState{};
    return state.velocity + cross(state.spin, arm);
  };
  Vec force;
  for (std::size_t i = 0; i < simulation.scene().springs.size(); ++i) {
    const Spring& spring = simulation.scene().springs[i];
    if (spring.from != name && spring.to != name) continue;
    const auto [from, to] = simulation.spring_ends(i);
    if (from == to) continue;
    const auto arms = simulation.spring_arms(i);
    const SpringPull pull = pull_of(
        {.stiffness = spring.stiffness, .length = spring.length, .damping = spring.damping, .pulls = spring.pulls},
        to - from, velocity_of(spring.to, arms[1]) - velocity_of(spring.from, arms[0]));
    force += (spring.from == name ? 1.0 : -1.0) * (pull.elastic + pull.damping);
  }
  return force;
}

Vec joint_force_on(const Simulation& simulation, std::size_t body) {
  const std::vector<JointLoad> loads = simulation.summary().joints;
  const std::vector<JointPose> poses = simulation.joints();
  Vec force;
  for (std::size_t i = 0; i < std::min(loads.size(), poses.size()); ++i) {
    const auto& [from, to] = poses[i].bodies;
    if (to == body || (from == body && !to)) force += loads[i].force;
    if (from == body && to) force -= loads[i].force;
  }
  return force;
}

Vec attractive_force_on(const Simulation& simulation, const BodyState& body) {
  Vec force;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState other = simulation.body(i);
    const Vec apart = other.position - body.position;
    if (apart == Vec{} || !simulation.is_present(i)) continue;
    force += simulation.scene().world.attraction * body.mass * other.mass / squared(apart) * unit(apart);
  }
  return force;
}

bool is_shape(const Simulation& simulation, std::size_t body) {
  if (simulation.scene().shapes.empty()) return false;
  const Layout layout = simulation.layout();
  return !layout.looks[layout.look_of[body]].shape_name.empty();
}

Vec applied_force_on(const Simulation& simulation, std::size_t body) {
  const std::vector<Body>& listed = simulation.scene().bodies;
  if (body >= listed.size()) return {};
  return listed[body].force + turned(listed[body].thrust, angle_in_radians(simulation.body(body).angle));
}

}  // namespace

bool has_still_curve(const Scene& scene) {
  const auto is_still_curve = [](const Wall& wall) {
    const bool has_arc = std::any_of(wall.radii.begin(), wall.radii.end(), [](double radius) { return radius != 0; });
    return stands_still(wall) && (has_arc || wall.smooth || wall.radius);
  };
  return scene.dimensions == 2 && std::any_of(scene.walls.begin(), scene.walls.end(), is_still_curve);
}

std::optional<Ride> ride_of(const Simulation& simulation, std::size_t body) {
  const Scene& scene = simulation.scene();
  if (scene.dimensions != 2 || scene.run.contacts != Contacts::hard || !simulation.is_present(body))
    return std::nullopt;
  const double load = simulation.contact_loads().at(body);
  if (load == 0 || is_shape(simulation, body)) return std::nullopt;

  const BodyState state = simulation.body(body);
  const double radius = (state.diameter - scene.contact.slack) / 2;
  const std::size_t sides = simulation.summary().walls.size() - scene.walls.size();  // which come first
  for (std::size_t i = 0; i < scene.walls.size(); ++i) {
    const Wall& wall = scene.walls[i];
    const WallPose pose = simulation.wall_pose(sides + i);
    if (!pose.is_present || !stands_still(wall) || pose.angle != 0 || pose.shift != Vec{}) continue;
    const Seat seat = seat_on(wall, state.position);
    if (std::abs(seat.distance - radius) > 1e-6 * radius) continue;
    const double gravity = norm(scene.world.gravity);
    const Vec others = spring_force_on(simulation, body) + joint_force_on(simulation, body) +
                       attractive_force_on(simulation, state) + applied_force_on(simulation, body);
    return Ride{.time = simulation.time(),
                .body = simulation.body_name(body),
                .wall = wall.name,
                .mass = state.mass,
                .gravity = gravity,
                .cosine = gravity > 0 ? -dot(scene.world.gravity, seat.normal) / gravity : 1,
                .speed = norm(state.velocity),
                .curvature = seat.curvature,
                .lift = dot(others, seat.normal),
                .normal_force = load};
  }
  return std::nullopt;
}

}  // namespace carom
