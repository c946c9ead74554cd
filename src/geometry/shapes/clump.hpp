#pragma once

#include <vector>

#include "carom/scene.hpp"
#include "math/rotation.hpp"

namespace carom {

struct Moments;

/// A rigid shape in space, of even density, that touches by its spheres. It is in the axes in which it was written,
/// about its centre of mass, and has the size at which it was written; a body's is that x its `World::scale`.
struct Clump {
  std::vector<ClumpSphere> spheres;  ///< without those that are buried in the others
  Vec written_centre;                ///< where the centre of mass is among the spheres or the mesh as written
  double diameter = 0;               ///< of the sphere with its volume
  Vec gyration;                      ///< principal moments / (mass x diameter^2), least first: 1/10 for a sphere
  Quaternion principal_axes;         ///< takes x, y and z to the directions of those moments
  double reach = 0;                  ///< of its farthest point
  double smallest_radius = 0;
  double largest_radius = 0;
  double girth = 0;  ///< the radius of a typical sphere: their mean by area. Overlaps are judged by it

  /// With the mass and the inertia of their union. There must be at least one.
  static Clump of(std::vector<ClumpSphere> spheres);
  /// With those of a `solid`, whose moments are in the same axes as the spheres.
  static Clump of(const std::vector<ClumpSphere>& spheres, const Moments& solid);

  // For a body of unit mass x diameter^2. All vectors are in the world's axes.
  [[nodiscard]] Vec momentum_of(const Vec& spin, const Quaternion& orientation) const {
    const Quaternion axes = orientation * principal_axes;
    const Vec own = rotated_back(spin, axes);
    return rotated({gyration.x * own.x, gyration.y * own.y, gyration.z * own.z}, axes);
  }
  [[nodiscard]] Vec spin_of(const Vec& momentum, const Quaternion& orientation) const {
    const Quaternion axes = orientation * principal_axes;
    const Vec own = rotated_back(momentum, axes);
    return rotated({own.x / gyration.x, own.y / gyration.y, own.z / gyration.z}, axes);
  }
};

}  // namespace carom
