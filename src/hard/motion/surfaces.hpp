#pragma once

#include <vector>

#include "math/precise.hpp"
#include "world/world.hpp"

namespace carom::hard {

/// A plane, a tube or one segment of a polyline, in steady motion.
struct Surface : Primitive {
  Index wall = 0;
  Index contact_class = 0;
  bool exists = true;
  Vec velocity;

  /// Whether it moves across itself, and so can squeeze.
  [[nodiscard]] bool is_piston() const;
};

/// The walls over a spell in which none starts to move or is taken away. Each keeps its numbers from spell to spell.
class Surfaces {
 public:
  Surfaces(const World& world, double from);

  [[nodiscard]] Index size() const { return static_cast<Index>(surfaces_.size()); }
  [[nodiscard]] const Surface& operator[](Index surface) const { return surfaces_[surface]; }

  [[nodiscard]] double from() const { return from_; }
  /// When the spell ends.
  [[nodiscard]] double next_change() const { return next_change_; }
  /// The time since it began. Surfaces are given as they were then.
  [[nodiscard]] double elapsed(const Precise& time) const { return time - from_; }

  /// The vector to a point from the pivot of a surface's wall, which moves with the wall.
  [[nodiscard]] Vec arm_to(Index surface, const Vec& point, const Precise& time) const {
    const Pose& pose = poses_[surfaces_[surface].wall];
    return pose.arm_to(point) - elapsed(time) * pose.velocity;
  }
  /// The direction that a wall's torque is taken about.
  [[nodiscard]] const Vec& axis_of(Index wall) const { return poses_[wall].axis; }

  /// The angle by which rounding may have tilted a flat surface.
  [[nodiscard]] double tilt(Index surface) const;
  /// What the surface's own coordinates add to the rounding of a gap.
  [[nodiscard]] double blur(Index surface, const Precise& time) const;
  [[nodiscard]] ClosestPoint closest_to(Index surface, const Vec& position, const Precise& time, double blur) const {
    return surfaces_[surface].closest_to(position, surfaces_[surface].velocity, elapsed(time), blur);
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
  void foresee_overtaking(double facing);

  double from_;
  double next_change_ = infinity;
  std::vector<Surface> surfaces_;
  std::vector<Index> first_of_wall_;
  std::vector<Pose> poses_;  ///< of each wall, as the spell began
};

}  // namespace carom::hard
