#include "soft/bonds/beam.hpp"

#include <algorithm>

namespace carom::soft {
namespace {

/// A body's turn in one step, in Cayley's form. It needs no sine, and it turns a unit vector by exactly
/// `vector` x the mean of the old and the new one, so that rigid motion strains nothing.
struct Turn {
  Vec vector;  ///< 2 tan(angle / 2), along the axis
  double share;

  explicit Turn(const Vec& angle)
      : vector((1 + squared(angle) * (1.0 / 12 + squared(angle) * (1.0 / 120))) * angle),
        share(4 / (4 + squared(vector))) {}

  [[nodiscard]] Vec of(const Vec& v) const {
    const Vec aside = cross(vector, v);
    return v + share * (aside + 0.5 * cross(vector, aside));
  }
};

/// How the twist changes as b turns against a: (t_a + t_b) / (1 + t_a . t_b), given that sum. A beam that is folded
/// double has no twist to speak of.
Vec twist_gradient(const Vec& tangents) { return 2 / std::max(squared(tangents), 0.01) * tangents; }

}  // namespace

Beam::Beam(const BondElement& bond, const BondRule& rule)
    : rule_(rule), length_(bond.length), radius_(bond.radius), per_length_(1 / bond.length) {
  const double area = pi * squared(radius_) * per_length_;
  const double second_moment = area * squared(radius_) / 4;
  stiffness_ = {rule.youngs_modulus * area, 2 * rule.shear_modulus * second_moment, rule.youngs_modulus * second_moment,
                3 * rule.youngs_modulus * second_moment};
}

Modes Beam::mobility(const JointEnd& end, const Vec& arm, const Vec& axis) const {
  const double per_half = 2 * per_length_;
  return {end.mobility(squared(cross(arm, axis))), end.inverse_inertia, end.inverse_inertia,
          squared(per_half) * end.inverse_mass + squared(axis + per_half * arm) * end.inverse_inertia};
}

double Beam::resistance(double mobility, double interval) const {
  return stiffness_.stretch * interval + rule_.damping_ratio * critical_damping(stiffness_.stretch, mobility);
}

Modes Beam::damping(const Modes& mobility) const {
  const auto of = [&](double Modes::* mode) {
    return rule_.damping_ratio * critical_damping(stiffness_.*mode, mobility.*mode);
  };
  return {of(&Modes::stretch), of(&Modes::twist), of(&Modes::bend), of(&Modes::shear)};
}

[[gnu::flatten]] double Beam::follow(const JointEnd& a, const JointEnd& b, const Box& box, const Lapse& lapse,
                                     BondElement& bond) const {
  BondStrain& strain = bond.strain;
  const Turn turn_a(lapse.length * a.spin);
  const Turn turn_b(lapse.length * b.spin);
  const Vec turn_apart = turn_b.vector - turn_a.vector;
  const Vec old_tangents = strain.tangent_a + strain.tangent_b;
  strain.tangent_a = turn_a.of(strain.tangent_a);
  strain.tangent_b = turn_b.of(strain.tangent_b);
  strain.twist += dot(turn_apart, twist_gradient(0.5 * (old_tangents + (strain.tangent_a + strain.tangent_b))));

  Arms& arms = bond.arms;
  if (arms.from != Vec{} || arms.to != Vec{}) arms = {turn_a.of(arms.from), turn_b.of(arms.to)};
  const Vec old_span = strain.span;
  strain.span = (b.position - a.position) + (arms.to - arms.from);
  if (box.any_periodic()) strain.span += box.periods_in(old_span - strain.span);

  const BondDashpots old = bond.dashpots;
  if (rule_.damping_ratio == 0 || lapse.length == 0) {
    bond.dashpots = {};
    return 0;
  }
  const double extent = norm(strain.span);
  const double old_extent = norm(old_span);
  const Vec axis = 1 / extent * strain.span;
  const Vec old_axis = 1 / old_extent * old_span;
  const Vec axes = old_axis + axis;
  const Vec turns = turn_a.vector + turn_b.vector;
  // Across the beam, by how much its ends have turned more than its span.
  const Vec sheared = turns - 1 / squared(axes) * (dot(turns, axes) * axes + 8 * cross(old_axis, axis));

  const Modes gamma = damping(mobility(a, arms.from, axis) + mobility(b, arms.to, -axis));
  bond.dashpots = {lapse.rate * gamma.stretch * (extent - old_extent),
                   lapse.rate * (gamma.bend * turn_apart + (gamma.twist - gamma.bend) * dot(turn_apart, axis) * axis),
                   lapse.rate * gamma.shear * (sheared - dot(sheared, axis) * axis)};
  const BondDashpots& now = bond.dashpots;
  return ((old.tension + now.tension) * (extent - old_extent) + dot(old.couple + now.couple, turn_apart) +
          dot(old.shear + now.shear, sheared)) /
         2;
}

[[gnu::flatten]] BondWrench Beam::wrench(const BondElement& bond) const {
  const auto& [span, tangent_a, tangent_b, twist] = bond.strain;
  const double extent = norm(span);
  const double per_extent = 1 / extent;
  const Vec axis = per_extent * span;
  const Vec arc = stiffness_.bend * (tangent_b - tangent_a);
  const Vec ess = stiffness_.shear * ((tangent_a + tangent_b) - 2 * axis);
  const Vec moment_a = cross(ess - arc, tangent_a);
  const Vec moment_b = cross(ess + arc, tangent_b);
  const Vec moments = moment_a + moment_b;
  const double tension = stiffness_.stretch * (extent - length_);
  const double torsion = stiffness_.twist * twist;

  const BondDashpots& dashpots = bond.dashpots;
  const Vec couple = torsion * twist_gradient(tangent_a + tangent_b) + dashpots.couple;
  // The force across the beam balances the moments at its ends.
  const Vec force = per_extent * cross(axis, moments - 2 * dashpots.shear) - (tension + dashpots.tension) * axis;
  return {force, (moment_a - dashpots.shear) + couple - cross(bond.arms.from, force),
          (moment_b - dashpots.shear) - couple + cross(bond.arms.to, force),
          breakage_under(tension, std::max(squared(moment_a), squared(moment_b)), squared(per_extent * moments),
                         std::abs(torsion))};
}

/// F / A + M r / I and V / A + T r / J, each times A r. If both are too great, the one that is more so breaks it.
Breakage Beam::breakage_under(double tension, double moment_squared, double shear_squared, double torsion) const {
  if (rule_.tensile_strength == infinity && rule_.shear_strength == infinity) return Breakage::unbroken;
  const double section = pi * squared(radius_) * radius_;
  const double tensile = tension * radius_ + 4 * std::sqrt(moment_squared);
  const double shear = std::sqrt(shear_squared) * radius_ + 2 * torsion;
  if (!(tensile > rule_.tensile_strength * section || shear > rule_.shear_strength * section))
    return Breakage::unbroken;
  return tensile / rule_.tensile_strength >= shear / rule_.shear_strength ? Breakage::tension : Breakage::shear;
}

double Beam::energy(const BondStrain& strain) const {
  const auto& [span, tangent_a, tangent_b, twist] = strain;
  const double extent = norm(span);
  return (stiffness_.stretch * squared(extent - length_) + stiffness_.twist * squared(twist) +
          stiffness_.bend * squared(tangent_b - tangent_a) +
          stiffness_.shear * squared((tangent_a + tangent_b) - 2 / extent * span)) /
         2;
}

}  // namespace carom::soft
