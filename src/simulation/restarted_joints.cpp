#include "simulation/restarted_joints.hpp"

#include <algorithm>

#include "scene/check.hpp"
#include "setup/joints.hpp"
#include "setup/mend.hpp"

namespace carom {
namespace {

std::optional<std::size_t> body_at(const Spring::End& end, const Simulation& simulation) {
  const std::string* name = std::get_if<std::string>(&end);
  return name != nullptr ? std::optional(simulation.body_index(*name)) : std::nullopt;
}

Vec point_on(std::optional<std::size_t> body, const Vec& arm, const Simulation& simulation) {
  return body && arm != Vec{} ? point_of(arm, simulation.body(*body).angle) : arm;
}

Joint refastened(Joint joint, const JointPose& pose, const Simulation& simulation) {
  if (has_length(joint.kind)) joint.length = joint.length.value_or(pose.length);
  joint.at.reset();
  joint.from_point = joint.to_point = {};
  if (!pose.holds || simulation.scene().dimensions == 1) return joint;
  if (joint.kind != JointKind::weld) {
    joint.from_point = point_on(pose.bodies[0], pose.arms[0], simulation);
    joint.to_point = point_on(pose.bodies[1], pose.arms[1], simulation);
  } else if (pose.wall || (pose.bodies[0] && pose.bodies[1])) {
    joint.at = pose.ends[1];
  }
  return joint;
}

}  // namespace

Spring refastened_spring(Spring spring, std::size_t index, const Simulation& simulation) {
  const std::array<Vec, 2> arms = simulation.spring_arms(index);
  spring.from_point = point_on(body_at(spring.from, simulation), arms[0], simulation);
  spring.to_point = point_on(body_at(spring.to, simulation), arms[1], simulation);
  return spring;
}

void refasten(const Simulation& simulation, Scene& scene) {
  const std::vector<JointPose> poses = simulation.joints();
  for (std::size_t index = 0; index < scene.joints.size(); ++index)
    scene.joints[index] = refastened(scene.joints[index], poses[index], simulation);
  for (std::size_t index = 0; index < scene.springs.size(); ++index)
    scene.springs[index] = refastened_spring(scene.springs[index], index, simulation);
  if (simulation.scene().run.contacts == Contacts::soft && simulation.time() > 0) relax_joints(scene);
}

RestartedJoints restarted_joints(const Simulation& simulation, std::size_t listed) {
  const std::vector<Joint>& old = simulation.scene().joints;
  const std::vector<JointPose> poses = simulation.joints();
  const auto is_there = [&](std::optional<std::size_t> body) { return !body || simulation.is_present(*body); };
  RestartedJoints next;
  for (std::size_t index = 0; index < old.size(); ++index) {
    const JointPose& pose = poses[index];
    // The sides of a pin or a bead that has been cut still pass through each other.
    const bool excludes =
        pose.kind == JointKind::bead || (pose.kind == JointKind::pin && pose.bodies[0] && pose.bodies[1]);
    if (pose.holds || (excludes && is_there(pose.bodies[0]) && is_there(pose.bodies[1]))) {
      Joint& joint = next.joints.emplace_back(refastened(old[index], pose, simulation));
      if (joint.until) joint.until = std::max(*joint.until - simulation.time(), 0.0);
    } else {
      next.lost.push_back(pose.name);
    }
  }
  for (std::size_t index = old.size(); index < poses.size(); ++index) {
    const JointPose& pose = poses[index];
    if (!pose.holds) continue;
    const std::size_t from = pose.bodies[0].value_or(0);
    const std::size_t to = pose.bodies[1].value_or(0);
    if (std::max(from, to) >= listed || next.joints.size() == limits::joints) {
      ++next.welds_left_out;
      continue;
    }
    const Joint weld{.kind = JointKind::weld,
                     .from = pose.wall ? simulation.wall_name(*pose.wall) : simulation.body_name(from),
                     .to = simulation.body_name(to)};
    next.joints.push_back(refastened(weld, pose, simulation));
  }
  return next;
}

}  // namespace carom
