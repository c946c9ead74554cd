#pragma once

#include <functional>
#include <vector>

#include "soft/bonds/beam.hpp"
#include "soft/step/step_plan.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// The bonds whose earlier body is this rank's. They name bodies and not slots, and are no part of the neighbour lists,
/// so they hold at any length. Their forces go into the exact sums, so their order has no effect on the motion.
class Bonds {
 public:
  /// Keeps this rank's share of a start's bonds.
  Bonds(std::vector<BondElement> all, const Frame& start, const Particles& particles);

  /// Once bodies have migrated: hands each bond to the rank that has its earlier body. Returns the later bodies that
  /// other ranks have, which are needed here as ghosts.
  std::vector<Index> migrate(const Particles& particles, const Communicator& comm);
  /// Puts them in the order of their slots, for the sake of the cache and the threads.
  void sort(const Particles& particles);

  /// Follows them through the last step, and adds their forces to the particles. Each member of the team has
  /// its own tally. A bond that breaks acts for the half step behind, and no longer.
  void pull(const StepPlan& plan, const ThreadTeam& team, const std::function<StepTally&(int)>& tally_of);
  /// Books those that `pull` has broken on any rank, and returns their events.
  std::vector<Event> book_breakage(const Communicator& comm, Ledger& ledger);
  /// Drops those that have lost a body, and adds up what they held.
  void release(const World& world, const Particles& particles, OrderlessSum& released);

  /// For the leader: those of all ranks that hold, in order of their bodies.
  [[nodiscard]] std::vector<BondElement> gather(const Communicator& comm) const;

 private:
  /// An Event that can go to another rank.
  struct Broken {
    double time;
    Index a;
    Index b;
    Breakage breakage;
    Vec normal;
    Motion motion_a;
    Motion motion_b;
    double energy;
    Vec middle;
  };

  /// What one member of the team does in a step.
  struct alignas(64) Share {
    Index first_slot = 0;  ///< it may push on these, and holds back the rest
    Index end_slot = 0;
    std::vector<HeldPush> held;
    std::vector<Broken> broken;

    [[nodiscard]] bool covers(Index slot) const { return first_slot <= slot && slot < end_slot; }
  };

  void divide(const Particles& particles, const ThreadTeam& team);
  static void pull_one(const StepPlan& plan, BondElement& bond, Share& share, StepTally& tally);

  std::vector<BondElement> bonds_;  ///< one that is gone has no rule, and stays until the next sort
  std::vector<Share> shares_;
};

/// What a bond puts on its earlier body, along its span and across it.
ContactForce force_of(const BondElement& bond, const World& world);

}  // namespace carom::soft
