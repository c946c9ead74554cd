#pragma once

#include <vector>

#include "soft/neighbours/contact_store.hpp"
#include "soft/step/step_plan.hpp"
#include "soft/walls/wall_touch.hpp"

// The welds that `stick` makes. They lie with the contacts of their block, and are sorted, sent and saved with them.
// A weld's `from` is the earlier body or the wall, whichever slots they have, so its history never flips.

namespace carom::soft {

/// Welds two slots that have come to touch, at the points of their surfaces that face each other.
void weld_pair(const StepPlan& plan, const Pair& pair, BlockContacts& contacts);
void weld_to_wall(const StepPlan& plan, Index slot, const WallTouch& touch, BlockContacts& contacts);
/// The same at given points, as a shape needs. On a wall both are from the body's centre.
void weld_pair(const Pair& pair, const Arms& arms, BlockContacts& contacts);
void weld_to_wall(const StepPlan& plan, const Pair& pair, const Vec& on_body, const Vec& on_wall,
                  BlockContacts& contacts);

/// Where the results for welds go.
struct WeldResults {
  const Claim& claim;
  HeldPush* held;  ///< needs room for every weld, and moves past what is added
  StepTally& tally;
  std::vector<SlotContactSample>& samples;
};

/// Apply the forces. Those from number `known` on have been made in this step.
void hold_welds(const StepPlan& plan, ContactList<Pair>& welds, std::size_t known, WeldResults& results);
void hold_welds(const StepPlan& plan, ContactList<WallWeld>& welds, std::size_t known, WeldResults& results);

/// Removes those of bodies and walls that are gone, and adds the energy in them to `released`.
void release_welds(const World& world, const Laws& laws, const Particles& particles, double time,
                   BlockContacts& contacts, OrderlessSum& released);

/// All of them for the leader, in order of their bodies.
std::vector<Stuck> stuck_in(const std::vector<Block>& blocks, const World& world, const Laws& laws,
                            const Particles& particles, const Communicator& comm);
/// Adds one that another solver has made, to contacts that are listed by the numbers of bodies.
void add_stuck(const Stuck& stuck, BlockContacts& contacts);

}  // namespace carom::soft
