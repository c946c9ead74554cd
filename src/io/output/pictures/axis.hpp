#pragma once

#include <string>
#include <vector>

namespace carom {

/// One axis of a plot: a range, and round numbers along it.
class Axis {
 public:
  struct Tick {
    double value = 0;
    std::string label;  ///< empty for a minor one
  };

  /// Holds the values from `low` to `high`, with `margin` of their span to spare at each end. If `low` is above `high`
  /// there are no values.
  Axis(double low, double high, bool is_log, double margin);

  /// 0 at the low end and 1 at the high one.
  [[nodiscard]] double share_of(double value) const { return (scaled(value) - low_) / (high_ - low_); }
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  [[nodiscard]] double scaled(double value) const;
  void add_even_ticks(double low, double high);
  void add_decades();

  bool is_log_;
  double low_;
  double high_;
  std::vector<Tick> ticks_;
};

}  // namespace carom
