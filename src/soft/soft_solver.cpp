#include "soft/soft_solver.hpp"

#include <fmt/core.h>

#include "soft/stepper.hpp"

namespace carom::soft {
namespace {

class SoftSolver final : public Solver {
 public:
  SoftSolver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start, const Options& options)
      : weight_(world->free_mass * world->gravity),
        start_(start.time),
        steps_per_slice_(1 + 200'000 / (20 + world->size() * (world->attraction > 0 ? world->size() / 4 + 1 : 1))),
        settings_(choose_settings(scene, *world, start.frame)),
        stepper_(world, settings_, std::move(start), options.threads),
        recording_(options.record_events) {}

  [[nodiscard]] std::unique_ptr<Solver> clone() const override { return std::make_unique<SoftSolver>(*this); }

  [[nodiscard]] Method method() const override {
    return {settings_.step, settings_.law.stiffness, stepper_.threads(), instruction_set(), 0.02};
  }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    std::vector<std::string> warnings = settings_.warnings;
    if (stepper_.progress().deepest_share > 1) {
      warnings.push_back(
          fmt::format("an overlap reached {:.3g} times a body's radius, so bodies may pass through each "
                      "other or the walls. Raise contact.stiffness, or start them farther apart.",
                      stepper_.progress().deepest_share));
    }
    return warnings;
  }

  double advance(double time) override {
    const double whole_steps = std::floor((time - start_ + rounding_at(time)) / settings_.step);
    if (whole_steps > 0x1p50) {
      throw RunError(
          fmt::format("time {} is {:.2g} steps of {:.3g} away, which no machine could take. Shorten the "
                      "run, or lower contact.stiffness.",
                      time, whole_steps, settings_.step));
    }
    for (std::uint64_t taken = 0; static_cast<double>(stepper_.progress().steps) < whole_steps; ++taken) {
      if (taken == steps_per_slice_) return now();
      stepper_.step(now(), settings_.step, recording_ ? &log_ : nullptr);
    }
    return time;
  }

  Observation observe(double time) override {
    Observation seen = stepper_.look_ahead(now(), remainder_to(time), nullptr);
    seen.time = time;
    seen.ledger.receive((time - start_) * weight_);
    return seen;
  }

  std::vector<Event> take_events() override { return log_.take_ended(); }

  std::vector<Event> open_events(double time) override {
    if (!recording_) return {};
    ContactLog log = log_;
    log.take_ended();
    stepper_.look_ahead(now(), remainder_to(time), &log);
    std::vector<Event> events = log.take_ended();
    for (const Event& event : log.lasting()) events.push_back(event);
    return events;
  }

 private:
  /// A time this close to a whole step is on it.
  static double rounding_at(double time) { return 4 * epsilon * time; }

  [[nodiscard]] double now() const { return start_ + static_cast<double>(stepper_.progress().steps) * settings_.step; }
  [[nodiscard]] double remainder_to(double time) const { return time - now() > rounding_at(time) ? time - now() : 0; }

  Vec weight_;
  double start_;
  std::uint64_t steps_per_slice_;
  Settings settings_;
  Stepper stepper_;
  bool recording_;
  ContactLog log_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start,
                                    const Options& options) {
  return std::make_unique<SoftSolver>(scene, world, std::move(start), options);
}

}  // namespace carom::soft
