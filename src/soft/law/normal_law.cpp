#include "soft/law/normal_law.hpp"

#include "math/constants.hpp"
#include "math/elementary.hpp"

namespace carom::soft {
namespace {

/// F = k overlap.
class LinearLaw final : public NormalLaw {
 public:
  [[nodiscard]] std::string_view stiffness_key() const override { return "contact.stiffness"; }
  [[nodiscard]] bool takes_stiffness() const override { return true; }
  [[nodiscard]] bool widens() const override { return false; }

  [[nodiscard]] Stiffnesses stiffnesses(const ContactRule& rule, double usual_stiffness) const override {
    const double normal = rule.stiffness.value_or(usual_stiffness);
    return {normal, rule.tangential_stiffness.value_or(surface_mass_share * normal)};
  }
  [[nodiscard]] Dashpot dashpot(double restitution) const override { return linear_dashpot(restitution); }

  [[nodiscard]] double patch(double /*overlap*/, double /*radius*/) const override { return 1; }
  [[nodiscard]] double energy_share() const override { return 0.5; }

  [[nodiscard]] double largest_force(double stiffness, double diameter) const override {
    return 16 * stiffness * diameter;
  }
  [[nodiscard]] double faint_overlap() const override { return 0x1p-14; }
  [[nodiscard]] PeakOfImpact peak(double stiffness, double inverse_mass, double /*radius*/, double /*energy*/,
                                  double /*least_overlap*/) const override {
    return {std::sqrt(stiffness * inverse_mass)};
  }
};

/// Hertz: F = 4/3 E* a overlap, where a = sqrt(R* overlap) is the radius of the patch. Mindlin: dT = 8 G* a ds.
class HertzLaw final : public NormalLaw {
 public:
  [[nodiscard]] std::string_view stiffness_key() const override { return "the stiffness, which is youngs_modulus"; }
  [[nodiscard]] bool takes_stiffness() const override { return false; }
  [[nodiscard]] bool widens() const override { return true; }

  [[nodiscard]] Stiffnesses stiffnesses(const ContactRule& rule, double /*usual_stiffness*/) const override {
    return {4.0 / 3 * rule.contact_modulus, 8 * rule.shear_modulus};
  }
  [[nodiscard]] Dashpot dashpot(double restitution) const override { return hertz_dashpot(restitution); }

  [[nodiscard]] double patch(double overlap, double radius) const override { return std::sqrt(radius * overlap); }
  [[nodiscard]] double energy_share() const override { return 0.4; }

  [[nodiscard]] double largest_force(double stiffness, double diameter) const override {
    return diameter * stiffness * diameter;
  }
  /// The force falls away faster than the overlap does.
  [[nodiscard]] double faint_overlap() const override { return 0x1p-30; }
  /// An impact stores its energy as 2/5 k sqrt(R*) overlap^(5/2), and lasts 2.9433 overlap / speed.
  [[nodiscard]] PeakOfImpact peak(double stiffness, double inverse_mass, double radius, double energy,
                                  double least_overlap) const override {
    double overlap = energy > 0 ? squared(root(2.5 * energy / (stiffness * std::sqrt(radius)), 5)) : 0;
    overlap = overlap + least_overlap > 0 ? std::max(overlap, least_overlap) : 1e-4 * radius;
    const double a = patch(overlap, radius);
    return {pi / 2.9433 * std::sqrt(0.8 * stiffness * a * inverse_mass), a, overlap};
  }
};

}  // namespace

const NormalLaw& NormalLaw::of(Law law) {
  static const LinearLaw linear;
  static const HertzLaw hertz;
  switch (law) {
    case Law::hertz:
      return hertz;
    case Law::linear:
      break;
  }
  return linear;
}

}  // namespace carom::soft
