#pragma once

#include "carom/vec.hpp"
#include "math/polynomial.hpp"

namespace carom {

/// A vector as a Taylor series. Terms from `size` on mean nothing.
struct VecSeries {
  std::array<Vec, taylor_order + 1> c;
  int size = 1;

  Vec& operator[](int k) { return c[k]; }
  const Vec& operator[](int k) const { return c[k]; }

  [[nodiscard]] Vec at(double s) const {
    Vec value;
    for (int k = size - 1; k >= 0; --k) value = s * value + c[k];
    return value;
  }

  /// The integral from 0 to s.
  [[nodiscard]] Vec integral_to(double s) const {
    Vec sum;
    for (int k = size - 1; k >= 0; --k) sum = s * sum + c[k] / (k + 1);
    return s * sum;
  }

  /// p(s) becomes p(factor s).
  void stretch(double factor) {
    double power = 1;
    for (int k = 1; k < size; ++k) c[k] = (power *= factor) * c[k];
  }

  /// Keeps the first `count` terms, less any zeros at their end.
  void keep(int count) {
    size = count;
    while (size > 1 && c[size - 1] == Vec{}) --size;
  }
};

/// The series whose first `count` terms are term(k).
template <class Term>
Series series_of(int count, const Term& term) {
  Series series;
  for (int k = 0; k < count; ++k) series[k] = term(k);
  series.keep(count);
  return series;
}

/// The vector with these two components.
inline VecSeries in_the_plane(const Series& x, const Series& y) {
  VecSeries v;
  for (int k = 0; k < std::max(x.size, y.size); ++k) v[k] = {x[k], y[k]};
  v.keep(std::max(x.size, y.size));
  return v;
}

// Term k of a product. Terms of `a` before `first` are left out.

inline double dot_term(const VecSeries& a, const VecSeries& b, int k, int first = 0) {
  Vec sum;
  for (int j = first; j <= k; ++j) sum += {a[j].x * b[k - j].x, a[j].y * b[k - j].y, a[j].z * b[k - j].z};
  return sum.x + sum.y + sum.z;
}

inline Vec cross_term(const VecSeries& a, const VecSeries& b, int k, int first = 0) {
  Vec sum;
  for (int j = first; j <= k; ++j) sum += cross(a[j], b[k - j]);
  return sum;
}

inline Vec product_term(const Series& a, const VecSeries& b, int k, int first = 0) {
  Vec sum;
  for (int j = first; j <= k; ++j) sum += a[j] * b[k - j];
  return sum;
}

/// The direction v / |v| of a series v, term by term.
class DirectionSeries {
 public:
  /// Term k, from those of v up to k.
  const Vec& extend(const VecSeries& v, int k) {
    length_squared_[k] = dot_term(v, v, k);
    inverse_length_[k] =
        k == 0 ? 1 / std::sqrt(length_squared_[0]) : power_term(length_squared_, inverse_length_, -0.5, k);
    return direction_[k] = product_term(inverse_length_, v, k);
  }

  [[nodiscard]] const VecSeries& direction() const { return direction_; }
  /// It shows where v will vanish, even if the direction does not.
  [[nodiscard]] const Series& inverse_length() const { return inverse_length_; }

 private:
  Series length_squared_;
  Series inverse_length_;
  VecSeries direction_;
};

/// What is left of a series v at right angles to a series of unit normals, term by term.
class AcrossSeries {
 public:
  /// Term k, from those of both up to k.
  Vec extend(const VecSeries& normal, const VecSeries& v, int k) {
    along_[k] = dot_term(normal, v, k);
    return v[k] - product_term(along_, normal, k);
  }

 private:
  Series along_;
};

}  // namespace carom
