#include "soft/box/servo.hpp"

#include <algorithm>

namespace carom::soft {
namespace {

constexpr double inertial_times_of_trim = 8;
constexpr double most_trim = 0.125;  ///< of the pressure. More would be wound up as a flow starts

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
    const double share = std::min(reading.interval / inertial_time, 0.125);
    const double error = reading.stress[axis] - asked.pressure[axis];
    if (given_rate > 0) {
      const double most = most_trim * asked.pressure[axis];
      trim_[axis] = std::clamp(trim_[axis] + share / inertial_times_of_trim * error, -most, most);
    }
    const double correction = (error + trim_[axis]) / (viscosity_ + pressure / loose_rate);
    steady_rates_[axis] = std::clamp(steady_rates_[axis] + share * correction, -given_rate, given_rate);
    rates_[axis] = steady_rates_[axis] + correction;
  }
}

void Servo::transfer(Archive& archive) {
  archive.finite(rates_, steady_rates_, trim_, viscosity_);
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
