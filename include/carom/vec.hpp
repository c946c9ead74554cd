#pragma once

#include <cmath>

namespace carom {

/// A point or direction. Scenes of one or two dimensions leave the later components at zero.
struct Vec {
  double x = 0;
  double y = 0;
  double z = 0;

  constexpr double& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  constexpr double operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  friend constexpr bool operator==(const Vec&, const Vec&) = default;
};

constexpr Vec operator+(const Vec& a, const Vec& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec operator-(const Vec& a, const Vec& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec operator-(const Vec& a) { return Vec{} - a; }
constexpr Vec operator*(double scale, const Vec& a) { return {scale * a.x, scale * a.y, scale * a.z}; }
constexpr Vec operator/(const Vec& a, double scale) { return {a.x / scale, a.y / scale, a.z / scale}; }
constexpr Vec& operator+=(Vec& a, const Vec& b) { return a = a + b; }
constexpr Vec& operator-=(Vec& a, const Vec& b) { return a = a - b; }

constexpr double dot(const Vec& a, const Vec& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec cross(const Vec& a, const Vec& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr double squared(const Vec& a) { return dot(a, a); }
inline double norm(const Vec& a) { return std::sqrt(squared(a)); }

/// How a body is turned in space, from its own axes to the world's. It has unit length.
struct Quaternion {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;

  friend constexpr bool operator==(const Quaternion&, const Quaternion&) = default;
};

/// From a body's own axes to the world's.
constexpr Vec rotated(const Vec& v, const Quaternion& by) {
  const Vec axis{by.x, by.y, by.z};
  const Vec twice = 2 * cross(axis, v);
  return v + by.w * twice + cross(axis, twice);
}

}  // namespace carom
