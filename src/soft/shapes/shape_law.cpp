#include "soft/shapes/shape_law.hpp"

#include <algorithm>

namespace carom::soft {
namespace {

/// The cosine of 16 degrees. Touches whose normals are closer than this are one patch.
constexpr double one_patch = 0.96;
/// No sound step turns a normal by 25 degrees.
constexpr double same_patch = 0.9;

const Opponent& opponent_at(std::span<const Opponent> opponents, Index wall) {
  return *std::find_if(opponents.begin(), opponents.end(), [&](const Opponent& one) { return one.wall == wall; });
}

double power_of(const Wrench& wrench, const Mover& first, const Mover& second) {
  return inner(wrench.force, first.velocity - second.velocity) + wrench.on_first * first.spin +
         wrench.on_second * second.spin;
}

double friction_energy(const Patch& patch, const ContactLaw& law) {
  return (squared(patch.sliding) + squared(patch.rolling)) * law.tangential_compliance / 2;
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

std::size_t ShapeLaw::patch_for(const Touch& touch) {
  for (std::size_t k = 0; k < results_.size(); ++k) {
    if (results_[k].patch.wall == touch.wall && inner(seeds_[k], touch.normal) > one_patch) return k;
  }
  results_.emplace_back().patch.wall = touch.wall;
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
    const auto& [mover, law, wall] = opponent_at(opponents, touch.wall);
    const std::size_t k = patch_for(touch);
    PatchResult& result = results_[k];
    const Vec2 elastic = law->stiffness * touch.force;
    result.wrench.add(elastic, {}, mover.centre);
    result.wrench.on_first += law->stiffness * touch.torque;
    result.wrench.on_second -= law->stiffness * touch.torque;
    result.patch.energy += law->stiffness * touch.energy;

    const double gamma =
        per_load * touch.load() * (law->damping_per_root_mass * root_mass + law->damping_offset * springs);
    const double closing = inner(first.velocity_at(touch.point) - mover.velocity_at(touch.point), touch.normal);
    // See normal_force in contact-inl.hpp.
    const double closed = closing * last_step > touch.overlap ? touch.overlap / last_step : closing;
    const double spring = law->stiffness * touch.load();
    const double damping = std::max(gamma * closed, -spring);
    result.patch.damping.add(-damping * touch.normal, touch.point, mover.centre);
    result.report.force += spring + damping;
    if (touch.overlap > result.report.overlap) {
      result.report.overlap = touch.overlap;
      result.report.closing_speed = closing;
    }

    // One that bears nothing still has a place.
    const double weight = touch.load() + 1e-9 * touch.overlap;
    result.point = result.point + weight * touch.point;
    result.patch.normal = result.patch.normal + weight * touch.normal;
    bearings_[k].load += weight;
    bearings_[k].radius += weight * touch.radius;
    bearings_[k].gamma += gamma;
  }
  for (std::size_t k = 0; k < results_.size(); ++k) {
    results_[k].report.touching = true;
    if (touches.size() == 1) {  // as most are, and the means would be slow
      results_[k].point = touches[0].point;
      results_[k].patch.normal = touches[0].normal;
      bearings_[k].radius = touches[0].radius;
      continue;
    }
    const double mean = 1 / bearings_[k].load;
    results_[k].point = mean * results_[k].point;
    results_[k].patch.normal = direction_of(mean * results_[k].patch.normal);
    bearings_[k].radius *= mean;
  }
}

/// Each goes on from the patch whose normal was most like its own: one with the same wall or, failing that, one that
/// has crossed a seam. The rest have ended.
void ShapeLaw::inherit(std::span<const Patch> old) {
  const auto goes_on = [&](const Patch& patch) {
    return std::any_of(bearings_.begin(), bearings_.end(), [&](const Bearing& one) { return one.earlier == &patch; });
  };
  for (const bool from_same_wall : {true, false}) {
    for (std::size_t k = 0; k < results_.size(); ++k) {
      if (bearings_[k].earlier != nullptr) continue;
      double most_alike = same_patch;
      for (const Patch& patch : old) {
        const double likeness = inner(patch.normal, results_[k].patch.normal);
        if ((patch.wall == results_[k].patch.wall) != from_same_wall || likeness <= most_alike || goes_on(patch))
          continue;
        most_alike = likeness;
        bearings_[k].earlier = &patch;
      }
    }
  }
  for (const Patch& patch : old) {
    if (goes_on(patch)) continue;
    results_.push_back({.patch = {.normal = patch.normal, .wall = patch.wall}});
    bearings_.push_back({.earlier = &patch});
  }
}

void ShapeLaw::rub(const Mover& first, const Opponent& opponent, const Bearing& bearing, double last_step,
                   PatchResult& result) {
  const ContactLaw& law = *opponent.law;
  const Mover& second = opponent.mover;
  const ContactReport& report = result.report;
  Patch& patch = result.patch;
  if (bearing.earlier != nullptr) {
    patch.sliding = bearing.earlier->sliding;
    patch.rolling = bearing.earlier->rolling;
  }
  const double closed = report.closing_speed * last_step;
  const double time_share = closed > report.overlap ? report.overlap / closed : 1;
  const double stretching = time_share * law.tangential_stiffness * last_step;
  const double gamma = time_share * law.tangential_damping_share * bearing.gamma;

  const Vec2 tangent = ahead_of(patch.normal);
  const double slip = inner(second.velocity_at(result.point) - first.velocity_at(result.point), tangent);
  const double friction = slide(patch.sliding, slip, stretching, gamma, law.friction * report.force);
  patch.damping.add(friction * tangent, result.point, second.centre);
  result.friction = -friction;
  result.report.friction = in_space(friction * tangent);
  if (law.rolling_friction > 0) {
    const double roll = bearing.radius * (second.spin - first.spin);
    const double torque =
        bearing.radius * slide(patch.rolling, roll, stretching, gamma, law.rolling_friction * report.force);
    patch.damping.on_first += torque;
    patch.damping.on_second -= torque;
  }
  patch.energy += friction_energy(patch, law);
}

[[gnu::flatten]] std::span<const PatchResult> ShapeLaw::resolve(std::span<const Touch> touches, const Mover& first,
                                                                std::span<const Opponent> opponents,
                                                                std::span<const Patch> old, double last_step) {
  results_.clear();
  bearings_.clear();
  seeds_.clear();
  if (!touches.empty()) press(touches, first, opponents, last_step);
  inherit(old);
  for (std::size_t k = 0; k < results_.size(); ++k) {
    PatchResult& result = results_[k];
    const Opponent& opponent = opponent_at(opponents, result.patch.wall);
    const ContactLaw& law = *opponent.law;
    const bool is_rough = law.friction + law.rolling_friction > 0;
    if (is_rough && result.report.touching) rub(first, opponent, bearings_[k], last_step, result);
    const Wrench& damping = result.patch.damping;
    result.wrench = {result.wrench.force + damping.force, result.wrench.on_first + damping.on_first,
                     result.wrench.on_second + damping.on_second};
    result.report.normal = in_space(result.patch.normal);
    result.report.push = in_space(result.wrench.force);

    // What dashpots and friction took, by the trapezoidal rule, and did not store.
    const Patch& earlier = bearings_[k].earlier != nullptr ? *bearings_[k].earlier : Patch{};
    const double power = power_of(damping, first, opponent.mover) + power_of(earlier.damping, first, opponent.mover);
    const double loss = friction_energy(earlier, law) - friction_energy(result.patch, law) - last_step * power / 2;
    // Only the rule of summation could make it negative, and that belongs in the ledger's error.
    result.report.loss = is_rough ? std::max(loss, 0.0) : loss;
    result.is_new = bearings_[k].earlier == nullptr;
  }
  return results_;
}

}  // namespace carom::soft
