#pragma once

#include <span>
#include <vector>

#include "soft/contact_log.hpp"
#include "soft/kernels.hpp"
#include "soft/neighbour_lists.hpp"

namespace carom::soft {

/// What is the same for every thread in one step.
struct StepPlan {
  const World& world;
  Particles& particles;
  ForceRule rule;
  double last_step;
  double step;
  bool takes_scales;  ///< for the ledger

  /// The time for which this step's forces act.
  [[nodiscard]] double kick() const { return (last_step + step) / 2; }
  [[nodiscard]] Space space() const { return {particles.place.data(), particles.motion.data(), world.box.period}; }
};

/// A step's sums. Each has the same bits however the work was shared out.
struct StepTally {
  ContactTally contacts;
  MotionTally motion;                    ///< before the kick
  std::vector<OrderlessVec> wall_force;  ///< on the bodies
  OrderlessVec wrapped_moment;
  std::size_t pairs = 0;
  std::size_t wall_contacts = 0;
  std::size_t pairs_after = 0;  ///< those that still touch after the step
  std::size_t wall_contacts_after = 0;
  double top_speed_squared = 0;

  void merge(const StepTally& other);
};

/// One thread's part in a step, for its own range of slots. All finish one stage before any starts the next.
class alignas(64) Worker {
 public:
  StepTally tally;

  /// Stage 1. Forces on slots of later workers are held back for them to collect.
  void find_contact_forces(const StepPlan& plan, std::span<const NeighbourLists::Block> blocks);
  /// Stage 2.
  void collect_forces(const StepPlan& plan, std::span<const Worker> earlier) const;
  /// Stage 3. Leaves the forces at zero.
  void move(const StepPlan& plan);
  /// Stage 4.
  void follow_up(const StepPlan& plan);

  /// Between stages 1 and 3.
  void report_contacts(const StepPlan& plan, ContactLog& log) const;

 private:
  struct HeldForce {
    Index slot;
    Vec force;
  };
  struct WallContact {
    Pair pair;
    double damping;
  };

  void add_pair_forces(const StepPlan& plan, std::span<const Pair> candidates);
  void add_wall_force(const StepPlan& plan, const Pair& pair);

  Index first_ = 0;
  Index end_ = 0;
  std::vector<Pair> touching_;  ///< the first `tally.pairs` count
  std::vector<double> damping_;
  std::vector<double> components_;
  std::vector<HeldForce> held_;
  std::vector<WallContact> wall_contacts_;
};

}  // namespace carom::soft
