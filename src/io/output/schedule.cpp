#include "io/output/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

#include "carom/error.hpp"

namespace carom {

Schedule::Schedule(double origin, double now, double span, std::optional<double> every, double parts)
    : origin_(every ? origin : now), every_(every.value_or(span > 0 ? span / parts : 1)), is_chosen_(!every) {
  check(span + (now - origin_));
  passed_ = static_cast<std::uint64_t>(std::max((now - origin_) / every_ - 1, 0.0));
  while (time_of(passed_) <= now + rounding()) ++passed_;
}

void Schedule::check(double span) const {
  constexpr double most_rows = 1e9;
  if (every_ > 0 && std::isfinite(every_) && span / every_ <= most_rows) return;
  throw InputError(fmt::format("--every {} must be a time above 0 that gives at most {:g} rows.", every_, most_rows));
}

double Schedule::time_of(std::uint64_t sample) const {
  // Fifteen digits give 0.3, where the product is 0.30000000000000004.
  const double product = origin_ + static_cast<double>(sample) * every_;
  return parse_number(fmt::format("{:.15g}", product)).value_or(product);
}

double Schedule::next(double end) const {
  // An interval that was given keeps to its grid, since a later run may go on past this end.
  const double time = time_of(passed_);
  return is_chosen_ && std::abs(time - end) < rounding() ? end : time;
}

bool Schedule::lacks(double time, double end) const {
  const bool is_end_of_grid = time == end && passed_ > 1 && time - last_ < rounding();
  return time != last_ && !is_end_of_grid;
}

void Schedule::transfer(Archive& archive, double span) {
  Schedule saved = *this;
  std::uint64_t is_chosen = is_chosen_ ? 1 : 0;
  archive(saved.origin_, saved.every_, is_chosen, saved.passed_, last_);
  if (!archive.is_reading()) return;
  saved.is_chosen_ = is_chosen != 0;
  saved.last_ = last_;
  if (is_chosen_ || every_ == saved.every_) *this = saved;
  check(span);
}

}  // namespace carom
