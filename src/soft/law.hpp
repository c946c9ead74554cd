#pragma once

#include <algorithm>
#include <cmath>

namespace carom::soft {

/// The linear spring and dashpot: F = k overlap + gamma rate, and never below 0.
struct ContactLaw {
  double stiffness = 0;
  double damping_per_root_mass = 0;  ///< gamma = this x sqrt(reduced mass) + `damping_offset`
  double damping_offset = 0;

  /// The law that delivers a restitution, whatever the masses and the speed, when integrated with this step.
  static ContactLaw delivering(double restitution, double stiffness, double step);

  [[nodiscard]] bool is_damped() const { return damping_per_root_mass > 0; }

  /// `rate_limit` is 1 / (the last step). A contact that began within that step has closed by its overlap and no more,
  /// which makes the dashpot's impulse the same wherever in the step it began.
  [[nodiscard]] double force(double overlap, double closing_speed, double inverse_reduced_mass,
                             double rate_limit) const {
    const double gamma = damping_per_root_mass / std::sqrt(inverse_reduced_mass) + damping_offset;
    return std::max(stiffness * overlap + gamma * std::min(closing_speed, overlap * rate_limit), 0.0);
  }
};

/// No dashpot of reasonable size gives less.
constexpr double least_restitution = 0.02;

/// The damping ratio gamma / (2 sqrt(k m)) of a contact that never pulls and has this restitution.
double damping_ratio_for(double restitution);

}  // namespace carom::soft
