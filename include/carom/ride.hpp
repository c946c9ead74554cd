#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "carom/simulation.hpp"

namespace carom {

/// A body in lasting contact with a still wall in 2D: the terms of Newton's law along the wall's normal. If nothing
/// else touches it, normal_force = mass (gravity cosine - curvature speed^2) - lift.
struct Ride {
  double time = 0;
  std::string body;
  std::string wall;
  double mass = 0;
  double gravity = 0;  ///< its size
  double cosine = 1;   ///< of the angle between the normal and straight up
  double speed = 0;
  double curvature = 0;     ///< of the centre's path: above 0 on a hump, below 0 in a hollow
  double lift = 0;          ///< the part of springs, joints, loads and attraction that points away from the wall
  double normal_force = 0;  ///< as the solver has it, which owes nothing to the terms above
};

/// Whether a 2D scene has an arc, a spline or a circle that stands still.
bool has_still_curve(const Scene& scene);

/// None unless contacts are hard and the body presses on a polyline or a circle that has never moved.
std::optional<Ride> ride_of(const Simulation& simulation, std::size_t body);

}  // namespace carom
