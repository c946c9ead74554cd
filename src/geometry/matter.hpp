#pragma once

#include "carom/scene.hpp"
#include "math/constants.hpp"

// What a body's shape means for its mass and its turning.

namespace carom {

inline Shape natural_shape(int dimensions) { return static_cast<Shape>(dimensions - 1); }

/// Length, area or volume.
inline double size_of(Shape shape, double diameter) {
  if (shape == Shape::block) return diameter;
  return shape == Shape::disc ? pi / 4 * diameter * diameter : pi / 6 * diameter * diameter * diameter;
}

/// m r^2 / 2 for a disc, 2 m r^2 / 5 for a sphere.
inline double moment_of_inertia(Shape shape, double mass, double diameter) {
  return mass * diameter * diameter / (shape == Shape::disc ? 8 : 10);
}

}  // namespace carom
