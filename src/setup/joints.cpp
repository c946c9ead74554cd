#include "setup/joints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "geometry/walls/polyline.hpp"
#include "scene/check.hpp"
#include "setup/joint_fit.hpp"

namespace carom {
namespace {

/// A joint may miss by this share of its size at the start, as it does when positions are typed to five digits.
constexpr double forgiven_share = 5e-5;

/// The body at an end, or `none`.
Index body_at(const Scene& scene, const World& world, const Spring::End& end) {
  const std::string* name = std::get_if<std::string>(&end);
  const std::size_t body = name != nullptr ? world.names.find(*name).value_or(none) : none;
  return body < scene.bodies.size() ? static_cast<Index>(body) : none;
}

double angle_at(const Frame& frame, Index end) { return end == none ? 0 : frame.angle_of(end); }

void add_spring(const Scene& scene, const Spring& spring, Setup& setup) {
  World& world = setup.world;
  SpringElement element{body_at(scene, world, spring.from), body_at(scene, world, spring.to)};
  for (const Spring::End* end : {&spring.from, &spring.to}) {
    if (const Vec* point = std::get_if<Vec>(end)) element.anchor = *point;
  }
  element.stiffness = spring.stiffness;
  element.length = spring.length;
  element.damping = spring.damping;
  element.pulls = spring.pulls;
  const Arms arms{arm_of(spring.from_point, angle_at(setup.frame, element.from)),
                  arm_of(spring.to_point, angle_at(setup.frame, element.to))};
  element.from_arm = norm(spring.from_point);
  element.to_arm = norm(spring.to_point);
  const Vec span = world.box.nearest_image(plain_span(element, arms, setup.frame));
  if (world.dimensions == 1) element.direction = span.x < 0 ? -1 : 1;
  element.corner = squared(0x1p-30 * std::max(spring.length, world.diameter[std::min(element.from, element.to)]));
  if (arms.from != Vec{} || arms.to != Vec{}) {
    setup.frame.spring_arms.resize(scene.springs.size());
    setup.frame.spring_arms[world.springs.size()] = arms;
    world.has_arms = true;
  }
  world.springs.push_back(element);
  setup.frame.spring_span.push_back(span);
}

Index wall_of(const Scene& scene, const TableId& table, const World& world) {
  const Joint& joint = scene.joints[table.index];
  const auto& name = std::get<std::string>(joint.from);
  const auto is_it = [&](const RigidWall& wall) { return wall.name == name; };
  const auto wall = std::find_if(world.walls.begin(), world.walls.end(), is_it);
  if (wall == world.walls.end())
    refuse(scene, table, "from", fmt::format("the box has no wall {}. Add a [[wall]].", name));
  if (joint.kind == JointKind::bead && wall->is_faceted()) {
    if (world.dimensions == 3)
      refuse(scene, table, "from", fmt::format("{} is a mesh. In 3D a bead keeps to a plane or a cylinder.", name));
    if (world.box.any_periodic()) {
      refuse(scene, table, "from",
             "a bead cannot follow a polyline in a periodic box. Use a plane or a circle, or another boundary.");
    }
  }
  return static_cast<Index>(wall - world.walls.begin());
}

/// A pin or a weld that names no points on its bodies is at `at`, at its fixed point, or midway between the centres.
void lead_arms_to_pin(const Joint& joint, const Setup& setup, const JointElement& element, Arms& arms) {
  const Box& box = setup.world.box;
  const Vec& to = setup.frame.position[element.to];
  if (element.from == none) {
    arms.to = box.nearest_image(from_end_of(setup.world, element, {}, {}, 0) - to);
    return;
  }
  const Vec& from = setup.frame.position[element.from];
  const Vec pin = joint.at.value_or(from + box.nearest_image(to - from) / 2);
  arms = {box.nearest_image(pin - from), box.nearest_image(pin - to)};
}

void add_joint(const Scene& scene, const TableId& table, Setup& setup) {
  const Joint& joint = scene.joints[table.index];
  World& world = setup.world;
  JointElement element{joint.kind, body_at(scene, world, joint.from), body_at(scene, world, joint.to)};
  element.name = joint.name;
  element.until = joint.until.value_or(infinity);
  JointState state{{arm_of(joint.from_point, angle_at(setup.frame, element.from)),
                    arm_of(joint.to_point, angle_at(setup.frame, element.to))}};
  if (const Vec* point = std::get_if<Vec>(&joint.to)) {
    element.anchor = *point;
    std::swap(element.from, element.to);
    std::swap(state.arms.from, state.arms.to);
  } else if (const Vec* first = std::get_if<Vec>(&joint.from)) {
    element.anchor = *first;
  } else if (element.from == none) {
    element.wall = wall_of(scene, table, world);
    const RigidWall& wall = world.walls[element.wall];
    element.until = std::min(element.until, wall.until);
    const Vec& centre = setup.frame.position[element.to];
    const Pose pose = wall.motion.pose_at(0);
    if (joint.kind == JointKind::weld) element.anchor = pose.at_rest(joint.at.value_or(centre + state.arms.to));
    if (joint.kind == JointKind::bead && wall.is_faceted()) {
      const Vec sliding = pose.turn(setup.frame.velocity[element.to] - pose.velocity_at(centre), -1);
      state.piece = piece_near(wall, pose.at_rest(centre), sliding, forgiven_share * world.diameter[element.to]);
    }
  }

  const bool has_points = state.arms.from != Vec{} || state.arms.to != Vec{};
  const bool is_pin_or_weld = joint.kind == JointKind::pin || joint.kind == JointKind::weld;
  if (is_pin_or_weld && !has_points) lead_arms_to_pin(joint, setup, element, state.arms);
  if (joint.kind != JointKind::bead)
    state.span = world.box.nearest_image(plain_span(world, element, state.arms, setup.frame, 0));
  if (has_length(joint.kind)) element.length = joint.length.value_or(norm(state.span));
  world.has_arms = world.has_arms || has_points || is_pin_or_weld;
  world.joints.push_back(std::move(element));
  setup.frame.joints.push_back(state);
}

class JointCheck {
 public:
  JointCheck(const Scene& scene, const Setup& setup) : scene_(scene), world_(setup.world), frame_(setup.frame) {}

  /// Two joints between the same places must agree on how far apart those are.
  void check_agreement() const {
    std::multimap<std::pair<Index, Index>, std::size_t> earlier;
    for (std::size_t index = 0; index < world_.joints.size(); ++index) {
      const JointElement& joint = world_.joints[index];
      if (!joint.holds_at(0)) continue;
      const auto [first, end] = earlier.equal_range(std::minmax(joint.from, joint.to));
      for (auto other = first; other != end; ++other) check_agreement(other->second, index);
      earlier.emplace(std::minmax(joint.from, joint.to), index);
    }
  }

  void check_is_met(std::size_t index) const {
    const JointElement& joint = world_.joints[index];
    if (!joint.holds_at(0)) return;
    const TableId table{"joint", index};
    if (joint.wall != none && world_.fixed(joint.to) && world_.walls[joint.wall].motion.moves()) {
      refuse(scene_, table, "to",
             fmt::format("{} is fixed, so it cannot keep to {}, which moves. Remove fixed, or the wall's motion.",
                         world_.names.of(joint.to), world_.walls[joint.wall].name));
    }
    if (joint.kind == JointKind::bead) {
      check_bead(table, joint);
    } else if (has_length(joint.kind)) {
      check_length(table, joint);
    } else {
      check_pin(table, joint);
    }
  }

 private:
  [[nodiscard]] double forgiven(std::size_t index) const {
    const JointElement& joint = world_.joints[index];
    return forgiven_share * std::max({world_.diameter[joint.to], joint.length, norm(frame_.joints[index].arms.to)}) +
           16 * epsilon * largest_component(frame_.position[joint.to]);
  }

  [[nodiscard]] std::string text_of(const Vec& point) const { return to_string(Value(point, world_.dimensions)); }

  void check_agreement(std::size_t first, std::size_t second) const {
    const JointElement& a = world_.joints[first];
    const JointElement& b = world_.joints[second];
    Arms arms = frame_.joints[second].arms;
    if (a.to != b.to) std::swap(arms.from, arms.to);
    if (a.wall != none || b.wall != none || a.anchor != b.anchor || frame_.joints[first].arms.from != arms.from ||
        frame_.joints[first].arms.to != arms.to)
      return;
    const auto needs_more = [&](const JointElement& one, const JointElement& other) {
      return one.kind != JointKind::rope && one.length > other.length + forgiven(second);
    };
    if (!needs_more(a, b) && !needs_more(b, a)) return;
    refuse(scene_, {"joint", second}, "length",
           fmt::format("{} and {} contradict each other: they join the same two places, at lengths of {} and {}. "
                       "Remove one, or give them one length.",
                       a.name, b.name, a.length, b.length));
  }

  void check_bead(const TableId& table, const JointElement& joint) const {
    const RigidWall& wire = world_.walls[joint.wall];
    const Vec& centre = frame_.position[joint.to];
    const Clearance nearest = wire.nearest_within(centre, infinity, 0);
    if (std::abs(nearest.distance) <= forgiven(table.index)) return;
    refuse(scene_, table, "to",
           fmt::format("{0} cannot be met at the start: the centre of {1} is {2:.3g} from {3}. Put it at the nearest "
                       "point, with position = {4}.",
                       joint.name, world_.names.of(joint.to), std::abs(nearest.distance), wire.name,
                       text_of(centre - nearest.distance * nearest.normal)));
  }

  void check_length(const TableId& table, const JointElement& joint) const {
    const double distance = norm(frame_.joints[table.index].span);
    if (joint.length == 0) {
      refuse(
          scene_, table, "to",
          fmt::format("the ends of {} are in one place, so it has no length. Move them apart, or use a pin or a weld.",
                      joint.name));
    }
    const double excess = distance - joint.length;
    if ((joint.kind == JointKind::rope ? excess : std::abs(excess)) <= forgiven(table.index)) return;
    refuse(scene_, table, "length",
           fmt::format("{} cannot be met at the start: its length is {}, but its ends are {} apart. Move a body, or "
                       "leave length out.",
                       joint.name, joint.length, distance));
  }

  void check_pin(const TableId& table, const JointElement& joint) const {
    const JointState& state = frame_.joints[table.index];
    const Vec to = frame_.position[joint.to] + state.arms.to;
    if (norm(state.span) > forgiven(table.index)) {
      refuse(scene_, table, scene_.joints[table.index].to_point != Vec{} ? "to_point" : "from_point",
             fmt::format("{} cannot be met at the start: its ends are at {} and {}. Make them one place, or leave "
                         "from_point and to_point out.",
                         joint.name, text_of(to - state.span), text_of(to)));
    }
    const std::optional<Vec>& at = scene_.joints[table.index].at;
    if (at && norm(world_.box.nearest_image(*at - to)) > forgiven(table.index)) {
      refuse(scene_, table, "at",
             fmt::format("the other keys of {} put it at {}, and not at {}. Remove at.", joint.name, text_of(to),
                         text_of(*at)));
    }
  }

  const Scene& scene_;
  const World& world_;
  const Frame& frame_;
};

}  // namespace

Vec from_end_of(const World& world, const JointElement& joint, const Arms& arms, const Vec& centre, double time) {
  if (joint.wall == none) return joint.from == none ? joint.anchor : centre + arms.from;
  return world.walls[joint.wall].motion.pose_at(time).place_of(joint.anchor);
}

Vec plain_span(const SpringElement& spring, const Arms& arms, const Frame& frame) {
  const auto place = [&](Index end) { return end == none ? spring.anchor : frame.position[end]; };
  return place(spring.to) - place(spring.from) + (arms.to - arms.from);
}

Vec plain_span(const World& world, const JointElement& joint, const Arms& arms, const Frame& frame, double time) {
  if (joint.from != none) return frame.position[joint.to] - frame.position[joint.from] + (arms.to - arms.from);
  return frame.position[joint.to] - from_end_of(world, joint, arms, {}, time) + arms.to;
}

Index piece_near(const RigidWall& wire, const Vec& position, const Vec& direction, double leeway) {
  const std::vector<const Facet*> pieces = in_order(*wire.facets);
  double least = infinity;
  for (const Facet* piece : pieces) least = std::min(least, norm(piece->offset_to(position)));
  Index best = 0;
  std::pair best_fit(-infinity, 0.0);
  for (const Facet* piece : pieces) {
    const Foot foot = foot_on(*piece, position);
    const double distance = norm(position - foot.point);
    const std::pair fit(std::abs(dot(foot.direction, direction)), -distance);
    if (distance > least + leeway || fit <= best_fit) continue;
    best = piece->order;
    best_fit = fit;
  }
  return best;
}

void add_springs_and_joints(const Scene& scene, Setup& setup) {
  for (const Spring& spring : scene.springs) add_spring(scene, spring, setup);
  for (std::size_t index = 0; index < scene.joints.size(); ++index) add_joint(scene, {"joint", index}, setup);
}

void start_joints(const Scene& scene, Setup& setup) {
  if (scene.joints.empty()) return;
  const JointCheck check(scene, setup);
  check.check_agreement();
  for (std::size_t index = 0; index < scene.joints.size(); ++index) check.check_is_met(index);
  JointFit fit(setup);
  if (fit.meet()) return;
  refuse(scene, {"joint", fit.worst()}, {},
         fmt::format("{} contradicts the other joints or a fixed body: each is nearly met, but all cannot be at once. "
                     "Leave a length out, or remove a joint.",
                     scene.joints[fit.worst()].name));
}

void adopt_fastenings(const Setup& setup, Scene& scene) {
  for (std::size_t index = 0; index < scene.springs.size(); ++index) {
    const Arms arms = arms_of_spring(setup.frame, index);
    scene.springs[index].from_point = point_of(arms.from, angle_at(setup.frame, setup.world.springs[index].from));
    scene.springs[index].to_point = point_of(arms.to, angle_at(setup.frame, setup.world.springs[index].to));
  }
  for (std::size_t index = 0; index < scene.joints.size(); ++index) {
    Joint& joint = scene.joints[index];
    const JointElement& element = setup.world.joints[index];
    const Arms& arms = setup.frame.joints[index].arms;
    if (has_length(joint.kind)) {
      const bool is_swapped = std::holds_alternative<Vec>(joint.to);
      joint.length = element.length;
      joint.from_point = point_of(arms.from, angle_at(setup.frame, element.from));
      joint.to_point = point_of(arms.to, angle_at(setup.frame, element.to));
      if (is_swapped) std::swap(joint.from_point, joint.to_point);
    } else if (joint.kind != JointKind::bead && scene.dimensions > 1) {
      joint.from_point = joint.to_point = {};
      joint.at.reset();
      if (element.from != none || element.wall != none) joint.at = scene.bodies[element.to].position + arms.to;
    }
  }
}

}  // namespace carom
