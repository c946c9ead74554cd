#include "io/output/pictures/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

int exponent_of(double value) { return static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-12)); }

/// A value whose last digit counts 10^last: 0.25 and 1500, or else 2.5e-7.
std::string tick_label(double value, int last, bool is_scientific) {
  if (value == 0) return "0";
  if (!is_scientific) return fmt::format("{:.{}f}", value, std::max(-last, 0));
  const int exponent = exponent_of(value);
  return fmt::format("{:.{}f}e{}", value / std::pow(10, exponent), std::max(exponent - last, 0), exponent);
}

bool needs_exponent(double low, double high) { return low < 1e-3 || high >= 1e6; }

}  // namespace

Axis::Axis(double low, double high, bool is_log, double margin)
    : is_log_(is_log), low_(low <= high ? scaled(low) : 0), high_(low <= high ? scaled(high) : 1) {
  // What differs by rounding alone is a constant.
  const double size = std::max(std::abs(low_), std::abs(high_));
  const bool is_flat = high_ - low_ <= std::max(1e-11 * (is_log ? size + 1 : size), 1e-290);
  const double spare = !is_flat ? margin * (high_ - low_) : (is_log || size < 1e-280 ? 1 : size / 10);
  low_ -= spare;
  high_ += spare;
  if (is_log && high_ - low_ >= 1) {
    add_decades();
  } else {
    add_even_ticks(is_log ? std::pow(10, low_) : low_, is_log ? std::pow(10, high_) : high_);
  }
}

double Axis::scaled(double value) const { return is_log_ ? std::log10(value) : value; }

/// At 1, 2 or 5 times a power of ten. Long labels get more room.
void Axis::add_even_ticks(double low, double high) {
  const double size = std::max(std::abs(low), std::abs(high));
  const double least_step = (high - low) / (size > 1e4 * (high - low) ? 5 : 9);
  int last = exponent_of(least_step);
  const double leading = least_step / std::pow(10, last);
  if (leading > 5) ++last;
  const double step = (leading > 5 || leading <= 1 ? 1 : (leading > 2 ? 5 : 2)) * std::pow(10, last);
  for (auto n = static_cast<long long>(std::ceil(low / step - 1e-6)); static_cast<double>(n) <= high / step + 1e-6;
       ++n) {
    const double value = static_cast<double>(n) * step;
    ticks_.push_back({value, tick_label(value, last, needs_exponent(size, size))});
  }
}

void Axis::add_decades() {
  const double decades = high_ - low_;
  const auto stride = static_cast<int>(std::ceil(decades / 10));
  const bool is_scientific = needs_exponent(std::pow(10, std::ceil(low_)), std::pow(10, high_));
  for (auto exponent = static_cast<int>(std::floor(low_)); exponent <= high_; ++exponent) {
    for (int digit = 1; digit <= (decades <= 7 ? 9 : 1) && exponent % stride == 0; ++digit) {
      const double value = digit * std::pow(10, exponent);
      if (std::abs(share_of(value) - 0.5) > 0.5 + 1e-9) continue;
      const bool is_labelled = digit == 1 || (decades <= 2.5 && (digit == 2 || digit == 5));
      ticks_.push_back({value, is_labelled ? tick_label(value, exponent, is_scientific) : ""});
    }
  }
}

}  // namespace carom
