#pragma once

#include "hard/shapes/manifold.hpp"
#include "math/vec_series.hpp"

namespace carom::hard {

/// The geometry of a lasting contact of a shape, as Taylor series. Its two features turn with their sides, and keep
/// their distance, so its normal and its point are linear in how those have moved.
class TouchSeries {
 public:
  void begin(const Trajectories& trajectories, const Constraint& constraint, const Precise& start);

  /// Takes term k of the vector to the body's centre from the point that the other side turns about, and of the cosine
  /// and sine by which each has turned since the start.
  void extend(int k, const Vec& apart, const Angle& own_turn, const Angle& other_turn);

  [[nodiscard]] const Vec& normal(int k) const { return normal_[k]; }
  [[nodiscard]] const Vec& arm(int k) const { return sides_[0].arm[k]; }
  [[nodiscard]] const Vec& other_arm(int k) const { return sides_[1].arm[k]; }

  /// Calls visit(series) with the room that is left before each end of the two features.
  template <class Visit>
  void for_each_room(int terms, const Visit& visit) const {
    for (const Side& side : sides_) {
      for (const Limit& limit : side.limits) {
        if (limit.direction != Vec{}) visit(room_before(limit, side, terms));
      }
    }
  }

 private:
  struct Side {
    Carrier carrier;  ///< from the point that it turns about
    std::array<Limit, 2> limits;
    double outward = 1;  ///< times the normal
    std::array<Angle, taylor_order + 1> turn;
    VecSeries arm;
  };

  [[nodiscard]] Series room_before(const Limit& limit, const Side& side, int terms) const;

  std::array<Side, 2> sides_;
  VecSeries normal_;
  double normal_per_length_ = 0;  ///< where it follows the centres of two circles
};

}  // namespace carom::hard
