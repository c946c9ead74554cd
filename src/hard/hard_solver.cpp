#include "hard/hard_solver.hpp"

#include <fmt/core.h>

#include <span>
#include <utility>

#include "hard/chain.hpp"
#include "hard/cluster.hpp"
#include "hard/event_queue.hpp"
#include "hard/expansion.hpp"
#include "hard/forecast.hpp"
#include "world/forces.hpp"

namespace carom::hard {
namespace {

/// The one thing that a body is waiting for.
struct Plan {
  enum Kind : std::uint8_t {
    look_again,
    contact,  ///< with `other`; or, if that does not exist, with whatever it touches
    leave_shell,
    renew_series,
  };

  Kind kind = look_again;
  Neighbour other;
  Index other_version = 0;  ///< if the partner's path has changed since, the plan is void
};

/// A step for `bisect` within which a gap has at most one narrowest point, and a body moves a part of its size.
double safe_bisect_step(const World& world, const Frame& frame) {
  const double energy = impact_energy(world, frame);
  double rate = 8 * fastest_smooth_rate(world);
  for (Index body = 0; body < world.size(); ++body) {
    rate = std::max(rate, std::sqrt(2 * energy * world.inverse_mass(body)) / world.radius(body));
  }
  return rate > 0 ? 1 / rate : 1;
}

class HardSolver final : public Solver {
 public:
  HardSolver(const Scene& scene, std::shared_ptr<const World> shared, Observation start, const Options& options)
      : world_(*shared),
        start_(start.time),
        now_(start.time),
        paths_(std::move(shared), start.frame, now_),
        shells_(world_.dimensions > 1 ? Shells(world_, start.frame) : Shells()),
        queue_(world_.size()),
        plans_(world_.size()),
        expansion_(world_),
        cluster_(world_) {
    books_.ledger = std::move(start.ledger);
    books_.recording = options.record_events;
    books_.guarded = start.guarded;
    if (scene.run.locate == Locate::bisect) choose_step(scene.run.step, start.frame);
    traces_searches_ = options.record_events && options.record_searches && bisect_step_ > 0;
    launch();
    for (Index body = 0; body < world_.size(); ++body) {
      bool touches = false;
      for_each_contact(body, now_, [&](const Contact& contact) { touches = touches || contact.touching; });
      if (touches) schedule(body, 0, {Plan::contact, {}});
    }
  }

  [[nodiscard]] std::unique_ptr<Solver> clone() const override { return std::make_unique<HardSolver>(*this); }

  [[nodiscard]] Method method() const override {
    Method method;
    if (bisect_step_ > 0) method.step = bisect_step_;
    method.tolerance = 1e-8;
    return method;
  }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    std::vector<std::string> warnings = setup_warnings_;
    if (books_.guarded > 0) {
      warnings.push_back(fmt::format(
          "the guard acted {} time{} to keep time moving where bodies press on each other, so the motion there is not "
          "exact. What energy it gave is booked as work. For piles and lasting contact, set run.contacts = \"soft\".",
          books_.guarded, books_.guarded == 1 ? "" : "s"));
    }
    if (books_.jams > 0) {
      warnings.push_back(fmt::format(
          "wedged bodies had no room to bounce ({} time{}), so they stopped each other and the energy is booked as "
          "dissipated. Leave them some room, or set run.contacts = \"soft\".",
          books_.jams, books_.jams == 1 ? "" : "s"));
    }
    return warnings;
  }

  double advance(double time) override {
    if (world_.size() == 0 || time == start_) return time;
    if (bisect_step_ > 0) check_step_count(time - start_, bisect_step_);
    constexpr std::uint64_t slice = 5000;
    for (const std::uint64_t enough = effort_ + slice; effort_ < enough;) {
      const Index body = queue_.first();
      if (Precise(time) < queue_.time_of(body)) return time;
      now_ = queue_.time_of(body);
      carry_out(body);
    }
    return std::min(now_.value(), std::nextafter(time, start_));
  }

  Observation observe(double time) override {
    Observation seen;
    seen.time = time;
    seen.ledger = books_.ledger;
    seen.guarded = books_.guarded;
    if (bisect_step_ > 0) seen.steps = static_cast<std::uint64_t>(std::ceil((time - start_) / bisect_step_ - 1e-9));
    paths_.book_all(time, seen.ledger);
    seen.ledger.receive((time - start_) * world_.free_mass * world_.gravity);

    seen.frame.position.resize(world_.size());
    seen.frame.velocity.resize(world_.size());
    for (Index body = 0; body < world_.size(); ++body) {
      const Sighting sighting = paths_.sight(body, time);
      const Vec excess = world_.box.excess(sighting.position);
      seen.frame.position[body] = sighting.position - excess;
      seen.frame.velocity[body] = sighting.velocity;
      seen.ledger.wrapped_moment += world_.mass[body] * excess;
      for_each_contact(body, time, [&](const Contact& contact) {
        const bool counted_here = !contact.other.moves(world_) || body < contact.other.index();
        if (contact.touching && counted_here) ++seen.touching;
        seen.ledger.max_overlap = std::max(seen.ledger.max_overlap, -contact.gap);
      });
    }
    for (Index i = 0; i < world_.springs.size(); ++i) seen.frame.spring_span.push_back(paths_.spring_span(i, time));
    return seen;
  }

  std::vector<Event> take_events() override { return std::exchange(books_.events, {}); }
  std::vector<Event> open_events(double /*time*/) override { return {}; }

 private:
  void choose_step(std::optional<double> given, const Frame& frame) {
    const double safe = safe_bisect_step(world_, frame);
    bisect_step_ = given.value_or(safe / 4);
    if (paths_.has_smooth_forces() && bisect_step_ > 4 * safe) {
      setup_warnings_.push_back(fmt::format(
          "run.step = {} is too long to follow these curved paths, so bisect may miss a contact. {:.2g} is safe.",
          bisect_step_, safe));
    }
  }

  [[nodiscard]] std::span<const Neighbour> neighbours_of(Index body) const {
    if (world_.dimensions == 1) return paths_.track()[body].neighbour;
    return shells_.neighbours_of(body);
  }

  /// Visits the contacts of a body that may be touching.
  template <class Visit>
  void for_each_contact(Index body, const Precise& time, const Visit& visit) const {
    if (paths_.is_fixed(body)) return;
    const Vec position = paths_.sight(body, time).position;
    for (const Neighbour other : neighbours_of(body)) {
      if (other.exists() && may_touch(paths_, body, position, other, time)) {
        visit(measure(paths_, body, position, other, time));
      }
    }
  }

  void schedule(Index body, double delay, const Plan& plan) {
    plans_[body] = plan;
    queue_.set(body, delay < 1e200 ? now_ + std::max(delay, 0.0) : infinity);
  }

  /// Finds the first thing that will happen to a body.
  void plan_for(Index body) {
    ++effort_;
    Plan plan;
    double delay = infinity;
    const auto consider = [&](double candidate, Plan::Kind kind, Neighbour other) {
      if (!(candidate < delay)) return;
      delay = candidate;
      plan = {kind, other};
    };

    const Forecaster ahead(paths_, body, now_, bisect_step_);
    if (const Island* island = paths_.island_of(body)) {
      consider(island->next_change - (now_ - island->start), Plan::renew_series, {});
    }
    if (shells_.are_bounded()) {
      consider(ahead.escape_from(shells_.centre(body), shells_.leash(body), delay), Plan::leave_shell, {});
    }
    const std::span<const Neighbour> neighbours = neighbours_of(body);
    for (std::size_t k = 0; k < neighbours.size(); ++k) {
      if (world_.dimensions == 1 && (!neighbours[k].exists() || paths_.track()[body].held[k])) continue;
      const Forecast forecast = ahead.contact_with(neighbours[k], delay);
      consider(forecast.delay, forecast.is_contact ? Plan::contact : Plan::look_again, neighbours[k]);
    }
    if (plan.other.moves(world_)) plan.other_version = paths_.version(plan.other.index());
    schedule(body, delay, plan);
  }

  void launch() {
    const std::vector<Index>& launched = paths_.launch(now_, expansion_);
    if (world_.attraction > 0) effort_ += launched.size() * launched.size();
    for (const Index body : launched) plan_for(body);
  }

  /// Repeats the search for the contact that is due now, from the start of its step.
  [[nodiscard]] std::vector<Event::Probe> trace_search(Index body, Neighbour hit) const {
    Precise from = std::max(Precise(bisect_step_ * std::floor(now_.value() / bisect_step_)), paths_.since(body));
    if (!hit.is_wall()) from = std::max(from, paths_.since(hit.index()));
    std::vector<double> delays;
    Forecaster ahead(paths_, body, from, bisect_step_);
    ahead.trace_into(delays);
    (void)ahead.contact_with(hit, 2 * bisect_step_);
    delays.insert(delays.begin(), 0);

    std::vector<Event::Probe> probes;
    for (const double delay : delays) {
      const Precise time = from + delay;
      const Contact contact = measure(paths_, body, paths_.sight(body, time).position, hit, time);
      probes.push_back({time.value(), contact.gap});
    }
    return probes;
  }

  void settle(Index body, Neighbour hit) {
    const std::uint64_t collisions = books_.ledger.collisions;
    const std::size_t first_event = books_.events.size();
    std::vector<Event::Probe> search =
        traces_searches_ && hit.exists() ? trace_search(body, hit) : std::vector<Event::Probe>();
    if (world_.dimensions == 1) {
      chain_.settle(paths_, books_, body, hit, now_);
    } else {
      cluster_.settle(paths_, shells_, books_, body, hit, now_);
    }
    if (first_event < books_.events.size()) books_.events[first_event].search = std::move(search);
    effort_ += (books_.ledger.collisions - collisions) / 8;
  }

  void leave_shell(Index body) {
    const bool crossed_side = world_.box.excess(paths_.sight(body, now_).position) != Vec{};
    if (crossed_side) {
      paths_.halt(body, now_, books_.ledger);
      paths_.wrap(body, books_.ledger);
    }
    shells_.renew(world_, body, paths_.sight(body, now_).position);
    if (!crossed_side) plan_for(body);
  }

  void carry_out(Index body) {
    const Plan plan = plans_[body];
    const bool is_void = plan.other.moves(world_) && plan.other_version != paths_.version(plan.other.index());
    if (is_void || plan.kind == Plan::look_again) {
      plan_for(body);
      return;
    }
    const Island* island = paths_.island_of(body);
    const Index released = island != nullptr ? island->released : none;
    if (plan.kind == Plan::renew_series) paths_.halt(body, now_, books_.ledger);
    if (events_until_scales_-- == 0) widen_scales();
    if (plan.kind == Plan::contact) {
      settle(body, plan.other);
    } else if (plan.kind == Plan::leave_shell) {
      leave_shell(body);
    } else if (released != none) {
      settle(released, {});
    }
    launch();
  }

  /// This visits every body, so a large scene does it only once in as many events.
  void widen_scales() {
    events_until_scales_ = world_.size() / 8 * 8;
    double kinetic = world_.rotational_energy;
    double momentum = 0;
    double springs = 0;
    for (Index body = 0; body < world_.size(); ++body) {
      const double speed_squared = squared(paths_.sight(body, now_).velocity);
      kinetic += world_.mass[body] * speed_squared / 2;
      momentum += world_.mass[body] * std::sqrt(speed_squared);
    }
    for (Index i = 0; i < world_.springs.size(); ++i) {
      if (world_.springs[i].acts()) springs += energy_of(world_.springs[i], paths_.spring_span(i, now_));
    }
    books_.ledger.widen_scales(kinetic, springs, momentum);
  }

  const World& world_;  ///< kept alive by `paths_`
  double start_;
  Precise now_;
  double bisect_step_ = 0;
  bool traces_searches_ = false;
  std::vector<std::string> setup_warnings_;

  Paths paths_;
  Shells shells_;
  EventQueue queue_;
  std::vector<Plan> plans_;
  Books books_;

  Expansion expansion_;
  Chain chain_;
  Cluster cluster_;
  std::uint64_t effort_ = 0;
  std::uint64_t events_until_scales_ = 0;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start,
                                    const Options& options) {
  return std::make_unique<HardSolver>(scene, world, std::move(start), options);
}

}  // namespace carom::hard
