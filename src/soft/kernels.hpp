#pragma once

#include <span>
#include <string>

#include "math/orderless_sum.hpp"
#include "soft/law.hpp"
#include "soft/particles.hpp"

// The loops that a large scene spends its time in. Each is written once, with Highway, and runs on the widest vectors
// that the machine has. They use lane-wise + - * / sqrt and exact sums alone, so every width gives the same bits.

namespace carom::soft {

/// The bodies, as a kernel sees them.
struct Space {
  const Place* place;
  const Motion* motion;
  Vec period;
};

/// Copies the pairs whose gap is less than `margin` to `kept`, in order. Returns how many.
std::size_t select_pairs(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept);

struct ForceRule {
  ContactLaw law;
  double rate_limit;  ///< see ContactLaw::force
  double rounder;     ///< see rounder_for
};

/// One entry for each pair.
struct PairForces {
  double* x;  ///< on j; i feels the opposite
  double* y;
  double* z;
  double* damping;  ///< the part of the force's size that is not the spring's; only set under a damped law
};

struct ContactTally {
  OrderlessSum energy;
  OrderlessSum virial;  ///< sum of r . F
  OrderlessSum loss;    ///< sum of damping force x closing speed
  double deepest = 0;
  double deepest_share = 0;  ///< of the smaller radius
  double strongest = 0;
};

/// The forces of pairs that touch.
void contact_forces(const Space& space, const ForceRule& rule, std::span<const Pair> pairs, const PairForces& forces,
                    ContactTally& tally);

/// After the bodies have been kicked, and have drifted for `step`: adds damping force x the new closing speed to
/// `loss`, if `damping` is not null. Returns how many of the pairs still touch.
std::size_t follow_contacts(const Space& space, std::span<const Pair> pairs, const double* damping, double step,
                            OrderlessSum& loss);

struct MoveRule {
  Box box;
  Vec gravity;
  double drag;
  double last_step;
  double step;
};

/// A range of slots. It must end at a multiple of `kernel_padding` or at the last body, which spare slots follow.
struct Bodies {
  Place* place;
  Motion* motion;
  Force* force;
  std::size_t count;
};

/// Velocity Verlet with its two half kicks joined: v += (F / m + g) (last_step + step) / 2, then x += v step. Drag acts
/// on the velocity before the kick for the half step behind, and on that after it for the half step ahead, so its
/// impulse is exactly -drag x the displacement. Wraps positions, clears forces, and returns the top speed squared.
double kick_and_drift(const MoveRule& rule, const Bodies& bodies, OrderlessVec& wrapped_moment);

struct MotionTally {
  OrderlessSum twice_kinetic;
  // Only if `in_full`:
  OrderlessSum momentum_size;
  OrderlessSum speed_squared;
  OrderlessVec velocity;
};

void tally_motion(std::span<const Motion> motions, bool in_full, MotionTally& tally);

/// The name of the instruction set in use, such as "AVX2".
std::string instruction_set();

}  // namespace carom::soft
