#pragma once

#include "scene/stages.hpp"
#include "simulation/state.hpp"

// Clang takes a nested class's locals to shadow the outer class's members, which it cannot reach.
#pragma clang diagnostic ignored "-Wshadow"

namespace carom {

/// Takes a simulation through its stages. It keeps nothing itself: that is in the state's `Staging`.
class Simulation::State::Director {
 public:
  explicit Director(Simulation& simulation) : simulation_(simulation) {}

  /// Before the world is built. What comes into being in the first stage is simply part of the start.
  static void admit_first(Scene& scene, Staging& staging);
  /// After that: rehearses the stages and begins the first. Throws InputError.
  void open();

  /// Does what is due at the present time: a look at the condition, or the change to the next stage. Throws StageError
  /// if that one cannot start.
  void attend();

  /// Changes a key of a stage that is under way or yet to come. Throws InputError.
  void restage(Scene revised);

 private:
  [[nodiscard]] State& state() const { return *simulation_.state_; }

  void begin();
  void end(bool is_met);
  [[nodiscard]] static bool has_entrants(const Scene& scene, std::size_t stage);

  // In rehearsal.cpp.
  void rehearse(std::size_t first);
  void check_condition(const Scene& scene, std::size_t stage, bool is_as_now);
  void check_setting(const Scene& scene, const Setting& setting) const;

  // In vigil.cpp.
  /// Notes whether the condition holds, and plans the next look. True if it has now held for long enough.
  bool look(const Stage& stage);
  /// The value at a path, with averages taken from `mark`. Nothing if it has none just now.
  std::optional<double> value_since(const std::optional<Baseline::Mark>& mark, const std::string& path);
  /// The same at a later time, which `solver` has reached. It is the state's own, or a copy that has gone ahead.
  std::optional<double> value_ahead(OwnedSolver& solver, double time, const std::string& path);
  /// For a value that may be an average, and there is nothing to average yet.
  [[nodiscard]] Baseline::Mark earlier_mark() const;
  [[nodiscard]] double interval_of_looks(const Stage& stage) const;
  double foresee_until_event(const Condition& condition, double limit);
  double foresee_in_crowd(const Condition& condition, double limit, Index events);

  Simulation& simulation_;
};

}  // namespace carom
