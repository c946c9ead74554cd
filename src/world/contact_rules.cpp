#include "world/contact_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "math/elementary.hpp"
#include "scene/check.hpp"

namespace carom {
namespace {

/// One side's share of 1 / E* = sum of (1 - nu^2) / E, and of 1 / G* = sum of 2 (2 - nu) (1 + nu) / E.
struct Compliance {
  double normal = 0;
  double shear = 0;
};

Compliance compliance_of(const Material& material) {
  if (!material.youngs_modulus) return {};
  const double nu = material.poisson_ratio;
  return {(1 - squared(nu)) / *material.youngs_modulus, 2 * (2 - nu) * (1 + nu) / *material.youngs_modulus};
}

void override_with(const Bridge& bridge, ContactRule& rule) {
  rule.bridge_volume = bridge.volume.value_or(rule.bridge_volume);
  rule.surface_tension = bridge.surface_tension.value_or(rule.surface_tension);
  rule.contact_angle = bridge.contact_angle.value_or(rule.contact_angle);
}

ContactRule usual_rule(const ContactSettings& usual) {
  ContactRule rule{usual.restitution,      usual.friction,  usual.tangential_restitution,
                   usual.rolling_friction, usual.stiffness, usual.tangential_stiffness};
  rule.sticks = usual.stick;
  rule.twisting_friction = usual.twisting_friction;
  rule.surface_energy = usual.surface_energy;
  rule.cohesion = usual.cohesion;
  override_with(usual.bridge, rule);
  return rule;
}

void override_with(const MaterialPair& pair, ContactRule& rule) {
  override_with(pair.bridge, rule);
  rule.twisting_friction = pair.twisting_friction.value_or(rule.twisting_friction);
  rule.surface_energy = pair.surface_energy.value_or(rule.surface_energy);
  rule.cohesion = pair.cohesion.value_or(rule.cohesion);
  rule.restitution = pair.restitution.value_or(rule.restitution);
  rule.friction = pair.friction.value_or(rule.friction);
  rule.tangential_restitution = pair.tangential_restitution.value_or(rule.tangential_restitution);
  rule.rolling_friction = pair.rolling_friction.value_or(rule.rolling_friction);
  rule.sticks = pair.stick.value_or(rule.sticks);
  if (pair.stiffness) rule.stiffness = pair.stiffness;
  if (pair.tangential_stiffness) rule.tangential_stiffness = pair.tangential_stiffness;
}

}  // namespace

ContactRules::ContactRules(const Scene& scene) {
  const auto add_class = [&](const std::string& name, const TableId& table) {
    if (class_of(name) > 0) return;
    names_.push_back(name);
    if (names_.size() <= limits::contact_materials) return;
    refuse(scene, table, {},
           fmt::format("at most {} materials may have moduli or pairs of their own.", limits::contact_materials));
  };
  for (std::size_t i = 0; i < scene.pairs.size(); ++i) {
    for (const std::string& name : scene.pairs[i].between) add_class(name, {"pair", i});
  }
  const bool uses_moduli = takes_moduli(scene) && scene.run.contacts == Contacts::soft;
  for (std::size_t i = 0; uses_moduli && i < scene.materials.size(); ++i) {
    if (scene.materials[i].youngs_modulus) add_class(scene.materials[i].name, {"material", i});
  }
  classes_ = static_cast<Index>(names_.size() + 1);

  rules_.assign(classes_ * classes_, usual_rule(scene.contact));
  for (const MaterialPair& pair : scene.pairs) {
    const Index a = class_of(pair.between[0]);
    const Index b = class_of(pair.between[1]);
    override_with(pair, rules_[index_of(a, b)]);
    override_with(pair, rules_[index_of(b, a)]);
  }
  for (ContactRule& rule : rules_) {
    if (rule.bridge_volume == 0 || rule.surface_tension == 0) rule.bridge_volume = rule.surface_tension = 0;
  }

  std::vector<Compliance> compliances(1);
  for (const std::string& name : names_) compliances.push_back(compliance_of(*find_material(scene, name)));
  for (Index i = 0; uses_moduli && i < rules_.size(); ++i) {
    const Compliance& a = compliances[i / classes_];
    const Compliance& b = compliances[i % classes_];
    if (a.normal + b.normal == 0) continue;
    rules_[i].contact_modulus = 1 / (a.normal + b.normal);
    rules_[i].shear_modulus = 1 / (a.shear + b.shear);
  }
}

Index ContactRules::class_of(const std::string& material) const {
  const auto found = std::find(names_.begin(), names_.end(), material);
  return found == names_.end() ? 0 : static_cast<Index>(found - names_.begin()) + 1;
}

double ContactRules::most(double ContactRule::* coefficient) const {
  double largest = 0;
  for (const ContactRule& rule : rules_) largest = std::max(largest, rule.*coefficient);
  return largest;
}

double ContactRules::least_restitution() const {
  double least = 1;
  for (const ContactRule& rule : rules_) least = std::min(least, rule.restitution);
  return least;
}

bool ContactRules::any_sticks() const {
  return std::any_of(rules_.begin(), rules_.end(), [](const ContactRule& rule) { return rule.sticks; });
}

}  // namespace carom
