#include "soft/law/law.hpp"

#include <algorithm>
#include <map>

namespace carom::soft {
namespace {

bool has_twisting_friction(const World& world) {
  return world.dimensions == 3 && world.rules.most(&ContactRule::twisting_friction) > 0;
}

std::optional<Index> common_class(const World& world) {
  if (world.size() == 0 || world.rules.classes() == 1) return 0;
  for (Index body = 1; body < world.size(); ++body) {
    if (world.contact_class(body) != world.contact_class(0)) return std::nullopt;
  }
  return world.contact_class(0);
}

}  // namespace

bool is_rough(const World& world) {
  return world.has_friction() || has_twisting_friction(world) ||
         (world.dimensions > 1 && world.rules.most(&ContactRule::rolling_friction) > 0);
}

Laws::Laws(const World& world, Law law, double stiffness, double step)
    : classes(world.rules.classes()),
      body_class(common_class(world)),
      kind(law),
      is_damped(world.rules.least_restitution() < 1),
      is_rough(soft::is_rough(world)),
      resists_rolling(is_rough && world.rules.most(&ContactRule::rolling_friction) > 0),
      resists_twisting(has_twisting_friction(world)),
      has_necks(world.rules.most(&ContactRule::surface_energy) > 0),
      pulls_by_overlap(world.rules.most(&ContactRule::cohesion) > 0),
      has_bridges(world.rules.most(&ContactRule::bridge_volume) > 0) {
  double largest_radius = 0;
  for (Index body = 0; has_necks && body < world.size(); ++body)
    largest_radius = std::max(largest_radius, world.reach(body));
  std::map<double, Dashpot> dashpots;
  for (const ContactRule& rule : world.rules.all()) {
    const Stiffnesses k = normal->stiffnesses(rule, stiffness);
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
                     rule.rolling_friction, Cohesion(rule)});
    range = std::max(range, table.back().cohesion.range(largest_radius));
  }
}

double Laws::energy_from_touch(const ContactLaw& law, const Encounter& at, double weight) const {
  if (at.overlap <= 0) return 0;
  const Cohesion& cohesion = law.cohesion;
  return weight * normal_energy(law, at.overlap, at.radius) +
         (cohesion.neck_energy(law.stiffness, at) - cohesion.neck_energy(law.stiffness, {0, at.radius})) +
         cohesion.overlap_energy(at) + cohesion.bridge_energy(at);
}

double Laws::most_stiffness() const {
  double most = 0;
  for (const ContactLaw& law : table) most = std::max(most, law.stiffness);
  return most;
}

}  // namespace carom::soft
