#include "soft/joints/demands.hpp"

#include <algorithm>
#include <map>

#include "soft/joints/joints.hpp"

namespace carom::soft {
namespace {

JointEnd end_of(const World& world, Index body) {
  if (body == none) return {};
  return {{}, {}, world.inverse_mass(body), world.dimensions > 1 ? world.inverse_inertia(body) : 0, world.reach(body)};
}

double spin_energy(const World& world, const Frame& frame, Index body) {
  return world.dimensions > 1 ? world.inertia(body) * squared(frame.spin_of(body)) / 2 : 0;
}

/// For each body on a joint, one body of those that it is joined with, which stands for them all.
std::map<Index, Index> groups_of(const World& world) {
  std::map<Index, Index> parent;
  const auto root_of = [&](Index body) {
    parent.try_emplace(body, body);
    while (parent[body] != body) body = parent[body] = parent[parent[body]];
    return body;
  };
  for (const JointElement& joint : world.joints) {
    const Index root = root_of(joint.to);
    if (joint.from != none) parent[root_of(joint.from)] = root;
  }
  for (auto& entry : parent) entry.second = root_of(entry.first);
  return parent;
}

void include_joints(const World& world, const Frame& frame, const Laws& laws, JointRates& rates) {
  std::map<Index, double> dashpots;
  for (std::size_t i = 0; i < world.joints.size(); ++i) {
    const JointElement& joint = world.joints[i];
    const Arms& arms = frame.joints[i].arms;
    JointEnds ends{end_of(world, joint.from), end_of(world, joint.to)};
    ends.take_stiffness(laws, joint_law_of(joint, world, laws));
    const double lever_squared = joint.kind == JointKind::weld ? squared(ends.weld_lever(arms)) : 0;
    const double from = ends.from.mobility(squared(arms.from) + lever_squared);
    const double to = ends.to.mobility(squared(arms.to) + lever_squared);
    double& rate = joint.kind == JointKind::rope ? rates.rope : rates.joint;
    rate = std::max(rate, std::sqrt(ends.stiffness * (from + to)));

    // Gershgorin's bound: each body adds up the dashpots on it, twice if their other ends may move against it.
    const double moving_ends = from > 0 && to > 0 ? 2 : 1;
    const double most_gamma = critical_damping(ends.stiffness, ends.from.inverse_mass + ends.to.inverse_mass);
    for (const auto& [body, mobility] : {std::pair(joint.from, from), std::pair(joint.to, to)}) {
      dashpots[body] += moving_ends * mobility * std::min(most_gamma, critical_damping(ends.stiffness, mobility));
      rates.dashpots = std::max(rates.dashpots, dashpots[body]);
    }
  }
}

/// Any body may be welded to its like, or to as many of the smallest as fit round it. About half act any one way.
void include_sticking(const World& world, const Frame& frame, const Laws& laws, JointRates& rates) {
  std::vector<ContactLaw> stiffest(laws.classes);
  for (Index a = 0; a < laws.classes; ++a) {
    for (Index b = 0; b < laws.classes; ++b) {
      const bool may_stick = world.rules.between(a, b).sticks || !frame.stuck.empty();
      if (may_stick && laws.between(a, b).stiffness > stiffest[a].stiffness) stiffest[a] = laws.between(a, b);
    }
  }
  JointEnd smallest{.radius = infinity};
  for (Index body = 0; body < world.size(); ++body) {
    if (world.reach(body) < smallest.radius) smallest = end_of(world, body);
  }
  for (Index body = 0; body < world.size(); ++body) {
    const JointEnd end = end_of(world, body);
    const ContactLaw& law = stiffest[world.contact_class(body)];
    rates.joint = std::max(
        rates.joint, std::sqrt(laws.joint_stiffness(law, end.radius) * 2 * end.mobility(2 * squared(end.radius))));

    JointEnds ends{smallest, end};
    ends.take_stiffness(laws, law);
    const double mobility = end.mobility(squared(end.radius) + squared(smallest.radius));
    const double across = damping_across * mobility *
                          critical_damping(ends.stiffness, mobility + smallest.mobility(2 * squared(smallest.radius)));
    const double along = end.inverse_mass * critical_damping(ends.stiffness, end.inverse_mass + smallest.inverse_mass);
    rates.dashpots = std::max(rates.dashpots, room_round(world, body, smallest.radius) * std::max(across, along));
  }
}

}  // namespace

double room_round(const World& world, Index body, double smallest_radius) {
  const double ring = 1 + world.reach(body) / smallest_radius;
  const double room = world.dimensions == 3 ? 3.6 * squared(ring) : (world.dimensions == 2 ? pi * ring : 2);
  return std::min<double>(room, world.size() - 1);
}

void allow_for_joints(const World& world, const Frame& frame, Impacts& impacts) {
  struct Group {
    double mass = 0;
    double kinetic = 0;
    double reach = 0;
  };
  std::map<Index, Group> groups;
  const std::map<Index, Index> group_of = groups_of(world);
  for (const auto& [body, root] : group_of) {
    if (world.fixed(body) || !frame.has(body)) continue;
    groups[root].mass += world.mass[body];
    groups[root].kinetic += world.mass[body] * squared(frame.velocity[body]) / 2 + spin_energy(world, frame, body);
  }
  for (std::size_t i = 0; i < world.joints.size(); ++i) {
    const Arms& arms = frame.joints[i].arms;
    groups[group_of.at(world.joints[i].to)].reach += world.joints[i].length + norm(arms.from) + norm(arms.to);
  }
  for (const auto& [root, group] : groups) {
    if (group.mass == 0) continue;
    const double fall = group.mass * norm(world.gravity) * 2 * group.reach;
    impacts.total += fall;
    impacts.hardest = std::max(impacts.hardest, group.kinetic + fall);
    impacts.top_speed = std::max(impacts.top_speed, std::sqrt(2 * (group.kinetic + fall) / group.mass));
  }
}

JointRates joint_rates(const World& world, const Frame& frame, const Laws& laws, const Impacts& impacts) {
  JointRates rates;
  include_joints(world, frame, laws, rates);
  const bool sticks = has_welds(world, frame);
  if (sticks) include_sticking(world, frame, laws, rates);

  // A joint's own spring is quicker than any spin that it gives. A soft spring's need not be.
  const auto include_spin = [&](Index body, double gained) {
    const double energy = spin_energy(world, frame, body) + gained;
    rates.turning = std::max(rates.turning, std::sqrt(2 * energy * end_of(world, body).inverse_inertia));
  };
  const auto include_arms = [&](const auto& element, const Arms& arms, double gained) {
    if (element.from != none && arms.from != Vec{}) include_spin(element.from, gained);
    if (element.to != none && arms.to != Vec{}) include_spin(element.to, gained);
  };
  for (Index body = 0; sticks && body < world.size(); ++body) include_spin(body, 0);
  for (std::size_t i = 0; i < world.joints.size(); ++i) include_arms(world.joints[i], frame.joints[i].arms, 0);
  for (std::size_t i = 0; i < frame.spring_arms.size(); ++i)
    include_arms(world.springs[i], frame.spring_arms[i], impacts.hardest);
  return rates;
}

}  // namespace carom::soft
