#include "soft/joints/joints.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "soft/clumps/spheres.hpp"
#include "soft/shapes/shape_worker.hpp"

namespace carom::soft {
namespace {

double energy_among_clumps(const World& world, const Laws& laws, const Particles& particles, const JointElement& joint,
                           double time) {
  const ContactLaw& law = joint_law_of(joint, world, laws);
  double energy = 0;
  const auto add = [&](double overlap, double radius) { energy += laws.energy_from_touch(law, {overlap, radius}); };
  const BodyRecord to = particles.record_of(particles.slot[joint.to]);
  if (joint.wall != none) {
    for_each_overlap(world, to.body, to.position, to.orientation, world.walls[joint.wall], time, add);
  } else {
    const BodyRecord from = particles.record_of(particles.slot[joint.from]);
    for_each_overlap(world, from.body, from.orientation, to.body, to.orientation,
                     world.box.nearest_image(to.position - from.position), add);
  }
  return energy;
}

/// What a contact between the two sides of a joint would hold, as they stand.
double energy_of_overlap(const World& world, const Laws& laws, const Particles& particles, const Profiles* profiles,
                         const JointElement& joint, double time) {
  if (world.fixed(joint.to) && (joint.from == none || world.fixed(joint.from))) return 0;
  if (world.has_clumps) return energy_among_clumps(world, laws, particles, joint, time);
  const ContactLaw& law = joint_law_of(joint, world, laws);
  const auto& [position, radius] = particles.place[particles.slot[joint.to]];
  if (world.outline(joint.to) != nullptr || (joint.from != none && world.outline(joint.from) != nullptr)) {
    const Figure body = figure_in(*profiles, particles, particles.slot[joint.to]);
    Manifold manifold;
    if (joint.wall != none) {
      manifold.add_wall(body, position, world, *profiles, joint.wall, time);
    } else {
      Figure other = figure_in(*profiles, particles, particles.slot[joint.from]);
      other.centre = in_plane(world.box.nearest_image(particles.place[particles.slot[joint.from]].position - position));
      manifold.add_pair(body, other);
    }
    return law.stiffness * manifold.energy();
  }
  if (joint.wall != none) {
    const double distance = world.walls[joint.wall].nearest_within(position, radius, time).distance;
    return laws.energy_from_touch(law, {radius - distance, radius});
  }
  const Place& other = particles.place[particles.slot[joint.from]];
  const double reach = radius + other.radius;
  return laws.energy_from_touch(law, {reach - norm(world.box.nearest_image(position - other.position)),
                                      radius * other.radius / reach, 1 / reach});
}

bool can_now_touch(const JointElement& joint, const Exclusions& exclusions, double time) {
  if (joint.kind != JointKind::weld) return false;
  if (joint.wall != none) return !exclusions.has_wall(joint.to, joint.wall, time);
  return joint.from != none && !exclusions.has_pair(joint.from, joint.to, time);
}

JointEnds ends_of(const StepPlan& plan, const JointElement& joint) {
  const Particles& particles = plan.particles;
  JointEnds ends{{joint.anchor}, JointEnd::in_slot(particles, particles.slot[joint.to])};
  if (joint.from != none) ends.from = JointEnd::in_slot(particles, particles.slot[joint.from]);
  if (joint.wall != none) ends.from = plan.walls[joint.wall].end_at(joint.anchor);
  ends.take_stiffness(plan.rule.laws, joint_law_of(joint, plan.world, plan.rule.laws));
  return ends;
}

void push_on(Particles& particles, Index body, const Vec& force, const Vec& torque) {
  particles.force[particles.slot[body]].sum += force;
  if (particles.turns()) particles.torque[particles.slot[body]].sum += torque;
}

}  // namespace

const ContactLaw& joint_law_of(const JointElement& joint, const World& world, const Laws& laws) {
  const Index other = joint.wall != none ? world.walls[joint.wall].contact_class
                                         : world.contact_class(joint.from != none ? joint.from : joint.to);
  return laws.between(world.contact_class(joint.to), other);
}

Joints::Joints(const World& world, const std::vector<JointState>& states, double time) {
  if (world.joints.empty()) return;
  std::map<Index, Wire> wires;
  for (std::size_t i = 0; i < world.joints.size(); ++i) {
    const JointElement& joint = world.joints[i];
    const JointState& state = states[i];
    states_.push_back({{state.arms, state.span, state.twist}, state.piece, joint.holds_at(time)});
    if (joint.kind == JointKind::bead) wires.try_emplace(joint.wall, world.walls[joint.wall]);
  }
  wires_ = std::make_shared<const std::map<Index, Wire>>(std::move(wires));
}

bool Joints::cut(const World& world, const Laws& laws, const Particles& particles, const Profiles* profiles,
                 const Exclusions& exclusions, double time, Ledger& ledger) {
  const auto is_here = [&](Index body) { return body == none || particles.slot[body] != none; };
  std::set<std::array<Index, 3>> freed;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const JointElement& joint = world.joints[i];
    State& state = states_[i];
    const bool has_ends =
        is_here(joint.from) && is_here(joint.to) && (joint.wall == none || world.walls[joint.wall].exists_at(time));
    if (!state.holds || (has_ends && joint.holds_at(time))) continue;
    state.holds = false;
    state.force = {};
    ledger.work += -std::exchange(state.energy, 0);
    if (has_ends && can_now_touch(joint, exclusions, time) &&
        freed.insert({std::min(joint.from, joint.to), std::max(joint.from, joint.to), joint.wall}).second)
      ledger.work += energy_of_overlap(world, laws, particles, profiles, joint, time);
  }
  return !freed.empty();
}

/// F = -k offset - gamma d(offset)/dt, with no part along the wire.
JointWrench Joints::keep_on_wire(const StepPlan& plan, const JointElement& joint, const JointEnds& ends,
                                 State& state) const {
  const WallNow& wall = plan.walls[joint.wall];
  const auto [offset, normal] = wires_->at(joint.wall).follow(wall.pose.at_rest(ends.to.position), state.piece);
  const Vec change = offset - std::exchange(state.strain.span, offset);
  const double gamma = critical_damping(ends.stiffness, ends.to.inverse_mass);
  const Vec damping =
      wall.pose.turn(gamma * plan.lapse.rate * (normal == Vec{} ? change : dot(change, normal) * normal));

  const Vec& velocity = plan.particles.motion[plan.particles.slot[joint.to]].velocity;
  const Vec move =
      plan.lapse.length * (velocity - wall.midway.velocity_at(ends.to.position - plan.lapse.length / 2 * velocity));
  return {.force = -(ends.stiffness * wall.pose.turn(offset) + damping),
          .stretch = norm(offset),
          .energy = ends.stiffness * squared(offset) / 2,
          .loss = dot(std::exchange(state.strain.damping, damping) + damping, move) / 2,
          .move = wall.pose.turn(change)};
}

void Joints::pull(const StepPlan& plan, Ledger& ledger) {
  const Box& box = plan.world.box;
  loosest_ = 0;
  for (Index i = 0; i < states_.size(); ++i) {
    const JointElement& joint = plan.world.joints[i];
    State& state = states_[i];
    if (!state.holds) continue;
    const JointEnds ends = ends_of(plan, joint);
    const bool has_length = joint.kind == JointKind::rod || joint.kind == JointKind::rope;
    const JointWrench load = joint.kind == JointKind::bead ? keep_on_wire(plan, joint, ends, state)
                             : has_length                  ? keep_length(joint, ends, box, plan.lapse, state.strain)
                                          : keep_together(joint.kind, ends, box, plan.lapse, state.strain);
    state.force = {};
    state.energy = load.energy;
    state.move = load.move;
    loosest_ = std::max(loosest_, load.stretch / ends.smaller_radius());
    ledger.dissipated += load.loss;
    bear(plan, i, load, ledger);
  }
}

void Joints::bear(const StepPlan& plan, Index number, const JointWrench& load, Ledger& ledger) {
  const JointElement& joint = plan.world.joints[number];
  const Vec& position = plan.particles.place[plan.particles.slot[joint.to]].position;
  states_[number].force += load.force;
  push_on(plan.particles, joint.to, load.force, load.torque_on_to);
  if (joint.from == none) ledger.external_angular += plan.kick() * (cross(position, load.force) + load.torque_on_to);
  if (joint.wall != none) {
    const WallNow& wall = plan.walls[joint.wall];
    wall.book(joint.wall, plan.kick() * load.force,
              plan.kick() * wall.torque_of(position, load.force, load.torque_on_to), ledger);
    return;
  }
  const Strain& strain = states_[number].strain;
  const Vec apart = strain.span + strain.arms.from - strain.arms.to;
  ledger.virial += plan.kick() * dot(load.force, apart);
  if (plan.box_step.samples) plan.ties += Dyad::product(apart, load.force);
  if (joint.from != none) {
    push_on(plan.particles, joint.from, -load.force, load.torque_on_from);
  } else {
    ledger.receive(plan.kick() * load.force);
  }
}

void Joints::add_rows(const StepPlan& plan, Index number, std::vector<JointRow>& rows) const {
  const JointElement& joint = plan.world.joints[number];
  const State& state = states_[number];
  if (!state.holds) return;
  const Strain& strain = state.strain;
  const Vec& position = plan.particles.place[plan.particles.slot[joint.to]].position;
  const WallNow* wall = joint.wall != none ? &plan.walls[joint.wall] : nullptr;
  const Vec wall_velocity = wall != nullptr ? wall->pose.velocity_at(position + strain.arms.to) : Vec{};

  Vec only_way;
  if (joint.kind == JointKind::rod) only_way = Clearance::of_offset(strain.span).normal;
  if (Index piece = state.piece; joint.kind == JointKind::bead)
    only_way = wall->pose.turn(wires_->at(joint.wall).follow(wall->pose.at_rest(position), piece).normal);
  // Both sides are pushed at one point, which keeps angular momentum.
  const auto hold_along = [&](const Vec& way) {
    rows.push_back({number, way, cross(way, strain.arms.from + strain.span), cross(strain.arms.to, way),
                    dot(way, wall_velocity), dot(way, state.move)});
  };
  if (only_way != Vec{}) {
    hold_along(only_way);
    return;
  }

  const int dimensions = plan.world.dimensions;
  const bool holds_turns = joint.kind == JointKind::weld && plan.particles.turns();
  for (int axis = 0; axis < 3; ++axis) {
    Vec way;
    way[axis] = 1;
    if (axis < dimensions) hold_along(way);
    if (holds_turns && (dimensions == 3 || (dimensions == 2 && axis == 2))) rows.push_back({number, {}, -way, way});
  }
}

std::vector<JointState> Joints::states(const World& world) const {
  std::vector<JointState> shown;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const auto& [strain, piece, holds, force, energy, move] = states_[i];
    shown.push_back(
        {strain.arms, world.joints[i].kind == JointKind::bead ? Vec{} : strain.span, strain.twist, piece, force});
  }
  return shown;
}

double Joints::energy() const {
  double total = 0;
  for (const State& state : states_) total += state.energy;
  return total;
}

}  // namespace carom::soft
