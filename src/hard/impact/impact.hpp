#pragma once

#include <algorithm>

#include "hard/motion/trajectories.hpp"
#include "hard/rows/row.hpp"

// The impact of two round bodies, a and b. The normal n points from b to a, and impulses are those on a.

namespace carom::hard {

/// A body that is halted or in free flight, as it enters an impact. Where nothing can change its spin, that takes no
/// part.
[[gnu::always_inline]] inline SolverBody solver_body_of(const Trajectories& trajectories, Index body,
                                                        const Precise& time) {
  const World& world = trajectories.world();
  SolverBody side{trajectories.kinematics(body, time).velocity, {}, 1 / world.mass[body], 0, trajectories.radius(body)};
  if (trajectories.can_spin()) {
    side.spin = trajectories.launch_spin(body);
    side.inverse_inertia = 1 / world.inertia(body);
  }
  return side;
}

/// The velocity at which a's surface slides over b's: u = v_t - (r_a w_a + r_b w_b) x n.
inline Vec slip_of(const SolverBody& a, const SolverBody& b, const Vec& n) {
  return across(n, a.velocity - b.velocity) - cross(a.radius * a.spin + b.radius * b.spin, n);
}

/// v' = v + J / m, equal and opposite.
inline void push(SolverBody& a, SolverBody& b, const Vec& impulse) {
  a.velocity += a.inverse_mass * impulse;
  b.velocity -= b.inverse_mass * impulse;
}

/// An impulse P along the surfaces also turns both bodies the same way: w' = w - r n x P / I.
inline void rub(SolverBody& a, SolverBody& b, const Vec& n, const Vec& impulse) {
  push(a, b, impulse);
  const Vec twist = cross(n, impulse);
  a.spin -= a.radius * a.inverse_inertia * twist;
  b.spin -= b.radius * b.inverse_inertia * twist;
}

inline bool loses_energy(const ContactRule& rule) { return rule.restitution < 1 || rule.friction > 0; }

/// What went through one contact.
struct ContactImpulse {
  double normal = 0;
  Vec friction;  ///< across the normal
  double loss = 0;
};

/// Newton's law turns the closing speed c into a parting speed e c, which takes J = (1 + e) mu c for the reduced mass
/// mu. Friction turns the slip u into -beta u, if that takes no more than Coulomb's limit, friction x J.
///
/// `apart` is the vector between the centres. The rounding of a unit normal's length leans one way, which would add up
/// to a drift in energy, so the normal impulse does without one.
inline ContactImpulse strike(SolverBody& a, SolverBody& b, const Vec& apart, const ContactRule& rule, double friction) {
  const double closing_rate = dot(apart, b.velocity - a.velocity) / squared(apart);
  const double reduced_mass = 1 / (a.inverse_mass + b.inverse_mass);
  const double impulse_per_length = reduced_mass * ((1 + rule.restitution) * closing_rate);
  push(a, b, impulse_per_length * apart);

  const double distance = norm(apart);
  ContactImpulse dealt{impulse_per_length * distance};
  dealt.loss = (1 - rule.restitution) * dealt.normal * (closing_rate * distance) / 2;
  if (friction == 0) return dealt;

  const Vec n = apart / distance;
  const Vec slip = slip_of(a, b, n);
  const double mobility = a.surface_mobility() + b.surface_mobility();
  dealt.friction = limited(-(1 + rule.tangential_restitution) / mobility * slip, friction * dealt.normal);
  dealt.loss -= dot(dealt.friction, slip + mobility / 2 * dealt.friction);
  rub(a, b, n, dealt.friction);
  return dealt;
}

}  // namespace carom::hard
