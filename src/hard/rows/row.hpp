#pragma once

#include <vector>

#include "geometry/walls/curve.hpp"
#include "hard/rows/constraint.hpp"

namespace carom::hard {

/// The vector, shortened if need be to a length of `limit`.
inline Vec limited(const Vec& v, double limit) { return squared(v) > squared(limit) ? limit / norm(v) * v : v; }

/// One side of a constraint. A wall, an anchor or a fixed body has inverses of 0.
struct SolverBody {
  Vec velocity;
  Vec spin;
  double inverse_mass = 0;
  double inverse_inertia = 0;
  double radius = 0;  ///< a shape's reach

  /// The speed that its surface gains from a unit impulse along it: 1/m + r^2/I.
  [[nodiscard]] double surface_mobility() const { return inverse_mass + squared(radius) * inverse_inertia; }
};

/// One equation or inequality on the motion of two sides, a and b. Its speed is
///
///     J u = linear . (v_a - v_b) + angular_a . w_a - angular_b . w_b,
///
/// and its impulse acts along the same Jacobian J. Impacts, lasting contact, friction and joints are all made of these.
struct Row {
  enum Bound : std::uint8_t {
    one_way,
    two_way,
    friction,  ///< within the limit
    disc,      ///< the same, for the length of this impulse and the next row's together
    sliding,   ///< at minus the limit
  };
  /// How its direction changes as the bodies move.
  enum Direction : std::uint8_t { normal, fixed, roll };

  Index a = none;
  Index b = none;
  Vec linear;
  Vec angular_a;
  Vec angular_b;
  Bound bound = two_way;
  Direction direction = fixed;
  Index constraint = none;
  /// The limit is this, times the impulse of the row that lies `normal_lag` earlier, unless that is 0.
  double coefficient = 0;
  Index normal_lag = 0;

  double wanted = 0;  ///< the rise in its speed
  double impulse = 0;

  [[nodiscard]] bool is_angular() const { return linear == Vec{}; }

  template <class Body>
  [[nodiscard]] double speed(const Body& first, const Body& second) const {
    return dot(linear, first.velocity - second.velocity) + (dot(angular_a, first.spin) - dot(angular_b, second.spin));
  }
  [[nodiscard]] double speed(const std::vector<SolverBody>& sides) const { return speed(sides[a], sides[b]); }

  /// The speed that it gains from its own unit impulse: J M^-1 J^T.
  [[nodiscard]] double mobility(const std::vector<SolverBody>& sides) const {
    return (is_angular() ? 0 : sides[a].inverse_mass + sides[b].inverse_mass) +
           (squared(angular_a) * sides[a].inverse_inertia + squared(angular_b) * sides[b].inverse_inertia);
  }

  /// u' = u + M^-1 J^T amount.
  void push(double amount, std::vector<SolverBody>& sides) const {
    sides[a].velocity += sides[a].inverse_mass * (amount * linear);
    sides[b].velocity -= sides[b].inverse_mass * (amount * linear);
    sides[a].spin += sides[a].inverse_inertia * amount * angular_a;
    sides[b].spin -= sides[b].inverse_inertia * amount * angular_b;
  }
};

/// Appends the rows of one constraint.
class RowMaker {
 public:
  RowMaker(const std::vector<Constraint>& constraints, std::size_t index, int dimensions, std::vector<Row>& rows)
      : of_(constraints[index]),
        index_(static_cast<Index>(index)),
        dimensions_(dimensions),
        rows_(rows),
        first_(rows.size()) {}

  /// All but friction's.
  void hold() {
    if (of_.has_normal()) {
      Row& row = along(of_.normal, of_.is_one_way() ? Row::one_way : Row::two_way);
      row.direction = Row::normal;
      if (of_.is_central()) row.angular_a = row.angular_b = {};
      return;
    }
    hold_point();
    for (int axis = dimensions_ == 3 ? 0 : 2; of_.kind == Constraint::weld && dimensions_ > 1 && axis < 3; ++axis)
      about(unit_along(axis), Row::two_way);
  }

  /// No motion at the point, along any axis.
  void hold_point() {
    for (int axis = 0; axis < dimensions_; ++axis) along(unit_along(axis), Row::two_way);
  }

  /// Against slip, or if `rolls` against roll. A limit is the coefficient times the impulse of the first row made.
  void resist(bool rolls, Row::Bound bound) {
    const Friction& friction = rolls ? of_.rolling : of_.sliding;
    const auto add = [&](const Vec& direction, Row::Bound its_bound) {
      Row& row = rolls ? about(direction, its_bound) : along(direction, its_bound);
      row.direction = rolls ? Row::roll : Row::fixed;
      row.coefficient = friction.coefficient;
      row.normal_lag = static_cast<Index>(rows_.size() - 1 - first_);
    };
    if (bound == Row::sliding) {
      add(friction.heading, bound);
    } else if (dimensions_ == 2) {
      add(rolls ? unit_along(2) : left_of(of_.normal), bound);
    } else {
      const Vec tangent = unit(across(of_.normal, unit_along(std::abs(of_.normal.x) < 0.7 ? 0 : 1)));
      add(tangent, bound == Row::friction ? Row::disc : bound);
      add(cross(of_.normal, tangent), bound);
    }
  }

 private:
  static Vec unit_along(int axis) { return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0}; }

  /// The motion of the points that are held, along a direction d: J = (d, r_a x d, r_b x d).
  Row& along(const Vec& direction, Row::Bound bound) {
    rows_.push_back({of_.side, of_.other_side, direction, cross(of_.arm, direction), cross(of_.other_arm, direction),
                     bound, Row::fixed, index_});
    return rows_.back();
  }
  /// The relative spin about it: J = (0, d, d).
  Row& about(const Vec& direction, Row::Bound bound) {
    rows_.push_back({of_.side, of_.other_side, {}, direction, direction, bound, Row::fixed, index_});
    return rows_.back();
  }

  const Constraint& of_;
  Index index_;
  int dimensions_;
  std::vector<Row>& rows_;
  std::size_t first_;
};

/// How far a row's constraint is from being met along it.
inline double gap_along(const Row& row, const Constraint& constraint) {
  if (row.direction == Row::normal) return constraint.gap;
  return constraint.has_normal() ? 0 : dot(row.linear, constraint.error);
}

}  // namespace carom::hard
