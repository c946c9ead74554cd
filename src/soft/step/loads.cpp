#include "soft/step/loads.hpp"

namespace carom::soft {

void Loads::push(const StepPlan& plan, Ledger& ledger) {
  Particles& particles = plan.particles;
  applied_.clear();
  for (const Load& load : plan.world.loads) {
    const Index slot = particles.slot[load.body];
    if (slot == none) continue;
    Applied applied{slot, load.force, particles.turns() ? load.torque : Vec{}};
    if (load.thrust != Vec{}) applied.force += carom::turned(load.thrust, angle_in_radians(particles.angle_of(slot)));
    applied.power = applied.power_in(particles);
    applied_.push_back(applied);

    particles.force[slot].sum += applied.force;
    if (particles.turns()) particles.torque[slot].sum += applied.torque;
    ledger.receive(plan.kick() * applied.force);
    ledger.external_angular += plan.kick() * (cross(particles.place[slot].position, applied.force) + applied.torque);
  }
}

void Loads::follow(const StepPlan& plan, Ledger& ledger) const {
  for (const Applied& applied : applied_)
    ledger.work += plan.kick() * (applied.power + applied.power_in(plan.particles)) / 2;
}

}  // namespace carom::soft
