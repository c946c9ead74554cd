#pragma once

#include "hard/motion/surfaces.hpp"
#include "math/vec_series.hpp"

// Walls as Taylor series in s = (t - start) / unit.

namespace carom::hard {

/// How a wall moves. Its own frame is the one in which its Surfaces stand still.
class WallSeries {
 public:
  void begin(const Surfaces& surfaces, Index wall, const Precise& start, double unit) {
    const Surfaces::Motion& motion = surfaces.motion_of(wall);
    pose_ = surfaces.pose_of(wall, start);
    turns_ = motion.rate != 0;
    turn_ = motion.rate * unit;
    swing_ = 2 * pi * motion.frequency * unit;
    phase_ = motion.frequency > 0 ? motion.phase_at(surfaces.elapsed(start)) : Angle{};
    amplitude_ = motion.amplitude;
    steady_ = unit * motion.velocity;
    unit_ = unit;
    next_shift_ = pose_.shift;
  }

  /// Term k of a position in the wall's frame. Terms must be asked for in order, from 0.
  Vec extend(const Vec& position, int k) {
    const Vec shift = next_shift_;
    phase_ = {-swing_ / (k + 1) * phase_.sine, swing_ / (k + 1) * phase_.cosine};
    next_shift_ = phase_.sine * amplitude_ + (k == 0 ? steady_ : Vec{});
    velocity_ = (k + 1) / unit_ * next_shift_;
    lever_[k] = position - shift - (k == 0 ? pose_.pivot : Vec{});
    if (!turns_) return position - shift;

    cosine_[k] = k == 0 ? pose_.angle.cosine : -turn_ / k * sine_[k - 1];
    sine_[k] = k == 0 ? pose_.angle.sine : turn_ / k * cosine_[k - 1];
    return turned(lever_, k, -1) + (k == 0 ? pose_.pivot : Vec{});
  }

  /// Term k of a direction of the wall's frame, in the world's.
  [[nodiscard]] Vec to_world(const VecSeries& direction, int k) const {
    return turns_ ? turned(direction, k, 1) : direction[k];
  }
  /// A direction of the world at the start, in the wall's frame.
  [[nodiscard]] Vec to_wall(const Vec& direction) const { return pose_.turn(direction, -1); }
  /// Term k of the cosine and sine by which it has turned in the plane since the start.
  [[nodiscard]] Angle turn(int k) const {
    if (!turns_) return {k == 0 ? 1.0 : 0.0, 0};
    const Vec axis = turned_back({cosine_[k], sine_[k]}, pose_.angle);
    return {axis.x, pose_.axis.z * axis.y};
  }
  /// From the pivot to the position.
  [[nodiscard]] const VecSeries& lever() const { return lever_; }
  /// The newest term of the pivot's velocity.
  [[nodiscard]] const Vec& velocity() const { return velocity_; }
  [[nodiscard]] const Vec& spin() const { return pose_.spin; }

 private:
  /// Rodrigues' formula.
  [[nodiscard]] Vec turned(const VecSeries& v, int k, double sense) const {
    const Vec& axis = pose_.axis;
    return dot(axis, v[k]) * axis + across(axis, product_term(cosine_, v, k)) +
           sense * cross(axis, product_term(sine_, v, k));
  }

  Pose pose_;
  bool turns_ = false;
  double unit_ = 1;
  double turn_ = 0;   ///< the angle in one unit
  double swing_ = 0;  ///< and the phase of shaking
  Angle phase_;       ///< the newest terms of its cosine and sine
  Vec amplitude_;
  Vec steady_;
  Vec next_shift_;
  Vec velocity_;
  VecSeries lever_;
  Series cosine_;
  Series sine_;
};

/// The point of a cubic that is nearest to a moving position p. Its parameter u follows from (p - c(u)) . c'(u) = 0.
class FootSeries {
 public:
  void begin(const Curve& cubic, double u, const Vec& position) {
    const auto [point, tangent, bend] = cubic.at(u);
    b_ = {tangent, bend / 2, cubic.c[3]};
    place_[0] = u;
    offset_[0] = position - point;
    tangent_[0] = tangent;
    stiffness_ = squared(tangent) - dot(offset_[0], bend);
    heading_.extend(tangent_, 0);
  }

  /// From term k of p, for k from 1 on.
  void extend(const Vec& position, int k) {
    double square = 0;
    double cube = 0;
    for (int j = 1; j < k; ++j) {
      square += place_[j] * place_[k - j];
      cube += place_[j] * square_[k - j];
    }
    square_[k] = square;
    offset_[k] = position - square * b_[1] - cube * b_[2];
    tangent_[k] = 3 * square * b_[2];
    place_[k] = dot_term(offset_, tangent_, k) / stiffness_;
    offset_[k] -= place_[k] * b_[0];
    tangent_[k] += 2 * place_[k] * b_[1];
    heading_.extend(tangent_, k);
  }

  /// Above 0 where the foot is a nearest point. Near 0 the position is at the centre of curvature.
  [[nodiscard]] double regularity() const { return stiffness_ / squared(b_[0]); }
  [[nodiscard]] const Series& place() const { return place_; }
  /// The length of the curve for each unit of u, at the start.
  [[nodiscard]] double pace() const { return norm(b_[0]); }
  [[nodiscard]] Vec normal(int k) const { return left_of(heading_.direction()[k]); }
  /// The distance of p to the left of the curve.
  [[nodiscard]] double height(int k) const { return cross_term(heading_.direction(), offset_, k).z; }

 private:
  std::array<Vec, 3> b_;  ///< the cubic's terms in u - u(0), from the first power on
  double stiffness_ = 0;
  Series place_;
  Series square_;  ///< of u - u(0)
  VecSeries offset_;
  VecSeries tangent_;
  DirectionSeries heading_;
};

}  // namespace carom::hard
