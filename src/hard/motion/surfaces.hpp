#pragma once

#include <vector>

#include "hard/shapes/faces.hpp"
#include "math/precise.hpp"
#include "world/world.hpp"

namespace carom::hard {

/// Where a point of a wall at rest is, in a pose.
inline Vec placed(const Pose& pose, const Vec& point) {
  return (pose.is_upright() ? point : pose.pivot + pose.turn(point - pose.pivot)) + pose.shift;
}

/// A plane, a tube or one piece of a polyline.
struct Surface : Primitive {
  struct End {
    Vec point;
    Vec inward;         ///< the tangent that leads into the piece
    Index next = none;  ///< the piece that goes on from here
    bool is_smooth = false;
  };

  Index wall = 0;
  Index contact_class = 0;
  bool exists = true;
  Vec velocity;           ///< apart from any turning or shaking
  bool is_steady = true;  ///< it has neither

  // A segment has these. If it is bent, its Primitive is its chord.
  Index order = 0;
  std::array<End, 2> ends;
  std::shared_ptr<const Curve> curve;

  /// Whether it moves across itself, and so can squeeze.
  [[nodiscard]] bool is_piston() const;
  /// Whether it stays behind the plane that touches it anywhere.
  [[nodiscard]] bool is_convex() const { return is_steady && form != tube && !curve; }
  /// Whether a ball of this radius may touch it in two places.
  [[nodiscard]] bool is_tight_for(double ball) const {
    return curve && ball * std::max(curve->most_curvature, -curve->least_curvature) > 0.6;
  }
  [[nodiscard]] int end_near(const Vec& position) const { return dot(position - point, along) > length / 2 ? 1 : 0; }
  [[nodiscard]] ClosestPoint closest_on_curve(const Vec& position, double blur) const;
};

/// The walls over a spell in which none starts to move or is taken away. Each keeps its numbers from spell to spell.
class Surfaces {
 public:
  /// How a wall moves during the spell.
  struct Motion {
    Vec velocity;
    double rate = 0;
    Vec amplitude;
    double frequency = 0;
    double cycles = 0;  ///< as the spell began

    [[nodiscard]] Angle phase_at(double elapsed) const { return angle_of(cycles + frequency * elapsed); }
    /// In radians per unit time.
    [[nodiscard]] double fastest_rate() const { return std::abs(rate) + 2 * pi * frequency; }
    [[nodiscard]] bool moves() const { return velocity != Vec{} || fastest_rate() > 0; }
  };

  Surfaces(const World& world, double from);

  [[nodiscard]] Index size() const { return static_cast<Index>(surfaces_.size()); }
  [[nodiscard]] const Surface& operator[](Index surface) const { return surfaces_[surface]; }

  /// Only in a world that has shapes.
  [[nodiscard]] const Faces& faces_of(Index surface) const { return (*faces_)[surface]; }

  [[nodiscard]] double from() const { return from_; }
  /// When the spell ends.
  [[nodiscard]] double next_change() const { return next_change_; }
  /// The time since it began. Surfaces are given as they were then.
  [[nodiscard]] double elapsed(const Precise& time) const { return time - from_; }

  [[nodiscard]] const Motion& motion_of(Index wall) const { return motions_[wall]; }
  /// How a wall has moved since the spell began.
  [[nodiscard]] Pose pose_of(Index wall, const Precise& time) const;
  /// Where a point of a wall at rest is at `time`; and the other way round.
  [[nodiscard]] Vec placed(Index wall, const Vec& point, const Precise& time) const {
    return hard::placed(pose_of(wall, time), hard::placed(poses_[wall], point));
  }
  [[nodiscard]] Vec at_rest(Index wall, const Vec& position, const Precise& time) const {
    return poses_[wall].at_rest(pose_of(wall, time).at_rest(position));
  }
  /// Of all walls.
  [[nodiscard]] double fastest_rate() const { return fastest_rate_; }
  /// The acceleration with which a surface is shaken.
  [[nodiscard]] double shaking(Index surface) const {
    const Motion& motion = motions_[surfaces_[surface].wall];
    return squared(2 * pi * motion.frequency) * norm(motion.amplitude);
  }
  /// The surface that has this place along a wall.
  [[nodiscard]] Index piece_of(Index wall, Index order) const { return by_order_[first_of_wall_[wall] + order]; }
  [[nodiscard]] Index pieces_in(Index wall) const { return first_of_wall_[wall + 1] - first_of_wall_[wall]; }
  /// The direction that a wall's torque is taken about.
  [[nodiscard]] const Vec& axis_of(Index wall) const { return poses_[wall].axis; }

  /// The angle by which rounding may have tilted a flat surface.
  [[nodiscard]] double tilt(Index surface) const;
  /// What the surface's own coordinates add to the rounding of a gap.
  [[nodiscard]] double blur(Index surface, const Precise& time) const;
  [[nodiscard]] ClosestPoint closest_to(Index surface, const Vec& position, const Precise& time, double blur) const {
    const Surface& wall = surfaces_[surface];
    if (wall.is_steady && !wall.curve) return wall.closest_to(position, wall.velocity, elapsed(time), blur);
    const Pose pose = pose_of(wall.wall, time);
    const Vec resting = pose.at_rest(position);
    ClosestPoint closest = wall.curve ? wall.closest_on_curve(resting, blur) : wall.closest_to(resting, {}, 0, blur);
    closest.normal = pose.turn(closest.normal);
    return closest;
  }

  /// On a track: of the walls that face along `facing`, the one that bodies can reach; or `none`.
  [[nodiscard]] Index innermost(double facing) const;

  /// Calls visit(surface) for those that may come within `reach` of a point during the spell.
  template <class Visit>
  void for_each_near(const World& world, const Vec& point, double reach, const Visit& visit) const {
    for (Index wall = 0; wall < world.walls.size(); ++wall) {
      const Index first = first_of_wall_[wall];
      const RigidWall& rigid = world.walls[wall];
      if (!surfaces_[first].exists) continue;
      if (reach == infinity || surfaces_[first].is_piston()) {
        for (Index surface = first; surface < first_of_wall_[wall + 1]; ++surface) visit(surface);
      } else if (rigid.is_faceted()) {
        rigid.facets->for_each_within(poses_[wall].at_rest(point), reach,
                                      [&](Index facet, const Vec&) { visit(first + facet); });
      } else if (closest_to(first, point, from_, 0).distance < reach) {
        visit(first);
      }
    }
  }

 private:
  void add(const RigidWall& rigid, Index wall);
  void link_pieces(Index first);
  void foresee_overtaking(double facing);

  double from_;
  double next_change_ = infinity;
  std::vector<Surface> surfaces_;
  std::shared_ptr<const std::vector<Faces>> faces_;
  std::vector<Index> first_of_wall_;
  std::vector<Index> by_order_;
  std::vector<Motion> motions_;
  double fastest_rate_ = 0;
  std::vector<Pose> poses_;  ///< of each wall, as the spell began
};

}  // namespace carom::hard
