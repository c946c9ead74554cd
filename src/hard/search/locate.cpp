#include "hard/search/locate.hpp"

#include "math/roots.hpp"

namespace carom::hard {
namespace {

/// The last s in [before, after] at which `holds` is true, given that it is at `before` and is not at `after`.
template <class Test>
double last_where(double before, double after, const Test& holds) {
  while (true) {
    const double middle = before + (after - before) / 2;
    if (middle <= before || middle >= after) return before;
    (holds(middle) ? before : after) = middle;
  }
}

}  // namespace

double clear_start(Polynomial& gap, double blur, double end) {
  if (gap[0] >= blur) return 0;
  if (gap[1] > 0) {
    const double clear = 2 * (blur - gap[0]) / gap[1];
    if (clear < end && 2 * clear * curvature_bound(gap, clear) < gap[1]) return clear;
  }
  gap[0] = blur;
  return 0;
}

double bisect_to_contact(const Polynomial& gap, double from, double end, double first_step, double step,
                         std::vector<double>* probes) {
  const auto is_open = [&](double s) {
    if (probes != nullptr) probes->push_back(s);
    return gap.at(s) > 0;
  };
  const auto is_closing = [&](double s) { return gap.slope_at(s) < 0; };
  double before = from;
  for (int steps = 0; before < end; ++steps) {
    const double after = std::min(first_step + steps * step, end);
    if (after <= before) continue;
    const double narrowest = is_closing(before) && !is_closing(after) ? last_where(before, after, is_closing) : after;
    if (!is_open(narrowest)) return last_where(before, narrowest, is_open);
    before = after;
  }
  return infinity;
}

}  // namespace carom::hard
