#include "soft/shapes/shape_law.hpp"

#include <algorithm>

namespace carom::soft {
namespace {

/// The cosine of 16 degrees. Touches whose normals are closer than this are one footing.
constexpr double one_footing = 0.96;
/// No sound step turns a normal by 25 degrees.
constexpr double same_footing = 0.9;

const Opponent& opponent_at(std::span<const Opponent> opponents, Index wall) {
  return *std::find_if(opponents.begin(), opponents.end(), [&](const Opponent& one) { return one.wall == wall; });
}

double power_of(const Wrench& wrench, const Mover& first, const Mover& second) {
  return inner(wrench.force, first.velocity - second.velocity) + wrench.on_first * first.spin +
         wrench.on_second * second.spin;
}

double friction_energy(const Footing& footing, const ContactLaw& law) {
  return (squared(footing.sliding) + squared(footing.rolling)) * law.tangential_compliance / 2;
}

/// A spring and a dashpot side by side pull on a slider that gives way at `limit`, as in contact-inl.hpp. Each
/// coefficient is a force for each unit of `rate`. Returns the force, and brings the spring's up to date.
double slide(double& spring, double rate, double stretching, double gamma, double limit) {
  spring += stretching * rate;
  const double sticking = spring + gamma * rate;
  const double held = std::clamp(sticking, -limit, limit);
  spring -= (sticking - held) * (gamma > 0 ? stretching / (stretching + gamma) : 1);
  return held;
}

}  // namespace

std::size_t ShapeLaw::footing_for(const Touch& touch) {
  for (std::size_t k = 0; k < results_.size(); ++k) {
    if (results_[k].footing.wall == touch.wall && inner(seeds_[k], touch.normal) > one_footing) return k;
  }
  results_.emplace_back().footing.wall = touch.wall;
  bearings_.emplace_back();
  seeds_.push_back(touch.normal);
  return results_.size() - 1;
}

/// The touches act as one spring of `springs` x the stiffness, on the mass that a push at the centre of their load
/// meets. They share its dashpot by their loads, so the restitution is the same at a corner and on a face.
void ShapeLaw::press(std::span<const Touch> touches, const Mover& first, std::span<const Opponent> opponents,
                     double last_step) {
  const Mover& second = opponents.front().mover;  // of several walls any will do, since none gives way
  double load = 0;
  double deepest = 0;
  double lever_first = 0;
  double lever_second = 0;
  for (const Touch& touch : touches) {
    load += touch.load();
    deepest = std::max(deepest, touch.load() > 0 ? touch.overlap : 0);
    lever_first += touch.load() * wedge(touch.point, touch.normal);
    lever_second += touch.load() * wedge(touch.point - second.centre, touch.normal);
  }
  const double per_load = load > 0 ? 1 / load : 0;
  const double springs = load > 0 ? load / deepest : 0;
  const double mobility = first.inverse_mass + first.inverse_inertia * squared(per_load * lever_first) +
                          second.inverse_mass + second.inverse_inertia * squared(per_load * lever_second);
  const double root_mass = std::sqrt(springs / mobility);

  for (const Touch& touch : touches) {
    const auto& [mover, law, wall, belt] = opponent_at(opponents, touch.wall);
    const std::size_t k = footing_for(touch);
    FootingResult& result = results_[k];
    const Vec2 elastic = law->stiffness * touch.force;
    result.wrench.add(elastic, {}, mover.centre);
    result.wrench.on_first += law->stiffness * touch.torque;
    result.wrench.on_second -= law->stiffness * touch.torque;
    result.footing.energy += law->stiffness * touch.energy;

    const double gamma =
        per_load * touch.load() * (law->damping_per_root_mass * root_mass + law->damping_offset * springs);
    const double closing = inner(first.velocity_at(touch.point) - mover.velocity_at(touch.point), touch.normal);
    // See normal_force in contact-inl.hpp.
    const double closed = closing * last_step > touch.overlap ? touch.overlap / last_step : closing;
    const double spring = law->stiffness * touch.load();
    const double damping = std::max(gamma * closed, -spring);
    result.footing.damping.add(-damping * touch.normal, touch.point, mover.centre);
    result.report.force += spring + damping;
    if (touch.overlap > result.report.overlap) {
      result.report.overlap = touch.overlap;
      result.report.closing_speed = closing;
    }

    // One that bears nothing still has a place.
    const double weight = touch.load() + 1e-9 * touch.overlap;
    result.point = result.point + weight * touch.point;
    result.footing.normal = result.footing.normal + weight * touch.normal;
    bearings_[k].load += weight;
    bearings_[k].radius += weight * touch.radius;
    bearings_[k].gamma += gamma;
  }
  for (std::size_t k = 0; k < results_.size(); ++k) {
    results_[k].report.touching = true;
    if (touches.size() == 1) {  // as most are, and the means would be slow
      results_[k].point = touches[0].point;
      results_[k].footing.normal = touches[0].normal;
      bearings_[k].radius = touches[0].radius;
      continue;
    }
    const double mean = 1 / bearings_[k].load;
    results_[k].point = mean * results_[k].point;
    results_[k].footing.normal = direction_of(mean * results_[k].footing.normal);
    bearings_[k].radius *= mean;
  }
}

/// Each goes on from the footing whose normal was most like its own: one with the same wall or, failing that, one that
/// has crossed a seam. The rest have ended.
void ShapeLaw::inherit(std::span<const Footing> old) {
  const auto goes_on = [&](const Footing& footing) {
    return std::any_of(bearings_.begin(), bearings_.end(), [&](const Bearing& one) { return one.earlier == &footing; });
  };
  for (const bool from_same_wall : {true, false}) {
    for (std::size_t k = 0; k < results_.size(); ++k) {
      if (bearings_[k].earlier != nullptr) continue;
      double most_alike = same_footing;
      for (const Footing& footing : old) {
        const double likeness = inner(footing.normal, results_[k].footing.normal);
        if ((footing.wall == results_[k].footing.wall) != from_same_wall || likeness <= most_alike || goes_on(footing))
          continue;
        most_alike = likeness;
        bearings_[k].earlier = &footing;
      }
    }
  }
  for (const Footing& footing : old) {
    if (goes_on(footing)) continue;
    results_.push_back({.footing = {.normal = footing.normal, .wall = footing.wall}});
    bearings_.push_back({.earlier = &footing});
  }
}

void ShapeLaw::rub(const Mover& first, const Opponent& opponent, const Bearing& bearing, double last_step,
                   FootingResult& result) {
  const ContactLaw& law = *opponent.law;
  const Mover& second = opponent.mover;
  const ContactReport& report = result.report;
  Footing& footing = result.footing;
  if (bearing.earlier != nullptr) {
    footing.sliding = bearing.earlier->sliding;
    footing.rolling = bearing.earlier->rolling;
  }
  const double closed = report.closing_speed * last_step;
  const double time_share = closed > report.overlap ? report.overlap / closed : 1;
  const double stretching = time_share * law.tangential_stiffness * last_step;
  const double gamma = time_share * law.tangential_damping_share * bearing.gamma;

  const Vec2 tangent = ahead_of(footing.normal);
  const double slip = inner(second.velocity_at(result.point) + result.belt - first.velocity_at(result.point), tangent);
  const double friction = slide(footing.sliding, slip, stretching, gamma, law.friction * report.force);
  footing.damping.add(friction * tangent, result.point, second.centre);
  result.friction = -friction;
  result.report.friction = in_space(friction * tangent);
  if (law.rolling_friction > 0) {
    const double roll = bearing.radius * (second.spin - first.spin);
    const double torque =
        bearing.radius * slide(footing.rolling, roll, stretching, gamma, law.rolling_friction * report.force);
    footing.damping.on_first += torque;
    footing.damping.on_second -= torque;
  }
  footing.energy += friction_energy(footing, law);
}

[[gnu::flatten]] std::span<const FootingResult> ShapeLaw::resolve(std::span<const Touch> touches, const Mover& first,
                                                                  std::span<const Opponent> opponents,
                                                                  std::span<const Footing> old, double last_step) {
  results_.clear();
  bearings_.clear();
  seeds_.clear();
  if (!touches.empty()) press(touches, first, opponents, last_step);
  inherit(old);
  for (std::size_t k = 0; k < results_.size(); ++k) {
    FootingResult& result = results_[k];
    const Opponent& opponent = opponent_at(opponents, result.footing.wall);
    const ContactLaw& law = *opponent.law;
    const bool is_rough = law.friction + law.rolling_friction > 0;
    if (opponent.belt != nullptr) result.belt = (*opponent.belt)(opponent.wall, result.point, result.footing.normal);
    if (is_rough && result.report.touching) rub(first, opponent, bearings_[k], last_step, result);
    const Wrench& damping = result.footing.damping;
    result.wrench = {result.wrench.force + damping.force, result.wrench.on_first + damping.on_first,
                     result.wrench.on_second + damping.on_second};
    result.report.normal = in_space(result.footing.normal);
    result.report.push = in_space(result.wrench.force);

    // What dashpots and friction took, by the trapezoidal rule, and did not store.
    const Footing& earlier = bearings_[k].earlier != nullptr ? *bearings_[k].earlier : Footing{};
    const double power = power_of(damping, first, opponent.mover) + power_of(earlier.damping, first, opponent.mover) -
                         inner(damping.force + earlier.damping.force, result.belt);
    const double loss = friction_energy(earlier, law) - friction_energy(result.footing, law) - last_step * power / 2;
    // Only the rule of summation could make it negative, and that belongs in the ledger's error.
    result.report.loss = is_rough ? std::max(loss, 0.0) : loss;
    result.is_new = bearings_[k].earlier == nullptr;
  }
  return results_;
}

}  // namespace carom::soft
