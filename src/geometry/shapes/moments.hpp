#pragma once

#include <span>
#include <vector>

#include "carom/scene.hpp"
#include "math/rotation.hpp"

namespace carom {

/// The integrals of 1, x and x x^T over a solid or a face, from which follow its mass, centre and inertia.
struct Moments {
  double size = 0;
  Vec first;
  Tensor second;

  /// Those of the same thing, once it is moved.
  [[nodiscard]] Moments shifted(const Vec& by) const {
    return {size, first + size * by, second + 2 * Tensor::product(first, by) + size * Tensor::product(by, by)};
  }
  Moments& operator+=(const Moments& other) {
    return *this = {size + other.size, first + other.first, second + other.second};
  }
};

/// The space that some spheres take up together.
struct SphereUnion {
  Moments moments;
  std::vector<double> exposed;  ///< for each sphere, the area of it that is in no other
};

/// It is exact but for rounding, however the spheres overlap.
SphereUnion union_of(std::span<const ClumpSphere> spheres);

}  // namespace carom
