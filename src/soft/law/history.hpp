#pragma once

#include <vector>

#include "math/orderless_sum.hpp"
#include "soft/neighbours/contact_store.hpp"
#include "world/solver.hpp"

// Ways in which contacts leave a solver other than by parting.

namespace carom::soft {

/// What friction, necks and bridges hold in the present contacts, by body.
std::vector<ContactHistory> histories_in(const std::vector<Block>& blocks, const Particles& particles,
                                         const Laws& laws);

/// The contacts that go on from those of another solver, in one list. Those that now stick are left to begin again.
SavedContacts contacts_with(const std::vector<ContactHistory>& histories, const World& world, const Laws& laws);

/// Removes the contacts of bodies and walls that are gone, and adds the energy in their springs to `released`.
void release_contacts(const World& world, const Laws& laws, const Particles& particles, double time, Block& block,
                      OrderlessSum& released);

}  // namespace carom::soft
