#pragma once

#include "hard/impact/impact.hpp"

// One impact off the line of centres, in the plane. Friction then changes the closing speed too, and Newton's law with
// Coulomb's can gain energy. Routh's method follows the impulse as it grows, and Stronge's rule ends it.

namespace carom::hard {

/// Along the normal of a contact, and along that turned a quarter anticlockwise.
struct Components {
  double normal = 0;
  double tangent = 0;
};

/// The speeds that unit impulses give a contact's point.
struct Mobility {
  double normal = 0;
  double coupling = 0;
  double tangent = 0;
};

/// The impulse for a point that closes. It slides, grips or turns back as Coulomb's law has it at each stage, until
/// the normal force has given back e^2 of the work that it took in.
Components routh_impulse(Components velocity, const Mobility& mobility, double restitution, double friction);

/// The same for two sides that nothing else holds.
ContactImpulse strike(SolverBody& a, SolverBody& b, const Constraint& contact, double restitution, double friction);

}  // namespace carom::hard
