#pragma once

#include <algorithm>
#include <cmath>

#include "carom/vec.hpp"

// The C library's log and atan differ in their last bits from one platform to the next. These use + - * / and sqrt
// alone, so a scene moves the same everywhere.

namespace carom {

/// atan(sqrt(q)) / sqrt(q). For -1 < q < 0 it continues as atanh(sqrt(-q)) / sqrt(-q).
double arctan_ratio(double q);

/// The natural logarithm of x > 0.
double logarithm(double x);

/// The positive y with y^degree = x, for x > 0.
double root(double x, int degree);

/// The largest power of two that is at most x > 0.
inline double power_of_two_below(double x) { return std::ldexp(1.0, std::ilogb(x)); }

constexpr double squared(double x) { return x * x; }

inline double largest_component(const Vec& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

}  // namespace carom
