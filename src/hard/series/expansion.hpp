#pragma once

#include <array>
#include <vector>

#include "hard/motion/island.hpp"
#include "hard/motion/trajectories.hpp"
#include "hard/rest/constraint_system.hpp"

namespace carom::hard {

/// Makes an island's Taylor series. Term k of the forces follows from terms up to k + 1 of the positions, by the
/// product and power recurrences, and gives term k + 2 by Newton's second law (Jorba and Zou's method). The unit of
/// time is then set so that the last terms are below rounding.
class Expansion {
 public:
  explicit Expansion(const World& world) : dimensions_(world.dimensions) {}

  /// Fills in an island that has its start and its bodies.
  void expand(Trajectories& trajectories, Island& island);

 private:
  /// Bodies `first` to `end` of the island, which lasting contact makes move as one.
  struct Group {
    Index first;
    Index end;
    double inverse_mass;  ///< 0 if it rests on a wall or a fixed body
  };

  /// A spring, or the attraction of one pair.
  struct PairForce {
    const SpringElement* spring;  ///< null for attraction
    double strength;              ///< G m1 m2
    Index from;                   ///< a slot, or `none` for something that does not move
    Index to;
    Vec first_span;
    Arms arms;
    Vec anchor;  ///< where an end is that does not move
    /// A spring that only pushes is idle while it is stretched, and lags while its damper would more than cancel it.
    enum State : std::uint8_t { acting, lagging, idle } state = acting;

    [[nodiscard]] bool has_arms() const { return arms.from != Vec{} || arms.to != Vec{}; }
  };

  /// The series that lead from a pair's span to its force.
  struct PairSeries {
    std::array<Series, 3> span;
    Series distance_squared;
    Series inverse;  ///< 1 / distance for a spring, 1 / distance^3 for attraction
    Series extent;
    Series tension;
    Series tension_per_length;
    VecSeries pull;  ///< on its `from` end, if it has arms
  };

  /// A body's load.
  struct Applied {
    const Load* load;
    Index slot;
    Vec thrust;  ///< in the world's axes at the start
  };

  // These are in expansion_loads.cpp.
  void find_loads(const Trajectories& trajectories, const Island& island);
  [[nodiscard]] Vec force_term(const Applied& applied, int k) const;
  void add_loads(Island& island, int k);
  void record_loads(Island& island) const;

  void find_groups(Trajectories& trajectories, const Island& island);
  void find_pair_forces(const Trajectories& trajectories, const Island& island);
  void take_first_terms(const Trajectories& trajectories, Island& island);
  void add_pair_forces(Island& island, int k);
  void run_recurrences(const Trajectories& trajectories, Island& island);
  void extend_geometry(const Island& island, const PairForce& pair, PairSeries& series, int k) const;
  [[nodiscard]] double span_term(const Island& island, const PairForce& pair, int axis, int k) const;
  /// Term k of k (extent - length) + c d(extent)/dt.
  static double tension_term(const SpringElement& spring, const Series& extent, double unit, int k) {
    const double elastic = spring.stiffness * (k == 0 ? extent[0] - spring.length : extent[k]);
    return spring.damping == 0 ? elastic : elastic + spring.damping * (k + 1) / unit * extent[k + 1];
  }
  static double acting_tension(PairForce& pair, const Series& extent, double unit, int k);
  void apply(Island& island, const PairForce& pair, int axis, int k, double pull);
  void add_track_spring(Island& island, PairForce& pair, PairSeries& series, int k);
  void add_pair_force(Island& island, PairForce& pair, PairSeries& series, int k);
  void add_torques(const PairForce& pair, PairSeries& series, int k);
  [[nodiscard]] double first_change(const Trajectories& trajectories, const Island& island, double end) const;
  [[nodiscard]] double first_tautness(const Trajectories& trajectories, const Island& island, Index rope,
                                      double end) const;
  [[nodiscard]] int best_doubling(const Trajectories& trajectories, const Island& island) const;
  void record_pair_forces(const World& world, Island& island) const;
  void record_supports(const Trajectories& trajectories, const Group& group, Island& island) const;

  int dimensions_;

  std::vector<Group> groups_;
  std::vector<PairForce> pair_forces_;
  std::vector<PairSeries> series_;
  std::vector<Applied> applied_;
  std::vector<Series> force_;  ///< laid out like Island::position
  std::vector<Vec> torque_;    ///< the term in hand, for each body; empty if there are no arms or loads
  bool has_system_ = false;
  ConstraintSystem system_;
};

}  // namespace carom::hard
