#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/index.hpp"
#include "carom/scene.hpp"

namespace carom {

/// What happens where two materials touch: `[contact]`, overridden by their `[[pair]]`.
struct ContactRule {
  double restitution = 1;
  double friction = 0;
  double tangential_restitution = 0;
  double rolling_friction = 0;
  std::optional<double> stiffness;
  std::optional<double> tangential_stiffness;

  // Under the Hertz law: E* and G*. They are 0 between two rigid materials.
  double contact_modulus = 0;
  double shear_modulus = 0;
  bool sticks = false;

  double twisting_friction = 0;
  double surface_energy = 0;  ///< JKR's. Only the Hertz law has it, and never with `cohesion`
  double cohesion = 0;        ///< simplified JKR's energy for each unit of volume
  // A liquid bridge. Its volume and its tension are both above 0, or both 0.
  double bridge_volume = 0;
  double surface_tension = 0;
  double contact_angle = 0;
};

/// The rule for each pair of materials. Materials that no rule tells apart share class 0, so most scenes have one rule.
class ContactRules {
 public:
  ContactRules() = default;
  /// Throws InputError if there are too many classes.
  explicit ContactRules(const Scene& scene);

  [[nodiscard]] Index class_of(const std::string& material) const;
  [[nodiscard]] Index classes() const { return classes_; }
  [[nodiscard]] Index index_of(Index class_a, Index class_b) const { return class_a * classes_ + class_b; }
  [[nodiscard]] const ContactRule& between(Index class_a, Index class_b) const {
    return rules_[index_of(class_a, class_b)];
  }
  [[nodiscard]] const std::vector<ContactRule>& all() const { return rules_; }

  /// The largest value of a coefficient in any rule.
  [[nodiscard]] double most(double ContactRule::* coefficient) const;
  [[nodiscard]] double least_restitution() const;
  [[nodiscard]] bool any_sticks() const;

 private:
  Index classes_ = 1;
  std::vector<std::string> names_;  ///< of classes 1 and up
  std::vector<ContactRule> rules_{1};
};

}  // namespace carom
