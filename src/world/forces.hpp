#pragma once

#include <cmath>

#include "math/elementary.hpp"
#include "world/pager.hpp"
#include "world/world.hpp"

// The smooth forces, and the energies that go with them.

namespace carom {

/// The distance between a spring's ends. On a track it is negative once they have passed each other.
inline double extent_of(const SpringElement& spring, const Vec& span) {
  return spring.direction != 0 ? spring.direction * span.x : std::sqrt(squared(span) + spring.corner);
}

/// The forces of a spring on its `from` end. The `to` end feels the opposite.
struct SpringPull {
  Vec elastic;
  Vec damping;
};

/// F = (k (extent - length) + c d(extent)/dt) along the spring. `span_rate` is v_to - v_from, at the fastenings. One
/// that only pushes is idle once it is stretched, and its damper cannot do more than cancel its push.
inline SpringPull pull_of(const SpringElement& spring, const Vec& span, const Vec& span_rate) {
  const double extent = extent_of(spring, span);
  const Vec axis = spring.direction != 0 ? Vec{spring.direction} : span / extent;
  const double elastic = spring.stiffness * (extent - spring.length);
  const double damping = spring.damping * dot(span_rate, axis);
  if (spring.pulls) return {elastic * axis, damping * axis};
  return extent < spring.length ? SpringPull{elastic * axis, std::min(damping, -elastic) * axis} : SpringPull{};
}

inline double energy_of(const SpringElement& spring, const Vec& span) {
  const double stretch = extent_of(spring, span) - spring.length;
  return spring.pulls || stretch < 0 ? spring.stiffness * squared(stretch) / 2 : 0;
}

/// The attraction on a body from all the others. `position_of` gives a body's position.
template <class Positions>
Vec attraction_on(const World& world, Index body, const Positions& position_of) {
  const Vec here = position_of(body);
  Vec force;
  for (Index other = 0; other < world.size(); ++other) {
    const Vec apart = position_of(other) - here;
    const double distance = norm(apart);
    if (distance == 0) continue;
    force += world.attraction * (world.mass[body] * world.mass[other]) / (distance * distance * distance) * apart;
  }
  return force;
}

/// The energy and momentum of the bodies, less what is stored in overlaps.
struct Holdings {
  double kinetic = 0;  ///< spin included
  double rotational = 0;
  double spring = 0;
  double field = 0;       ///< gravity, from the world's origin, and attraction
  double field_size = 0;  ///< of its terms, which sets its rounding
  Vec momentum;
  double momentum_size = 0;  ///< sum of m |v|
  Vec angular_momentum;      ///< about the world's origin, spin included
  double angular_size = 0;   ///< of its terms
  double lever = 0;          ///< no part of a body is farther from that origin
  double mass = 0;
  Vec moment;  ///< sum of m x
};

/// A `pager` serves for the rows that the frame lacks.
Holdings holdings_of(const World& world, const Frame& frame, Pager* pager = nullptr);

/// Whether anything holds still in the bodies' way. Their momentum then jitters, and that is heat.
bool has_obstacles(const World& world);

/// A bound on how fast the smooth forces turn the motion, in radians per unit time; 0 if they do not.
double fastest_smooth_rate(const World& world);

/// The speed of the fastest part of a wall that bodies are likely to meet.
double top_speed_of(const RigidWall& wall, const World& world, const Frame& frame);

/// What impacts are to be expected, from the start's speeds, heights, springs, loads and walls.
struct Impacts {
  double total = 0;      ///< the energy that all bodies can get from those
  double hardest = 0;    ///< the most that one impact is likely to have
  double top_speed = 0;  ///< that any body reaches with its own part
};

/// If energy `is_shared`, bodies keep it long enough to pass it among themselves.
Impacts impacts_of(const World& world, const Frame& frame, bool is_shared = true, double time = 0);

}  // namespace carom
