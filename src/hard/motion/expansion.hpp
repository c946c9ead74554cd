#pragma once

#include <array>
#include <vector>

#include "hard/motion/island.hpp"
#include "hard/motion/trajectories.hpp"

namespace carom::hard {

/// Makes an island's Taylor series. Term k of the forces follows from terms up to k + 1 of the positions, by the
/// product and power recurrences, and gives term k + 2 by Newton's second law (Jorba and Zou's method). The unit of
/// time is then set so that the last terms are below rounding.
class Expansion {
 public:
  explicit Expansion(const World& world) : dimensions_(world.dimensions) {}

  /// Fills in an island that has its start and its bodies.
  void expand(Paths& paths, Island& island);

 private:
  /// Bodies `first` to `end` of the island, which lasting contact makes move as one.
  struct Group {
    Index first;
    Index end;
    double inverse_mass;  ///< 0 if it rests on a wall or a fixed body
  };

  /// A spring, or the attraction of one pair.
  struct Bond {
    const Tether* spring;  ///< null for attraction
    double strength;       ///< G m1 m2
    Index from;            ///< a slot, or `none` for something that does not move
    Index to;
    Vec first_span;
  };

  /// The series that lead from a bond's span to its force.
  struct BondSeries {
    std::array<Series, 3> span;
    Series distance_squared;
    Series inverse;  ///< 1 / distance for a spring, 1 / distance^3 for attraction
    Series extent;
    Series tension;
    Series tension_per_length;
  };

  void find_groups(Paths& paths, const Island& island);
  void find_bonds(const Paths& paths, const Island& island);
  void start_groundings(const Paths& paths, Island& island) const;
  void extend_groundings(const Paths& paths, Island& island, int k);
  void run_recurrences(const Paths& paths, Island& island);
  void extend_geometry(const Island& island, const Bond& bond, BondSeries& series, int k) const;
  [[nodiscard]] double span_term(const Island& island, const Bond& bond, int axis, int k) const;
  static double tension_term(const Tether& spring, const Series& extent, double unit, int k);
  void apply(Island& island, const Bond& bond, int axis, int k, double pull);
  void add_track_spring(Island& island, const Bond& bond, BondSeries& series, int k);
  void add_bond(Island& island, const Bond& bond, BondSeries& series, int k);
  [[nodiscard]] int best_doubling(const Island& island) const;
  void record_bonds(const World& world, Island& island) const;
  void record_supports(const Paths& paths, const Group& group, Island& island) const;

  int dimensions_;

  std::vector<Group> groups_;
  std::vector<Bond> bonds_;
  std::vector<BondSeries> series_;
  std::vector<Series> force_;  ///< laid out like Island::position
};

}  // namespace carom::hard
