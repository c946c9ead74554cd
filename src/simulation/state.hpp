#pragma once

#include <memory>
#include <optional>

#include "carom/simulation.hpp"
#include "simulation/report.hpp"
#include "world/solver.hpp"

namespace carom {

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

   private:
    std::unique_ptr<Solver> solver_;
  };

  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const World> world;
  OwnedSolver solver;
  Baseline baseline;
  double time = 0;
  double seconds = 0;
  std::string failure;  ///< why the run cannot go on, if it cannot

  // The present moment, once something has asked for it.
  std::optional<Observation> observation;
  std::optional<Summary> summary;

  const Observation& observe();
  const Summary& summarise();

  /// Runs one of the solver's jobs on the clock. A failure leaves the solver in no state to be used again.
  template <class Job>
  auto attempt(const Job& job);
};

}  // namespace carom
