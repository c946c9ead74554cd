#include <utility>

#include "setup/joints.hpp"
#include "simulation/state.hpp"

// Where the springs, joints and bonds of a running simulation are.

namespace carom {

std::array<Vec, 2> Simulation::spring_arms(std::size_t index) const {
  const SpringElement& spring = state_->world->springs.at(index);
  if (spring.from_arm == 0 && spring.to_arm == 0) return {};
  const Arms arms = arms_of_spring(state_->observe().frame, index);
  return {arms.from, arms.to};
}

std::array<Vec, 2> Simulation::spring_ends(std::size_t index) const {
  const SpringElement& spring = state_->world->springs.at(index);
  const Vec from =
      spring.from == none ? spring.anchor + state_->world->origin : body(spring.from).position + spring_arms(index)[0];
  return {from, from + state_->observe().frame.spring_span[index]};
}

std::vector<JointPose> Simulation::joints() const {
  const World& world = *state_->world;
  const Observation& seen = state_->observe();
  const auto if_any = [](Index index) { return index == none ? std::nullopt : std::optional<std::size_t>(index); };
  const auto centre_of = [&](Index body) { return body == none ? Vec{} : seen.rows_with(body).position_of(body); };
  const auto pose_of = [&](const JointElement& joint, const JointState& state) {
    const bool is_bead = joint.kind == JointKind::bead;
    const Vec from = world.origin + (is_bead ? centre_of(joint.to)
                                             : from_end_of(world, joint, state.arms, centre_of(joint.from), time()));
    return JointPose{
        joint.name,
        joint.kind,
        seen.frame.holds(joint, time()) && (joint.wall == none || world.walls[joint.wall].exists_at(time())),
        {from, is_bead ? from : from + state.span},
        {if_any(joint.from), if_any(joint.to)},
        {state.arms.from, state.arms.to},
        if_any(joint.wall),
        joint.length};
  };

  std::vector<JointPose> poses;
  for (std::size_t index = 0; index < seen.frame.joints.size(); ++index) {
    JointPose& pose = poses.emplace_back(pose_of(world.joints[index], seen.frame.joints[index]));
    if (!std::holds_alternative<Vec>(scene().joints[index].to)) continue;
    std::swap(pose.ends[0], pose.ends[1]);
    std::swap(pose.bodies[0], pose.bodies[1]);
    std::swap(pose.arms[0], pose.arms[1]);
  }
  for (const Stuck& weld : seen.frame.stuck) poses.push_back(pose_of(weld.joint, weld.state));
  return poses;
}

std::vector<BondPose> Simulation::bonds() const {
  const World& world = *state_->world;
  if (world.bond_rules.empty()) return {};
  const Observation& seen = state_->observe();
  // In a divided run, rows are quick to read only in order.
  std::vector<Vec> centres(world.size());
  for (Index body = 0; body < world.size(); ++body) centres[body] = seen.rows_with(body).position_of(body);
  const Box& box = present_box(world, seen.frame);
  std::vector<BondPose> poses;
  poses.reserve(seen.frame.bonds.size());
  for (const BondElement& bond : seen.frame.bonds) {
    const Vec centre = world.origin + centres[bond.a];
    const Vec other = centre + box.nearest_image(centres[bond.b] - centres[bond.a]);
    poses.push_back({{bond.a, bond.b}, {centre + bond.arms.from, other + bond.arms.to}, bond.radius, bond.rule});
  }
  return poses;
}

}  // namespace carom
