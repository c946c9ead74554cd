#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "carom/simulation.hpp"
#include "setup/build.hpp"
#include "simulation/measure/grains.hpp"
#include "simulation/report.hpp"
#include "simulation/stages/staging.hpp"
#include "world/solver.hpp"

namespace carom {

/// Whether a path names something that is worked out, such as `energy.kinetic` or `block1.speed`.
bool is_result(const Simulation& simulation, std::string_view path);

/// Whether it begins with `stages.`, in a scene that has some.
bool is_of_stages(const Scene& scene, std::string_view path);

/// The place that a value stands for. Throws InputError if it is none.
Vec position_in(const Value& value, int dimensions);

/// Refuses a `[view]`, a question or a range with a path that names nothing.
void check_view(const Simulation& simulation);

struct Simulation::State {
  /// A solver that is copied with its owner.
  class OwnedSolver {
   public:
    OwnedSolver() = default;
    explicit OwnedSolver(std::unique_ptr<Solver> solver) : solver_(std::move(solver)) {}
    OwnedSolver(const OwnedSolver& other) : solver_(other.solver_->clone()) {}
    OwnedSolver(OwnedSolver&&) = default;
    OwnedSolver& operator=(const OwnedSolver&) = delete;
    OwnedSolver& operator=(OwnedSolver&&) = default;
    ~OwnedSolver() = default;
    Solver* operator->() const { return solver_.get(); }
    Solver& operator*() const { return *solver_; }

   private:
    std::unique_ptr<Solver> solver_;
  };

  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const World> world;
  OwnedSolver solver;
  Baseline baseline;
  Staging staging;
  Options options;
  Index held = none;
  std::vector<Event> earlier_events;  ///< of solvers that edits have replaced

  // What the last edit did, which the present solver's ledger does not know.
  double edit_work = 0;
  Vec edit_impulse;
  Vec edit_angular_impulse;

  double tolerance = 0;  ///< the loosest of the solvers so far, whose drift is still on the books
  /// The present solver's may have grown since it started.
  [[nodiscard]] double loosest_tolerance() const { return std::max(tolerance, solver->method().tolerance); }
  double time = 0;
  double solver_start = 0;
  double next_audit = infinity;
  std::uint8_t halvings = 0;  ///< of the present solver's step, by audits
  double seconds = 0;
  std::string failure;  ///< why the run cannot go on, if it cannot

  mutable std::optional<std::vector<std::string>> idle_keys;  ///< the scene's warnings, once asked for

  // The present moment, once something has asked for it.
  std::optional<Observation> observation;
  std::optional<Summary> summary;

  [[nodiscard]] bool is_divided() const { return options.ranks != nullptr && options.ranks->count() > 1; }

  /// Whether a body is fixed, and not just held.
  [[nodiscard]] bool is_fixture(Index body) const;

  void start_solver(Observation start);
  /// A change to the bodies, made on a new world and its frame.
  using Change = std::function<void(Setup&)>;
  /// The state that follows from going on under `revised`.
  [[nodiscard]] std::unique_ptr<State> revise(Scene revised, Index hold, const Change& change);

  class Director;
  /// Makes all of a stage's settings in `revised`, which was `old`, and returns what they do to the bodies.
  static Change change_for(const Simulation& owner, const Scene& old, const std::vector<Setting>& settings,
                           Scene& revised);
  /// For a path that `is_of_stages`. It is empty until that stage has ended.
  Value value_of_stage(std::string_view path);
  /// When averages begin.
  [[nodiscard]] double warmup() const { return scene->stages.empty() ? scene->run.warmup : staging.averaged_from; }
  /// One slice of the solver's work, up to the next time at which anything is due.
  void move_toward(double goal);

  /// Takes a scene that differs only in what has no bearing on the motion, so the solver goes on undisturbed.
  void relabel(const Simulation& owner, Scene revised);

  /// Takes a scene that differs only in its `warmup`, and starts the averages afresh from then.
  void move_warmup(const Simulation& owner, Scene revised);

  /// The part of a checkpoint that is neither scene, world nor solver.
  /// Returns whether it has the books of angular momentum, which old checkpoints lack.
  bool transfer(Archive& archive);
  void save(const ByteSink& sink);
  /// The same run, on other ranks or none.
  [[nodiscard]] std::unique_ptr<State> moved_to(Ranks* ranks);

  /// An audit looks at the run, at times that depend on nothing but the run. It halves a step of Carom's choosing if
  /// the books are drifting, and begins a new leg of the Drift.
  void audit();
  void plan_audit();

  const Observation& observe();
  const Summary& summarise();
  /// Those take every contact's force, so they may be left out.
  Summary& summarise_but_probes();
  std::vector<ContactForce> contact_forces();
  /// With their force moments.
  std::vector<Grain> loaded_grains();
  std::vector<ProbeReading> read_probes();
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Runs one of the solver's jobs on the clock. A failure leaves the solver in no state to be used again.
  template <class Job>
  auto attempt(const Job& job);
};

}  // namespace carom
