#pragma once

#include <array>
#include <cmath>

#include "math/constants.hpp"
#include "math/elementary.hpp"

namespace carom::soft {

/// As angle_in_radians, to rounding. Every shape needs one in every step, so it has no division and no branch.
inline Angle turn_by(double radians) {
  constexpr std::size_t terms = 18;
  static constexpr auto series = [] {  // 1 / n!, with the signs of the cosine's and the sine's terms
    std::array<double, terms> coefficients{1, 1};
    for (std::size_t n = 2; n < terms; ++n) coefficients[n] = -coefficients[n - 2] / static_cast<double>(n * (n - 1));
    return coefficients;
  }();
  const auto nearest_whole = [](double x) { return (x + 0x1.8p52) - 0x1.8p52; };
  const double turns = radians * (0.5 / pi);
  const double in_quarters = 4 * (turns - nearest_whole(turns));
  const double quarters = nearest_whole(in_quarters);  // from -2 to 2
  const double x = pi / 2 * (in_quarters - quarters);
  double cosine = 0;
  double sine = 0;
  for (std::size_t n = terms; n > 0; n -= 2) {
    cosine = series[n - 2] + x * x * cosine;
    sine = series[n - 1] + x * x * sine;
  }
  sine *= x;
  const double whole_cosine = 1 - std::abs(quarters);
  const double whole_sine = quarters * (2 - std::abs(quarters));
  return {whole_cosine * cosine - whole_sine * sine, whole_sine * cosine + whole_cosine * sine};
}

}  // namespace carom::soft
