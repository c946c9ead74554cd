#pragma once

#include <vector>

#include "soft/clumps/sphere_kernels.hpp"
#include "soft/clumps/sphere_search.hpp"

namespace carom::soft {

/// Finds the forces of a block's contacts between bodies of which one at least is a clump. Each is a contact of two
/// spheres under the usual law. Those of two bodies are a manifold, which shares one dashpot and counts once.
class ClumpWorker {
 public:
  /// Where the results go.
  struct Output {
    const Claim& claim;
    std::vector<HeldPush>& held;
    std::size_t& held_count;
    StepTally& tally;
    std::vector<SlotContactSample>& samples;
    Fetcher& fetcher;
  };

  /// Leaves only plain spheres in the block's inner list.
  void push(const StepPlan& plan, Block& block, Output& output);

 private:
  /// Moves the spheres that have come to touch from the near ones to the contacts.
  void begin_contacts(const StepPlan& plan, Block& block, StepTally& tally);
  /// Welds each pair of bodies in `stuck_`, where they overlap most.
  void weld(const StepPlan& plan, Block& block, StepTally& tally);
  /// Returns how many have ended, whose numbers are then in `changed_`.
  std::size_t push_contacts(const StepPlan& plan, Block& block, std::size_t known, Output& output);
  void take_samples(const StepPlan& plan, const ContactList<SpherePair>& contacts, Output& output);

  SphereSearch search_;
  SphereRoom room_;
  std::vector<Index> changed_;
  std::vector<Index> order_;
  std::vector<SpherePair> stuck_;
  std::vector<ContactReport> reports_;
};

}  // namespace carom::soft
