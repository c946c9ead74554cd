#pragma once

#include <span>
#include <vector>

#include "soft/law/contact_kernels.hpp"

// The kernels that take clumps' spheres through the law of contact, and the forces back to their parents.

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

/// What `push_spheres` works in. It is kept from block to block.
struct SphereRoom {
  std::vector<ManifoldSums> manifolds;  ///< for each of the block's, and zero between blocks
  std::vector<HistoryLanes> kept;       ///< what its first pass hands on to the second
};

/// Lists the numbers of the pairs that touch, in order. Returns how many.
std::size_t find_touching_spheres(const Particles& particles, const Periods& periods, std::span<const SpherePair> pairs,
                                  Index* found);

/// As `push_pairs`, and it adds up the manifolds. The contacts from number `known` on have begun in this step.
///
/// A contact has the mass that makes its dashpot its share of the manifold's: 1/m = J M^-1 (sum of J), where J is a
/// contact's Jacobian row. For one contact that is the mass which a push there meets, and n alike get 1/n of it each.
/// It is never more than the bodies' reduced mass, since opposite pushes would make it endless.
void push_spheres(const Space& space, const ForceRule& rule, ContactList<SpherePair>& contacts, std::size_t known,
                  SphereRoom& room, PairResults& results, ContactTally& tally);

}  // namespace carom::soft
