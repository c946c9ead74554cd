#include "soft/law/law.hpp"

#include <algorithm>
#include <map>

#include "soft/law/dashpot.hpp"

namespace carom::soft {
namespace {

/// A sphere that is pushed at its surface gives way as if it had this share of its mass.
constexpr double surface_mass_share = 2.0 / 7;

}  // namespace

Stiffnesses stiffnesses_of(const ContactRule& rule, Law law, double usual_stiffness) {
  // Hertz: F = 4/3 E* a overlap. Mindlin: dT = 8 G* a ds.
  if (law == Law::hertz) return {4.0 / 3 * rule.contact_modulus, 8 * rule.shear_modulus};
  const double normal = rule.stiffness.value_or(usual_stiffness);
  return {normal, rule.tangential_stiffness.value_or(surface_mass_share * normal)};
}

bool is_rough(const World& world) {
  return world.has_friction() || (world.dimensions > 1 && world.rules.most(&ContactRule::rolling_friction) > 0);
}

Laws::Laws(const World& world, Law law, double stiffness, double step)
    : classes(world.rules.classes()),
      is_hertz(law == Law::hertz),
      is_damped(world.rules.least_restitution() < 1),
      is_rough(soft::is_rough(world)),
      resists_rolling(is_rough && world.rules.most(&ContactRule::rolling_friction) > 0) {
  std::map<double, Dashpot> dashpots;
  for (const ContactRule& rule : world.rules.all()) {
    const Stiffnesses k = stiffnesses_of(rule, law, stiffness);
    if (k.normal == 0) {  // two rigid materials, which only walls are made of
      table.emplace_back();
      continue;
    }
    const auto [entry, is_new] = dashpots.try_emplace(rule.restitution);
    if (is_new) entry->second = dashpot_for(rule.restitution, law);
    const Dashpot& dashpot = entry->second;
    // The tangential dashpot gives its spring the damping ratio that the normal one has.
    table.push_back({k.normal, dashpot.strength * std::sqrt(k.normal), dashpot.lag * k.normal * step, rule.friction,
                     k.tangential, 1 / k.tangential, std::sqrt(surface_mass_share * k.tangential / k.normal),
                     rule.rolling_friction});
  }
}

double Laws::most_stiffness() const {
  double most = 0;
  for (const ContactLaw& law : table) most = std::max(most, law.stiffness);
  return most;
}

}  // namespace carom::soft
