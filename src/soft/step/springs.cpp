#include "soft/step/springs.hpp"

#include "world/forces.hpp"

namespace carom::soft {
namespace {

bool is_there(const SpringElement& spring, const Particles& particles) {
  const auto holds = [&](Index end) { return end == none || particles.slot[end] != none; };
  return holds(spring.from) && holds(spring.to);
}

Vec spin_at(Index end, const Particles& particles) {
  return end == none ? Vec{} : particles.spin_of(particles.slot[end]);
}

void twist(Index end, const Vec& torque, Particles& particles) {
  if (end != none && particles.turns()) particles.torque[particles.slot[end]].sum += torque;
}

}  // namespace

Vec Springs::span_rate_of(const StepPlan& plan, std::size_t number) const {
  const Particles& particles = plan.particles;
  const SpringElement& spring = plan.world.springs[number];
  const auto velocity = [&](Index end) { return end == none ? Vec{} : particles.motion[particles.slot[end]].velocity; };
  const Vec rate = velocity(spring.to) - velocity(spring.from);
  if (arms_.empty()) return rate;
  return rate + cross(spin_at(spring.to, particles), arms_[number].to) -
         cross(spin_at(spring.from, particles), arms_[number].from);
}

double Springs::energy(const World& world, const Particles& particles) const {
  double total = 0;
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    if (is_there(world.springs[i], particles)) total += energy_of(world.springs[i], spans_[i]);
  }
  return total;
}

Vec Springs::pull(const StepPlan& plan, Ledger& ledger) {
  Particles& particles = plan.particles;
  Vec on_anchors;
  Vec torque;  // of the anchors, about the origin
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const SpringElement& spring = plan.world.springs[i];
    if (!is_there(spring, particles)) continue;
    State& state = states_[i];
    state.span_rate = span_rate_of(plan, i);
    // The rate is half a step old. Carrying it forward keeps the damper of second order.
    const SpringPull pull = pull_of(spring, spans_[i], state.span_rate + plan.last_step() / 2 * state.rate_change);
    const Vec force = pull.elastic + pull.damping;
    (spring.from == none ? on_anchors : particles.force[particles.slot[spring.from]].sum) += force;
    (spring.to == none ? on_anchors : particles.force[particles.slot[spring.to]].sum) -= force;
    if (spring.from == none || spring.to == none) torque += cross(spring.anchor, spring.to == none ? force : -force);
    state.damping = pull.damping;
    const Vec apart = arms_.empty() ? spans_[i] : spans_[i] + arms_[i].from - arms_[i].to;
    ledger.virial += -plan.kick() * dot(force, apart);
    if (plan.box_step.samples) plan.ties += Dyad::product(apart, -force);
    if (arms_.empty()) continue;
    twist(spring.from, cross(arms_[i].from, force), particles);
    twist(spring.to, cross(force, arms_[i].to), particles);
  }
  if (torque != Vec{}) ledger.external_angular += plan.kick() * torque;
  return on_anchors;
}

void Springs::follow(const StepPlan& plan, Ledger& ledger) {
  const Particles& particles = plan.particles;
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const SpringElement& spring = plan.world.springs[i];
    if (!is_there(spring, particles)) continue;
    State& state = states_[i];
    const Vec rate = span_rate_of(plan, i);
    ledger.dissipated += plan.kick() * dot(state.damping, state.span_rate + rate) / 2;
    if (plan.kick() > 0) state.rate_change = (rate - state.span_rate) / plan.kick();

    const auto place = [&](Index end) {
      return end == none ? spring.anchor : particles.place[particles.slot[end]].position;
    };
    Vec within_box = place(spring.to) - place(spring.from);
    if (!arms_.empty()) {
      Arms& arms = arms_[i];
      arms = {turned(arms.from, plan.moving.step * spin_at(spring.from, particles)),
              turned(arms.to, plan.moving.step * spin_at(spring.to, particles))};
      within_box += arms.to - arms.from;
    }
    spans_[i] = within_box + plan.world.box.periods_in(spans_[i] - within_box);
  }
}

}  // namespace carom::soft
