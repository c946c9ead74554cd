#pragma once

#include <optional>

#include "soft/parallel/ghosts.hpp"
#include "soft/parallel/thread_partition.hpp"

namespace carom::soft {

/// Who works on which bodies: a domain for each rank, with its ghosts, and within that a slab for each thread. It has
/// no effect on the motion.
struct Decomposition {
  Communicator comm;
  Domains domains;
  Ghosts ghosts;
  ThreadPartition partition;
  /// While a step is on trial every body stays with its rank. This is then how far a gap could close in the step
  /// before.
  std::optional<double> closing_before_trial;

  Decomposition(const World& world, const ThreadTeam& team, const Communicator& ranks)
      : comm(ranks), domains(world.box), ghosts(ranks, world), partition(team) {}

  /// Evens out the domains, and sends each body to its rank. Returns the contacts of those that this one then has, and
  /// leaves it no ghosts.
  SavedContacts migrate(const World& world, const ThreadTeam& team, Particles& particles, ContactStore& store) {
    const bool migrates = comm.is_divided() && !closing_before_trial;
    if (migrates) domains.balance(comm, particles, store.blocks());
    SavedContacts saved = store.take(particles);
    if (migrates) migrate_contacts(comm, domains, particles, store.layouts(), saved);
    ghosts.banish(particles);
    if (migrates) migrate_bodies(comm, domains, world, team, particles);
    return saved;
  }
};

}  // namespace carom::soft
