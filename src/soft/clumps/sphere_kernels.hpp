#pragma once

#include <span>
#include <vector>

#include "soft/law/contact_kernels.hpp"

// The kernels that take clumps' spheres to those of contacts, and the forces back to their parents.

namespace carom::soft {

/// Sums over the contacts of two bodies. The vectors are the Jacobian rows of those that overlap, on a grid that makes
/// the sums exact: the normal, and its moment about each centre in that body's principal axes.
struct ManifoldSums {
  struct alignas(32) Part {
    Vec sum;
    double count = 0;
  };

  Part normal;    ///< it counts all the contacts
  Part moment_i;  ///< this those that were there in the last step
  Part moment_j;  ///< and this those that overlap
};

/// Slots that stand in for the spheres of a block's contacts, so that `push_pairs` can take them for plain ones.
/// Contact k is between slots k and `stride` + k, and is seen from its first sphere.
struct StandIns {
  static constexpr std::size_t kept_each = 22;  ///< numbers for a contact

  Particles slots;
  Index stride = 0;
  double moment_rounder = 0;
  std::vector<ManifoldSums> manifolds;  ///< zero between blocks
  std::vector<HistoryLanes> kept;       ///< what the kernels hand on to each other

  void make_room(const ForceGrids& grids, std::size_t contacts, std::size_t manifold_count);
};

/// Lists the numbers of the pairs that touch, in order. Returns how many.
std::size_t find_touching_spheres(const Particles& particles, const Periods& periods, std::span<const SpherePair> pairs,
                                  Index* found);

/// Fills the stand-ins and the sums of their manifolds. The contacts from number `known` on have begun in this step.
///
/// A stand-in has the mass that makes its dashpot its share of the manifold's: 1/m = J M^-1 (sum of J), where J is a
/// contact's Jacobian row. For one contact that is the mass which a push there meets, and n alike get 1/n of it each.
/// It is never more than the bodies' reduced mass, since opposite pushes would make it endless.
void stand_in(const Particles& particles, const Periods& periods, std::span<const SpherePair> contacts,
              std::size_t known, double last_step, StandIns& stand_ins);

/// Moves the stand-ins' forces and torques to the bodies. Tallies the virial unless `tally` is null.
void hand_to_parents(std::span<const SpherePair> contacts, StandIns& stand_ins, PairResults& results,
                     ContactTally* tally);

}  // namespace carom::soft
