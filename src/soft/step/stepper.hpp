#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "soft/bonds/bonds.hpp"
#include "soft/box/periodic_box.hpp"
#include "soft/joints/linkages.hpp"
#include "soft/law/contact_log.hpp"
#include "soft/parallel/decomposition.hpp"
#include "soft/settings.hpp"
#include "soft/step/loads.hpp"
#include "soft/step/sources_and_sinks.hpp"
#include "soft/step/springs.hpp"
#include "soft/step/worker.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// Everything that a step changes, apart from the particles and their contacts.
struct Progress {
  Ledger ledger;
  Springs springs;
  Joints joints;
  Linkages linkages;
  Bonds bonds;
  PeriodicBox box;
  std::vector<WallNow> walls;
  std::optional<MassMoment> mass_moment;  ///< from the first step on, where gravity's torque is booked
  std::uint64_t steps = 0;
  double last_step = 0;
  double top_speed = 0;  ///< against the flow of the box
  double top_spin = 0;
  double deepest_share = 0;  ///< the run's deepest overlap, as a share of the smaller radius
  double deepest = 0;        ///< as a length, since this solver took over
  double top_kinetic = 0;    ///< since then too, with what the contacts held at first
  double kinetic = 0;        ///< when the ledger's scales were last taken
  double pressed_for = 0;    ///< the time for which a moving wall has met more force than loose bodies could put up
  double loosest = 0;  ///< the largest stretch of a joint or a weld since this solver took over; see Joints::loosest

  // Of the contacts whose forces the last step applied.
  double contact_energy = 0;  ///< only after a step of length 0, or one that takes the ledger's scales
  std::uint64_t touching = 0;
  std::uint64_t touching_walls = 0;
  double strongest = 0;
  double weld_gap = 0;  ///< ghosts must reach across it

  std::vector<Slide> slides;  ///< as a Frame's, with the speeds half a step behind
};

/// What a caller wants to know of the contacts. Each may be null.
struct Watch {
  ContactLog* log = nullptr;
  std::vector<double>* loads = nullptr;  ///< see Solver::contact_loads
  std::vector<ContactHistory>* histories = nullptr;
  std::vector<ContactForce>* forces = nullptr;
};

/// Velocity Verlet. A step finds the forces at the present positions, kicks the velocities, and drifts. Velocities are
/// thus half a step behind; a step of length 0 brings them level. In a divided run each rank has one, all take the
/// same calls, and all keep the same Progress, but for its bonds.
class Stepper {
 public:
  Stepper(std::shared_ptr<const World> world, const Settings& settings, Observation start, int threads,
          Communicator comm);

  /// Steps from `time` by `length`, and tells `log`, if not null, of the contacts. Then bodies come and go. Throws
  /// RunError if that has no right answer.
  void step(double time, double length, ContactLog* log);

  /// The state `length` ahead, with level velocities. It takes a real step and then undoes it.
  Observation look_ahead(double time, double length, const Watch& watch);

  /// Goes on with a shorter step, and laws that allow for it.
  void retune(const Settings& settings) { settings_ = settings; }

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] const SourcesAndSinks& sources_and_sinks() const { return sources_and_sinks_; }
  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] int threads() const { return team_.size(); }
  /// Steps taken within `job` use all the threads.
  void with_threads(const std::function<void()>& job) { team_.assemble(job); }

  // For checkpoints. A stepper that is made from `at_rest` needs the two transfers to be the same.

  /// The state as it is between steps, with the velocities half a step behind. Welds are left to the contacts.
  [[nodiscard]] Observation at_rest() const;
  void transfer(Archive& archive);
  void transfer_box(Archive& archive) { progress_.box.transfer(archive, *world_); }
  /// The angular momenta of a world with clumps. It comes before the contacts.
  void transfer_momenta(Archive& archive);
  void transfer_contacts(Archive& archive, double time, double step);

 private:
  /// See StepPlan for `spares_contacts`.
  void integrate(double time, double length, const Watch& watch, bool spares_contacts = false);
  void find_forces_and_move(const StepPlan& plan, double time, const Watch& watch);

  [[nodiscard]] VerletLists::Subject listed() {
    return {*world_,         team_, decomposition_.partition, particles_, contacts_.blocks(), progress_.box.now(),
            progress_.slides};
  }
  /// Makes the contacts and the inner lists hold every pair that touches, which may reorder the particles.
  void prepare_lists(double time, double length);
  void sort_bodies();
  /// Puts these contacts in place of the present ones. The lists must have been prepared at some time.
  void adopt(SavedContacts saved);
  /// Goes on with the contacts and welds of another solver.
  void take_over(const Observation& start);
  /// Whether a contact of these two bodies is this rank's.
  [[nodiscard]] bool has_pair(const Pair& bodies) const;
  /// Adds a poured body. The lists must be prepared before, and again afterwards.
  void welcome(const BodyRecord& newcomer);

  void plan_box(double length);
  void start_box_tally(StepTally& tally) const;
  /// Half of the fastest that a gap between neighbours can close.
  [[nodiscard]] double wearing_speed() const;

  /// Returns whether any has just been taken away.
  bool move_walls(double time, double length);
  void pose_wall(Index index, double time, double length);
  void slide_walls(const StepPlan& plan, const StepTally& tally);
  void gauge_walls(const StepPlan& plan);
  void release_contacts(double time);
  void cut_joints(double time, double length);
  void start_tallies(const StepPlan& plan);
  void report_contacts(const StepPlan& plan, double time, const Watch& watch) const;
  void add_bond_forces(const StepPlan& plan);
  void book_bonds(double time, const StepTally& tally, ContactLog* log);
  void add_smooth_forces(const StepPlan& plan);
  void book(const StepPlan& plan, const StepTally& tally);
  /// The bodies' momentum since the last kick, but for the drag after that. It must be taken before more is booked.
  Vec momentum_before(double time);
  void book_torques(const StepPlan& plan, const StepTally& tally, const Vec& momentum);

  // Each throws RunError if the step has no right answer.
  void check_stability(double time, const StepTally& tally) const;
  void check_bonds(double time, const StepTally& tally) const;
  void check_passing(double time, const StepTally& tally);
  void report_passing(double time, std::vector<Passing> found) const;
  void check_squeezing_by_box(double time) const;
  void check_squeezing(double time, const StepTally& tally);

  std::shared_ptr<const World> world_;
  Communicator comm_;
  Settings settings_;
  MoveRule moving_;
  Exclusions exclusions_;
  std::shared_ptr<const Profiles> profiles_;  ///< null without shapes
  ThreadTeam team_;
  Particles particles_;
  SourcesAndSinks sources_and_sinks_;
  Progress progress_;
  Loads loads_;
  ContactStore contacts_;
  VerletLists lists_;
  Decomposition decomposition_;
  std::vector<Worker> workers_;
  std::vector<Index> fixed_bodies_;
  std::vector<Index> changing_walls_;
  WallGauge wall_gauge_;
  bool has_gauged_walls_ = false;
  bool has_active_walls_ = false;
  bool has_curves_ = false;
  bool has_bonds_ = false;
  bool has_pressure_ = false;
  bool books_torques_ = false;
  bool has_smooth_forces_ = false;
  bool ghosts_need_motion_ = false;
  bool takes_over_ = false;  ///< from an earlier solver, which has counted the first contacts already
  std::uint64_t steps_before_ = 0;
  double travel_ = 0;  ///< see StepPlan

  BoxStep box_step_;
  Dyad ties_;  ///< see StepPlan

  StepTally blank_;  ///< with the bounds of the exact sums
};

}  // namespace carom::soft
