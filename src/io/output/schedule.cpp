#include "io/output/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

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

void Schedule::save(NoteWriter& notes) const {
  notes.number(origin_);
  notes.number(every_);
  notes.count(is_chosen_ ? 1 : 0);
  notes.count(passed_);
  notes.number(last_);
}

void Schedule::restore(NoteReader& notes, double span) {
  Schedule saved = *this;
  saved.origin_ = notes.number();
  saved.every_ = notes.number();
  saved.is_chosen_ = notes.count() != 0;
  saved.passed_ = notes.count();
  saved.last_ = last_ = notes.number();
  if (is_chosen_ || every_ == saved.every_) *this = saved;
  check(span);
}

}  // namespace carom
