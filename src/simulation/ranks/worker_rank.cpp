#include <algorithm>
#include <limits>
#include <map>
#include <stdexcept>

#include "simulation/checkpoint/saving.hpp"
#include "simulation/ranks/rank_command.hpp"
#include "soft/soft_solver.hpp"
#include "world/saving.hpp"

// The other ranks' side of a divided run. They have solvers, but no Simulation, and open no file.

namespace carom {
namespace {

constexpr const char* out_of_step = "this rank has fallen out of step with rank 0. Run the same build on all machines.";

Bytes next_broadcast(Ranks& ranks) {
  Bytes bytes;
  ranks.broadcast(bytes);
  return bytes;
}

/// The bytes that rank 0 passes on.
ByteSource relay_from(Ranks& ranks) {
  return {std::numeric_limits<std::uint64_t>::max(),
          [&ranks, piece = Bytes(), used = std::size_t{0}](char* into, std::size_t count) mutable {
            while (count > 0) {
              if (used == piece.size()) {
                piece = next_broadcast(ranks);
                used = 0;
              }
              if (piece.empty()) throw InputError("rank 0 could not read the checkpoint.");
              const std::size_t part = std::min(count, piece.size() - used);
              into = std::copy_n(piece.data() + used, part, into);
              used += part;
              count -= part;
            }
          }};
}

/// Rank 0 only wrote what is read here, so it would never learn of a fault in it.
template <class Read>
auto read_from_leader(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw std::runtime_error(std::string("rank 0 sent a run that makes no sense here: ") + error.what());
  }
}

std::unique_ptr<Solver> join_run(Ranks& ranks, const RankCommand& command) {
  const Options options{.threads = command.threads, .record_events = command.record_events, .ranks = &ranks};
  ByteSource source = relay_from(ranks);
  Archive archive(source);
  const Scene scene = read_from_leader([&] { return restore_scene(archive); });
  const auto world = std::make_shared<const World>(read_from_leader([&] { return restore_world(archive, scene, 0); }));
  Observation start{command.time};
  if (command.kind == RankCommand::start) {
    read_from_leader([&] { transfer_motion(archive, *world, start, Communicator(&ranks)); });
    return soft::share_solver(archive, scene, world, {}, std::move(start), options);
  }
  source.read(reinterpret_cast<char*>(&source.left), sizeof source.left);
  transfer_motion(archive, *world, start, Communicator(&ranks));
  return soft::restore_solver(archive, scene, world, std::move(start), options);
}

/// This rank's part of one run.
class Follower {
 public:
  void obey(Ranks& ranks, const RankCommand& command) {
    const ByteSink nowhere = [](std::string_view /*piece*/) {};
    Archive archive(nowhere);
    // Rank 0 lets go of its pages at these too.
    if (command.kind == RankCommand::advance || command.kind == RankCommand::observe ||
        command.kind == RankCommand::save)
      pager_.reset();
    switch (command.kind) {
      case RankCommand::advance:
        solver_->advance(command.time);
        break;
      case RankCommand::halve_step:
        solver_->halve_step();
        break;
      case RankCommand::observe:
        pager_ = solver_->observe(command.time).pager;
        break;
      case RankCommand::page:
        if (pager_) pager_->fetch()(command.first, command.end);
        break;
      case RankCommand::loads:
        solver_->contact_loads(command.time);
        break;
      case RankCommand::forces:
        solver_->contact_forces(command.time);
        break;
      case RankCommand::open_events:
        solver_->open_events(command.time);
        break;
      case RankCommand::save:
        solver_->save(archive, command.time);
        break;
      case RankCommand::start:
      case RankCommand::restore:
        solver_ = join_run(ranks, command);
        break;
      default:
        ranks.abort(out_of_step);
    }
  }

 private:
  std::unique_ptr<Solver> solver_;
  std::optional<Pager> pager_;
};

}  // namespace

std::string follow(Ranks& ranks) {
  std::map<std::uint64_t, Follower> runs;
  while (true) {
    const Bytes bytes = next_broadcast(ranks);
    if (bytes.size() != sizeof(RankCommand)) ranks.abort(out_of_step);
    const auto command = Unpacker(bytes).take<RankCommand>();
    if (command.kind == RankCommand::leave) break;
    if (command.kind == RankCommand::drop) {
      runs.erase(command.solver);
      continue;
    }
    try {
      in_step_with(ranks, [&] { runs[command.solver].obey(ranks, command); });
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): rank 0 has the same one, and reports it
    }
  }
  const Bytes word = next_broadcast(ranks);
  return {word.begin(), word.end()};
}

}  // namespace carom
