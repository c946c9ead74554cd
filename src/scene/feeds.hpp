#pragma once

#include <array>

#include "carom/scene.hpp"
#include "scene/keys/key_path.hpp"

// What a fill's keys say of how many bodies it has, how large they are, and when they come.

namespace carom {

inline bool is_poured(const Fill& fill) { return fill.rate || fill.mass_rate; }
inline bool has_sieve(const Fill& fill) { return !fill.sieve.sizes.empty() || !fill.sieve.passing.empty(); }

/// It has as many bodies as its rate comes to between `start` and `until`.
inline bool is_measured_by_time(const Fill& fill) {
  return is_poured(fill) && fill.until && fill.count == 0 && !fill.total_mass && !fill.packing;
}
/// Whether `count` says how many bodies it has.
inline bool is_counted(const Fill& fill) { return !fill.total_mass && !fill.packing && !is_measured_by_time(fill); }
inline bool is_empty(const Fill& fill) { return is_counted(fill) && fill.count == 0; }
/// Whether the summary tells what came of it.
inline bool is_feed(const Fill& fill) { return !is_counted(fill) || has_sieve(fill) || fill.mass_rate; }

/// The smallest and the largest diameter that a checked fill may give. Zeros leave a named shape as it is written.
std::array<double, 2> diameter_range(const Fill& fill);

/// Of a checked sieve: 1, or 100 if it is in percent.
double whole_of(const Fill::Sieve& sieve);

/// Refuses a fill whose keys are at odds with each other.
void check_feed(const Scene& scene, std::size_t index);

/// Throws InputError if the path is the rate or a time of a pour that has no other measure.
void refuse_retiming_of_open_pour(const Scene& scene, const KeyPath& path);

}  // namespace carom
