#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "carom/lesson.hpp"
#include "math/random.hpp"
#include "scene/check.hpp"
#include "scene/keys/key_path.hpp"
#include "simulation/check_lesson.hpp"

// The combinations of the ranges' values are numbered, and student s takes number (offset + s × stride) mod N. A stride
// that is prime to N visits each once before any comes again. Teachers keep answer keys, so none of this may change.

namespace carom {
namespace {

/// Keeps products within 64 bits. Further ranges are numbered afresh.
constexpr std::uint64_t most_combinations = std::uint64_t{1} << 32U;

std::uint64_t combination_for(std::uint64_t student, std::uint64_t count, KeyedRandom& random) {
  const auto draw = [&](double low, double high) {
    return static_cast<std::uint64_t>(random.uniform(low, high) * static_cast<double>(count));
  };
  std::uint64_t stride = draw(0.35, 0.41);  // near the golden section, so that neighbours lie far apart
  while (std::gcd(stride, count) != 1) ++stride;
  return (draw(0, 1) + student % count * stride) % count;
}

/// 0.3, and not 0.1 + 2 × 0.1: a student must get the number that is shown.
double value_in(const ValueRange& range, std::uint64_t steps) {
  const double value = range.min + static_cast<double>(steps) * range.step;
  if (std::abs(value) < 1e-9 * range.step) return 0;
  return std::min(parse_number(fmt::format("{:.12g}", value)).value_or(value), range.max);
}

}  // namespace

std::vector<double> values_for(const Scene& scene, std::int64_t student) {
  if (student < 1 || student > last_student)
    throw InputError(fmt::format("a student's number must be a whole number from 1 to {}.", last_student));
  Scene checked = scene;
  check_scene(checked);
  check_ranges(checked);

  const std::vector<ValueRange>& ranges = scene.ranges;
  KeyedRandom random{static_cast<std::uint64_t>(scene.run.seed)};
  std::vector<double> values;
  while (values.size() < ranges.size()) {
    std::size_t end = values.size();
    std::uint64_t count = 1;
    for (; end < ranges.size() && count * count_of(ranges[end]) < most_combinations; ++end)
      count *= count_of(ranges[end]);
    std::uint64_t combination = combination_for(student, count, random);
    while (values.size() < end) {
      const ValueRange& range = ranges[values.size()];
      values.push_back(value_in(range, combination % count_of(range)));
      combination /= count_of(range);
    }
  }
  return values;
}

Scene for_student(Scene scene, std::int64_t student) {
  const std::vector<double> values = values_for(scene, student);
  const std::string source = fmt::format("student {}", student);
  for (std::size_t i = 0; i < values.size(); ++i) scene.set(std::string(scene.ranges[i].path), values[i], source);
  return scene;
}

bool is_ranged(const Scene& scene, std::string_view path) {
  const KeyPath asked(path);
  return std::any_of(scene.ranges.begin(), scene.ranges.end(), [&](const ValueRange& range) {
    const KeyPath ranged(range.path);
    return (!asked.axis || !ranged.axis || asked.axis == ranged.axis) &&
           place_of(scene, asked, {}) == place_of(scene, ranged, {});
  });
}

}  // namespace carom
