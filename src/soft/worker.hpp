#pragma once

#include <span>
#include <vector>

#include "soft/wall_worker.hpp"

namespace carom::soft {

/// One thread's part in a step, for its own range of slots. All finish one stage before any starts the next.
class alignas(64) Worker {
 public:
  StepTally tally;
  std::vector<Sighting> sightings;  ///< after stage 1, if the step is watched

  /// Stage 1. Pushes on other workers' slots are held back. If the plan allows, a block that need not wait moves as
  /// soon as its forces are known.
  void find_contact_forces(const StepPlan& plan, std::span<Block> blocks);
  /// Stage 2. Adds what the workers have held back for these blocks.
  static void collect_forces(const StepPlan& plan, std::span<const Worker> workers, std::span<const Block> blocks);
  /// Stage 3. Moves those of the blocks that have not moved. That leaves all forces at zero.
  void move_rest(const StepPlan& plan, std::span<const Block> blocks);

 private:
  void move(const StepPlan& plan, const Block& block);
  void begin_contacts(const StepPlan& plan, Block& block);
  void push_contacts(const StepPlan& plan, Block& block);

  Index end_ = 0;
  Fetcher fetcher_;
  PairSearch search_;
  std::vector<Index> changed_;  ///< the numbers of pairs that begin or cease to touch
  std::vector<ContactReport> reports_;
  ContactList<Pair> unsorted_;
  std::vector<HeldPush> held_;
  std::size_t held_count_ = 0;
  WallWorker walls_;
};

}  // namespace carom::soft
