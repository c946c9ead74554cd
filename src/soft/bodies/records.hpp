#pragma once

#include "carom/vec.hpp"

// What a slot holds. Kernels load these records whole, so each is four doubles.

namespace carom::soft {

struct alignas(32) Place {
  Vec position;
  double radius = 0;  ///< a shape's reach. NaN in a slot whose body has left, so that it touches nothing
};

/// Serves for spin too, with the moment of inertia as the mass: for a clump, the least.
struct alignas(32) Motion {
  Vec velocity;             ///< half a step behind the position
  double inverse_mass = 0;  ///< 0 for a fixed body
};

/// Serves for torque and angular momentum too.
struct alignas(32) Force {
  Vec sum;
  double unused = 0;

  // All four numbers take part, so that each of these is one instruction.
  friend Force operator+(const Force& a, const Force& b) { return {a.sum + b.sum, a.unused + b.unused}; }
  friend Force operator-(const Force& a, const Force& b) { return {a.sum - b.sum, a.unused - b.unused}; }
};

/// A unit quaternion.
struct alignas(32) Rotation {
  Vec vector;
  double scalar = 1;

  static Rotation of(const Quaternion& q) { return {{q.x, q.y, q.z}, q.w}; }
  [[nodiscard]] Quaternion quaternion() const { return {scalar, vector.x, vector.y, vector.z}; }
};

/// How a body differs from a ball of radius 1.
struct alignas(32) Build {
  double second_share = 1;  ///< its least principal moment, over the middle one
  double third_share = 1;   ///< and over the greatest
  double lever = 0;         ///< from its centre to the farthest centre of a sphere
  double scale = 1;         ///< of its Form
};

}  // namespace carom::soft
