#include "math/elementary.hpp"

namespace carom {

double arctan_ratio(double q) {
  // Halve the angle, by tan(a/2) = tan(a) / (1 + sqrt(1 + tan(a)^2)), until the series is short.
  double factor = 1;
  while (std::abs(q) > 0.03) {
    const double shrink = 1 + std::sqrt(1 + q);
    factor *= 2 / shrink;
    q /= shrink * shrink;
  }
  double series = 0;
  for (int n = 10; n >= 0; --n) series = 1.0 / (2 * n + 1) - q * series;
  return factor * series;
}

double logarithm(double x) {
  constexpr double log_of_two = 0.6931471805599453;
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < 0.7071) {
    mantissa *= 2;
    --exponent;
  }
  // log(m) = 2 atanh(z)
  const double z = (mantissa - 1) / (mantissa + 1);
  return exponent * log_of_two + 2 * z * arctan_ratio(-z * z);
}

double root(double x, int degree) {
  // Newton's method falls steadily from any start above the root.
  double y = std::ldexp(1.0, std::ilogb(x) / degree + 2);
  while (true) {
    double quotient = x;
    for (int k = 1; k < degree; ++k) quotient /= y;
    const double next = ((degree - 1) * y + quotient) / degree;
    if (!(next < y)) return y;
    y = next;
  }
}

}  // namespace carom
