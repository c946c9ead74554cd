#pragma once

#include <cmath>
#include <cstdint>
#include <random>

#include "math/elementary.hpp"

namespace carom {

/// Random numbers that are the same on every platform. The standard fixes its engines, but not its distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Uniform in [low, high).
  double uniform(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11U) * 0x1p-53);
  }

  /// Gaussian, of mean 0 and variance 1, by Marsaglia's polar method.
  double gaussian() {
    while (true) {
      const double u = uniform(-1, 1);
      const double s = u * u + squared(uniform(-1, 1));
      if (s > 0 && s < 1) return u * std::sqrt(-2 * logarithm(s) / s);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace carom
