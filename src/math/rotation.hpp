#pragma once

#include <array>
#include <cmath>

#include "carom/vec.hpp"
#include "math/elementary.hpp"

// Turning in space.

namespace carom {

/// `b` first, and then `a`.
constexpr Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
          a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

constexpr Quaternion inverse(const Quaternion& q) { return {q.w, -q.x, -q.y, -q.z}; }
constexpr Vec rotated_back(const Vec& v, const Quaternion& by) { return rotated(v, inverse(by)); }

inline double length_of(const Quaternion& q) { return std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z); }

/// One that has unit length to rounding is left as it is, so that writing it and reading it back changes no bit.
inline Quaternion normalised(const Quaternion& q) {
  const double length = length_of(q);
  if (std::abs(length - 1) < 1e-15) return q;
  return {q.w / length, q.x / length, q.y / length, q.z / length};
}

/// About a vector, by its length in radians.
inline Quaternion rotation_by(const Vec& turn) {
  const double radians = norm(turn);
  if (radians == 0) return {};
  const Angle half = angle_in_radians(radians / 2);
  const Vec axis = half.sine / radians * turn;
  return {half.cosine, axis.x, axis.y, axis.z};
}

/// The inverse of that, by half a turn at most.
Vec turn_of(const Quaternion& rotation);

/// As atan2, for a point that is not on the negative x axis.
double arctangent(double y, double x);

/// A symmetric matrix, by its rows.
struct Tensor {
  std::array<Vec, 3> rows{};

  /// (a b^T + b a^T) / 2
  static Tensor product(const Vec& a, const Vec& b) {
    return {{(a.x * b + b.x * a) / 2, (a.y * b + b.y * a) / 2, (a.z * b + b.z * a) / 2}};
  }
  static Tensor diagonal(double value) { return {{Vec{value, 0, 0}, Vec{0, value, 0}, Vec{0, 0, value}}}; }

  [[nodiscard]] double trace() const { return rows[0].x + rows[1].y + rows[2].z; }

  friend Tensor operator+(const Tensor& a, const Tensor& b) {
    return {{a.rows[0] + b.rows[0], a.rows[1] + b.rows[1], a.rows[2] + b.rows[2]}};
  }
  friend Tensor operator*(double scale, const Tensor& a) {
    return {{scale * a.rows[0], scale * a.rows[1], scale * a.rows[2]}};
  }
  friend Tensor operator-(const Tensor& a, const Tensor& b) { return a + -1 * b; }
  Tensor& operator+=(const Tensor& other) { return *this = *this + other; }
};

/// A tensor's eigenvalues, least first, and the rotation that takes x, y and z to their directions.
struct PrincipalAxes {
  Vec values;
  Quaternion axes;
};

PrincipalAxes principal_axes_of(const Tensor& tensor);

}  // namespace carom
