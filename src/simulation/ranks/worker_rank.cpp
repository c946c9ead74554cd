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

std::unique_ptr<Solver> join_run(Ranks& ranks, const Order& order) {
  const Options options{.threads = order.threads, .record_events = order.record_events, .ranks = &ranks};
  ByteSource source = relay_from(ranks);
  Archive archive(source);
  const Scene scene = read_from_leader([&] { return restore_scene(archive); });
  const auto world = std::make_shared<const World>(read_from_leader([&] { return restore_world(archive, scene, 0); }));
  Observation start{order.time};
  if (order.kind == Order::start) {
    read_from_leader([&] { transfer_motion(archive, *world, start, Network(&ranks)); });
    return soft::share_solver(archive, scene, world, {}, std::move(start), options);
  }
  source.read(reinterpret_cast<char*>(&source.left), sizeof source.left);
  transfer_motion(archive, *world, start, Network(&ranks));
  return soft::restore_solver(archive, scene, world, std::move(start), options);
}

/// This rank's part of one run.
class Follower {
 public:
  void obey(Ranks& ranks, const Order& order) {
    const ByteSink nowhere = [](std::string_view /*piece*/) {};
    Archive archive(nowhere);
    // Rank 0 lets go of its pages at these too.
    if (order.kind == Order::advance || order.kind == Order::observe || order.kind == Order::save) pager_.reset();
    switch (order.kind) {
      case Order::advance:
        solver_->advance(order.time);
        break;
      case Order::halve_step:
        solver_->halve_step();
        break;
      case Order::observe:
        pager_ = solver_->observe(order.time).pager;
        break;
      case Order::page:
        if (pager_) pager_->fetch()(order.first, order.end);
        break;
      case Order::loads:
        solver_->contact_loads(order.time);
        break;
      case Order::open_events:
        solver_->open_events(order.time);
        break;
      case Order::save:
        solver_->save(archive, order.time);
        break;
      case Order::start:
      case Order::restore:
        solver_ = join_run(ranks, order);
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
    if (bytes.size() != sizeof(Order)) ranks.abort(out_of_step);
    const auto order = Unpacker(bytes).take<Order>();
    if (order.kind == Order::leave) break;
    if (order.kind == Order::drop) {
      runs.erase(order.solver);
      continue;
    }
    try {
      in_step_with(ranks, [&] { runs[order.solver].obey(ranks, order); });
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): rank 0 has the same one, and reports it
    }
  }
  const Bytes word = next_broadcast(ranks);
  return {word.begin(), word.end()};
}

}  // namespace carom
