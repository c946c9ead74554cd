#include "soft/law/dashpot.hpp"

#include <algorithm>
#include <cmath>

#include "math/elementary.hpp"

namespace carom::soft {
namespace {

/// -ln e for the damping ratio z, when the contact ends as soon as its force reaches 0 (Schwager and Poeschel 2007):
/// 2 z acos(z) / sqrt(1 - z^2). In this form it holds for z >= 1 too.
double decrement(double z) { return 4 * z / (1 + z) * arctan_ratio((1 - z) / (1 + z)); }

/// The x in [low, high] at which a rising function reaches `wanted`.
template <class Function>
double solve(const Function& function, double wanted, double low, double high, int halvings) {
  for (int halving = 0; halving < halvings; ++halving) {
    const double middle = (low + high) / 2;
    (function(middle) < wanted ? low : high) = middle;
  }
  return high;
}

/// Seeing an old velocity takes gamma step / 2 off the mass, to first order. That raises both the damping ratio and
/// the speed of entry, and this lag cancels both.
double linear_lag(double z) {
  constexpr double nudge = 1e-6;
  const double steepness = (decrement(z + nudge) - decrement(z)) / nudge;
  return 2 * z * (1 / steepness - z / 2);
}

/// The restitution that the integrator gives a Hertz contact of unit mass, stiffness and speed, averaged over where in
/// a step it begins.
double stepped_hertz_restitution(const Dashpot& dashpot, double step) {
  constexpr int phases = 8;
  double sum = 0;
  for (int phase = 0; phase < phases; ++phase) {
    double speed = 1;
    double overlap = (phase + 0.5) / phases * step;
    for (double force = 1; overlap > 0 && (force > 0 || speed > 0); overlap += step * speed) {
      const double k = std::sqrt(overlap);
      const double gamma = dashpot.strength * std::sqrt(k) + dashpot.lag * k * step;
      force = std::max(k * overlap + gamma * std::min(speed, overlap / step), 0.0);
      speed -= step * force;
    }
    sum -= speed;
  }
  return sum / phases;
}

}  // namespace

double damping_ratio_for(double restitution) {
  if (restitution >= 1) return 0;
  return solve(decrement, -logarithm(std::max(restitution, least_restitution)), 0, 8, 100);
}

Dashpot linear_dashpot(double restitution) {
  const double z = damping_ratio_for(restitution);
  return z == 0 ? Dashpot{} : Dashpot{2 * z, linear_lag(z)};
}

Dashpot hertz_dashpot(double restitution) {
  const double z = damping_ratio_for(restitution);
  if (z == 0) return {};
  // In terms of overlap^(5/4), a Hertz contact's speed follows that of a linear one (Antypov and Elliott 2011). Its lag
  // has no closed form, so it is found by trial at a usual step.
  const double strength = std::sqrt(5.0) * z;
  const double step = 0.05 / std::max(z, 1.0);
  const auto loss = [&](double lag) { return -stepped_hertz_restitution({strength, lag}, step); };
  const double reach = 4 * z * (1 + z);
  return {strength, solve(loss, -std::max(restitution, least_restitution), -reach, reach, 24)};
}

}  // namespace carom::soft
