#pragma once

#include "base/archive.hpp"
#include "soft/law/law.hpp"

namespace carom::soft {

/// Moves the sides of a box so that each holds its pressure, at the rate (stress - pressure) / viscosity.
///
/// The viscosity has two parts. One is what the contacts would put up if all were strained with the box, which no
/// packing exceeds; with it a side cannot overshoot between two readings. The other holds a box with no contacts to a
/// small inertial number. Where other rates are given, the sides must keep moving, and the sum of past errors supplies
/// that rate.
class Servo {
 public:
  struct Reading {
    Vec stress;  ///< along each axis
    double kinetic_pressure = 0;
    /// The sum over contacts of r^2 x their resistance, over the volume. A resistance is the force after a unit speed
    /// of closing has lasted from one reading to the next: stiffness x interval + damping.
    double viscosity = 0;
    double interval = 0;
  };

  /// The box's rates until the next reading, the given ones included.
  [[nodiscard]] Flow rates(const Deformation& asked) const { return asked.rates + Flow{rates_}; }
  void read(const Deformation& asked, const Grains& grains, const Reading& reading);

  void transfer(Archive& archive);

 private:
  Vec rates_;
  Vec steady_rates_;
  Vec mean_rates_;        ///< of those
  double viscosity_ = 0;  ///< it fades slowly, so that the gain does not follow each collision
};

/// No contact or weld has a greater resistance, if none overlaps by more than `deepest`.
double most_resistance(const Laws& laws, const Grains& grains, double deepest, bool has_welds, double interval);

}  // namespace carom::soft
