#include "world/forces.hpp"

#include <algorithm>

#include "math/precise.hpp"
#include "world/pressing.hpp"
#include "world/stirring.hpp"

namespace carom {
namespace {

/// The steepest way down that leads into none of the `touched` walls: straight, along one, or along the edge of two.
Vec way_down(const Vec& down, const std::vector<Vec>& touched) {
  Vec best;
  const auto consider = [&](const Vec& way) {
    const auto is_clear = [&](const Vec& normal) { return dot(way, normal) > -1e-12; };
    if (squared(way) > squared(best) && std::all_of(touched.begin(), touched.end(), is_clear)) best = way;
  };
  consider(down);
  for (const Vec& a : touched) {
    consider(down - dot(down, a) * a);
    for (const Vec& b : touched) {
      const Vec edge = cross(a, b);
      if (squared(edge) > 1e-12) consider(dot(down, edge) / squared(edge) * edge);
    }
  }
  return best;
}

/// Slides a point down the planes that stay until `time`, as far as it goes. If it can fall for ever, this is below the
/// last one that it meets.
Vec lowest_point(const World& world, Vec point, double scene_size, double time) {
  const Vec down = unit(world.gravity);
  std::vector<RigidWall> planes;
  std::copy_if(world.walls.begin(), world.walls.end(), std::back_inserter(planes),
               [&](const RigidWall& wall) { return wall.form == Primitive::plane && wall.until >= time; });
  for (std::size_t turn = 0; turn <= 2 * planes.size(); ++turn) {
    std::vector<Vec> touched;
    for (const RigidWall& wall : planes) {
      if (wall.closest_to(point).distance < 1e-9 * scene_size && touched.size() < 16) touched.push_back(wall.normal);
    }
    const Vec way = way_down(down, touched);
    double length = infinity;
    for (const RigidWall& wall : planes) {
      const double approach = -dot(way, wall.normal);
      if (approach > 1e-12) length = std::min(length, wall.closest_to(point).distance / approach);
    }
    if (length == infinity) return squared(way) > 1e-18 ? point + scene_size * down : point;
    point += length * way;
  }
  return point;
}

/// How far the walls that are not planes reach from a point, down or, if nothing is down, any way.
double reach_of(const RigidWall& wall, const Vec& point, const Vec& down) {
  const auto measure = [&](const Vec& offset) { return down == Vec{} ? norm(offset) : dot(offset, down); };
  if (wall.form == Primitive::tube) return measure(across(wall.normal, wall.point - point)) + wall.radius;
  double reach = 0;
  for (unsigned corner = 0; wall.is_faceted() && corner < 8; ++corner) {
    reach = std::max(reach, measure(wall.facets->bounds().corner(corner) - point));
  }
  return reach;
}

double size_of(const World& world, const Frame& frame) {
  double size = std::max(largest_component(world.box.period), world.diameter[0]);
  for (const Vec& position : frame.position) size = std::max(size, norm(position - frame.position[0]));
  for (const RigidWall& wall : world.walls) {
    size = std::max(size, reach_of(wall, frame.position[0], world.gravity == Vec{} ? Vec{} : unit(world.gravity)));
  }
  for (const Pour& pour : world.pours) size = std::max(size, norm(pour.region.high - pour.region.low));
  // A body can swing down through twice the length of its joint.
  for (std::size_t i = 0; i < frame.joints.size(); ++i) {
    const Arms& arms = frame.joints[i].arms;
    size = std::max(size, 2 * (world.joints[i].length + norm(arms.from) + norm(arms.to)));
  }
  return size;
}

/// A body that waits to be poured stands at the middle of its region, and may enter at the top.
double headroom_of(const World& world) {
  double headroom = 0;
  for (const Pour& pour : world.pours) {
    for (unsigned corner = 0; corner < 8; ++corner) {
      const Vec middle = (pour.region.low + pour.region.high) / 2;
      headroom =
          std::max(headroom, dot(world.gravity, middle - Bounds{pour.region.low, pour.region.high}.corner(corner)));
    }
  }
  return headroom;
}

/// How far a load may drive a body before it meets something.
double room_of(const World& world, const Frame& frame) {
  double room = size_of(world, frame);
  for (const RigidWall& wall : world.walls) {
    if (wall.form != Primitive::plane) continue;
    for (const Load& load : world.loads) room = std::max(room, 2 * wall.closest_to(frame.position[load.body]).distance);
  }
  return room;
}

/// The lowest point that bodies reach, before or after any plane is taken away.
Vec bottom_of(const World& world, const Frame& frame) {
  const double size = size_of(world, frame);
  Vec bottom = lowest_point(world, frame.position[0], size, infinity);
  for (const RigidWall& wall : world.walls) {
    if (wall.form != Primitive::plane || wall.until == infinity) continue;
    const Vec point = lowest_point(world, frame.position[0], size, wall.until);
    if (dot(world.gravity, point - bottom) > 0) bottom = point;
  }
  return bottom;
}

/// Adds a body's share of what falling onto each of the others would give.
void add_attraction(const World& world, Index body, double& energy) {
  for (Index other = 0; other < world.size(); ++other) {
    if (other == body) continue;
    const double share = world.fixed(other) ? 1 : 0.5;
    energy +=
        share * world.attraction * world.mass[body] * world.mass[other] / (world.girth(body) + world.girth(other));
  }
}

}  // namespace

Holdings holdings_of(const World& world, const Frame& frame, Pager* pager) {
  Precise kinetic;
  Precise rotational;
  Precise field;
  PreciseVec momentum;
  PreciseVec angular_momentum;
  PreciseVec moment;
  Holdings holdings;
  for (Index body = 0; body < world.size(); ++body) {
    if (world.fixed(body)) continue;
    const Frame& rows = pager != nullptr ? pager->page_with(body) : frame;
    const Vec& position = rows.position_of(body);
    const double lever = norm(position) + world.reach(body);
    holdings.lever = std::max(holdings.lever, lever);  // those that wait or have gone are in the books too
    if (!frame.has(body)) continue;
    const double mass = world.mass[body];
    const Vec& velocity = rows.velocity_of(body);
    kinetic += mass * squared(velocity) / 2;
    if (!rows.spin.empty()) {
      const Vec spin = rows.spin_of(body);
      const Vec own = world.spin_momentum(body, spin, rows.orientation_of(body));
      rotational += world.spin_energy(body, spin, rows.orientation_of(body));
      angular_momentum += own;
      holdings.angular_size += world.clump(body) != nullptr ? norm(own) : world.inertia(body) * norm(spin);
    }
    angular_momentum += mass * cross(position, velocity);
    holdings.angular_size += mass * lever * norm(velocity);
    field += -mass * dot(world.gravity, position);
    holdings.field_size += mass * norm(world.gravity) * (norm(position) + world.diameter[body]);
    momentum += mass * velocity;
    moment += mass * position;
    holdings.mass += mass;
    holdings.momentum_size += mass * norm(velocity);
  }
  for (std::size_t wall = 0; wall < frame.slides.size(); ++wall)
    kinetic += world.walls[wall].motion.load.mass * squared(frame.slides[wall].speed) / 2;
  for (Index a = 0; world.attraction > 0 && a < world.size(); ++a) {
    for (Index b = 0; b < a; ++b) {
      field += -world.attraction * world.mass[a] * world.mass[b] / norm(frame.position[a] - frame.position[b]);
    }
  }
  for (std::size_t i = 0; i < world.springs.size(); ++i) {
    if (frame.has(world.springs[i])) holdings.spring += energy_of(world.springs[i], frame.spring_span[i]);
  }
  holdings.rotational = rotational.value();
  holdings.kinetic = (kinetic + holdings.rotational).value();
  holdings.field = field.value();
  holdings.field_size += std::abs(holdings.field);
  holdings.momentum = momentum.value();
  holdings.angular_momentum = angular_momentum.value();
  holdings.moment = moment.value();
  return holdings;
}

bool has_obstacles(const World& world) {
  const auto is_anchored = [](const SpringElement& spring) { return spring.from == none || spring.to == none; };
  const auto is_grounded = [](const JointElement& joint) { return joint.from == none; };
  return !world.walls.empty() || std::any_of(world.joints.begin(), world.joints.end(), is_grounded) ||
         std::any_of(world.springs.begin(), world.springs.end(), is_anchored) ||
         std::any_of(world.kinds.begin(), world.kinds.end(), [](const Kind& kind) { return kind.fixed; });
}

double fastest_smooth_rate(const World& world) {
  double rate = 0;
  double densest = 0;
  for (Index body = 0; body < world.size(); ++body) {
    rate = std::max(rate, world.drag * world.inverse_mass(body));
    densest = std::max(densest, world.mass[body] / (squared(world.girth(body)) * world.girth(body)));
  }
  // Nothing orbits faster than a speck that grazes the densest body.
  rate = std::max(rate, std::sqrt(world.attraction * densest));
  // A pendulum on a pin, or a bead in a bend, is hardly quicker than one as long as the body's radius.
  for (const JointElement& joint : world.joints) {
    if (joint.kind == JointKind::weld || world.dimensions == 1) continue;
    rate = std::max(rate, std::sqrt(norm(world.gravity) / (joint.length > 0 ? joint.length : world.radius(joint.to))));
  }

  // A load can swing a body on a joint as gravity does.
  for (const Load& load : world.loads) {
    if (world.joints.empty() || world.dimensions == 1) break;
    const double acceleration = (norm(load.force) + norm(load.thrust)) * world.inverse_mass(load.body);
    rate = std::max(rate, std::sqrt(acceleration / world.reach(load.body)));
  }

  // Gershgorin's bound: each body adds up the springs on it.
  std::vector<double> frequency_squared(world.springs.empty() ? 0 : world.size());
  std::vector<double> decay(frequency_squared.size());
  for (const SpringElement& spring : world.springs) {
    const auto inverse_mass = [&](Index end) { return end == none ? 0 : world.inverse_mass(end); };
    // Off a centre it turns the body too, by its stiffness and by a tension of about stiffness x length.
    const auto mobility_at = [&](Index end, double arm) {
      return inverse_mass(end) + (arm == 0 ? 0 : arm * (arm + spring.length) * world.inverse_inertia(end));
    };
    const double mobility = mobility_at(spring.from, spring.from_arm) + mobility_at(spring.to, spring.to_arm);
    for (const Index end : {spring.from, spring.to}) {
      if (inverse_mass(end) == 0) continue;
      frequency_squared[end] += spring.stiffness * mobility;
      decay[end] += spring.damping * mobility;
      rate = std::max({rate, std::sqrt(frequency_squared[end]), decay[end]});
    }
  }
  return rate;
}

double top_speed_of(const RigidWall& wall, const World& world, const Frame& frame) {
  const WallMotion& motion = wall.motion;
  double arm = 0;
  if (motion.rate != 0 && world.size() > 0) {
    arm = wall.form != Primitive::plane ? reach_of(wall, motion.pivot, {})
                                        : norm(frame.position[0] - motion.pivot) + size_of(world, frame);
  }
  return norm(motion.velocity) + std::abs(motion.rate) * arm + 2 * pi * motion.frequency * norm(motion.amplitude) +
         motion.top_table_speed() + (wall.belt ? wall.belt->speed() : 0);
}

Impacts impacts_of(const World& world, const Frame& frame, bool is_shared, double time) {
  const double g = norm(world.gravity);
  const Vec bottom = g > 0 && world.size() > 0 ? bottom_of(world, frame) : Vec{};
  const bool can_spin = world.can_spin(!frame.stuck.empty());
  const Stirring stirring = stirring_of(world, frame);
  const double headroom = headroom_of(world);

  double total = 0;
  double unusual = 0;  // the part of that which only a few bodies have at any time
  double largest = 0;
  double per_mass = 0;
  for (Index body = 0; body < world.size(); ++body) {
    if (world.fixed(body) || (!frame.has(body) && frame.presence[body] == Presence::gone)) continue;
    const double mass = world.mass[body];
    const double speed = norm(frame.velocity[body]);
    double energy = mass * squared(speed + stirring.top) / 2;
    unusual += energy - mass * squared(speed + stirring.usual) / 2;
    if (can_spin) energy += world.spin_energy(body, frame.spin_of(body), frame.orientation_of(body));
    if (g > 0)
      energy += mass * (std::max(dot(world.gravity, bottom - frame.position[body]), 0.0) + g * world.reach(body));
    if (!frame.has(body)) energy += mass * headroom;
    if (world.attraction > 0) add_attraction(world, body, energy);
    total += energy;
    largest = std::max(largest, energy);
    per_mass = std::max(per_mass, energy / mass);
  }
  for (std::size_t i = 0; i < world.springs.size(); ++i) {
    const double energy = energy_of(world.springs[i], frame.spring_span[i]);
    total += energy;
    largest = std::max(largest, energy);
    for (const Index end : {world.springs[i].from, world.springs[i].to}) {
      if (end != none) per_mass = std::max(per_mass, energy * world.inverse_mass(end));
    }
  }
  const double room = world.loads.empty() ? 0 : room_of(world, frame);
  for (const Load& load : world.loads) {
    if (!frame.has(load.body)) continue;
    const double energy = (norm(load.force) + norm(load.thrust)) * room + 2 * pi * norm(load.torque);
    total += energy;
    largest = std::max(largest, energy);
    per_mass = std::max(per_mass, energy / world.mass[load.body]);
  }
  for (Index wall = 0; wall < world.walls.size(); ++wall) {
    if (!world.walls[wall].motion.load.acts()) continue;
    const Pressing pressing = pressing_of(world, frame, wall, time);
    total += pressing.energy;
    largest = std::max(largest, pressing.share() * pressing.energy);
    per_mass = std::max(per_mass, pressing.energy / world.walls[wall].motion.load.mass);
  }
  // A few bodies can put everything into one impact. Many share it out, with Boltzmann's tail.
  const double tail = is_shared ? 16 : 0;
  // Among many that lose it quickly, the two that have most do not meet head on.
  const bool are_dull = !is_shared && world.size() >= 100 && world.rules.most(&ContactRule::restitution) <= 0.8;
  const double partners = are_dull ? 1 : 2;
  const double hardest =
      std::min(total, std::max(partners * largest, tail * (total - unusual) / std::max<double>(world.size(), 1)));
  if (!world.deformation.moves()) return {total, hardest, std::sqrt(2 * per_mass)};
  // A box that moves drives neighbours together, and stirs them to a few times that speed.
  const Grains grains(world);
  const double speed = 4 * usual_rate_of_box(world) * grains.widest;
  return {total + world.free_mass * squared(speed) / 2, hardest + grains.heaviest * squared(speed) / 2,
          std::sqrt(2 * per_mass) + speed};
}

}  // namespace carom
