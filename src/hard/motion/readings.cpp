#include "hard/motion/readings.hpp"

#include <algorithm>

#include "hard/rows/measure.hpp"

namespace carom::hard {
namespace {

template <class Visit>
void for_each_island(const Trajectories& trajectories, const Visit& visit) {
  for (Index body = 0; body < trajectories.world().size(); ++body) {
    const Island* island = trajectories.island_of(body);
    if (island != nullptr && trajectories.slot_of(body) == 0) visit(*island);
  }
}

/// From the centre of a shape's body to where its constraint touches now.
Vec arm_among(const std::vector<Contact>& contacts, const Constraint& constraint) {
  for (const Contact& contact : contacts) {
    const bool is_it = contact.other == constraint.other &&
                       contact.features.own.code() == constraint.features.own.code() &&
                       contact.features.other.code() == constraint.features.other.code();
    if (is_it) return contact.arm;
  }
  return constraint.arm;
}

}  // namespace

std::vector<double> normal_forces(const Trajectories& trajectories, double time) {
  std::vector<double> sums(trajectories.world().size());
  const auto add = [&](Index body, Neighbour other, double force) {
    sums[body] += force;
    if (other.exists() && !other.is_wall()) sums[other.index()] += force;
  };
  for_each_island(trajectories, [&](const Island& island) {
    for (std::size_t i = 0; i < island.constraints.size(); ++i) {
      const Constraint& constraint = island.constraints[i];
      if (constraint.kind == Constraint::contact || constraint.kind == Constraint::bead)
        add(constraint.body, constraint.other, std::abs(island.force_of(i, time).second));
    }
    for (const Island::Support& support : island.supports)
      add(support.body, support.other, std::max(support.force.at((Precise(time) - island.start) / island.unit), 0.0));
  });
  return sums;
}

std::vector<ContactForce> lasting_forces(const Trajectories& trajectories, double time,
                                         const std::function<const std::vector<Contact>&(Index)>& contacts_of) {
  std::vector<ContactForce> forces;
  const auto add = [&](Index body, Neighbour other, const Vec& normal, const Vec& friction, const Vec& direction,
                       const Vec& arm) {
    const Index index = other.is_wall() ? trajectories.surfaces()[other.index()].wall : other.index();
    Arms arms{arm};
    if (!other.is_wall()) {
      const Vec point = trajectories.kinematics(body, time).position + arm;
      arms.to = trajectories.world().box.nearest_image(point - trajectories.kinematics(index, time).position);
    }
    forces.push_back({body, index, other.is_wall(), normal, friction, arms, direction});
  };
  for_each_island(trajectories, [&](const Island& island) {
    const double s = (Precise(time) - island.start) / island.unit;
    for (std::size_t i = 0; i < island.constraints.size(); ++i) {
      const Constraint& constraint = island.constraints[i];
      if (constraint.kind != Constraint::contact) continue;
      const auto [force, pressing] = island.force_of(i, time);
      const Vec normal = island.is_stepped() ? constraint.normal : island.reactions[i].direction.at(s);
      const Vec friction = constraint.sliding.coefficient > 0 ? force - pressing * normal : Vec{};
      const Vec arm = constraint.is_of_shape() ? arm_among(contacts_of(constraint.body), constraint)
                                               : -trajectories.radius(constraint.body) * normal;
      add(constraint.body, constraint.other, force - friction, friction, -normal, arm);
    }
    for (const Island::Support& support : island.supports) {
      const Vec toward{-support.direction};
      add(support.body, support.other, -std::max(support.force.at(s), 0.0) * toward, {}, toward,
          trajectories.radius(support.body) * toward);
    }
  });
  return forces;
}

std::vector<Vec> joint_forces(const Trajectories& trajectories, double time) {
  const Joints& joints = trajectories.joints();
  std::vector<Vec> forces(joints.size());
  if (forces.empty()) return forces;
  for_each_island(trajectories, [&](const Island& island) {
    for (std::size_t i = 0; i < island.constraints.size(); ++i) {
      const Constraint& constraint = island.constraints[i];
      if (constraint.joint == none) continue;
      const double sense = constraint.body == joints[constraint.joint].element.to ? 1 : -1;
      forces[constraint.joint] += sense * island.force_of(i, time).first;
    }
  });
  return forces;
}

void observe_fastenings(const Trajectories& trajectories, const std::vector<Vec>& forces, double time, Frame& frame) {
  const World& world = trajectories.world();
  for (Index i = 0; i < world.springs.size() && trajectories.forces().has_arms(); ++i) {
    const SpringElement& spring = world.springs[i];
    frame.spring_arms.push_back(trajectories.arms(spring.from, spring.to, trajectories.forces().arms_of(i), time));
  }
  const Joints& joints = trajectories.joints();
  for (Index i = 0; i < joints.size(); ++i) {
    const JointElement& element = joints[i].element;
    const JointState state{.arms = trajectories.arms(element.from, element.to, joints[i].arms, time),
                           .span = joint_span(trajectories, i, time),
                           .piece = joints[i].piece,
                           .force = forces[i]};
    if (i < world.joints.size()) {
      frame.joints.push_back(state);
    } else if (joints[i].holds) {
      frame.stuck.push_back({element, state});
    }
  }
}

}  // namespace carom::hard
