#pragma once

// Which dashpot gives a restitution. docs/soft-contacts.md has the derivations.

namespace carom::soft {

/// No dashpot of reasonable size gives less.
constexpr double least_restitution = 0.02;

/// gamma = strength x sqrt(k m) + lag x k x step, where k is the force of the spring over its overlap.
struct Dashpot {
  double strength = 0;
  double lag = 0;  ///< makes up for seeing the velocity of half a step ago
};

/// The damping ratio gamma / (2 sqrt(k m)) of a linear contact that never pulls and has this restitution.
double damping_ratio_for(double restitution);

Dashpot linear_dashpot(double restitution);
Dashpot hertz_dashpot(double restitution);

}  // namespace carom::soft
