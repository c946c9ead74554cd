#include "soft/box/servo.hpp"

#include <algorithm>

namespace carom::soft {
namespace {

/// A flow at the inertial number I swells by about 0.3 I, so its bulk modulus is about this x the pressure / I.
constexpr double modulus_of_flow = 5;

}  // namespace

void Servo::read(const Deformation& asked, const Grains& grains, const Reading& reading) {
  const double memory = 10 * grains.inertial_time(largest_component(asked.pressure));
  viscosity_ = std::max(2 * reading.viscosity, viscosity_ * memory / (memory + reading.interval));
  const Vec& given = asked.rates.stretch;
  const double given_rate =
      2 * (std::abs(given.x) + std::abs(given.y) + std::abs(given.z)) + std::abs(asked.rates.shear);

  for (int axis = 0; axis < 3; ++axis) {
    if (asked.pressure[axis] == 0) continue;
    const double pressure = std::max(asked.pressure[axis], reading.kinetic_pressure);
    const double inertial_time = grains.inertial_time(pressure);
    const double loose_rate = std::max(closing_inertial_number / inertial_time, given_rate);
    const double viscosity = viscosity_ + pressure / loose_rate;
    const double correction = (reading.stress[axis] - asked.pressure[axis]) / viscosity;

    // A quick flow is soft, and the sum rings on it like a mass on a spring. That mass is made light enough to follow
    // the grains, and is damped by being drawn toward its own mean.
    const double relaxation_rate = modulus_of_flow * pressure / (loose_rate * inertial_time) / viscosity;
    const double summing_time =
        std::max(inertial_time * std::min(relaxation_rate * inertial_time, 1.0), 8 * reading.interval);
    const double ringing_rate = std::sqrt(relaxation_rate / summing_time);
    const double damping_rate = std::max(1.4 * ringing_rate - relaxation_rate, 0.0);
    const double swing = steady_rates_[axis] - mean_rates_[axis];
    const double change = reading.interval * (correction / summing_time - damping_rate * swing);
    steady_rates_[axis] = std::clamp(steady_rates_[axis] + change, -given_rate, given_rate);
    mean_rates_[axis] += std::min(reading.interval * ringing_rate / 4, 1.0) * swing;
    rates_[axis] = steady_rates_[axis] + correction;
  }
}

void Servo::transfer(Archive& archive) {
  archive.finite(rates_, steady_rates_, mean_rates_, viscosity_);
  archive.require(viscosity_ >= 0);
}

double most_resistance(const Laws& laws, const Grains& grains, double deepest, bool has_welds, double interval) {
  const double radius = grains.widest / 2;
  const double patch = laws.normal->patch(std::max(deepest, has_welds ? radius / 100 : 0), radius / 2);
  double most = 0;
  for (const ContactLaw& law : laws.table) {
    const double stiffness = patch * std::max((laws.widens ? 1.5 : 1) * law.stiffness, law.tangential_stiffness);
    const double dashpot =
        law.damping_per_root_mass * std::sqrt(patch * grains.heaviest / 2) + law.damping_offset * patch;
    const double weld = has_welds ? 2 * std::sqrt(stiffness * grains.heaviest / 2) : 0;
    most = std::max(most, stiffness * interval + std::max(dashpot, weld));
  }
  return most;
}

}  // namespace carom::soft
