#pragma once

#include <vector>

#include "hard/impact/impact_log.hpp"

namespace carom::hard {

/// Shapes may meet at several points and in several rounds. All that passes between one pair in an instant is one
/// collision.
class ShapeHits {
 public:
  /// The sides are as they were just before.
  void add(const Trajectories& trajectories, const Constraint& contact, const ContactImpulse& dealt,
           const SolverBody& side, const SolverBody& other_side);

  /// Counts them and forgets them. Their impulses and losses are booked elsewhere.
  void count(const Trajectories& trajectories, const std::vector<SolverBody>& sides, ImpactLog& log,
             const Precise& now);

 private:
  struct Hit {
    Constraint first;
    std::array<SolverBody, 2> before;
    double weight = 0;  ///< the sum of normal impulses, by which the next two are weighted
    Vec normal = {};
    Vec arm = {};
    Vec friction = {};
    double loss = 0;
  };

  std::vector<Hit> hits_;
};

/// Counts one collision of any two things. `before` and `after` have the sides of the body and of the other.
void count_pair(const Trajectories& trajectories, const Contact& contact, const ContactImpulse& dealt,
                const std::vector<SolverBody>& before, const std::vector<SolverBody>& after, ImpactLog& log,
                const Precise& now);

/// Counts a hit with no bounce that a step or a weld will make. It is described as if the two were alone.
void count_plastic(const Trajectories& trajectories, const Contact& contact, ImpactLog& log, const Precise& now);

}  // namespace carom::hard
