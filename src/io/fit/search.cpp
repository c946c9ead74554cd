#include "io/fit/search.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "math/constants.hpp"

namespace carom {
namespace {

/// How close to their targets, in tolerances, runs without noise are brought.
constexpr double finest_miss = 1e-3;

double separation(const Shares& a, const Shares& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) squares += squared(a[i] - b[i]);
  return std::sqrt(squares);
}

/// The first of the items with the least score, each of which is worked out once.
template <class Item, class Score>
const Item& least_by(const std::vector<Item>& items, const Score& score) {
  std::vector<double> scores(items.size());
  std::transform(items.begin(), items.end(), scores.begin(), score);
  return items[std::min_element(scores.begin(), scores.end()) - scores.begin()];
}

/// It has seven figures, or as many more as a narrow interval needs, so that it can be typed.
double value_at(const Unknown& unknown, double share) {
  const auto& [path, low, high, is_logarithmic] = unknown;
  const double value = is_logarithmic ? low * portable_exp(share * logarithm(high / low)) : low + share * (high - low);
  if (is_whole(unknown)) return std::clamp(std::round(value), std::ceil(low), std::floor(high));
  if (share <= 0 || share >= 1) return share <= 0 ? low : high;
  int decimals = 6;
  for (double width = high - low; 10 * width < std::abs(value) && decimals < 16; width *= 10) ++decimals;
  return std::clamp(parse_number(fmt::format("{:.{}e}", value, decimals)).value_or(value), low, high);
}

}  // namespace

bool is_whole(const Unknown& unknown) { return lower_case(unknown.path).ends_with(".count"); }

Search::Search(std::vector<Unknown> unknowns, std::vector<Target> targets, bool are_exact)
    : unknowns_(std::move(unknowns)), targets_(std::move(targets)), are_exact_(are_exact) {
  scatter_candidates();
}

std::vector<double> Search::settings_at(const Shares& point) const {
  std::vector<double> settings(point.size());
  for (std::size_t i = 0; i < point.size(); ++i) settings[i] = value_at(unknowns_[i], point[i]);
  return settings;
}

Shares Search::shares_of(const std::vector<double>& settings) const {
  Shares point(settings.size());
  for (std::size_t i = 0; i < point.size(); ++i) {
    const auto& [path, low, high, is_logarithmic] = unknowns_[i];
    point[i] =
        is_logarithmic ? logarithm(settings[i] / low) / logarithm(high / low) : (settings[i] - low) / (high - low);
  }
  return point;
}

bool Search::is_likely_to_fail(const Shares& point) const {
  if (result_.failed_runs == 0) return false;
  // Of two runs at one point, that which succeeded counts.
  const auto distance = [&](const Trial& trial) {
    return separation(trial.point, point) + (trial.results.empty() ? 1e-9 : 0);
  };
  return least_by(trials_, distance).results.empty();
}

/// Some lie anywhere, the bounds included, and the rest about the best point at every scale.
void Search::scatter_candidates() {
  const std::size_t count = 100 + 100 * unknowns_.size();
  candidates_.clear();
  for (std::size_t k = 0; k < (best_.empty() ? count : 2 * count); ++k) {
    const double scale = portable_exp(random_.uniform(-8, -1));
    Shares point(unknowns_.size());
    for (std::size_t i = 0; i < point.size(); ++i)
      point[i] = k < count ? random_.uniform(-0.05, 1.05) : best_[i] + scale * random_.gaussian();
    candidates_.push_back(rounded(point));
  }
}

std::vector<std::vector<double>> Search::propose(std::size_t count) {
  const bool has_survey = !landscape_.aims.empty();
  std::vector<std::vector<double>> runs;
  for (const Shares& point : has_survey ? close_in(count) : spread_out(count)) runs.push_back(settings_at(point));
  if (has_survey) tested_ = best_;
  return runs;
}

/// Each is as far as can be from all before it. But the first three are close together, which shows the noise.
std::vector<Shares> Search::spread_out(std::size_t count) const {
  std::vector<Shares> points;
  if (trials_.empty()) {
    for (const double share : {0.5, 0.498, 0.502}) points.emplace_back(unknowns_.size(), share);
  }
  const auto crowding = [&](const Shares& candidate) {
    double nearest = infinity;
    for (const Trial& trial : trials_) nearest = std::min(nearest, separation(trial.point, candidate));
    for (const Shares& point : points) nearest = std::min(nearest, separation(point, candidate));
    return -nearest;
  };
  while (points.size() < count) points.push_back(least_by(candidates_, crowding));
  points.resize(count);
  return points;
}

/// The best point, and then in turn the least known of those that may well be as good, and of those that just might.
std::vector<Shares> Search::close_in(std::size_t count) const {
  Landscape foreseen = landscape_;
  std::vector<Shares> points;
  const auto add = [&](const Shares& point) {
    points.push_back(point);
    for (Aim& aim : foreseen.aims) aim.surrogate.count_on(point);
  };
  add(best_);
  if (count > 1 && tested_ && landscape_.misfit(*tested_) > landscape_.misfit(best_) + 9) {
    // The last guess was well off. A sharp bend would make each fall short in turn, so one run aims past this one.
    Shares beyond = best_;
    for (std::size_t i = 0; i < beyond.size(); ++i) beyond[i] += best_[i] - (*tested_)[i];
    add(rounded(beyond));
  }
  if (points.size() < count && landscape_.doubt(rival()) > 1) add(rival());

  std::vector<Shares> choices = solutions_;
  std::copy_if(candidates_.begin(), candidates_.end(), std::back_inserter(choices),
               [&](const Shares& point) { return !is_likely_to_fail(point); });
  const double to_beat = landscape_.misfit(best_) + squared(finest_miss);
  while (points.size() < count) {
    const double errors = points.size() % 2 == 0 ? 3 : 1;
    add(least_by(choices, [&](const Shares& point) {
      const double shortfall = foreseen.hope(point, errors) - to_beat;
      return shortfall > 0 ? shortfall : -foreseen.doubt(point);
    }));
  }
  return points;
}

void Search::take(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    trials_.push_back({shares_of(run.settings), run.results});
    ++result_.runs;
    if (run.results.empty()) ++result_.failed_runs;
  }
  const std::size_t sound_runs = result_.runs - result_.failed_runs;
  if (sound_runs < unknowns_.size() + 3) {
    is_done_ = sound_runs == 0 && result_.runs >= first_batch();
    return;
  }
  survey();
  find_solutions();
  scatter_candidates();
  judge();
}

void Search::survey() {
  landscape_.aims.clear();
  for (std::size_t k = 0; k < targets_.size(); ++k) {
    std::vector<Shares> points;
    std::vector<double> values;
    for (const Trial& trial : trials_) {
      if (trial.results.empty()) continue;
      points.push_back(trial.point);
      values.push_back(trial.results[k]);
    }
    const Target& target = targets_[k];
    Surrogate surrogate(std::move(points), values);
    // A target of 0 has no size of its own.
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    const double size = target.value != 0 ? std::abs(target.value) : (*high - *low) / 10;
    const double usual = std::max({size / 100, are_exact_ ? 0 : surrogate.scatter(), 1e-100});
    landscape_.aims.push_back({std::move(surrogate), target.value, target.tolerance.value_or(usual)});
  }
}

void Search::find_solutions() {
  std::vector<Shares> minima;
  for (const Trial& trial : trials_) {
    if (!trial.results.empty()) minima.push_back(trial.point);
  }
  std::vector<Shares> starts{least_by(minima, [&](const Shares& point) { return landscape_.misfit(point); })};
  if (!best_.empty()) starts.push_back(best_);
  std::copy_n(candidates_.begin(), 10 + 5 * unknowns_.size(), std::back_inserter(starts));

  std::vector<bool> are_whole(unknowns_.size());
  std::transform(unknowns_.begin(), unknowns_.end(), are_whole.begin(), is_whole);
  const auto minimum_from = [&](const Shares& start) {
    const Shares free = rounded(landscape_.descend(start, std::vector<bool>(start.size())));
    const Shares found = rounded(landscape_.descend(free, are_whole));
    return is_likely_to_fail(found) || landscape_.misfit(found) > landscape_.misfit(start) ? start : found;
  };
  for (const Shares& start : starts) {
    if (!is_likely_to_fail(start)) minima.push_back(minimum_from(start));
  }
  // Of valleys that are equally deep, it keeps to the one that is known best.
  best_ = minimum_from(
      least_by(minima, [&](const Shares& point) { return landscape_.misfit(point) + landscape_.doubt(point) / 16; }));
  minima.push_back(best_);
  const double most = landscape_.misfit(best_) + 1;
  std::erase_if(minima, [&](const Shares& point) { return landscape_.misfit(point) > most; });
  solutions_ = std::move(minima);
}

/// The solution that is farthest from the best.
const Shares& Search::rival() const {
  return least_by(solutions_, [&](const Shares& point) { return -separation(point, best_); });
}

const Search::Trial& Search::closest_run() const {
  return least_by(trials_, [&](const Trial& trial) {
    double misfit = trial.results.empty() ? infinity : 0;
    for (std::size_t k = 0; k < trial.results.size(); ++k)
      misfit += squared((trial.results[k] - targets_[k].value) / landscape_.aims[k].tolerance);
    return misfit;
  });
}

/// Whether the results at the best point are known well, and a run has borne that out. A large miss need not be known
/// finely.
bool Search::is_settled() const {
  if (!tested_) return false;
  const Shares& tested = *tested_;
  return std::all_of(landscape_.aims.begin(), landscape_.aims.end(), [&](const Aim& aim) {
    const double noise = std::clamp(aim.surrogate.scatter() / aim.tolerance, finest_miss, 1.0 / 3);
    const double enough = std::max(noise, std::abs(aim.miss(best_)) / 10);
    return aim.doubt(best_) <= enough && std::abs(aim.miss(tested) - aim.miss(best_)) <= 2 * enough;
  });
}

bool Search::may_be_met_elsewhere() const {
  const auto may_meet = [&](const Shares& point) {
    const auto may_hit = [&](const Aim& aim) { return std::abs(aim.miss(point)) - 2.5 * aim.doubt(point) <= 1; };
    return std::all_of(landscape_.aims.begin(), landscape_.aims.end(), may_hit) && !is_likely_to_fail(point);
  };
  return std::any_of(solutions_.begin(), solutions_.end(), may_meet) ||
         std::any_of(candidates_.begin(), candidates_.end(), may_meet);
}

FitResult::Setting Search::setting_at(const Shares& answer, std::size_t unknown) const {
  const double most = landscape_.misfit(best_) + 1;
  const Shares& lowest = least_by(solutions_, [&](const Shares& point) { return point[unknown]; });
  const Shares& highest = least_by(solutions_, [&](const Shares& point) { return -point[unknown]; });
  const double low = std::min(landscape_.reach(lowest, unknown, 0, most, false), answer[unknown]);
  const double high = std::max(landscape_.reach(highest, unknown, 1, most, false), answer[unknown]);
  const auto width = [&](bool holds_others) {
    return landscape_.reach(best_, unknown, 1, most, holds_others) -
           landscape_.reach(best_, unknown, 0, most, holds_others);
  };
  const double valley = width(false);
  const bool has_two_valleys = high - low > 1.5 * valley + 0.01;
  const bool trades_off = valley > (unknowns_.size() > targets_.size() ? 2 : 10) * width(true) + 0.01;
  const Unknown& which = unknowns_[unknown];
  return {value_at(which, answer[unknown]), value_at(which, low), value_at(which, high),
          high - low < 0.5 && !has_two_valleys && !trades_off};
}

void Search::judge() {
  const Trial& closest = closest_run();
  const Shares& answer = are_exact_ ? closest.point : best_;
  result_.settings.clear();
  for (std::size_t i = 0; i < unknowns_.size(); ++i) result_.settings.push_back(setting_at(answer, i));

  result_.readings.clear();
  double widest_miss = 0;
  double widest_doubt = 0;
  for (std::size_t k = 0; k < targets_.size(); ++k) {
    const auto& [surrogate, value, tolerance] = landscape_.aims[k];
    FitResult::Reading reading{closest.results[k], 0, 0, tolerance};
    if (!are_exact_) reading = {surrogate.mean(best_), surrogate.standard_error(best_), surrogate.scatter(), tolerance};
    widest_miss = std::max(widest_miss, std::abs(reading.value - value) / tolerance);
    widest_doubt = std::max(widest_doubt, reading.standard_error / tolerance);
    result_.readings.push_back(reading);
  }

  using Verdict = FitResult::Verdict;
  result_.verdict = Verdict::unsettled;
  if (widest_miss <= 1 && widest_doubt <= 0.5 && (tested_ || are_exact_)) result_.verdict = Verdict::met;
  if (widest_miss > 1 && tested_ && !may_be_met_elsewhere()) result_.verdict = Verdict::unreachable;
  const bool is_hit = are_exact_ && tested_ && widest_miss <= finest_miss;
  const bool has_rival = result_.verdict == Verdict::met && landscape_.doubt(rival()) > 1;
  is_done_ = result_.verdict != Verdict::unsettled && (is_hit || is_settled()) && !has_rival;
}

}  // namespace carom
