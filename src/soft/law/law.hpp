#pragma once

#include <optional>
#include <vector>

#include "soft/law/cohesion.hpp"
#include "soft/law/normal_law.hpp"
#include "world/world.hpp"

namespace carom::soft {

/// The springs and dashpots between two materials. `contact-inl.hpp` turns them into forces.
///
/// Each stiffness here is multiplied by the NormalLaw's patch, and `damping_per_root_mass` by its square root. Kernels
/// load all but its cohesion as two records.
struct alignas(32) ContactLaw {
  double stiffness = 0;
  double damping_per_root_mass = 0;  ///< gamma = this x sqrt(reduced mass) + `damping_offset`
  double damping_offset = 0;
  double friction = 0;

  double tangential_stiffness = 0;
  double tangential_compliance = 0;
  double tangential_damping_share = 0;  ///< of gamma
  double rolling_friction = 0;

  Cohesion cohesion;
};

/// The law for each pair of contact classes, and what the kernels must allow for in any of them.
struct Laws {
  std::vector<ContactLaw> table;
  Index classes = 1;
  std::optional<Index> body_class;  ///< if all bodies have the same
  Law kind = Law::linear;
  const NormalLaw* normal = &NormalLaw::of(kind);
  bool widens = normal->widens();
  double range = 0;  ///< the widest gap across which any contact acts
  bool is_damped = false;
  bool is_rough = false;  ///< contacts can change spin
  bool resists_rolling = false;
  bool resists_twisting = false;
  bool has_necks = false;
  bool pulls_by_overlap = false;
  bool has_bridges = false;

  Laws() = default;
  /// Laws that deliver the world's restitutions, whatever the masses and speeds, when integrated with this step.
  /// `stiffness` serves the rules that give none.
  Laws(const World& world, Law law, double stiffness, double step);

  [[nodiscard]] const ContactLaw& between(Index class_a, Index class_b) const {
    return table[class_a * classes + class_b];
  }

  /// Null unless one law serves all contacts between bodies, or all with walls too.
  [[nodiscard]] const ContactLaw* only_law(bool with_walls) const {
    if (classes == 1) return table.data();
    return body_class && !with_walls ? &between(*body_class, *body_class) : nullptr;
  }

  [[nodiscard]] bool pulls() const { return has_necks || pulls_by_overlap || has_bridges; }

  /// In the spring alone.
  [[nodiscard]] double normal_energy(const ContactLaw& law, double overlap, double radius) const {
    return overlap > 0 ? normal->energy_share() * law.stiffness * normal->patch(overlap, radius) * squared(overlap) : 0;
  }
  /// The work of pressing two surfaces from touch to an overlap, with their pulls. `weight` is a WallTouch's.
  [[nodiscard]] double energy_from_touch(const ContactLaw& law, const Encounter& at, double weight = 1) const;
  /// A joint's spring is linear. It is as stiff as a contact of radius R* whose overlap is a hundredth of that.
  [[nodiscard]] double joint_stiffness(const ContactLaw& law, double radius) const {
    return law.stiffness * normal->patch(radius / 100, radius);
  }
  [[nodiscard]] double most_stiffness() const;
};

/// Whether sliding, rolling or twisting friction acts anywhere.
bool is_rough(const World& world);

}  // namespace carom::soft
