#include "soft/step/springs.hpp"

#include "world/forces.hpp"

namespace carom::soft {
namespace {

bool is_there(const SpringElement& spring, const Particles& particles) {
  const auto holds = [&](Index end) { return end == none || particles.slot[end] != none; };
  return holds(spring.from) && holds(spring.to);
}

Vec span_rate_of(const SpringElement& spring, const Particles& particles) {
  const auto velocity = [&](Index end) { return end == none ? Vec{} : particles.motion[particles.slot[end]].velocity; };
  return velocity(spring.to) - velocity(spring.from);
}

}  // namespace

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
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const SpringElement& spring = plan.world.springs[i];
    if (!is_there(spring, particles)) continue;
    State& state = states_[i];
    state.span_rate = span_rate_of(spring, particles);
    // The rate is half a step old. Carrying it forward keeps the damper of second order.
    const SpringPull pull = pull_of(spring, spans_[i], state.span_rate + plan.last_step() / 2 * state.rate_change);
    const Vec force = pull.elastic + pull.damping;
    (spring.from == none ? on_anchors : particles.force[particles.slot[spring.from]].sum) += force;
    (spring.to == none ? on_anchors : particles.force[particles.slot[spring.to]].sum) -= force;
    state.damping = pull.damping;
    ledger.virial += -plan.kick() * dot(force, spans_[i]);
  }
  return on_anchors;
}

void Springs::follow(const StepPlan& plan, Ledger& ledger) {
  const Particles& particles = plan.particles;
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const SpringElement& spring = plan.world.springs[i];
    if (!is_there(spring, particles)) continue;
    const auto place = [&](Index end) {
      return end == none ? spring.anchor : particles.place[particles.slot[end]].position;
    };
    const Vec within_box = place(spring.to) - place(spring.from);
    spans_[i] = within_box + plan.world.box.periods_in(spans_[i] - within_box);
    State& state = states_[i];
    const Vec rate = span_rate_of(spring, particles);
    ledger.dissipated += plan.kick() * dot(state.damping, state.span_rate + rate) / 2;
    if (plan.kick() > 0) state.rate_change = (rate - state.span_rate) / plan.kick();
  }
}

}  // namespace carom::soft
