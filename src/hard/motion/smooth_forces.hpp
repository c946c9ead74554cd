#pragma once

#include <span>
#include <vector>

#include "math/precise.hpp"
#include "world/world.hpp"

namespace carom::hard {

class Trajectories;

/// The smooth force on a body.
struct SmoothForce {
  Vec force;
  double blur = 0;  ///< how much of it may be rounding
  Vec torque;
};

/// Gravity, drag, attraction, springs and loads: what acts on bodies between their impacts.
class SmoothForces {
 public:
  /// The world must outlive it.
  SmoothForces(const World& world, const Frame& frame);

  [[nodiscard]] bool any() const { return any_; }
  /// Whether a body feels more than gravity.
  [[nodiscard]] bool vary_on(Index body) const {
    return world_->drag > 0 || world_->attraction > 0 || !springs_of(body).empty() || load_on(body) != nullptr;
  }
  /// About the time in which they turn the motion; 1 if they do not. It is a power of two.
  [[nodiscard]] double time_scale() const { return time_scale_; }

  /// Null if it has none.
  [[nodiscard]] const Load* load_on(Index body) const { return body < loads_.size() ? loads_[body] : nullptr; }

  /// The springs that act on a body.
  [[nodiscard]] std::span<const Index> springs_of(Index body) const {
    if (body >= springs_of_.size()) return {};
    return springs_of_[body];
  }
  /// A spring's span, less the difference of its ends.
  [[nodiscard]] const Vec& periods_in(Index spring) const { return spring_periods_[spring]; }
  [[nodiscard]] bool has_arms() const { return !arms_.empty(); }
  /// Where a spring is fastened, in its bodies' Axes.
  [[nodiscard]] Arms arms_of(Index spring) const { return arms_.empty() ? Arms{} : arms_[spring]; }
  /// Keeps the spans of a body's springs as they are when `excess` is taken off its position.
  void follow_wrap(Index body, const Vec& excess);

  void transfer(Archive& archive);

 private:
  const World* world_;
  bool any_;
  double time_scale_ = 1;
  Index end_of_sprung_ = 0;                     ///< no body from here on has a spring, even an idle one
  std::vector<std::vector<Index>> springs_of_;  ///< it ends after the last body that has a spring
  std::vector<const Load*> loads_;              ///< likewise
  std::vector<Vec> spring_periods_;
  std::vector<Arms> arms_;
};

Vec spring_span(const Trajectories& trajectories, Index spring, const Precise& time);
SmoothForce smooth_force_on(const Trajectories& trajectories, Index body, const Precise& time,
                            bool with_damping = true);

/// In the world's axes.
Vec thrust_of(const Trajectories& trajectories, const Load& load, const Precise& time);
/// The work that a body's load, if it has one, does over a short move. Of a velocity and a spin it is the power.
double work_of_load(const Trajectories& trajectories, Index body, const Vec& shift, const Vec& angle,
                    const Precise& time);

/// What the springs and attraction of an island's bodies hold, and the springs' sum of r . F.
struct Potential {
  double energy = 0;
  double virial = 0;
};
Potential potential_among(const Trajectories& trajectories, std::span<const Index> bodies, const Precise& time);

}  // namespace carom::hard
