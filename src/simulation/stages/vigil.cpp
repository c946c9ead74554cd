#include <algorithm>
#include <cmath>
#include <utility>

#include "simulation/check_lesson.hpp"
#include "simulation/stages/director.hpp"
#include "simulation/stages/first_change.hpp"

// Watching a stage's condition. Under hard contacts each look foresees the instant at which it will next change, so
// that the run stops just there. Under soft ones, and for an average, looks come at intervals.

namespace carom {
namespace {

/// Up to so many free bodies, every span between two hard events is searched. A look costs in proportion to the bodies.
constexpr Index most_followed_by_event = 100;
/// A look costs about as much as ten steps of a crowd.
constexpr double steps_between_looks = 256;
/// A few bodies are cheap to look at, and a single contact of theirs may matter.
constexpr double steps_between_looks_at_few = 32;
constexpr Index few_bodies = 16;
constexpr double least_looks_in_stage = 100;
constexpr double least_looks_in_hold = 8;

Index free_bodies_in(const World& world) {
  Index count = 0;
  for (Index body = 0; body < world.size(); ++body) count += world.fixed(body) ? 0 : 1;
  return count;
}

/// A wall may swing with no event to tell of it.
double shortest_swing_in(const World& world) {
  double period = infinity;
  for (const RigidWall& wall : world.walls) {
    if (wall.motion.amplitude != Vec{}) period = std::min(period, 1 / wall.motion.frequency);
  }
  return period;
}

void run_to(Solver& solver, double time) {
  while (solver.advance(time) < time) {
  }
}

}  // namespace

Baseline::Mark Simulation::State::Director::earlier_mark() const {
  Baseline::Mark mark = mark_at(*state().world, state().observe());
  mark.time = std::nextafter(mark.time - 1, -infinity);
  return mark;
}

std::optional<double> Simulation::State::Director::value_since(const std::optional<Baseline::Mark>& mark,
                                                               const std::string& path) {
  State& now = state();
  auto own = std::exchange(now.baseline.warmed_up, mark);
  const auto put_back = [&] {
    now.baseline.warmed_up = std::move(own);
    now.summary.reset();
  };
  now.summary.reset();
  std::optional<double> value;
  try {
    value = lone_number(simulation_.get(path));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a component of a value that is empty for now
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
  return value && !std::isnan(*value) ? value : std::nullopt;
}

std::optional<double> Simulation::State::Director::value_ahead(OwnedSolver& solver, double time,
                                                               const std::string& path) {
  State& now = state();
  const auto change_places = [&] {
    if (&solver != &now.solver) std::swap(solver, now.solver);
    std::swap(time, now.time);
    now.observation.reset();
  };
  change_places();
  try {
    const std::optional<double> value = value_since(std::nullopt, path);
    change_places();
    return value;
  } catch (...) {
    change_places();
    throw;
  }
}

double Simulation::State::Director::interval_of_looks(const Stage& stage) const {
  double interval = stage.duration / least_looks_in_stage;
  const double in_hold = stage.hold > 0 ? stage.hold / least_looks_in_hold : infinity;
  if (state().scene->run.contacts == Contacts::hard) return std::max(std::min(interval, in_hold), interval / 100);
  const double step = state().solver->method().step.value_or(interval);
  const double steps = state().world->size() <= few_bodies ? steps_between_looks_at_few : steps_between_looks;
  interval = std::min(interval, steps * step);
  return std::min(interval, std::max(in_hold, steps_between_looks_at_few * step));
}

/// The solver can show any moment before its next event without moving.
double Simulation::State::Director::foresee_until_event(const Condition& condition, double limit) {
  State& now = state();
  const double event = now.solver->next_event();
  const double next = std::min({event, limit, now.time + shortest_swing_in(*now.world) / 8});
  const double last = next == event ? std::nextafter(event, 0.0) : next;
  if (last <= now.time) return next;
  const auto value_at = [&](double time) {
    return time == now.time ? now.staging.vigil.value : value_ahead(now.solver, time, condition.path);
  };
  return first_change(condition, now.time, last, value_at).value_or(next);
}

/// A copy goes ahead by so many events. If the condition is otherwise there, the change is found by bisection.
double Simulation::State::Director::foresee_in_crowd(const Condition& condition, double limit, Index events) {
  State& now = state();
  const auto has_changed = [&](OwnedSolver& scout, double time) {
    const std::optional<double> value = value_ahead(scout, time, condition.path);
    return (value && condition.holds_for(*value)) != now.staging.vigil.held_since.has_value();
  };
  double early = now.time;
  double late = now.time;
  OwnedSolver scout = now.solver;
  try {
    for (Index event = 0; event < events && late < limit; ++event) {
      late = std::min(std::max(scout->next_event(), std::nextafter(late, infinity)), limit);
      run_to(*scout, late);
    }
  } catch (const RunError&) {
    return foresee_until_event(condition, limit);  // the stage may yet end before the run fails
  }
  if (!has_changed(scout, late)) return late;

  OwnedSolver behind = now.solver;
  const double finest = 0x1p-70 * (late - early);
  for (double middle = early + (late - early) / 2; early < middle && middle < late && late - early > finest;
       middle = early + (late - early) / 2) {
    OwnedSolver trial = behind;
    run_to(*trial, middle);
    if (has_changed(trial, middle)) {
      late = middle;
    } else {
      early = middle;
      behind = std::move(trial);
    }
  }
  return late;
}

bool Simulation::State::Director::look(const Stage& stage) {
  State& now = state();
  Staging::Vigil& vigil = now.staging.vigil;
  const Condition condition = Condition::read(stage.until).value_or(Condition{});
  const Staging::Vigil last = vigil;

  vigil.value = value_since(last.mark, condition.path);
  vigil.last_look = now.time;
  const bool begins_average = !last.mark && !vigil.value && value_since(earlier_mark(), condition.path);
  if (last.mark || begins_average) vigil.mark = mark_at(*now.world, now.observe());
  const bool holds = vigil.value && condition.holds_for(*vigil.value);
  if (!begins_average) vigil.held_since = holds ? last.held_since.value_or(now.time) : std::optional<double>();

  const double held_until = vigil.held_since.value_or(infinity) + stage.hold;
  if (holds && now.time >= held_until) return true;
  const double limit = std::min(now.staging.deadline(*now.scene), held_until > now.time ? held_until : infinity);
  if (now.time >= limit) return false;

  double next = now.time + interval_of_looks(stage);
  if (now.scene->run.contacts == Contacts::hard && !vigil.mark) {
    const Index bodies = free_bodies_in(*now.world);
    next = bodies <= most_followed_by_event ? foresee_until_event(condition, limit)
                                            : foresee_in_crowd(condition, std::min(next, limit), bodies / 2);
  } else if (!vigil.mark && stage.hold == 0 && vigil.value && last.value) {
    // A value on its way to the limit is looked at again when it should get there.
    const double wait = (condition.limit - *vigil.value) / (*vigil.value - *last.value) * (now.time - last.last_look);
    if (wait >= 0) next = std::min(next, now.time + std::max(wait, (next - now.time) / steps_between_looks_at_few));
  }
  vigil.next_look = std::max(std::min(next, limit), std::nextafter(now.time, infinity));
  return false;
}

}  // namespace carom
