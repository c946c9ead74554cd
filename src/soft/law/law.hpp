#pragma once

#include <cmath>
#include <vector>

#include "world/world.hpp"

namespace carom::soft {

/// The springs and dashpots between two materials. `contact-inl.hpp` turns them into forces.
///
/// Under the Hertz law a contact stiffens as it widens: each stiffness here is multiplied by the radius of the patch,
/// a = sqrt(R* overlap), and `damping_per_root_mass` by its square root. Kernels load this as two records.
struct alignas(32) ContactLaw {
  double stiffness = 0;
  double damping_per_root_mass = 0;  ///< gamma = this x sqrt(reduced mass) + `damping_offset`
  double damping_offset = 0;
  double friction = 0;

  double tangential_stiffness = 0;
  double tangential_compliance = 0;
  double tangential_damping_share = 0;  ///< of gamma
  double rolling_friction = 0;
};

/// The law for each pair of contact classes, and what the kernels must allow for in any of them.
struct Laws {
  std::vector<ContactLaw> table;
  Index classes = 1;
  bool is_hertz = false;
  bool is_damped = false;
  bool is_rough = false;  ///< contacts can change spin
  bool resists_rolling = false;

  Laws() = default;
  /// Laws that deliver the world's restitutions, whatever the masses and speeds, when integrated with this step.
  /// `stiffness` serves the rules that give none.
  Laws(const World& world, Law law, double stiffness, double step);

  [[nodiscard]] const ContactLaw& between(Index class_a, Index class_b) const {
    return table[class_a * classes + class_b];
  }

  /// What multiplies the stiffnesses of a contact whose effective radius is R*.
  [[nodiscard]] double patch(double overlap, double radius) const { return is_hertz ? std::sqrt(radius * overlap) : 1; }
  /// The energy in the normal spring is this x its force x the overlap.
  [[nodiscard]] double energy_share() const { return is_hertz ? 0.4 : 0.5; }
  [[nodiscard]] double normal_energy(const ContactLaw& law, double overlap, double radius) const {
    return overlap > 0 ? energy_share() * law.stiffness * patch(overlap, radius) * squared(overlap) : 0;
  }
  [[nodiscard]] double most_stiffness() const;
};

/// The stiffnesses of a rule, as ContactLaw holds them.
struct Stiffnesses {
  double normal;
  double tangential;
};

Stiffnesses stiffnesses_of(const ContactRule& rule, Law law, double usual_stiffness);

/// Whether friction or rolling resistance acts anywhere.
bool is_rough(const World& world);

}  // namespace carom::soft
