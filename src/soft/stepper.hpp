#pragma once

#include <memory>
#include <vector>

#include "soft/settings.hpp"
#include "soft/worker.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// Everything that a step changes, apart from the particles.
struct Progress {
  Ledger ledger;
  std::vector<Vec> spring_span;
  std::vector<Vec> spring_rate_change;  ///< of the rate of its span, for each unit of time, in the last kick
  std::uint64_t steps = 0;
  double last_step = 0;
  double top_speed = 0;
  double deepest_share = 0;  ///< the run's deepest overlap, as a share of the smaller radius

  // The contacts whose forces the last step applied, and those of them that outlasted it.
  double contact_energy = 0;
  std::uint64_t touching = 0;
  std::uint64_t pairs_lasting = 0;
  std::uint64_t wall_contacts_lasting = 0;
};

/// Velocity Verlet. A step finds the forces at the present positions, kicks the velocities, and drifts. Velocities are
/// thus half a step behind; a step of length 0 brings them level.
class Stepper {
 public:
  Stepper(std::shared_ptr<const World> world, const Settings& settings, Observation start, int threads);

  /// Steps from `time` by `length`, and tells `log`, if not null, of the contacts. Throws RunError if it blows up.
  void step(double time, double length, ContactLog* log);

  /// The state `length` ahead, with level velocities. It takes a real step and then undoes it.
  Observation look_ahead(double time, double length, ContactLog* log);

  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] int threads() const { return team_.size(); }
  /// Steps taken within `job` use all the threads.
  void with_threads(const std::function<void()>& job) { team_.assemble(job); }

 private:
  struct KickedSpring {
    Vec damping;
    Vec span_rate;  ///< before the kick
  };

  void start_tallies();
  void add_smooth_forces(const StepPlan& plan);
  void follow_springs(const StepPlan& plan);
  void check_stability(double time);
  void book(const StepPlan& plan, const StepTally& tally);

  std::shared_ptr<const World> world_;
  ContactLaw law_;
  double safe_step_;
  Team team_;
  Particles particles_;
  Progress progress_;
  NeighbourLists lists_;
  std::vector<Worker> workers_;
  std::vector<KickedSpring> kicked_springs_;  ///< in the step in hand
  std::vector<Index> fixed_bodies_;
  bool has_smooth_forces_ = false;
  bool takes_over_ = false;  ///< from an earlier solver, which has counted the first contacts already
  std::uint64_t steps_before_ = 0;

  // Bounds for the exact sums.
  double largest_diameter_ = 0;
  double strongest_contact_ = 0;
  StepTally blank_;
};

}  // namespace carom::soft
