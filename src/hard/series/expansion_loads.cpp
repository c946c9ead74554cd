#include "hard/series/expansion.hpp"

// The steady loads of an island's bodies, and what they give the ledger.

namespace carom::hard {

/// A thrust turns with its body.
Vec Expansion::force_term(const Applied& applied, int k) const {
  const Vec steady = k == 0 ? applied.load->force : Vec{};
  return applied.thrust == Vec{} ? steady : steady + system_.body(applied.slot).turned(applied.thrust, k);
}

void Expansion::find_loads(const Trajectories& trajectories, const Island& island) {
  applied_.clear();
  for (Index slot = 0; slot < island.bodies.size(); ++slot) {
    if (const Load* load = trajectories.forces().load_on(island.bodies[slot]))
      applied_.push_back({load, slot, thrust_of(trajectories, *load, island.start)});
  }
}

void Expansion::add_loads(Island& island, int k) {
  for (const Applied& applied : applied_) {
    const Vec force = force_term(applied, k);
    for (int axis = 0; axis < dimensions_; ++axis) {
      force_[applied.slot * dimensions_ + axis][k] += force[axis];
      island.outside_force[axis][k] += force[axis];
    }
    if (k == 0) torque_[applied.slot] += applied.load->torque;
  }
}

void Expansion::record_loads(Island& island) const {
  for (const Applied& applied : applied_) {
    const BodySeries& body = system_.body(applied.slot);
    const Vec& torque = applied.load->torque;
    VecSeries force;
    for (int k = 0; k < island.force_terms(); ++k) {
      force[k] = force_term(applied, k);
      island.outside_moment[k] += cross_term(body.position, force, k) + (k == 0 ? torque : Vec{});
    }
    island.work.add(1, series_of(island.force_terms(),
                                 [&](int k) { return dot_term(force, body.velocity, k) + dot(torque, body.spin[k]); }));
  }
}

}  // namespace carom::hard
