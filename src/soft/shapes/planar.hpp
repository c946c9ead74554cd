// Vectors of two components for the narrow phase of shapes, and numbers that carry their gradient.
#pragma once

#include <cmath>

#include "carom/vec.hpp"
#include "math/elementary.hpp"

namespace carom::soft {

template <class Number>
struct Planar {
  Number x{};
  Number y{};
};

using Vec2 = Planar<double>;

inline Vec2 in_plane(const Vec& v) { return {v.x, v.y}; }
inline Vec in_space(const Vec2& v) { return {v.x, v.y}; }

/// A number with its derivatives by a body's shift and by its turn: forward differentiation.
struct Dual {
  double value = 0;
  double by_x = 0;
  double by_y = 0;
  double by_turn = 0;

  /// f(this), given f and its slope.
  [[nodiscard]] Dual through(double f, double slope) const { return {f, slope * by_x, slope * by_y, slope * by_turn}; }

  friend Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.by_x + b.by_x, a.by_y + b.by_y, a.by_turn + b.by_turn};
  }
  friend Dual operator*(const Dual& a, const Dual& b) {
    return a.through(a.value * b.value, b.value) + b.through(0, a.value);
  }
  friend Dual operator/(const Dual& a, const Dual& b) {
    const double ratio = a.value / b.value;
    return a.through(ratio, 1 / b.value) + b.through(0, -ratio / b.value);
  }
  friend Dual operator-(const Dual& a) { return a.through(-a.value, -1); }
  friend Dual operator-(const Dual& a, const Dual& b) { return a + -b; }
  friend Dual operator+(double a, const Dual& b) { return b.through(a + b.value, 1); }
  friend Dual operator-(double a, const Dual& b) { return b.through(a - b.value, -1); }
  friend Dual operator-(const Dual& a, double b) { return a.through(a.value - b, 1); }
  friend Dual operator*(double a, const Dual& b) { return b.through(a * b.value, a); }
  friend Dual operator*(const Dual& a, double b) { return b * a; }
};

inline double value_of(double number) { return number; }
inline double value_of(const Dual& number) { return number.value; }
inline double root_of(double number) { return std::sqrt(number); }
inline Dual root_of(const Dual& number) {
  const double root = std::sqrt(number.value);
  return number.through(root, 0.5 / root);
}

template <class A, class B>
auto operator+(const Planar<A>& a, const Planar<B>& b) -> Planar<decltype(a.x + b.x)> {
  return {a.x + b.x, a.y + b.y};
}
template <class A, class B>
auto operator-(const Planar<A>& a, const Planar<B>& b) -> Planar<decltype(a.x - b.x)> {
  return {a.x - b.x, a.y - b.y};
}
template <class A>
Planar<A> operator-(const Planar<A>& a) {
  return {-a.x, -a.y};
}
template <class A, class B>
auto operator*(const A& factor, const Planar<B>& v) -> Planar<decltype(factor * v.x)> {
  return {factor * v.x, factor * v.y};
}
template <class A, class B>
auto inner(const Planar<A>& a, const Planar<B>& b) {
  return a.x * b.x + a.y * b.y;
}
/// The cross product's one component.
template <class A, class B>
auto wedge(const Planar<A>& a, const Planar<B>& b) {
  return a.x * b.y - a.y * b.x;
}
template <class A>
A length_of(const Planar<A>& v) {
  return root_of(inner(v, v));
}
template <class A>
Planar<A> direction_of(const Planar<A>& v) {
  const A length = length_of(v);
  return {v.x / length, v.y / length};
}
/// A quarter turn anticlockwise.
template <class A>
Planar<A> ahead_of(const Planar<A>& v) {
  return {-v.y, v.x};
}
inline Vec2 rotated(const Vec2& v, const Angle& by) {
  return {by.cosine * v.x - by.sine * v.y, by.sine * v.x + by.cosine * v.y};
}
inline Vec2 rotated_back(const Vec2& v, const Angle& by) { return rotated(v, {by.cosine, -by.sine}); }

}  // namespace carom::soft
