#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "carom/vec.hpp"

// The C library's log, sine and atan differ in their last bits from one platform to the next. These use + - * / and
// sqrt alone, so a scene moves the same everywhere.

namespace carom {

/// atan(sqrt(q)) / sqrt(q). For -1 < q < 0 it continues as atanh(sqrt(-q)) / sqrt(-q).
double arctan_ratio(double q);

/// The natural logarithm of x > 0.
double logarithm(double x);

/// The positive y with y^degree = x, for x > 0.
double root(double x, int degree);

struct Angle {
  double cosine = 1;
  double sine = 0;
};

/// The angle of so many whole turns.
Angle angle_of(double turns);
/// Its sine is exactly odd, so mirror images stay so.
Angle angle_in_radians(double radians);

/// A quarter turn anticlockwise.
inline Vec left_of(const Vec& v) { return {-v.y, v.x}; }

/// Anticlockwise in the plane: from a body's axes to the world's.
inline Vec turned(const Vec& v, const Angle& by) {
  return {by.cosine * v.x - by.sine * v.y, by.sine * v.x + by.cosine * v.y};
}
inline Vec turned_back(const Vec& v, const Angle& by) { return turned(v, {by.cosine, -by.sine}); }

/// The largest power of two that is at most x > 0: its exponent without its mantissa.
inline double power_of_two_below(double x) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &x, sizeof x);
  bits &= 0x7FF0'0000'0000'0000U;
  std::memcpy(&x, &bits, sizeof x);
  return x;
}

constexpr double squared(double x) { return x * x; }

inline double largest_component(const Vec& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

inline Vec unit(const Vec& v) { return v / norm(v); }

/// What is left of `v` at right angles to the unit vector `normal`.
inline Vec across(const Vec& normal, const Vec& v) { return v - dot(v, normal) * normal; }

}  // namespace carom
