#pragma once

#include <algorithm>
#include <tuple>

#include "base/index.hpp"
#include "geometry/region.hpp"

namespace carom {

/// How much of a pour is due by any time: a number of bodies, or a mass.
struct Timetable {
  double rate = 0;
  bool is_by_mass = false;
  double start = 0;
  double until = infinity;
  // The last edit of those.
  double edited_at = 0;
  double due_at_edit = 0;

  static Timetable of(const Fill& fill) {
    return {fill.mass_rate.value_or(fill.rate.value_or(0)), fill.mass_rate.has_value(), fill.start,
            fill.until.value_or(infinity)};
  }

  [[nodiscard]] double due_by(double time) const {
    return due_at_edit + rate * std::max(std::min(time, until) - std::max(start, edited_at), 0.0);
  }
  [[nodiscard]] bool has_settings_of(const Timetable& other) const {
    return std::tie(rate, is_by_mass, start, until) == std::tie(other.rate, other.is_by_mass, other.start, other.until);
  }
  /// Whether its rate says it all.
  [[nodiscard]] bool is_steady() const { return has_settings_of({rate}) && edited_at == 0; }
};

/// A fill that enters one body at a time. Each is due once all before it are, and half of itself.
struct Pour {
  std::size_t fill = 0;
  Index first = 0;
  Index count = 0;
  Timetable timetable;
  Region region;
};

/// The bodies of a fill for which `is_feed`.
struct Feed {
  Index fill = 0;
  Index first = 0;
  Index count = 0;
};

}  // namespace carom
