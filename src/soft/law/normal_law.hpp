#pragma once

#include <string_view>

#include "soft/law/dashpot.hpp"
#include "world/contact_rules.hpp"

namespace carom::soft {

/// A sphere that is pushed at its surface gives way as if it had this share of its mass.
constexpr double surface_mass_share = 2.0 / 7;

/// The stiffnesses of a rule, as ContactLaw holds them.
struct Stiffnesses {
  double normal;
  double tangential;
};

/// An elastic impact at its deepest.
struct PeakOfImpact {
  double frequency;  ///< pi over its duration
  double patch = 1;
  double overlap = 0;  ///< 0 where the rest does not depend on it
};

/// A contact law, F = stiffness x patch x overlap, as everything but the kernels sees it. Those have it in lanes, in
/// `contact-inl.hpp`, and choose it once for many contacts.
class NormalLaw {
 public:
  NormalLaw() = default;
  NormalLaw(const NormalLaw&) = delete;
  NormalLaw(NormalLaw&&) = delete;
  NormalLaw& operator=(const NormalLaw&) = delete;
  NormalLaw& operator=(NormalLaw&&) = delete;
  virtual ~NormalLaw() = default;

  static const NormalLaw& of(Law law);

  /// What a user raises to make contacts stiffer.
  [[nodiscard]] virtual std::string_view stiffness_key() const = 0;
  /// Whether it takes `contact.stiffness`, or one of Carom's choosing.
  [[nodiscard]] virtual bool takes_stiffness() const = 0;
  /// Whether a contact stiffens, and so quickens, as it is pressed.
  [[nodiscard]] virtual bool widens() const = 0;
  [[nodiscard]] virtual Stiffnesses stiffnesses(const ContactRule& rule, double usual_stiffness) const = 0;
  [[nodiscard]] virtual Dashpot dashpot(double restitution) const = 0;

  /// What multiplies the stiffnesses of a contact whose effective radius is R*.
  [[nodiscard]] virtual double patch(double overlap, double radius) const = 0;
  /// The energy in the spring is this x its force x the overlap.
  [[nodiscard]] virtual double energy_share() const = 0;

  /// No sound contact is stronger than this. It sets the quantum of the exact sums.
  [[nodiscard]] virtual double largest_force(double stiffness, double diameter) const = 0;
  /// Without gravity, the force at this share of the radius is the least that matters.
  [[nodiscard]] virtual double faint_overlap() const = 0;
  /// For an impact of this energy, which is taken to be at least `least_overlap` deep.
  [[nodiscard]] virtual PeakOfImpact peak(double stiffness, double inverse_mass, double radius, double energy,
                                          double least_overlap) const = 0;
};

}  // namespace carom::soft
