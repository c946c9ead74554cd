#pragma once

#include "geometry/flow.hpp"

namespace carom {

struct World;

/// What the scene asks of the periodic box.
struct Deformation {
  Flow rates;
  Vec pressure;  ///< that each side moves to hold; 0 where it has a rate, or stays

  [[nodiscard]] bool moves() const { return rates != Flow{} || pressure != Vec{}; }
};

/// The inertial number at which a box under pressure closes in on loose bodies.
constexpr double closing_inertial_number = 0.01;

/// The bodies as a material.
struct Grains {
  double diameter = 0;  ///< the mean
  double density = 0;   ///< their mass, over their length, area or volume
  double heaviest = 0;
  double widest = 0;  ///< the diameter that the largest sweeps as it turns
  double next_widest = 0;

  Grains() = default;
  explicit Grains(const World& world);

  /// The time in which a pressure pushes one by about its own size. A rate x this is an inertial number.
  [[nodiscard]] double inertial_time(double pressure) const { return diameter * std::sqrt(density / pressure); }
  /// A periodic side must be longer, or two bodies could touch at both ends.
  [[nodiscard]] double shortest_side() const { return widest + next_widest; }
};

/// Across the sides that slide, the nearest image is only sure to be found in a box this much taller than that.
constexpr double sheared_headroom = 1.1;

/// The rate to expect of the box, as a Flow's size.
double usual_rate_of_box(const World& world);

}  // namespace carom
