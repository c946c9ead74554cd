#pragma once

#include <functional>

#include "carom/scene.hpp"
#include "geometry/shapes/overlap.hpp"
#include "world/solver.hpp"

namespace carom {

/// A world and how it starts.
struct Setup {
  World world;
  Frame frame;
  double time = 0;                             ///< which says where the walls are
  Box flowing = {};                            ///< before an edit, with the flow that has been taken off the velocities
  std::vector<ContactHistory> histories = {};  ///< of the bodies that came from a checkpoint

  [[nodiscard]] PlacedBody placed(Index body) const;
  /// The same, at its periodic image that is nearest to a point.
  [[nodiscard]] PlacedBody placed_near(Index body, const Vec& point) const;
  void set_angle(Index body, double angle);
  /// Of any length but zero.
  void set_orientation(Index body, const Quaternion& orientation);
  /// About a vector, by its length in radians, if angles or orientations are followed.
  void turn(Index body, const Vec& by);
};

/// Places the bodies of a checked scene, in at most `memory` bytes (0 for any amount). Throws InputError,
/// and whatever `while_placing` does.
Setup build_world(const Scene& scene, double memory, const std::function<void()>& while_placing = {});

/// The walls, listed bodies, springs and joints of a checked scene, before any check of where they are.
Setup listed_part_of(const Scene& scene);

/// The number that one of the old walls has now, or `none`. Walls may have come and gone, but keep their names.
Index renumber_wall(const World& old, const World& world, Index wall);

/// A generous figure for a dense scene, looking at it included.
double bytes_per_body(const Scene& scene);

/// Writes into a scene the corners of the box that its imports gave, since their files are not read again.
void keep_imported_box(const World& world, Scene& scene);

/// The world of a changed scene that has the same bodies, with those bodies as they are now. The caller may change
/// them further, and must then call `add_up`.
Setup revise_world(const Scene& scene, const World& old, const Frame& now, double time);

/// Sets what follows from the world's columns: its totals, the classes of its materials, and which loads act.
void add_up(World& world);

}  // namespace carom
