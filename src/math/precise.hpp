#pragma once

#include "carom/vec.hpp"

namespace carom {

/// A running total of about 32 digits, held as a double and its rounding error. As a clock it tells apart two
/// collisions 1e-20 apart after a year; as a ledger entry it takes a billion small terms without drift.
class Precise {
 public:
  constexpr Precise(double value = 0) : high_(value) {}
  constexpr Precise(double value, double rest) : high_(value), low_(rest) {}

  [[nodiscard]] constexpr double value() const { return high_; }
  /// What `value` leaves out.
  [[nodiscard]] constexpr double rest() const { return low_; }

  /// Knuth's two-sum. The term must be finite.
  constexpr Precise& operator+=(double term) {
    const double sum = high_ + term;
    const double taken = sum - high_;
    const double error = (high_ - (sum - taken)) + (term - taken) + low_;
    high_ = sum + error;
    low_ = error - (high_ - sum);
    return *this;
  }

  friend constexpr Precise operator+(Precise total, double term) { return total += term; }
  friend constexpr double operator-(const Precise& a, const Precise& b) {
    return (a.high_ - b.high_) + (a.low_ - b.low_);
  }
  friend constexpr bool operator<(const Precise& a, const Precise& b) {
    return a.high_ < b.high_ || (a.high_ == b.high_ && a.low_ < b.low_);
  }
  friend constexpr bool operator==(const Precise&, const Precise&) = default;

 private:
  double high_;
  double low_ = 0;
};

struct PreciseVec {
  Precise x;
  Precise y;
  Precise z;

  [[nodiscard]] constexpr Vec value() const { return {x.value(), y.value(), z.value()}; }

  constexpr PreciseVec& operator+=(const Vec& term) {
    x += term.x;
    y += term.y;
    z += term.z;
    return *this;
  }

  friend constexpr Vec operator-(const PreciseVec& a, const PreciseVec& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
};

}  // namespace carom
