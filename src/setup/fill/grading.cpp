#include "setup/fill/grading.hpp"

#include <algorithm>
#include <utility>

#include "scene/feeds.hpp"

// Sizes that were drawn at random would miss a sieve curve by the scatter of its few coarse bodies. So each fraction is
// cut into strata of one body each, which has the stratum's mass, and the curve is then met to within one body.

namespace carom {
namespace {

double whole_power(double x, int power) {
  double product = 1;
  for (int k = 0; k < std::abs(power); ++k) product *= x;
  return power < 0 ? 1 / product : product;
}

/// The integral of d^power over log(d).
double log_integral(double small, double large, int power) {
  if (power == 0) return logarithm(large / small);
  return (whole_power(large, power) - whole_power(small, power)) / power;
}

}  // namespace

double Measure::of(double diameter) const { return factor * whole_power(diameter, power); }

Grading::Grading(const Fill::Sieve& sieve, int mass_power) : mass_power_(mass_power) {
  double number = 0;
  for (std::size_t k = 1; k < sieve.sizes.size(); ++k) {
    const double mass = std::abs(sieve.passing[k] - sieve.passing[k - 1]) / whole_of(sieve);
    if (mass == 0) continue;
    Fraction fraction{std::min(sieve.sizes[k - 1], sieve.sizes[k]), std::max(sieve.sizes[k - 1], sieve.sizes[k]), 0};
    fraction.share = mass / mean_in(fraction, {1, mass_power});
    number += fraction.share;
    fractions_.push_back(fraction);
  }
  for (Fraction& fraction : fractions_) fraction.share /= number;
  if (sieve.sizes.front() < sieve.sizes.back()) std::reverse(fractions_.begin(), fractions_.end());
}

double Grading::mean_in(const Fraction& fraction, const Measure& measure) const {
  // Between sizes this close, the integrals would be all rounding.
  if (fraction.large < fraction.small * (1 + 1e-6)) return measure.of((fraction.small + fraction.large) / 2);
  return measure.factor * (log_integral(fraction.small, fraction.large, measure.power - mass_power_) /
                           log_integral(fraction.small, fraction.large, -mass_power_));
}

double Grading::mean(const Measure& measure) const {
  // Simpson's rule is exact for the mean of a cubic.
  if (fractions_.empty())
    return (measure.of(range_[0]) + 4 * measure.of((range_[0] + range_[1]) / 2) + measure.of(range_[1])) / 6;
  double sum = 0;
  for (const Fraction& fraction : fractions_) sum += fraction.share * mean_in(fraction, measure);
  return sum;
}

void Grading::add_strata(const Fraction& fraction, std::size_t count, std::vector<double>& diameters) const {
  const double first = whole_power(fraction.large, -mass_power_);
  const double width = (whole_power(fraction.small, -mass_power_) - first) / static_cast<double>(count);
  for (std::size_t k = 0; k < count; ++k) {
    // The mean of 1/u from u to u + width is log(1 + width/u) / width, which as an atanh keeps its digits.
    const double low = first + width * static_cast<double>(k);
    const double middle = low + width / 2;
    const double mean =
        width > low ? logarithm(1 + width / low) / width : arctan_ratio(-squared(width / (2 * middle))) / middle;
    diameters.push_back(std::clamp(root(mean, mass_power_), fraction.small, fraction.large));
  }
}

std::vector<double> Grading::draw(const Measure& measure, double total, Random& random) const {
  std::vector<double> diameters;
  const double count = total / mean(measure);
  diameters.reserve(static_cast<std::size_t>(count) + 1);
  if (fractions_.empty()) {
    for (double left = total; left > 0;) {
      const double diameter = random.uniform(range_[0], range_[1]);
      if (measure.of(diameter) > 2 * left) break;
      diameters.push_back(diameter);
      left -= measure.of(diameter);
    }
    return diameters;
  }

  // What whole bodies leave of a fraction goes to the next finer one.
  double owed = 0;
  double left = total;
  for (const Fraction& fraction : fractions_) {
    const double each = mean_in(fraction, measure);
    const bool is_last = &fraction == &fractions_.back();
    owed = is_last ? left : owed + count * fraction.share * each;
    const double most = is_last ? infinity : std::floor(left / each);
    const double bodies = std::max(std::min(std::floor(owed / each + 0.5), most), 0.0);
    add_strata(fraction, static_cast<std::size_t>(bodies), diameters);
    owed -= bodies * each;
    left -= bodies * each;
  }
  return diameters;
}

void shuffle(std::vector<double>& diameters, Random& random) {
  for (std::size_t left = diameters.size(); left > 1; --left) {
    const auto drawn = static_cast<std::size_t>(random.uniform(0, static_cast<double>(left)));
    std::swap(diameters[left - 1], diameters[std::min(drawn, left - 1)]);
  }
}

/// Multiples of the golden ratio fall more evenly round a circle than those of any other number.
void interleave(std::vector<double>& diameters, Random& random) {
  constexpr double golden = 0.6180339887498949;
  std::vector<std::pair<double, double>> turns;
  turns.reserve(diameters.size());
  double turn = random.uniform(0, 1);
  for (const double diameter : diameters) {
    turns.emplace_back(turn, diameter);
    turn += turn + golden < 1 ? golden : golden - 1;
  }
  std::sort(turns.begin(), turns.end());
  for (std::size_t k = 0; k < turns.size(); ++k) diameters[k] = turns[k].second;
}

}  // namespace carom
