#include "simulation/ranks/root_rank.hpp"

#include <atomic>

#include "scene/check.hpp"
#include "simulation/checkpoint/saving.hpp"
#include "simulation/ranks/rank_command.hpp"
#include "soft/soft_solver.hpp"
#include "world/saving.hpp"

namespace carom {
namespace {

void issue(Ranks& ranks, const RankCommand& command) {
  Bytes bytes;
  pack(bytes, command);
  ranks.broadcast(bytes);
}

/// An empty piece tells the others that no more will come.
void pass_on(Ranks& ranks, std::string_view piece) {
  Bytes bytes(piece.begin(), piece.end());
  ranks.broadcast(bytes);
}

/// Runs that start and runs that are restored share one count.
std::uint64_t next_run_number() {
  static std::atomic<std::uint64_t> made = 0;
  return ++made;
}

class Leader final : public Solver {
 public:
  /// `make` is given an archive that goes to all the other ranks, which by then have the scene and the world.
  template <class Make>
  Leader(RankCommand command, const Scene& scene, const World& world, const Options& options, const Make& make)
      : ranks_(options.ranks), bodies_(world.size()) {
    command.solver = number_;
    command.threads = options.threads;
    command.record_events = options.record_events;
    issue(*ranks_, command);
    solver_ = in_step_with(*ranks_, [&] {
      const ByteSink sink = [&](std::string_view piece) {
        if (!piece.empty()) pass_on(*ranks_, piece);
      };
      Archive archive(sink);
      save_scene(archive, scene);
      save_world(archive, scene, world);
      return make(archive);
    });
  }
  Leader(const Leader&) = delete;
  Leader(Leader&&) = delete;
  Leader& operator=(const Leader&) = delete;
  Leader& operator=(Leader&&) = delete;
  ~Leader() override { issue(*ranks_, {RankCommand::drop, number_}); }

  [[nodiscard]] std::unique_ptr<Solver> clone() const override {
    throw InputError("a simulation that is divided among ranks cannot be copied. Save it and restore it instead.");
  }
  [[nodiscard]] Method method() const override { return solver_->method(); }
  [[nodiscard]] std::vector<std::string> warnings() const override { return solver_->warnings(); }
  [[nodiscard]] std::string remedy_for_imbalance() const override { return solver_->remedy_for_imbalance(); }
  std::vector<Event> take_events() override { return solver_->take_events(); }

  double advance(double time) override { return together(RankCommand::advance, time, &Solver::advance); }
  void halve_step() override {
    issue(*ranks_, {RankCommand::halve_step, number_});
    solver_->halve_step();
  }
  std::vector<Event> open_events(double time) override {
    return together(RankCommand::open_events, time, &Solver::open_events);
  }
  std::vector<double> contact_loads(double time) override {
    return together(RankCommand::loads, time, &Solver::contact_loads);
  }
  std::vector<ContactForce> contact_forces(double time) override {
    return together(RankCommand::forces, time, &Solver::contact_forces);
  }

  Observation observe(double time) override {
    Observation seen = together(RankCommand::observe, time, &Solver::observe);
    if (!seen.pager) return seen;
    seen.pager = Pager(bodies_, [this, fetch = seen.pager->fetch()](Index first, Index end) {
      issue(*ranks_, {RankCommand::page, number_, 0, first, end});
      return in_step_with(*ranks_, [&] { return fetch(first, end); });
    });
    return seen;
  }

  /// The archive's sink must not throw.
  void save(Archive& archive, double time) override {
    issue(*ranks_, {RankCommand::save, number_, time});
    in_step_with(*ranks_, [&] { solver_->save(archive, time); });
  }

 private:
  template <class Result>
  Result together(RankCommand::Kind kind, double time, Result (Solver::*job)(double)) {
    issue(*ranks_, {kind, number_, time});
    return in_step_with(*ranks_, [&] { return (*solver_.*job)(time); });
  }

  Ranks* ranks_;
  Index bodies_;
  std::uint64_t number_ = next_run_number();
  std::unique_ptr<Solver> solver_;
};

}  // namespace

void check_divisible(const Scene& scene, const std::string& remedy) {
  if (scene.run.contacts == Contacts::hard) {
    refuse(scene, {"run"}, "contacts",
           "hard contacts cannot be divided among ranks, since each collision waits for all earlier ones. " + remedy);
  }
  if (scene.world.attraction > 0) {
    refuse(scene, {"world"}, "attraction",
           "attraction cannot be divided among ranks, since it joins every pair of bodies. Run without mpirun.");
  }
}

std::unique_ptr<Solver> lead_from_start(const Scene& scene, const std::shared_ptr<const World>& world,
                                        Observation start, const Options& options) {
  check_divisible(scene, "Set run.contacts = \"soft\", or run without mpirun.");
  if (world->has_sources_or_sinks()) start.frame.presence.resize(world->size());
  soft::Settings settings = soft::choose_settings(scene, *world, start);
  return std::make_unique<Leader>(RankCommand{RankCommand::start}, scene, *world, options, [&](Archive& others) {
    transfer_motion(others, *world, start);
    start.frame.keep_rows_before(Communicator(options.ranks).part_of(world->size()).second);
    return soft::share_solver(others, scene, world, std::move(settings), std::move(start), options);
  });
}

std::unique_ptr<Solver> lead_from_checkpoint(const Scene& scene, const std::shared_ptr<const World>& world, double time,
                                             ByteSource& source, const Options& options) {
  check_divisible(scene, "Resume it without mpirun. If that is with --contacts soft, its next checkpoint divides.");
  return std::make_unique<Leader>(RankCommand{RankCommand::restore, 0, time}, scene, *world, options,
                                  [&](Archive& /*others*/) {
                                    // All ranks read the same bytes, and so find the same faults in them.
                                    Ranks& ranks = *options.ranks;
                                    pass_on(ranks, {reinterpret_cast<const char*>(&source.left), sizeof source.left});
                                    ByteSource relayed{source.left, [&](char* into, std::size_t count) {
                                                         source.left -= count;
                                                         try {
                                                           source.read(into, count);
                                                         } catch (const Error&) {
                                                           pass_on(ranks, {});
                                                           throw;
                                                         }
                                                         if (count > 0) pass_on(ranks, {into, count});
                                                       }};
                                    Archive archive(relayed);
                                    Observation saved{time};
                                    transfer_motion(archive, *world, saved, Communicator(options.ranks));
                                    return soft::restore_solver(archive, scene, world, std::move(saved), options);
                                  });
}

void dismiss(Ranks& ranks, const std::string& parting_word) {
  issue(ranks, {RankCommand::leave});
  pass_on(ranks, parting_word);
}

}  // namespace carom
