#pragma once

#include "hard/motion/trajectories.hpp"
#include "hard/rows/row.hpp"
#include "hard/series/wall_series.hpp"
#include "hard/shapes/touch_series.hpp"

namespace carom::hard {

/// A body's motion as Taylor series in s = (t - start) / unit.
struct BodySeries {
  VecSeries position;
  VecSeries velocity;
  VecSeries spin;
  bool turns = false;             ///< whether `axes` is kept
  std::array<VecSeries, 3> axes;  ///< as they have turned since the start

  /// Sets the terms that follow from the state: 0, and 1 of the position and the axes.
  void begin(const Vec& place, const SolverBody& side, bool is_oriented, double unit);
  /// Term k + 1 of those, from term k of the velocity and the spin.
  void integrate(int k, double unit);

  /// Term k of an arm that turns with the body.
  [[nodiscard]] Vec turned(const Vec& arm, int k) const {
    if (!turns) return k == 0 ? arm : Vec{};
    return arm.x * axes[0][k] + arm.y * axes[1][k] + arm.z * axes[2][k];
  }
  /// Term k of the cosine and sine by which it has turned in the plane.
  [[nodiscard]] Angle turn(int k) const {
    const Vec axis = turned({1}, k);
    return {axis.x, axis.y};
  }
};

/// A force on a point and a torque, for each unit of a row's multiplier.
struct Wrench {
  Vec force;
  Vec torque;
};

/// The Taylor series of one lasting constraint: its geometry from the bodies' motion, and its load from its rows'
/// multipliers. Each function makes or uses term k, and needs the terms before.
class ConstraintSeries {
 public:
  /// `b` is null for a side that cannot move. All three must stay where they are.
  void begin(const Trajectories& trajectories, const Constraint& constraint, const BodySeries& a, const BodySeries* b,
             const Precise& start, double unit);

  /// From the positions and axes up to k, and the spins before.
  void extend_geometry(int k);
  /// What a row's speed has in term k, besides J u of the bodies' own term k. For k = 1 this is the rate of J, times u.
  [[nodiscard]] double bias(const Row& row, int k);
  /// Once the bodies' velocities and spins have their term k.
  void extend_motion(int k);

  /// Begins the load with what earlier multipliers give. Returns the force, and the torques about the two centres.
  std::array<Vec, 3> extend_load(int k);
  /// What a multiplier adds, friction included.
  [[nodiscard]] Wrench response_to(const Row& row) const;
  void add(const Row& row, double multiplier, int k);

  /// The first s up to `end` at which it would pull, slip, grip or leave its feature. `spare` is a force that is
  /// negligible; each margin is overdrawn before it counts, so that rounding cannot toggle a state.
  [[nodiscard]] double first_change(int terms, double spare, double end) const;

  /// Calls visit(series) for those that are singular where a slip or a roll dies.
  template <class Visit>
  void for_each_singular(const Visit& visit) const {
    if (constraint_->sliding.mode == Friction::turning) visit(slip_.heading.inverse_length());
    if (constraint_->rolling.mode == Friction::turning) visit(roll_.heading.inverse_length());
  }
  [[nodiscard]] const VecSeries& force() const { return force_; }

  /// Gives an island what its ledger and its observers need.
  void record(int terms, bool has_moments, Island& island) const;

 private:
  /// The slip or the roll.
  struct Rub {
    VecSeries rate;
    AcrossSeries across;
    VecSeries guide;  ///< a straight heading, in the plane of contact
    VecSeries fixed_heading;
    AcrossSeries guide_across;
    DirectionSeries heading;
    VecSeries direction;
  };

  [[nodiscard]] Vec normal_on_wall(int k);
  void extend_touch(int k);
  void extend_normal_and_arms(int k);
  void extend_direction(const Friction& friction, bool rolls, Rub& rub, int k);
  template <class Watch>
  void watch_friction(const Friction& friction, const Rub& rub, const VecSeries& load, double spare, int terms,
                      const Watch& watch) const;
  template <class Watch>
  void watch_feature(int terms, const Watch& watch) const;

  const Constraint* constraint_ = nullptr;
  const BodySeries* a_ = nullptr;
  const BodySeries* b_ = nullptr;
  const Surfaces* surfaces_ = nullptr;
  const Surface* surface_ = nullptr;
  int dimensions_ = 0;
  double radius_ = 0;
  double other_radius_ = 0;
  bool has_arms_ = false;  ///< whether spin takes part

  // In a wall's frame.
  WallSeries wall_;
  VecSeries position_;
  VecSeries wall_normal_;
  FootSeries foot_;
  double normal_per_length_ = 0;  ///< where the normal follows a point or an axis

  TouchSeries touch_;  ///< if either side is a shape
  VecSeries normal_;
  VecSeries arm_;
  VecSeries other_arm_;
  VecSeries wall_velocity_;
  VecSeries velocity_;  ///< of the point, less that of the other side there
  VecSeries spin_;      ///< likewise
  Rub slip_;
  Rub roll_;

  // The multipliers: of the normal's row, and of those with fixed directions.
  Series push_;
  VecSeries hold_;
  VecSeries couple_;
  AcrossSeries couple_across_;

  Series pressing_;  ///< the normal force
  VecSeries force_;
  VecSeries torque_;
};

}  // namespace carom::hard
