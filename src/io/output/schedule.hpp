#pragma once

#include <cstdint>
#include <optional>

#include "base/archive.hpp"

namespace carom {

/// When an output is sampled: when it begins, at each whole interval after an origin, and when the run ends.
class Schedule {
 public:
  /// The intervals that come after `now`, which are `every` if it is given and else `span / parts`. Throws InputError
  /// if there are too many in that span.
  Schedule(double origin, double now, double span, std::optional<double> every, double parts);

  /// The time of the next sample on the grid, which may lie past the end.
  [[nodiscard]] double next(double end) const;
  void pass() { ++passed_; }

  void note_sample(double time) { last_ = time; }
  /// Whether a run that stops at `time` needs a sample there.
  [[nodiscard]] bool lacks(double time, double end) const;

  /// Goes on as saved, unless this one was given another interval.
  void transfer(Archive& archive, double span);

 private:
  void check(double span) const;
  [[nodiscard]] double time_of(std::uint64_t sample) const;
  [[nodiscard]] double rounding() const { return 1e-9 * every_; }

  double origin_;
  double every_;
  bool is_chosen_;
  std::uint64_t passed_ = 0;
  double last_ = -1;
};

}  // namespace carom
