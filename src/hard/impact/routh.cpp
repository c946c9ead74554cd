#include "hard/impact/routh.hpp"

namespace carom::hard {

Components routh_impulse(Components velocity, const Mobility& mobility, double restitution, double friction) {
  Components impulse;
  double work = 0;  // taken in so far, and once the point parts, still to be given back
  // The first stage is the slip that it comes with, and the second is what follows if that stops.
  for (bool slips = velocity.tangent != 0;; slips = false) {
    const bool grips = !slips && mobility.tangent > 0 && std::abs(mobility.coupling) <= friction * mobility.tangent;
    const double ratio = grips ? -mobility.coupling / mobility.tangent
                               : -std::copysign(friction, slips ? velocity.tangent : mobility.coupling);
    const Components rate{mobility.normal + ratio * mobility.coupling, mobility.coupling + ratio * mobility.tangent};
    double lasts = slips && rate.tangent * velocity.tangent < 0 ? -velocity.tangent / rate.tangent : infinity;
    // Where joints leave the point one way to move, a grip locks it.
    if (lasts == infinity && rate.normal <= 1e-12 * mobility.normal) return impulse;
    const auto grow = [&](double more) {
      impulse = {impulse.normal + more, impulse.tangent + ratio * more};
      work -= (velocity.normal + rate.normal * more / 2) * more;
      velocity = {velocity.normal + rate.normal * more, velocity.tangent + rate.tangent * more};
      lasts -= more;
    };

    if (velocity.normal < 0) {
      const double to_stop = rate.normal > 0 ? -velocity.normal / rate.normal : infinity;
      if (to_stop > lasts) {
        grow(lasts);
        continue;
      }
      grow(to_stop);
      velocity.normal = 0;
      work *= squared(restitution);
    }
    if (work <= 0) return impulse;
    const double to_end = 2 * work / (velocity.normal + std::sqrt(squared(velocity.normal) + 2 * rate.normal * work));
    const bool ends = to_end <= lasts;
    grow(ends ? to_end : lasts);
    if (ends) return impulse;
  }
}

ContactImpulse strike(SolverBody& a, SolverBody& b, const Constraint& contact, double restitution, double friction) {
  const Vec& normal = contact.normal;
  const Vec tangent = left_of(normal);
  const auto velocity = [&] {
    return a.velocity - b.velocity + (cross(a.spin, contact.arm) - cross(b.spin, contact.other_arm));
  };
  const auto mobility = [&](const Vec& one, const Vec& other) {
    return dot(one, other) * (a.inverse_mass + b.inverse_mass) +
           a.inverse_inertia * dot(cross(contact.arm, one), cross(contact.arm, other)) +
           b.inverse_inertia * dot(cross(contact.other_arm, one), cross(contact.other_arm, other));
  };
  const Vec before = velocity();
  const Components found = routh_impulse(
      {dot(before, normal), dot(before, tangent)},
      {mobility(normal, normal), mobility(normal, tangent), mobility(tangent, tangent)}, restitution, friction);
  const Vec impulse = found.normal * normal + found.tangent * tangent;
  push(a, b, impulse);
  a.spin += a.inverse_inertia * cross(contact.arm, impulse);
  b.spin -= b.inverse_inertia * cross(contact.other_arm, impulse);
  const double loss = friction == 0 ? (1 - restitution) * found.normal * -dot(before, normal) / 2
                                    : -dot(impulse, before + velocity()) / 2;
  return {found.normal, found.tangent * tangent, loss};
}

}  // namespace carom::hard
