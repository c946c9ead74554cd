#pragma once

#include "soft/bodies/kernels.hpp"
#include "soft/box/box_tally.hpp"
#include "soft/neighbours/block.hpp"

// The kernels that find the forces of contacts and bring their histories up to date.

namespace carom::soft {

struct ForceRule {
  const Laws& laws;
  double last_step;
  const ForceGrids& grids;
  bool sums_energy;
};

struct ContactTally {
  OrderlessSum energy;
  OrderlessSum virial;     ///< sum of r . F
  OrderlessSum loss;       ///< over the last step
  OrderlessSum neck_loss;  ///< and besides, as they formed and broke
  OrderlessSum bridge_loss;
  double deepest = 0;
  double deepest_share = 0;  ///< of the smaller radius
  double strongest = 0;
};

/// How one contact stands, for those who watch.
struct ContactReport {
  Vec normal;  ///< from the first body toward the second, or the wall
  double overlap = 0;
  double closing_speed = 0;
  double force = 0;  ///< along the normal
  double loss = 0;
  bool touching = false;
  Vec push = {};        ///< the whole force on the first body; a weld gives none
  Vec friction = {};    ///< a part of that
  bool slides = false;  ///< friction has given way, or there is none
};

/// A push on a slot that another thread owns.
struct HeldPush {
  Vec force;
  Vec torque;
  Index slot = none;
};

/// Which slots a thread may push on.
struct Claim {
  Index end = 0;                          ///< all up to this, from the block in hand
  const std::uint16_t* owners = nullptr;  ///< and beyond it, those whose block has this member as its owner
  int member = 0;

  [[nodiscard]] bool covers(Index slot) const { return slot < end || owners[slot / Block::size] == member; }
};

/// Where the results for pairs go. Each list needs room for every contact.
struct PairResults {
  Particles& particles;
  Claim claim;             ///< other pushes are held back
  HeldPush* held;          ///< moves past what is added
  Index* ended;            ///< the contacts that are over, in order; it moves likewise
  ContactReport* reports;  ///< for each contact, unless null
  Fetcher& fetcher;
  BoxTally* box = nullptr;  ///< if it is open in this step
};

void push_pairs(const Space& space, const ForceRule& rule, ContactList<Pair>& contacts, PairResults& results,
                ContactTally& tally);

/// A body against a wall. Kernels load it as five records. Motion is the wall's less the body's.
struct alignas(32) WallKinematics {
  Vec normal;  ///< from the body toward the wall
  double overlap = 0;
  Vec velocity;  ///< of the wall where it is touched, less that of the body's centre
  double inverse_mass = 0;
  Vec tilt;  ///< the normal, less the last step's
  double weight = 1;
  Vec body_spin;
  double radius = 0;
  Vec wall_spin;
  double is_cut = 0;  ///< 1 if a neck or a bridge ends here, whatever its overlap
  const ContactLaw* law = nullptr;
};

/// For each contact, with `kernel_padding` to spare. Torques are only set if the laws are rough.
struct Pushes {
  Force* on_j;  ///< i feels the opposite
  Force* torque_on_i;
  Force* torque_on_j;

  [[nodiscard]] Pushes from(std::size_t first) const {
    return {on_j + first, torque_on_i + first, torque_on_j + first};
  }
};

/// There are kinematics for each of the contacts, and a report unless `reports` is null.
void push_off_walls(const WallKinematics* kinematics, const ForceRule& rule, ContactList<WallContact>& contacts,
                    const Pushes& pushes, ContactReport* reports, ContactTally& tally);

}  // namespace carom::soft
