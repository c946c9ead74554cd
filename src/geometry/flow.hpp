#pragma once

#include <cmath>

#include "math/elementary.hpp"

namespace carom {

/// A uniform gradient of velocity, L: a stretching along each axis, and a shear in which vx grows with y. Multiplied by
/// a time, it serves as a strain.
struct Flow {
  Vec stretch;
  double shear = 0;

  /// L r: by how much the velocity differs across a separation.
  [[nodiscard]] Vec over(const Vec& r) const {
    return {stretch.x * r.x + shear * r.y, stretch.y * r.y, stretch.z * r.z};
  }
  /// No separation changes faster than this x its length.
  [[nodiscard]] double size() const { return largest_component(stretch) + std::abs(shear); }

  friend bool operator==(const Flow&, const Flow&) = default;
  friend Flow operator+(const Flow& a, const Flow& b) { return {a.stretch + b.stretch, a.shear + b.shear}; }
  friend Flow operator-(const Flow& a, const Flow& b) { return {a.stretch - b.stretch, a.shear - b.shear}; }
  friend Flow operator*(double scale, const Flow& a) { return {scale * a.stretch, scale * a.shear}; }
};

}  // namespace carom
