#include "simulation/saving.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hard/hard_solver.hpp"
#include "simulation/state.hpp"
#include "soft/soft_solver.hpp"
#include "world/saving.hpp"

namespace carom {
namespace {

/// A held body that is not listed is the only one of the last kind.
bool can_be_held(const Scene& scene, const World& world, Index body) {
  if (body >= world.size() || !world.fixed(body)) return false;
  const auto last = static_cast<Index>(world.kinds.size() - 1);
  return body < scene.bodies.size() || (world.kind[body] == last && world.kinds[last].stands_in_for != none &&
                                        std::count(world.kind.begin(), world.kind.end(), last) == 1);
}

void mark_end(Archive& archive) {
  archive.section({"DONE", 1}, [] {});
}

}  // namespace

void Simulation::State::transfer(Archive& archive) {
  archive.section({"BOOK", 1}, [&] {
    archive.finite(time);
    archive(seconds, tolerance, held, edit_work, edit_impulse);
    archive(baseline.energy, baseline.origin_potential, baseline.momentum);
    archive.maybe(baseline.warmed_up, [&](Baseline::Mark& mark) {
      archive(mark.time);
      carom::transfer(archive, *world, mark.ledger);
    });
    carom::transfer(archive, *world, earlier_events);
  });
  archive.require(time >= 0 && (baseline.warmed_up || time < scene->run.warmup));
  archive.require(held == none || can_be_held(*scene, *world, held));
}

void Simulation::save(const ByteSink& sink) const {
  State& state = *state_;
  if (!state.failure.empty()) throw RunError(state.failure);
  state.observation.reset();  // the solver is about to need as much room
  Archive archive(sink);
  save_scene(archive, *state.scene);
  save_world(archive, *state.scene, *state.world);
  state.transfer(archive);
  state.solver->save(archive, state.time);
  mark_end(archive);
}

Simulation Simulation::restore(ByteSource& source, const Options& options) {
  Archive archive(source);
  auto state = std::make_unique<State>();
  state->options = options;
  state->scene = std::make_shared<const Scene>(restore_scene(archive));
  state->world = std::make_shared<World>(restore_world(archive, *state->scene, options.memory));
  state->transfer(archive);

  Observation saved{state->time};
  transfer_motion(archive, *state->world, saved);
  const bool is_soft = state->scene->run.contacts == Contacts::soft;
  const auto restore_solver = is_soft ? soft::restore_solver : hard::restore_solver;
  try {
    state->solver = State::OwnedSolver(restore_solver(archive, *state->scene, state->world, std::move(saved), options));
  } catch (const RunError& error) {
    throw InputError(fmt::format("the checkpoint is damaged: {}", error.what()));
  }
  mark_end(archive);
  return Simulation(std::move(state));
}

std::string Simulation::to_bytes() const {
  std::string bytes;
  save([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

Simulation Simulation::from_bytes(std::string_view bytes, const Options& options) {
  ByteSource source{bytes.size(), [&](char* into, std::size_t count) { bytes.remove_prefix(bytes.copy(into, count)); }};
  Simulation simulation = restore(source, options);
  if (source.left > 0) throw InputError("the checkpoint is damaged: it goes on past its last section.");
  return simulation;
}

}  // namespace carom
