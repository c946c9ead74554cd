#include "simulation/checkpoint/saving.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "hard/hard_solver.hpp"
#include "simulation/bulk.hpp"
#include "simulation/ranks/root_rank.hpp"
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

bool Simulation::State::transfer(Archive& archive) {
  staging.transfer(archive, *scene, *world);
  // It comes first, since no section may be sought past the last one that rank 0 reads alone.
  std::optional<Baseline::Mark> box_part = baseline.warmed_up;
  const bool has_volume = world->box.periodic_volume() > 0;
  if (has_volume) {
    archive.section({"mark", 1},
                    [&] { archive.maybe(box_part, [&](Baseline::Mark& mark) { transfer_box_part(archive, mark); }); });
  }
  SinkAccounts sunk_at_warmup = baseline.warmed_up ? baseline.warmed_up->ledger.sunk : SinkAccounts{};
  transfer_sink_accounts(archive, *world, sunk_at_warmup);
  std::vector<Vec> points = transfer_points(archive, earlier_events);
  archive.section({"BOOK", 3, 1}, [&] {
    archive.finite(time);
    archive(seconds, tolerance, held, edit_work, edit_impulse);
    archive(baseline.energy, baseline.origin_potential, baseline.momentum);
    archive.maybe(baseline.warmed_up, [&](Baseline::Mark& mark) {
      if (archive.is_reading()) mark = box_part.value_or(Baseline::Mark{.has_box_part = !has_volume});
      archive(mark.time);
      carom::transfer(archive, *world, mark.ledger);
      Drift& drift = mark.drift;
      if (archive.version() == 1) {
        drift.time = mark.time;
        drift.mass = world->free_mass;
        drift.momentum = baseline.momentum + mark.ledger.external.value();
        return;
      }
      archive(drift.time, drift.mass, drift.momentum, drift.virial);
      archive.maybe(drift.moment, [&](Vec& moment) { archive(moment); });
    });
    carom::transfer(archive, *world, earlier_events);
    if (archive.version() > 1) archive(solver_start, next_audit, halvings);
    if (archive.version() > 2)
      archive(edit_angular_impulse, baseline.angular_momentum, baseline.angular_size, baseline.lever);
  });
  if (archive.is_reading()) restore_points(points, earlier_events);
  if (baseline.warmed_up) baseline.warmed_up->ledger.sunk = std::move(sunk_at_warmup);
  archive.require(time >= 0 && next_audit > time && (baseline.warmed_up || time < warmup()));
  archive.require(staging.begun <= time && staging.next_stop(*scene) >= time);
  archive.require(held == none || can_be_held(*scene, *world, held));
  return archive.version() > 2;
}

void Simulation::State::save(const ByteSink& sink) {
  if (!failure.empty()) throw RunError(failure);
  observation.reset();  // the solver is about to need as much room

  // Other ranks cannot be stopped halfway, so a failure to write waits until they are done.
  std::exception_ptr failed_write;
  const ByteSink patient_sink = [&](std::string_view piece) {
    try {
      if (!failed_write) sink(piece);
    } catch (...) {
      failed_write = std::current_exception();
    }
  };
  Archive archive(is_divided() ? patient_sink : sink);
  save_scene(archive, *scene);
  save_world(archive, *scene, *world);
  transfer(archive);
  solver->save(archive, time);
  if (baseline.warmed_up) transfer_wall_accounts(archive, *world, baseline.warmed_up->ledger);
  mark_end(archive);
  if (failed_write) std::rethrow_exception(failed_write);
}

std::unique_ptr<Simulation::State> Simulation::State::moved_to(Ranks* ranks) {
  std::string bytes;
  save([&](std::string_view piece) { bytes += piece; });
  Options there = options;
  there.ranks = ranks;
  return std::move(from_bytes(bytes, there).state_);
}

void Simulation::save(const ByteSink& sink) const { state_->save(sink); }

Simulation Simulation::restore(ByteSource& source, const Options& options) {
  Archive archive(source);
  auto state = std::make_unique<State>();
  state->options = options;
  state->scene = std::make_shared<const Scene>(restore_scene(archive));
  state->world = std::make_shared<World>(restore_world(archive, *state->scene, options.memory));
  const bool has_angular_books = state->transfer(archive);

  const auto read_solver = [&] {
    const Scene& scene = *state->scene;
    if (state->is_divided()) return lead_from_checkpoint(scene, state->world, state->time, source, options);
    Observation saved{state->time};
    transfer_motion(archive, *state->world, saved);
    const auto restore_solver = scene.run.contacts == Contacts::soft ? soft::restore_solver : hard::restore_solver;
    return restore_solver(archive, scene, state->world, std::move(saved), options);
  };
  try {
    state->solver = State::OwnedSolver(read_solver());
    if (!has_angular_books) {
      // They are opened now, as if the run had always had what it has.
      const Holdings held = holdings_of(*state->world, state->observe());
      state->baseline.angular_momentum = held.angular_momentum - state->observe().ledger.external_angular.value();
      state->baseline.widen_angular_scales(held);
    }
  } catch (const RunError& error) {
    throw InputError(fmt::format("the checkpoint is damaged: {}", error.what()));
  }
  if (auto& mark = state->baseline.warmed_up; mark) transfer_wall_accounts(archive, *state->world, mark->ledger);
  mark_end(archive);
  if (state->next_audit == infinity) state->plan_audit();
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
