#include "soft/law/law.hpp"

#include <algorithm>
#include <map>

namespace carom::soft {

bool is_rough(const World& world) {
  return world.has_friction() || (world.dimensions > 1 && world.rules.most(&ContactRule::rolling_friction) > 0);
}

Laws::Laws(const World& world, Law law, double stiffness, double step)
    : classes(world.rules.classes()),
      kind(law),
      is_damped(world.rules.least_restitution() < 1),
      is_rough(soft::is_rough(world)),
      resists_rolling(is_rough && world.rules.most(&ContactRule::rolling_friction) > 0) {
  std::map<double, Dashpot> dashpots;
  for (const ContactRule& rule : world.rules.all()) {
    const Stiffnesses k = normal->stiffnesses(rule, stiffness);
    range = std::max(range, normal->range(rule));
    if (k.normal == 0) {  // two rigid materials, which only walls are made of
      table.emplace_back();
      continue;
    }
    const auto [entry, is_new] = dashpots.try_emplace(rule.restitution);
    if (is_new) entry->second = normal->dashpot(rule.restitution);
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
