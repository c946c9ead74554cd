#include "setup/mend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "carom/error.hpp"
#include "geometry/walls/polyline.hpp"
#include "scene/check.hpp"
#include "setup/joint_fit.hpp"
#include "setup/joints.hpp"
#include "setup/placing.hpp"
#include "setup/shove.hpp"

namespace carom {
namespace {

bool is_on_wire(const World& world, const JointElement& joint) {
  return joint.kind == JointKind::bead && world.walls[joint.wall].is_faceted();
}

/// Puts a bead on the nearest piece of its wire. Near a crossing it keeps to the branch that goes the way of its own.
void find_piece(const RigidWall& old_wire, std::size_t index, Setup& setup) {
  const JointElement& bead = setup.world.joints[index];
  const RigidWall& wire = setup.world.walls[bead.wall];
  const Vec centre = wire.motion.pose_at(setup.time).at_rest(setup.frame.position[bead.to]);
  Index& piece = setup.frame.joints[index].piece;
  const Vec direction = old_wire.is_faceted() ? foot_on(*in_order(*old_wire.facets)[piece], centre).direction : Vec{};
  piece = piece_near(wire, centre, direction, setup.world.radius(bead.to) / 4);
  (void)follow_wire(in_order(*wire.facets), centre, piece);
}

bool have_same_pieces(const RigidWall& a, const RigidWall& b) {
  if (!a.is_faceted() || a.facets->size() != b.facets->size()) return false;
  for (Index piece = 0; piece < a.facets->size(); ++piece) {
    if ((*a.facets)[piece].corner != (*b.facets)[piece].corner) return false;
  }
  return true;
}

/// How far the one point that has moved has gone, or 0 if the change is another. A closed line's ends are one point.
double drag_of(const Wall& before, const Wall& after) {
  if (before.points.size() != after.points.size()) return 0;
  std::optional<std::size_t> moved;
  for (std::size_t i = 0; i < after.points.size(); ++i) {
    if (before.points[i] == after.points[i] || (moved && after.points[i] == after.points[*moved])) continue;
    if (moved) return 0;
    moved = i;
  }
  return moved ? norm(after.points[*moved] - before.points[*moved]) : 0;
}

/// The round bodies that touch a polyline as it was.
std::vector<Index> riders_of(const Wall& before, RigidWall wall, const Setup& setup) {
  const World& world = setup.world;
  std::vector<Vec> points = before.points;
  for (Vec& point : points) point -= world.origin;
  wall.facets = std::make_shared<const Facets>(pieces_of(points, before.radii, before.smooth));
  std::vector<Index> riders;
  for (Index body = 0; body < world.size(); ++body) {
    const double reach = (1 + 1e-6) * world.radius(body);
    if (world.fixed(body) || world.outline(body) != nullptr) continue;
    if (wall.nearest_within(setup.frame.position[body], reach, setup.time).distance < reach) riders.push_back(body);
  }
  return riders;
}

/// Sets riders down on a wall that has drawn back from them. Those that slid along it still do, at the same speed.
void keep_riding(const std::vector<Index>& riders, const RigidWall& wall, Setup& setup) {
  for (const Index body : riders) {
    const double radius = setup.world.radius(body);
    const Clearance nearest = wall.nearest_within(setup.frame.position[body], 2 * radius, setup.time);
    if (!(nearest.distance < 2 * radius)) continue;
    setup.frame.position[body] -= (nearest.distance - radius) * nearest.normal;
    Vec& velocity = setup.frame.velocity[body];
    const Vec along = across(nearest.normal, velocity);
    if (!wall.motion.moves() && along != Vec{}) velocity = norm(velocity) * unit(along);
  }
}

/// The share of its size at which a body reaches no farther than it did, across any edge of its old or new outline.
double share_that_fits(const World& old, const World& world, Index body) {
  const Outline* was = old.outline(body);
  const Outline* is = world.outline(body);
  if (was == nullptr || is == nullptr) return 1;
  double share = 1;
  for (const Outline* outline : {was, is}) {
    for (const Edge& edge : outline->edges) {
      const Vec& way = edge.from_normal;
      share = std::min(share, old.scale(body) * was->extent_along(way) / (world.scale(body) * is->extent_along(way)));
    }
  }
  return share;
}

void meet_or_refuse(JointFit& fit, const World& world) {
  if (fit.meet()) return;
  throw InputError(fmt::format(
      "{} could not be met like that: the other joints or a fixed body stand in the way. Make a "
      "smaller change, or cut a joint with until.",
      fit.worst() < world.joints.size() ? world.joints[fit.worst()].name : "the welds of the bodies that have stuck"));
}

void follow_turn(const Vec& turn, Index body, Setup& setup) {
  JointFit fit(setup, body);
  fit.turn_fastenings(body, turn);
  fit.keep_angle_of_leader();
  if (fit.may_move(body)) meet_or_refuse(fit, setup.world);
}

Scene without_crowds(Scene scene) {
  scene.fills.clear();
  scene.imports.clear();
  return scene;
}

}  // namespace

void follow_walls(const World& old, Setup& setup) {
  const World& world = setup.world;
  for (std::size_t index = 0; index < world.joints.size(); ++index) {
    const JointElement& joint = world.joints[index];
    if (!is_on_wire(world, joint)) continue;
    const RigidWall& old_wire = old.walls[old.joints[index].wall];
    if (!have_same_pieces(old_wire, world.walls[joint.wall])) find_piece(old_wire, index, setup);
  }
  for (Stuck& weld : setup.frame.stuck) {
    JointElement& joint = weld.joint;
    if (joint.wall == none) continue;
    const RigidWall& was = old.walls[joint.wall];
    joint.wall = was.exists_at(setup.time) ? renumber_wall(old, world, joint.wall) : none;
    const double radius = world.reach(joint.to);
    const auto distance_to = [&](const RigidWall& wall) {
      return wall.nearest_within(setup.frame.position[joint.to], 2 * radius, setup.time).distance;
    };
    if (joint.wall != none && std::abs(distance_to(world.walls[joint.wall]) - distance_to(was)) > 1e-6 * radius)
      joint.wall = none;
    if (joint.wall != none) joint.until = world.walls[joint.wall].until;
  }
  std::erase_if(setup.frame.stuck,
                [](const Stuck& weld) { return weld.joint.from == none && weld.joint.wall == none; });
}

void mend_joints(Setup& setup, Index leader) {
  const World& world = setup.world;
  for (std::size_t index = 0; index < world.joints.size(); ++index) {
    const JointElement& joint = world.joints[index];
    if (joint.to == leader && is_on_wire(world, joint)) find_piece(world.walls[joint.wall], index, setup);
  }
  JointFit fit(setup, leader);
  if (leader == none || fit.may_move(leader)) meet_or_refuse(fit, world);
}

void turn_to(double angle, Index body, Setup& setup) {
  const double turn = angle - setup.frame.angle_of(body);
  setup.set_angle(body, angle);
  follow_turn({0, 0, turn}, body, setup);
}

void turn_to(const Quaternion& orientation, Index body, Setup& setup) {
  const Quaternion before = setup.frame.orientation_of(body);
  setup.set_orientation(body, orientation);
  follow_turn(turn_of(setup.frame.orientation[body] * inverse(before)), body, setup);
}

void turn_bonds(const World& old, const Frame& before, Setup& setup) {
  const World& world = setup.world;
  Frame& frame = setup.frame;
  const auto spheres_of = [](const Clump* clump) {
    return clump != nullptr ? clump->spheres : std::vector<ClumpSphere>();
  };
  const auto is_reshaped = [&](Index body) {
    if (old.clump(body) == world.clump(body)) return !old.is_round(body) && old.diameter[body] != world.diameter[body];
    return old.diameter[body] != world.diameter[body] || spheres_of(old.clump(body)) != spheres_of(world.clump(body));
  };
  for (BondElement& bond : frame.bonds) {
    for (const Index body : {bond.a, bond.b}) {
      if (body >= before.position.size()) continue;  // a stage has only now added it
      if (setup.time > 0 && is_reshaped(body)) {
        throw InputError(
            fmt::format("{} has a bond at one of its spheres, so its shape and size cannot change now. Set "
                        "them before the run starts.",
                        world.names.of(body)));
      }
      const double turn = frame.angle_of(body) - before.angle_of(body);
      if (turn != 0) bond.turn_end(body, rotation_by({0, 0, turn}));
      if (frame.orientation_of(body) != before.orientation_of(body))
        bond.turn_end(body, frame.orientation_of(body) * inverse(before.orientation_of(body)));
    }
    const Vec span = frame.position[bond.b] + bond.arms.to - frame.position[bond.a] - bond.arms.from;
    if (setup.time > 0 && norm(span) < 1e-6 * bond.length) {
      throw InputError(fmt::format("that leaves no length to the bond between {} and {}. Choose another place.",
                                   world.names.of(bond.a), world.names.of(bond.b)));
    }
  }
}

void slide_along(std::size_t index, Setup& setup) {
  const World& world = setup.world;
  const JointElement& link = world.joints[index];
  const Clearance span = Clearance::of_offset(setup.frame.joints[index].span);
  if (!has_length(link.kind) || !setup.frame.holds(link, setup.time)) return;
  if (link.kind == JointKind::rope && span.distance < link.length) return;

  std::multimap<Index, Index> ties;
  for (const JointElement& joint : world.joints) {
    if (&joint == &link || !setup.frame.holds(joint, setup.time)) continue;
    ties.emplace(joint.to, joint.from);
    ties.emplace(joint.from, joint.to);
  }
  std::vector<Index> beyond{link.to};
  std::set<Index> seen{link.to};
  for (std::size_t next = 0; next < beyond.size(); ++next) {
    const Index body = beyond[next];
    if (body == none || body == link.from || world.fixed(body)) return;
    for (auto [tie, end] = ties.equal_range(body); tie != end; ++tie) {
      if (seen.insert(tie->second).second) beyond.push_back(tie->second);
    }
  }
  for (const Index body : beyond) setup.frame.position[body] += (link.length - span.distance) * span.normal;
}

void clear_reshaped_wall(const Wall& before, const Wall& after, Setup& setup) {
  World& world = setup.world;
  const auto is_it = [&](const RigidWall& wall) { return wall.name == after.name; };
  RigidWall& wall = *std::find_if(world.walls.begin(), world.walls.end(), is_it);
  const auto is_its_bead = [&](const JointElement& joint) {
    return joint.wall != none && is_it(world.walls[joint.wall]);
  };
  const bool carries = world.size() > 0 && !world.box.any_periodic() &&
                       std::none_of(world.joints.begin(), world.joints.end(), is_its_bead);
  if (const double distance = drag_of(before, after); distance > 0 && carries) {
    double smallest = infinity;
    for (Index body = 0; body < world.size(); ++body) smallest = std::min(smallest, 2 * world.girth(body));
    const int strides = static_cast<int>(std::min(std::ceil(6 * distance / smallest), 200.0));
    const std::shared_ptr<const Facets> last = wall.facets;
    const std::vector<Index> riders = riders_of(before, wall, setup);
    for (int stride = 1; stride < strides; ++stride) {
      std::vector<Vec> points = before.points;
      for (std::size_t i = 0; i < points.size(); ++i)
        points[i] += 1.0 * stride / strides * (after.points[i] - before.points[i]) - world.origin;
      std::vector<Facet> pieces = pieces_of(points, after.radii, after.smooth);
      if (pieces.empty()) continue;
      wall.facets = std::make_shared<const Facets>(std::move(pieces));
      keep_riding(riders, wall, setup);
      make_room(setup);
    }
    wall.facets = last;
    keep_riding(riders, wall, setup);
  }
  mend_joints(setup);
  make_room(setup);
}

void clear_reshaped_bodies(const World& old, Setup& setup) {
  World& world = setup.world;
  const std::vector<double> diameters = world.diameter;
  std::vector<double> missing(world.size());
  double growth = 0;
  double stride = infinity;
  for (Index body = 0; body < world.size(); ++body) {
    missing[body] = 1 - share_that_fits(old, world, body);
    growth += 2 * missing[body] * world.reach(body);
    stride = std::min(stride, (1 - missing[body]) * world.girth(body) / 2);
  }
  // The top of a stack rises by all that grows beneath it.
  const int strides = static_cast<int>(std::min(std::ceil(growth / stride), 500.0));
  for (int left = strides - 1; left > 0; --left) {
    for (Index body = 0; body < world.size(); ++body)
      world.diameter[body] = diameters[body] * (1 - missing[body] * left / strides);
    if (!make_room(setup)) break;
  }
  world.diameter = diameters;
  make_room(setup);
}

void adopt_as_start(const Setup& setup, Scene& scene) {
  bool has_moved = false;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Vec position = setup.frame.position[i] + setup.world.origin;
    const double angle = setup.frame.angle_of(static_cast<Index>(i));
    const bool has_turned = angle != scene.bodies[i].angle.value_or(0);
    has_moved = has_moved || has_turned || position != scene.bodies[i].position;
    if (has_turned) scene.bodies[i].angle = angle;
    const Quaternion orientation = setup.frame.orientation_of(static_cast<Index>(i));
    if (!scene.bodies[i].shape_name.empty() &&
        orientation != normalised(scene.bodies[i].orientation.value_or(Quaternion{}))) {
      scene.bodies[i].orientation = orientation;
      has_moved = true;
    }
    scene.bodies[i].position = position;
    scene.bodies[i].velocity = setup.frame.velocity[i];
    scene.bodies[i].spin = setup.frame.spin_of(static_cast<Index>(i));
  }
  if (has_moved) adopt_fastenings(setup, scene);
}

void mend_start(const Scene& old, Scene& revised, const std::function<void(Setup&)>& change) {
  if (old.bodies.empty() || (old.joints.empty() && revised.run.contacts == Contacts::soft)) return;
  const Setup start = listed_part_of(without_crowds(old));
  Setup mended = revise_world(without_crowds(revised), start.world, start.frame, 0);
  follow_walls(start.world, mended);
  change(mended);
  adopt_as_start(mended, revised);
}

void relax_joints(Scene& scene) {
  if (scene.joints.empty()) return;
  Scene listed = without_crowds(scene);
  name_the_unnamed(listed);
  Setup setup = listed_part_of(listed);
  if (JointFit(setup).meet()) adopt_as_start(setup, scene);
}

}  // namespace carom
