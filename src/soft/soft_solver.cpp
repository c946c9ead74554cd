#include "soft/soft_solver.hpp"

#include <utility>

#include "scene/check.hpp"
#include "soft/advice.hpp"
#include "soft/shapes/demands.hpp"
#include "soft/step/stepper.hpp"
#include "world/saving.hpp"

namespace carom::soft {
namespace {

constexpr double ledger_tolerance = 0.02;

/// Some milliseconds of work; more for a large scene, so that gathering its threads is a small part of it.
std::uint64_t steps_per_slice(const World& world) {
  const std::uint64_t bodies = world.size();
  if (world.attraction > 0) return 1 + 800'000 / (80 + bodies * bodies);
  const std::uint64_t each =
      world.has_outlines || world.has_clumps ? 40 : (world.rules.any_sticks() ? 16 : (is_rough(world) ? 4 : 1));
  const std::uint64_t cost = (each + (world.bond_rules.empty() ? 0 : 60)) * bodies + 16 * world.joints.size();
  return std::max(50'000 / (20 + cost), std::clamp<std::uint64_t>(2'000'000 / (1 + cost), 1, 20));
}

int threads_for(const Options& options) {
  return options.threads == 0 && options.ranks != nullptr ? options.ranks->cores() : options.threads;
}

/// From when the present step has been in use.
struct Outset {
  double time = 0;
  std::uint64_t steps = 0;  ///< that the solver had taken by then
};

void transfer_outset(Archive& archive, const World& world, Outset& outset, Settings& settings) {
  archive.section({"SOFT", 3, 1}, [&] {
    archive.finite(outset.time);
    transfer(archive, world, settings);
    if (archive.version() > 1) archive(outset.steps);
    if (archive.version() > 2) archive(settings.has_welds);
    archive.require(settings.has_welds || !world.rules.any_sticks());
  });
}

/// Adds what follows from the scene.
void complete(const Scene& scene, const World& world, Settings& settings) {
  settings.is_step_chosen = !scene.run.step;
  settings.make_laws(world, law_of(scene));
}

class SoftSolver final : public Solver {
 public:
  SoftSolver(const Settings& settings, const Outset& outset, const std::shared_ptr<const World>& world,
             Observation start, const Options& options)
      : world_(world),
        outset_(outset),
        steps_per_slice_(steps_per_slice(*world)),
        log_(start.open_events),
        stepper_(world, settings, std::move(start), threads_for(options), Communicator(options.ranks)),
        recording_(options.record_events),
        is_driven_round_(is_driven_round(*world)) {}

  [[nodiscard]] std::unique_ptr<Solver> clone() const override { return std::make_unique<SoftSolver>(*this); }

  [[nodiscard]] Method method() const override {
    const Settings& used = settings();
    const auto contact_time = used.contact_time < infinity ? std::optional(used.contact_time) : std::nullopt;
    return {used.step,         used.stiffness,   used.safe_step,          contact_time,       stepper_.threads(),
            instruction_set(), ledger_tolerance, stepper_.comm().count(), used.is_step_chosen};
  }

  [[nodiscard]] std::string remedy_for_imbalance() const override { return soft::remedy_for_imbalance(settings()); }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    std::vector<std::string> warnings = settings().warnings;
    if (const std::string warning = overlap_warning(settings(), stepper_.progress()); !warning.empty())
      warnings.push_back(warning);
    if (const std::string warning = squeezing_warning(*world_, settings(), stepper_.progress()); !warning.empty())
      warnings.push_back(warning);
    for (std::string& warning : stepper_.sources_and_sinks().warnings(*world_)) warnings.push_back(std::move(warning));
    return warnings;
  }

  double advance(double time) override {
    const double whole_steps = std::floor((time - outset_.time + rounding_at(time)) / settings().step);
    check_step_count(time - outset_.time, settings().step);
    const std::uint64_t goal = outset_.steps + static_cast<std::uint64_t>(whole_steps);
    const Progress& progress = stepper_.progress();
    const std::uint64_t last = std::min(goal, progress.steps + steps_per_slice_);
    bool is_followed = true;
    stepper_.with_threads([&] {
      while (progress.steps < last && is_followed) {
        stepper_.step(now(), settings().step, recording_ ? &log_ : nullptr);
        is_followed = settings().follows(progress.strongest, progress.deepest_share) && follows_spin(settings());
      }
    });
    if (is_followed) return last >= goal ? time : now();

    Settings shorter = settings();
    shorter.follow(progress.strongest, progress.deepest_share);
    while (!follows_spin(shorter)) shorter.shorten_steps(0.5);
    retune(shorter);
    return std::min(now(), std::nextafter(time, 0.0));
  }

  void halve_step() override {
    Settings shorter = settings();
    shorter.shorten_steps(0.5);
    retune(shorter);
  }

  Observation observe(double time) override {
    Observation seen = look_at(time, {});
    seen.time = time;
    seen.ledger.receive(stepper_.sources_and_sinks().mass_time_until(time) * world_->gravity);
    return seen;
  }

  std::vector<double> contact_loads(double time) override {
    std::vector<double> loads;
    look_at(time, {.loads = &loads});
    return loads;
  }

  std::vector<ContactForce> contact_forces(double time) override {
    std::vector<ContactForce> forces;
    look_at(time, {.forces = &forces});
    return forces;
  }

  std::vector<ContactHistory> histories(double time) override {
    std::vector<ContactHistory> histories;
    if (settings().laws.is_rough || settings().laws.pulls()) look_at(time, {.histories = &histories});
    return histories;
  }

  std::vector<Event> take_events() override { return log_.take_ended(); }

  std::vector<Event> open_events(double time) override {
    if (!recording_) return {};
    ContactLog log = log_;
    log.take_ended();
    look_at(time, {.log = &log});
    std::vector<Event> events = log.take_ended();
    for (const Event& event : log.lasting()) events.push_back(event);
    return events;
  }

  void save(Archive& archive, double time) override {
    Observation state = stepper_.at_rest();
    transfer_motion(archive, *world_, state);
    Settings saved = settings();
    transfer_outset(archive, *world_, outset_, saved);
    transfer_progress(archive, time);
  }

  void transfer_progress(Archive& archive, double time) {
    archive.section({"STEP", 5, 1}, [&] { stepper_.transfer(archive); });
    archive.require(outset_.time >= 0 && outset_.time <= time && outset_.steps <= stepper_.progress().steps &&
                    std::abs(time - now()) <= 2 * (settings().step + rounding_at(time)));
    stepper_.transfer_box(archive);
    if (world_->has_clumps) archive.section({"TURN", 1}, [&] { stepper_.transfer_momenta(archive); });
    archive.section({"GRIP", 2, 1}, [&] { stepper_.transfer_contacts(archive, now(), settings().step); });
    log_.transfer(archive, *world_);
    if (!recording_) log_.forget_lasting();
    if (!stepper_.comm().leads()) log_ = ContactLog({});
  }

 private:
  /// A time this close to a whole step is on it.
  static double rounding_at(double time) { return 4 * epsilon * time; }

  [[nodiscard]] const Settings& settings() const { return stepper_.settings(); }
  /// A torque spins a body up without end, and a chosen step keeps up with it where the angle matters.
  [[nodiscard]] bool follows_spin(const Settings& used) const {
    return !is_driven_round_ || !used.is_step_chosen || stepper_.progress().top_spin * used.step <= widest_turn_in_step;
  }
  [[nodiscard]] double now() const {
    return outset_.time + static_cast<double>(stepper_.progress().steps - outset_.steps) * settings().step;
  }
  [[nodiscard]] double remainder_to(double time) const { return time - now() > rounding_at(time) ? time - now() : 0; }

  Observation look_at(double time, const Watch& watch) {
    Observation seen;
    stepper_.with_threads([&] { seen = stepper_.look_ahead(now(), remainder_to(time), watch); });
    return seen;
  }

  void retune(Settings shorter) {
    if (shorter.step != settings().step) {
      outset_ = {now(), stepper_.progress().steps};
      shorter.make_laws(*world_, shorter.laws.kind);
    }
    stepper_.retune(shorter);
  }

  std::shared_ptr<const World> world_;
  Outset outset_;
  std::uint64_t steps_per_slice_;
  ContactLog log_;
  Stepper stepper_;
  bool recording_;
  bool is_driven_round_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start,
                                    const Options& options) {
  const Settings settings = choose_settings(scene, *world, start);
  const Outset outset{start.time};
  return std::make_unique<SoftSolver>(settings, outset, world, std::move(start), options);
}

std::unique_ptr<Solver> share_solver(Archive& archive, const Scene& scene, const std::shared_ptr<const World>& world,
                                     Settings settings, Observation start, const Options& options) {
  Outset outset{start.time};
  transfer_outset(archive, *world, outset, settings);
  complete(scene, *world, settings);
  start.time = outset.time;
  return std::make_unique<SoftSolver>(settings, outset, world, std::move(start), options);
}

std::unique_ptr<Solver> restore_solver(Archive& archive, const Scene& scene, const std::shared_ptr<const World>& world,
                                       Observation saved, const Options& options) {
  Settings settings;
  Outset outset;
  transfer_outset(archive, *world, outset, settings);
  complete(scene, *world, settings);
  const double time = std::exchange(saved.time, outset.time);
  auto solver = std::make_unique<SoftSolver>(settings, outset, world, std::move(saved), options);
  solver->transfer_progress(archive, time);
  return solver;
}

}  // namespace carom::soft
