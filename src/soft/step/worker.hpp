#pragma once

#include <span>
#include <vector>

#include "soft/clumps/clump_worker.hpp"
#include "soft/parallel/thread_partition.hpp"
#include "soft/shapes/shape_worker.hpp"
#include "soft/walls/wall_worker.hpp"

namespace carom::soft {

/// One thread's part in a step, for its own share of the blocks. All finish one stage before any starts the next.
class alignas(64) Worker {
 public:
  explicit Worker(int member) { claim_.member = member; }

  StepTally tally;
  std::vector<SlotContactSample> samples;  ///< after stage 1, if the step is watched
  std::vector<Passing> passings;           ///< of shapes, after stage 1

  /// Stage 1. Pushes on other workers' slots are held back. If the plan allows, a block that need not wait moves as
  /// soon as its forces are known.
  void find_contact_forces(const StepPlan& plan);
  /// Stage 2. Adds what the other workers have held back for this one.
  void collect_forces(const StepPlan& plan, std::span<const Worker> workers) const;
  /// Stage 3. Moves the blocks that have not moved. That leaves all forces at zero.
  void move_rest(const StepPlan& plan);

 private:
  void fetch_after(const StepPlan& plan, const Block& block);
  void find_forces_in(const StepPlan& plan, Block& block);
  void move(const StepPlan& plan, Block& block);
  void begin_contacts(const StepPlan& plan, Block& block);
  void begin_among_joints(const StepPlan& plan, const Pair& pair, Block& block);
  void meet_among_shapes(const StepPlan& plan, Block& block);
  void push_contacts(const StepPlan& plan, Block& block);

  Claim claim_;
  Fetcher fetcher_;
  PairSearch search_;
  std::vector<Index> changed_;  ///< the numbers of pairs that begin or cease to touch
  std::vector<ContactReport> reports_;
  ContactList<Pair> unsorted_;
  BlockContacts spared_;
  std::vector<HeldPush> held_;
  std::size_t held_count_ = 0;
  std::vector<Force> carried_;  ///< the flow at each body of a block
  WallWorker walls_;
  ShapeWorker shapes_;
  ClumpWorker clumps_;
};

}  // namespace carom::soft
