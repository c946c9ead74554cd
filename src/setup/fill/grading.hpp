#pragma once

#include <vector>

#include "carom/scene.hpp"
#include "math/random.hpp"

namespace carom {

/// What each body counts for: factor x diameter^power. That is 1 for a count, and else its mass or its volume.
struct Measure {
  double factor = 1;
  int power = 0;

  [[nodiscard]] double of(double diameter) const;
};

/// The sizes of a fill's bodies: even over a range, or along a sieve curve.
class Grading {
 public:
  explicit Grading(const std::array<double, 2>& range) : range_(range) {}
  /// A body's mass goes as its diameter to `mass_power`.
  Grading(const Fill::Sieve& sieve, int mass_power);

  /// The mean over all bodies.
  [[nodiscard]] double mean(const Measure& measure) const;

  /// Diameters whose measures add up to `total`, as nearly as whole bodies can. Those of a sieve are from the largest
  /// down.
  [[nodiscard]] std::vector<double> draw(const Measure& measure, double total, Random& random) const;

 private:
  /// What stays between two sieves. Its mass is even in log(d), so its number is even in d^-mass_power.
  struct Fraction {
    double small;
    double large;
    double share;  ///< of the bodies, by number
  };

  [[nodiscard]] double mean_in(const Fraction& fraction, const Measure& measure) const;
  void add_strata(const Fraction& fraction, std::size_t count, std::vector<double>& diameters) const;

  std::array<double, 2> range_{};
  int mass_power_ = 0;
  std::vector<Fraction> fractions_;  ///< the coarsest first
};

/// Every order is as likely as any other.
void shuffle(std::vector<double>& diameters, Random& random);
/// Puts sorted diameters in an order of which every stretch has its share of each size.
void interleave(std::vector<double>& diameters, Random& random);

}  // namespace carom
