#include "soft/neighbours/skins.hpp"

#include <algorithm>
#include <cmath>

namespace carom::soft {
namespace {

// In diameters.
constexpr double thinnest_inner = 0.0005;
constexpr double thinnest_outer = 0.1;
constexpr double thickest_outer = 8;

/// Past this many pairs a body, a large scene saves its memory and not its time.
constexpr double most_pairs_each = 7;
constexpr double pairs_that_cost_no_memory = 4e6;

}  // namespace

Skins::Skins(const World& world) : dimensions_(world.dimensions), bodies_(world.size()) {
  double curvature = 0;
  for (Index body = 0; body < world.size(); ++body) curvature += 1 / world.reach(body);
  if (world.size() > 0) diameter_ = 2 * world.size() / curvature;
  outer_ = (dimensions_ == 3 ? 0.3 : 0.5) * diameter_;

  // A body must not get round a periodic box while it is listed in one place.
  thickest_ = thickest_outer * diameter_;
  for (int axis = 0; axis < dimensions_; ++axis) {
    if (world.box.period[axis] > 0) thickest_ = std::clamp(world.box.period[axis] / 4, outer_, thickest_);
  }
}

/// A skin s is sifted every s / closing steps, and its list is about in proportion to it.
double Skins::inner_after(double last, double closing, const ListCosts& costs) const {
  const double balanced = last > 0 ? std::sqrt(last * closing * costs.sifting / (costs.checking + 1)) : 6 * closing;
  return std::min(std::max({balanced, 2.2 * closing, thinnest_inner * diameter_}), outer_ / 3);
}

/// A skin that is 1% thicker saves 1% of the rebuilds, and adds `swell` % to the volume that is searched and listed.
void Skins::renew_outer(const ListCosts& costs, int sifts, bool was_worn_out) {
  const double swell = dimensions_ * outer_ / (diameter_ + outer_);
  const double saved = costs.sorting + costs.searching;
  const double added = swell * costs.searching + std::max(swell, 0.8) * sifts * costs.sifting;
  const bool may_grow = was_worn_out && costs.sifting < most_pairs_each * bodies_ + pairs_that_cost_no_memory;
  const double factor = std::clamp(std::sqrt(saved / (added + 1)), 0.7, may_grow ? 1.3 : 1.0);
  outer_ = std::clamp(factor * outer_, thinnest_outer * diameter_, thickest_);
}

void Skins::limit_outer(double most) { outer_ = std::min(outer_, std::max(most, thinnest_outer * diameter_ / 4)); }

}  // namespace carom::soft
