#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace carom {

/// c[0] + c[1] s + c[2] s^2 + ... The coefficients from `size` on are zero.
template <int Capacity>
struct PolynomialOf {
  std::array<double, Capacity> c{};
  int size = 1;

  double& operator[](int k) { return c[k]; }
  double operator[](int k) const { return c[k]; }

  [[nodiscard]] double at(double s) const {
    double value = 0;
    for (int k = size - 1; k >= 0; --k) value = value * s + c[k];
    return value;
  }

  [[nodiscard]] double slope_at(double s) const {
    double slope = 0;
    for (int k = size - 1; k >= 1; --k) slope = slope * s + k * c[k];
    return slope;
  }

  /// Both of the above, in the time of one.
  [[nodiscard]] std::array<double, 2> value_and_slope_at(double s) const {
    double value = c[size - 1];
    double slope = 0;
    for (int k = size - 2; k >= 0; --k) {
      slope = slope * s + value;
      value = value * s + c[k];
    }
    return {value, slope};
  }

  /// The integral from 0 to s.
  [[nodiscard]] double integral_to(double s) const {
    double sum = 0;
    for (int k = size - 1; k >= 0; --k) sum = sum * s + c[k] / (k + 1);
    return sum * s;
  }

  /// The most that the value can change between 0 and s.
  [[nodiscard]] double swing_to(double s) const {
    double bound = 0;
    for (int k = size - 1; k >= 1; --k) bound = (bound + std::abs(c[k])) * s;
    return bound;
  }

  [[nodiscard]] PolynomialOf derivative() const {
    PolynomialOf slope;
    slope.size = std::max(size - 1, 1);
    for (int k = 1; k < size; ++k) slope[k - 1] = k * c[k];
    return slope;
  }

  /// p(s) becomes p(s + offset).
  void shift(double offset) {
    if (offset == 0) return;
    for (int done = 0; done < size - 1; ++done) {
      for (int k = size - 2; k >= done; --k) c[k] += offset * c[k + 1];
    }
  }

  /// p(s) becomes p(factor s).
  void stretch(double factor) {
    if (factor == 1) return;
    double power = 1;
    for (int k = 1; k < size; ++k) c[k] *= (power *= factor);
  }

  /// Adds `weight` times another polynomial.
  template <int Other>
  void add(double weight, const PolynomialOf<Other>& other) {
    static_assert(Other <= Capacity);
    size = std::max(size, other.size);
    for (int k = 0; k < other.size; ++k) c[k] += weight * other[k];
  }

  /// Keeps the first `count` coefficients, less any zeros at their end.
  void keep(int count) {
    std::fill(c.begin() + count, c.begin() + std::max(size, count), 0);
    size = count;
    while (size > 1 && c[size - 1] == 0) --size;
  }
};

constexpr int taylor_order = 24;

/// One coordinate of a path, as a Taylor series.
using Series = PolynomialOf<taylor_order + 1>;

/// Has room for the product of two series.
using Polynomial = PolynomialOf<2 * taylor_order + 1>;

/// Coefficient k of the product a b.
inline double product_term(const Series& a, const Series& b, int k) {
  double sum = 0;
  for (int j = 0; j <= k; ++j) sum += a[j] * b[k - j];
  return sum;
}

/// Adds the whole product a b to `sum`.
inline void add_product(Polynomial& sum, const Series& a, const Series& b) {
  sum.size = std::max(sum.size, a.size + b.size - 1);
  for (int i = 0; i < a.size; ++i) {
    for (int j = 0; j < b.size; ++j) sum[i + j] += a[i] * b[j];
  }
}

/// The integral of a b from 0 to s.
inline double integral_of_product(const Series& a, const Series& b, double s) {
  Polynomial product;
  add_product(product, a, b);
  return product.integral_to(s);
}

/// Coefficient k of y = x^exponent, given those before it; from x y' = exponent x' y.
inline double power_term(const Series& x, const Series& y, double exponent, int k) {
  double sum = 0;
  for (int j = 0; j < k; ++j) sum += (exponent * (k - j) - j) * x[k - j] * y[j];
  return sum / (k * x[0]);
}

}  // namespace carom
