#include "soft/step/mass_moment.hpp"

#include <algorithm>

namespace carom::soft {
namespace {

/// Over the bodies of all ranks that are not fixed.
template <class Term>
Vec sum_over_bodies(const World& world, const Particles& particles, const Communicator& comm, const Term& term_of) {
  const auto for_each_term = [&](const auto& visit) {
    for (Index slot = 0; slot < particles.size(); ++slot) {
      if (particles.motion[slot].inverse_mass > 0) visit(term_of(slot, world.mass[particles.body[slot]]));
    }
  };
  double largest = 0;
  for_each_term([&](const Vec& term) { largest = std::max(largest, largest_component(term)); });
  OrderlessVec sum(comm.most(largest) * world.size());
  for_each_term([&](const Vec& term) { sum.add(term); });
  for (OrderlessSum* axis : {&sum.x, &sum.y, &sum.z}) {
    auto& [first, second, third, fourth] = axis->folds;
    comm.combine({&first, &second, &third, &fourth});
  }
  return sum.value();
}

}  // namespace

MassMoment MassMoment::measured(const World& world, const Particles& particles, const Communicator& comm,
                                double last_step, const Vec& impulse) {
  MassMoment moment;
  moment.sum += sum_over_bodies(world, particles, comm, [&](Index slot, double mass) {
    return mass * (particles.place[slot].position - last_step * particles.motion[slot].velocity);
  });
  // The ledger has yet to book the drag of the last half step.
  const auto momentum = [&](Index slot, double mass) {
    return (mass + world.drag * last_step / 2) * particles.motion[slot].velocity;
  };
  moment.unbooked = sum_over_bodies(world, particles, comm, momentum) - impulse;
  return moment;
}

}  // namespace carom::soft
