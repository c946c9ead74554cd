#pragma once

#include "hard/motion/contact.hpp"

// How far a step of contact dynamics goes, and what it lets pass.

namespace carom::hard {

// Shares of a radius.
constexpr double travel_per_step = 0.1;
constexpr double fall_per_step = 1e-3;  ///< a h^2
constexpr double within_reach = 0.02;   ///< a gap that may close in a step by what others do
constexpr double least_bounce = 2e-3;   ///< a slower approach, over a step, is no impact
constexpr double crushed = 2e-3;        ///< an overlap that stops the run, if the step was not solved
constexpr double broken = 0.1;          ///< and even if it was
/// The share of a radius that counts as touching, and the overlap that is left alone.
inline double slop_in(const Trajectories& trajectories) { return trajectories.are_few() ? 2e-6 : 4e-5; }

constexpr double turn_per_step = 0.25;      ///< of a taut link's sideways vibration, in radians
constexpr double least_share = 1.0 / 1024;  ///< to which a step is shortened

inline double smaller_radius(const Trajectories& trajectories, const Contact& contact) {
  return size_at(trajectories, contact) / 2;
}

}  // namespace carom::hard
