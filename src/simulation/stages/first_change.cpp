#include "simulation/stages/first_change.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "math/constants.hpp"

namespace carom {
namespace {

class ChangeSearch {
 public:
  using Source = std::function<std::optional<double>(double)>;

  ChangeSearch(const Condition& condition, const Source& value_at) : condition_(condition), value_at_(value_at) {}

  std::optional<double> first_in(double from, double to) {
    const Sample start = sample_at(from);
    held_ = start.holds;
    finest_ = 0x1p-70 * (to - from);
    return first_in(start, sample_at(from + (to - from) / 2), sample_at(to));
  }

 private:
  struct Sample {
    double time = 0;
    double gap = 0;  ///< from the limit; NaN where there is no value
    bool holds = false;
  };

  Sample sample_at(double time) {
    --samples_left_;
    const std::optional<double> value = value_at_(time);
    return {time, value ? std::abs(*value - condition_.limit) : std::nan(""), value && condition_.holds_for(*value)};
  }

  /// Whether the value may reach the limit between five even samples that are all on one side of it.
  static bool may_reach_limit(const std::array<Sample, 5>& at) {
    // The parabola through the ends and the middle, for s from -1 to 1.
    const double slope = (at[4].gap - at[0].gap) / 2;
    const double curve = (at[4].gap + at[0].gap) / 2 - at[2].gap;
    const auto parabola = [&](double s) { return at[2].gap + s * (slope + s * curve); };
    const double error = std::max(std::abs(at[1].gap - parabola(-0.5)), std::abs(at[3].gap - parabola(0.5)));
    const bool dips = curve > 0 && std::abs(slope) < 2 * curve;
    const double least = dips ? parabola(-slope / (2 * curve)) : std::min(at[0].gap, at[4].gap);
    return least < 16 * error;
  }

  /// The condition is unchanged at `first`.
  std::optional<double> first_in(const Sample& first, const Sample& middle, const Sample& last) {
    const auto has_changed = [&](const Sample& sample) { return sample.holds != held_; };
    if (!(first.time < middle.time && middle.time < last.time) || last.time - first.time < finest_)
      return has_changed(last) ? std::optional(last.time) : std::nullopt;
    const std::array samples{first, sample_at(first.time + (middle.time - first.time) / 2), middle,
                             sample_at(middle.time + (last.time - middle.time) / 2), last};
    if (std::none_of(samples.begin(), samples.end(), has_changed) && !(samples_left_ > 0 && may_reach_limit(samples)))
      return std::nullopt;
    if (const auto time = first_in(first, samples[1], middle)) return time;
    return first_in(middle, samples[3], last);
  }

  const Condition& condition_;
  const Source& value_at_;
  bool held_ = false;
  double finest_ = 0;
  int samples_left_ = 1000;  ///< a value that is within rounding of its limit would be searched without end
};

}  // namespace

std::optional<double> first_change(const Condition& condition, double from, double to,
                                   const std::function<std::optional<double>(double)>& value_at) {
  return ChangeSearch(condition, value_at).first_in(from, to);
}

}  // namespace carom
