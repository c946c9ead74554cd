#include "math/elementary.hpp"

#include "math/constants.hpp"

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

Angle angle_of(double turns) {
  // Whole quarters are taken off exactly, which leaves at most an eighth of a turn for the series.
  const double within_turn = turns - std::floor(turns);
  const double quarters = std::rint(4 * within_turn);
  const double x = 2 * pi * (within_turn - quarters / 4);
  double cosine = 1;
  double sine = 1;
  for (int n = 18; n > 0; n -= 2) {
    cosine = 1 - x * x / (n * (n - 1)) * cosine;
    sine = 1 - x * x / (n * (n + 1)) * sine;
  }
  sine *= x;
  if (quarters == 1) return {-sine, cosine};
  if (quarters == 2) return {-cosine, -sine};
  if (quarters == 3) return {sine, -cosine};
  return {cosine, sine};
}

Angle angle_in_radians(double radians) {
  const Angle angle = angle_of(std::abs(radians) / (2 * pi));
  return {angle.cosine, radians < 0 ? -angle.sine : angle.sine};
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
