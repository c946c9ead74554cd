#include "soft/soft_solver.hpp"

#include <fmt/core.h>

#include "soft/stepper.hpp"
#include "world/saving.hpp"

namespace carom::soft {
namespace {

constexpr double ledger_tolerance = 0.02;

/// Some milliseconds of work; more for a large scene, so that gathering its threads is a small part of it.
std::uint64_t steps_per_slice(const World& world) {
  const std::uint64_t bodies = world.size();
  if (world.attraction > 0) return 1 + 800'000 / (80 + bodies * bodies);
  const std::uint64_t cost = is_rough(world) ? 4 * bodies : bodies;
  return std::max(50'000 / (20 + cost), std::clamp<std::uint64_t>(2'000'000 / (1 + cost), 1, 20));
}

int threads_for(const Options& options) {
  return options.threads == 0 && options.ranks != nullptr ? options.ranks->cores() : options.threads;
}

/// What a solver is made with: when it took over, and what it chose then.
void transfer_outset(Archive& archive, double& start, Settings& settings) {
  archive.section({"SOFT", 1}, [&] {
    archive.finite(start);
    transfer(archive, settings);
  });
}

Laws laws_for(const Scene& scene, const World& world, const Settings& settings) {
  return {world, scene.contact.law, settings.stiffness.value_or(1), settings.law_step};
}

class SoftSolver final : public Solver {
 public:
  SoftSolver(Settings settings, const std::shared_ptr<const World>& world, Observation start, const Options& options)
      : world_(world),
        start_(start.time),
        steps_per_slice_(steps_per_slice(*world)),
        settings_(std::move(settings)),
        log_(start.open_events),
        stepper_(world, settings_, std::move(start), threads_for(options), Network(options.ranks)),
        recording_(options.record_events) {}

  [[nodiscard]] std::unique_ptr<Solver> clone() const override { return std::make_unique<SoftSolver>(*this); }

  [[nodiscard]] Method method() const override {
    const auto contact_time = settings_.contact_time < infinity ? std::optional(settings_.contact_time) : std::nullopt;
    return {settings_.step,     settings_.stiffness, settings_.safe_step, contact_time,
            stepper_.threads(), instruction_set(),   ledger_tolerance,    stepper_.network().count()};
  }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    std::vector<std::string> warnings = settings_.warnings;
    if (const std::string warning = overlap_warning(); !warning.empty()) warnings.push_back(warning);
    for (std::string& warning : stepper_.traffic().warnings(*world_)) warnings.push_back(std::move(warning));
    return warnings;
  }

  double advance(double time) override {
    const double whole_steps = std::floor((time - start_ + rounding_at(time)) / settings_.step);
    check_step_count(time - start_, settings_.step);
    const auto goal = static_cast<std::uint64_t>(whole_steps);
    const std::uint64_t last = std::min(goal, stepper_.progress().steps + steps_per_slice_);
    stepper_.with_threads([&] {
      while (stepper_.progress().steps < last) stepper_.step(now(), settings_.step, recording_ ? &log_ : nullptr);
    });
    return last == goal ? time : now();
  }

  Observation observe(double time) override {
    Observation seen = look_at(time, {});
    seen.time = time;
    seen.ledger.receive(stepper_.traffic().mass_time_until(time) * world_->gravity);
    return seen;
  }

  std::vector<double> contact_loads(double time) override {
    std::vector<double> loads;
    look_at(time, {.loads = &loads});
    return loads;
  }

  std::vector<Grip> grips(double time) override {
    std::vector<Grip> grips;
    if (settings_.laws.is_rough) look_at(time, {.grips = &grips});
    return grips;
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
    transfer_outset(archive, start_, settings_);
    transfer_progress(archive, time);
  }

  void transfer_progress(Archive& archive, double time) {
    archive.section({"STEP", 1}, [&] { stepper_.transfer(archive); });
    archive.require(start_ >= 0 && start_ <= time &&
                    std::abs(time - now()) <= 2 * (settings_.step + rounding_at(time)));
    archive.section({"GRIP", 1}, [&] { stepper_.transfer_contacts(archive, now(), settings_.step); });
    archive.section({"EVNT", 1}, [&] { log_.transfer(archive, *world_); });
    if (!recording_) log_.forget_lasting();
    if (!stepper_.network().leads()) log_ = ContactLog({});
  }

 private:
  /// A time this close to a whole step is on it.
  static double rounding_at(double time) { return 4 * epsilon * time; }

  [[nodiscard]] double now() const { return start_ + static_cast<double>(stepper_.progress().steps) * settings_.step; }
  [[nodiscard]] double remainder_to(double time) const { return time - now() > rounding_at(time) ? time - now() : 0; }

  Observation look_at(double time, const Watch& watch) {
    Observation seen;
    stepper_.with_threads([&] { seen = stepper_.look_ahead(now(), remainder_to(time), watch); });
    return seen;
  }

  [[nodiscard]] std::string overlap_warning() const {
    const double share = stepper_.progress().deepest_share;
    const double overlap = stepper_.progress().deepest;
    const char* key = stiffness_key(settings_.laws);
    // The overlap with a polyline or a mesh never passes the radius: the body comes out on the other side.
    if (share > 0.9) {
      return fmt::format(
          "an overlap reached {:.3g} times a body's radius, so bodies may pass through each other or the "
          "walls. Raise {}, or start them farther apart.",
          share, key);
    }
    if (overlap > settings_.deepest_followed) {
      return fmt::format(
          "an overlap reached {:.3g}, where a Hertz contact is too stiff for the step. Set run.step below {:.2g}.",
          overlap, settings_.step * root(settings_.deepest_followed / overlap, 4) / 2);
    }
    if (const double excess = overlap / settings_.intended_overlap; excess > 5) {
      return fmt::format(
          "an overlap reached {:.3g}, several times what the chosen stiffness was meant to allow. Unless the "
          "bodies started so, set contact.stiffness to about {:.2g}.",
          overlap, settings_.stiffness.value_or(0) * squared(excess));
    }
    if (share <= deep_overlap) return {};
    return fmt::format(
        "an overlap reached {:.0f}% of a body's radius; past {:.0f}% the bodies no longer act like stiff grains. "
        "Raise {}, or look for bodies that start too close or walls that move too fast.",
        std::ceil(100 * share), 100 * deep_overlap, key);
  }

  std::shared_ptr<const World> world_;
  double start_;
  std::uint64_t steps_per_slice_;
  Settings settings_;
  ContactLog log_;
  Stepper stepper_;
  bool recording_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start,
                                    const Options& options) {
  Settings settings = choose_settings(scene, *world, start);
  return std::make_unique<SoftSolver>(std::move(settings), world, std::move(start), options);
}

std::unique_ptr<Solver> share_solver(Archive& archive, const Scene& scene, const std::shared_ptr<const World>& world,
                                     Settings settings, Observation start, const Options& options) {
  transfer_outset(archive, start.time, settings);
  settings.laws = laws_for(scene, *world, settings);
  return std::make_unique<SoftSolver>(std::move(settings), world, std::move(start), options);
}

std::unique_ptr<Solver> restore_solver(Archive& archive, const Scene& scene, const std::shared_ptr<const World>& world,
                                       Observation saved, const Options& options) {
  const double time = saved.time;
  Settings settings;
  transfer_outset(archive, saved.time, settings);
  settings.laws = laws_for(scene, *world, settings);
  auto solver = std::make_unique<SoftSolver>(std::move(settings), world, std::move(saved), options);
  solver->transfer_progress(archive, time);
  return solver;
}

}  // namespace carom::soft
