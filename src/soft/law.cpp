#include "soft/law.hpp"

#include "math/elementary.hpp"

namespace carom::soft {
namespace {

/// -ln e for the damping ratio z, when the contact ends as soon as its force reaches 0 (Schwager and Poeschel 2007):
/// 2 z acos(z) / sqrt(1 - z^2). In this form it holds for z >= 1 too.
double decrement(double z) { return 4 * z / (1 + z) * arctan_ratio((1 - z) / (1 + z)); }

}  // namespace

double damping_ratio_for(double restitution) {
  if (restitution >= 1) return 0;
  const double wanted = -logarithm(std::max(restitution, least_restitution));
  double low = 0;
  double high = 8;
  for (int halving = 0; halving < 100; ++halving) {
    const double middle = (low + high) / 2;
    (decrement(middle) < wanted ? low : high) = middle;
  }
  return high;
}

ContactLaw ContactLaw::delivering(double restitution, double stiffness, double step) {
  const double z = damping_ratio_for(restitution);
  if (z == 0) return {stiffness};
  // The dashpot sees the velocity of half a step ago. To first order that takes gamma step / 2 off the mass, which
  // raises both the damping ratio and the speed of entry. The offset cancels both; docs/physics.md derives it.
  constexpr double nudge = 1e-6;
  const double steepness = (decrement(z + nudge) - decrement(z)) / nudge;
  return {stiffness, 2 * z * std::sqrt(stiffness), 2 * z * stiffness * step * (1 / steepness - z / 2)};
}

}  // namespace carom::soft
