#include "hard/hard_solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "hard/impact/crush.hpp"
#include "hard/impact/lone_impact.hpp"
#include "hard/motion/readings.hpp"
#include "hard/rest/contact_dynamics.hpp"
#include "hard/search/event_scheduler.hpp"
#include "hard/search/forecast.hpp"
#include "hard/series/expansion.hpp"
#include "hard/shapes/shape_contact.hpp"
#include "hard/track/track_impact.hpp"
#include "hard/track/track_solver.hpp"
#include "world/forces.hpp"
#include "world/saving.hpp"

namespace carom::hard {
namespace {

/// A step for `bisect` within which a gap has at most one narrowest point, and a body moves a part of its size.
double safe_bisect_step(const World& world, const Frame& frame) {
  const double energy = impacts_of(world, frame).hardest;
  double rate = 8 * fastest_smooth_rate(world);
  for (Index body = 0; body < world.size(); ++body) {
    if (world.has_outlines && world.outline(body) == nullptr) continue;  // a speck's path is no more bent for its size
    rate = std::max(rate, std::sqrt(2 * energy * world.inverse_mass(body)) / world.reach(body));
    if (world.outline(body) != nullptr) rate = std::max(rate, 2 * std::sqrt(2 * energy * world.inverse_inertia(body)));
  }
  return rate > 0 ? 1 / rate : 1;
}

void transfer_step(Archive& archive, double& bisect_step) {
  archive.section({"HARD", 1}, [&] { archive.finite(bisect_step); });
}

class HardSolver final : public Solver {
 public:
  HardSolver(const RunSettings& run, std::shared_ptr<const World> shared, Observation start, const Options& options)
      : world_(*shared),
        start_(start.time),
        now_(start.time),
        bisect_step_(choose_step(run, start.frame)),
        traces_searches_(options.record_events && options.record_searches && bisect_step_ > 0),
        trajectories_(std::move(shared), std::exchange(start.frame, {}), now_),
        scheduler_(world_, bisect_step_),
        log_{std::move(start.ledger), options.record_events, {}, start.guarded},
        haste_(trajectories_),
        crush_watch_(trajectories_.surfaces(), log_.ledger),
        expansion_(world_) {}

  [[nodiscard]] std::unique_ptr<Solver> clone() const override { return std::make_unique<HardSolver>(*this); }

  [[nodiscard]] Method method() const override {
    Method method;
    if (bisect_step_ > 0) method.step = bisect_step_;
    method.tolerance = log_.steps > 0 ? 1e-5 : 1e-8;  // a pile may sleep with its forces out by 1e-6
    return method;
  }

  [[nodiscard]] std::string remedy_for_imbalance() const override {
    return "Look for sizes, distances or masses that differ by more than 16 digits can hold.";
  }

  [[nodiscard]] std::vector<std::string> warnings() const override {
    std::vector<std::string> warnings = setup_warnings_;
    if (log_.jams > 0) {
      warnings.push_back(fmt::format(
          "wedged bodies had no room to bounce ({} time{}), so they stopped each other and the energy is booked as "
          "dissipated. Leave them some room, or set run.contacts = \"soft\".",
          log_.jams, log_.jams == 1 ? "" : "s"));
    }
    return warnings;
  }

  double advance(double time) override {
    if (world_.size() == 0 || time == start_) return time;
    if (bisect_step_ > 0) check_step_count(time - start_, bisect_step_);
    constexpr std::uint64_t slice = 5000;
    for (const std::uint64_t enough = effort() + slice; effort() < enough;) {
      const Index body = scheduler_.first();
      const double change = trajectories_.next_change();
      if (change <= time && !(scheduler_.time_of(body) < change)) {
        change_walls(change);
        continue;
      }
      if (Precise(time) < scheduler_.time_of(body)) return time;
      now_ = scheduler_.time_of(body);
      scheduler_.prefetch(trajectories_);
      carry_out(body);
      crush_watch_.check(trajectories_, log_.ledger, body, now_, std::max(time, horizon_));
    }
    return std::min(now_.value(), std::nextafter(time, start_));
  }

  double next_event() override {
    if (world_.size() == 0) return infinity;
    const Precise due = scheduler_.time_of(scheduler_.first());
    const double rounded_up = Precise(due.value()) < due ? std::nextafter(due.value(), infinity) : due.value();
    return std::min(rounded_up, trajectories_.next_change());
  }

  void set_horizon(double time) override { horizon_ = time; }

  Observation observe(double time) override {
    Observation seen;
    seen.time = time;
    seen.ledger = log_.ledger;
    seen.guarded = log_.steps;
    if (bisect_step_ > 0) seen.steps = static_cast<std::uint64_t>(std::ceil((time - start_) / bisect_step_ - 1e-9));
    trajectories_.book_all(time, seen.ledger);
    seen.ledger.receive((time - start_) * world_.free_mass * world_.gravity);

    seen.frame.position.resize(world_.size());
    seen.frame.velocity.resize(world_.size());
    seen.frame.spin.resize(trajectories_.end_of_spinning());
    for (Index body = 0; body < world_.size(); ++body) {
      const Kinematics now = trajectories_.kinematics(body, time);
      const Vec excess = world_.box.excess(now.position);
      seen.frame.position[body] = now.position - excess;
      seen.frame.velocity[body] = now.velocity;
      seen.ledger.wrapped_moment += world_.mass[body] * excess;
      if (body < trajectories_.end_of_spinning()) seen.frame.spin[body] = trajectories_.spin(body, time);
      if (world_.has_angles) seen.frame.angle.push_back(trajectories_.orientation(body, time).radians());
      observe_contacts(body, seen);
    }
    for (Index i = 0; i < world_.springs.size(); ++i)
      seen.frame.spring_span.push_back(spring_span(trajectories_, i, time));
    const bool must_begin = time == start_ && !world_.joints.empty();
    observe_fastenings(trajectories_, must_begin ? joint_forces(begun(), time) : joint_forces(trajectories_, time),
                       time, seen.frame);
    return seen;
  }

  std::vector<double> contact_loads(double time) override {
    return time == start_ ? normal_forces(begun(), time) : normal_forces(trajectories_, time);
  }

  std::vector<ContactForce> contact_forces(double time) override {
    const auto contacts = [&](Index body) -> const std::vector<Contact>& { return contacts_of(body, time); };
    return time == start_ ? lasting_forces(begun(), time, contacts) : lasting_forces(trajectories_, time, contacts);
  }

  std::vector<Event> take_events() override { return std::exchange(log_.events, {}); }
  std::vector<Event> open_events(double /*time*/) override { return {}; }

  void save(Archive& archive, double time) override {
    Observation state = observe(time);
    transfer_motion(archive, world_, state);
    transfer_step(archive, bisect_step_);
    transfer_progress(archive, time);
  }

  /// Returns false if the trajectories were not there to be read.
  bool transfer_progress(Archive& archive, double time) {
    std::vector<Vec> points = transfer_points(archive, log_.events);
    archive.section({"HITS", 1}, [&] {
      archive(log_.jams);
      archive.texts(setup_warnings_);
      transfer(archive, world_, log_.events);
    });
    if (archive.is_reading()) restore_points(points, log_.events);
    const bool has_paths = archive.section({"path", 3, 2}, [&] {
      archive.finite(start_, now_);
      archive.require(0 <= start_ && start_ <= now_.value() && now_.value() <= std::nextafter(time, infinity));
      archive(events_until_scales_);
      transfer(archive, world_, log_.ledger);
      trajectories_.transfer(archive, expansion_);
      scheduler_.transfer(archive, trajectories_, now_);
      haste_.transfer(archive);
      if (archive.is_reading()) crush_watch_ = CrushWatch(trajectories_.surfaces(), log_.ledger);
      crush_watch_.transfer(archive);
    });
    // Like the ledger there, these sums leave out the flights that are under way.
    if (has_paths && trajectories_.has_pressure())
      archive.section({"sums", 1}, [&] { transfer(archive, log_.ledger.box); });
    return has_paths;
  }

  /// Sends every body on its way from a halt. Those that touch something are looked at first.
  void set_out() {
    scheduler_.survey(trajectories_);
    launch_as_settled();
    for (Index body = 0; body < world_.size(); ++body) {
      const std::vector<Contact>& contacts = contacts_of(body, now_);
      const bool touches = std::any_of(contacts.begin(), contacts.end(), [&](const Contact& contact) {
        return contact.touching || !trajectories_.is_on_track();
      });
      if (trajectories_.is_fixed(body) || trajectories_.is_stepped(body) ||
          !(touches || trajectories_.is_constrained(body)))
        continue;
      if (!trajectories_.is_on_track()) trajectories_.set_constrained(body);
      scheduler_.schedule(body, now_, {Prediction::contact, {}});
    }
  }

 private:
  double choose_step(const RunSettings& run, const Frame& frame) {
    if (run.locate != Locate::bisect) return 0;
    const double safe = safe_bisect_step(world_, frame);
    const double step = run.step.value_or(safe / 4);
    if ((world_.gravity != Vec{} || fastest_smooth_rate(world_) > 0 || world_.has_outlines || !world_.loads.empty()) &&
        step > 4 * safe) {
      setup_warnings_.push_back(fmt::format(
          "run.step = {} is too long to follow these curved paths, so bisect takes {:.2g}, and misses no contact.",
          step, safe));
      return safe;
    }
    return step;
  }

  [[nodiscard]] std::uint64_t effort() const { return scheduler_.predictions_made() + other_effort_; }

  /// The list lasts until the next call.
  const std::vector<Contact>& contacts_of(Index body, const Precise& time) {
    contacts_.clear();
    if (!trajectories_.is_fixed(body))
      find_contacts(trajectories_, body, scheduler_.neighbours_of(trajectories_, body), {}, time, contacts_);
    return contacts_;
  }

  void observe_contacts(Index body, Observation& seen) {
    const std::vector<Contact>& contacts = contacts_of(body, seen.time);
    for (auto contact = contacts.begin(); contact != contacts.end(); ++contact) {
      seen.ledger.max_overlap = std::max(seen.ledger.max_overlap, -contact->gap);
      const auto has_counted = [&](const Contact& earlier) {
        return earlier.is_of_shape() && earlier.touching && are_of_one_pair(trajectories_, earlier, *contact);
      };
      const bool is_counted_here = !contact->other.moves(world_) || body < contact->other.index();
      if (!contact->touching || !is_counted_here || std::any_of(contacts.begin(), contact, has_counted)) continue;
      ++seen.touching;
      if (contact->other.is_wall()) ++seen.touching_walls;
    }
  }

  void change_walls(double time) {
    now_ = time;
    trajectories_.change_walls(time, log_.ledger);
    crush_watch_ = CrushWatch(trajectories_.surfaces(), log_.ledger);
    set_out();
  }

  [[nodiscard]] Instant instant() { return {trajectories_, scheduler_.shells(), haste_, log_, now_}; }

  /// Whatever was halted has lost its lasting constraints, and must find them again.
  void launch() {
    for (std::size_t i = 0; i < trajectories_.halted().size(); ++i) {
      if (const Index body = trajectories_.halted()[i]; trajectories_.needs_settling(body)) settle(body, {});
    }
    launch_as_settled();
  }

  void launch_as_settled() {
    const std::span<const Index> halted = trajectories_.halted();
    if (std::any_of(halted.begin(), halted.end(), [&](Index body) { return trajectories_.is_stepped(body); })) {
      dynamics_.step(instant());
      other_effort_ += 64 + 24 * trajectories_.halted().size();
    }
    const std::vector<Index>& launched = trajectories_.launch(now_, expansion_);
    if (world_.attraction > 0) other_effort_ += launched.size() * launched.size();
    for (const Index body : launched) {
      scheduler_.predict(trajectories_, body, now_);
      if (trajectories_.is_constrained(body) || world_.has_outlines) other_effort_ += 32;
    }
  }

  /// As they are once the instant of the start is settled. Until then no contact or joint has a force.
  [[nodiscard]] Trajectories begun() const {
    HardSolver copy(*this);
    while (world_.size() > 0 && copy.scheduler_.time_of(copy.scheduler_.first()) == now_)
      copy.carry_out(copy.scheduler_.first());
    return std::move(copy.trajectories_);
  }

  /// Repeats the search for the contact that is due now, from the start of its step.
  [[nodiscard]] std::vector<Event::Probe> trace_search(Index body, Neighbour hit) const {
    Precise from = std::max(Precise(bisect_step_ * std::floor(now_.value() / bisect_step_)), trajectories_.since(body));
    if (!hit.is_wall()) from = std::max(from, trajectories_.since(hit.index()));
    std::vector<double> delays;
    Forecaster ahead(trajectories_, body, from, bisect_step_);
    ahead.trace_into(delays);
    (void)ahead.contact_with(hit, 2 * bisect_step_);
    delays.insert(delays.begin(), 0);

    std::vector<Event::Probe> probes;
    for (const double delay : delays) {
      const Precise time = from + delay;
      const Vec position = trajectories_.kinematics(body, time).position;
      probes.push_back({time.value(), trajectories_.are_shapes(body, hit)
                                          ? gap_between_shapes(trajectories_, body, hit, time)
                                          : measure(trajectories_, body, position, hit, time).gap});
    }
    return probes;
  }

  void settle(Index body, Neighbour hit) {
    const std::uint64_t collisions = log_.ledger.collisions;
    const std::size_t first_event = log_.events.size();
    std::vector<Event::Probe> search =
        traces_searches_ && hit.exists() ? trace_search(body, hit) : std::vector<Event::Probe>();
    if (trajectories_.is_on_track()) {
      track_solver_.settle(trajectories_, log_, body, hit, now_);
    } else {
      settler_.settle(instant(), body, hit);
    }
    if (first_event < log_.events.size()) log_.events[first_event].search = std::move(search);
    other_effort_ += (log_.ledger.collisions - collisions) / 8;
  }

  void leave_shell(Index body) {
    const bool crossed_side = world_.box.excess(trajectories_.kinematics(body, now_).position) != Vec{};
    if (crossed_side) {
      trajectories_.halt(body, now_, log_.ledger);
      trajectories_.wrap(body, log_.ledger);
    }
    scheduler_.shells().renew(trajectories_, body, trajectories_.kinematics(body, now_).position);
    if (!crossed_side) scheduler_.predict(trajectories_, body, now_);
  }

  void renew_series(Index body) {
    const std::vector<Index> released = trajectories_.island_of(body)->released;
    trajectories_.halt(body, now_, log_.ledger);
    for (const Index member : released) settle(member, {});
  }

  /// Most impacts are between two things in free flight that touch nothing else.
  bool takes_shortcut(Index body, const Prediction& prediction) {
    if (bisect_step_ > 0 || !prediction.other.exists()) return false;
    if (trajectories_.is_on_track()) {
      return !trajectories_.forces().any() &&
             collide_alone_on_track(trajectories_, scheduler_, log_, body, prediction.other, now_);
    }
    return prediction.is_with_body() &&
           collide_alone(trajectories_, scheduler_, haste_, log_, body, prediction.other, now_);
  }

  [[gnu::always_inline]] void carry_out(Index body) {
    const Prediction prediction = scheduler_.prediction_of(body);

    if (prediction.kind == Prediction::look_again || prediction.is_void(trajectories_)) {
      scheduler_.predict(trajectories_, body, now_);
      if (world_.has_outlines) other_effort_ += 16;
      return;
    }
    if (events_until_scales_-- == 0) widen_scales();
    if (prediction.kind == Prediction::contact) {
      if (takes_shortcut(body, prediction)) return;
      settle(body, prediction.other);
    } else if (prediction.kind == Prediction::leave_shell) {
      leave_shell(body);
    } else {
      renew_series(body);
    }
    launch();
  }

  /// This visits every body, so a large scene does it only once in as many events.
  [[gnu::flatten]] void widen_scales() {
    events_until_scales_ = world_.size() / 8 * 8;
    double kinetic = 0;
    double momentum = 0;
    double springs = 0;
    for (Index body = 0; body < world_.size(); ++body) {
      const double speed_squared = squared(trajectories_.kinematics(body, now_).velocity);
      kinetic += world_.mass[body] * speed_squared / 2;
      if (body < trajectories_.end_of_spinning())
        kinetic += world_.inertia(body) * squared(trajectories_.spin(body, now_)) / 2;
      momentum += world_.mass[body] * std::sqrt(speed_squared);
    }
    for (Index i = 0; i < world_.springs.size(); ++i) {
      if (world_.springs[i].acts()) springs += energy_of(world_.springs[i], spring_span(trajectories_, i, now_));
    }
    log_.ledger.widen_scales(kinetic, springs, momentum);
  }

  const World& world_;  ///< kept alive by `trajectories_`
  double start_;
  Precise now_;
  double horizon_ = 0;
  std::vector<std::string> setup_warnings_;
  double bisect_step_;
  bool traces_searches_;

  Trajectories trajectories_;
  EventScheduler scheduler_;
  ImpactLog log_;
  Haste haste_;
  CrushWatch crush_watch_;

  Expansion expansion_;
  TrackSolver track_solver_;
  Settler settler_;
  ContactDynamics dynamics_;
  std::vector<Contact> contacts_;
  std::uint64_t other_effort_ = 0;
  std::uint64_t events_until_scales_ = 0;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start,
                                    const Options& options) {
  auto solver = std::make_unique<HardSolver>(scene.run, world, std::move(start), options);
  solver->set_out();
  return solver;
}

std::unique_ptr<Solver> restore_solver(Archive& archive, const Scene& scene, const std::shared_ptr<const World>& world,
                                       Observation saved, const Options& options) {
  const double time = saved.time;
  double step = 0;
  transfer_step(archive, step);
  archive.require(scene.run.locate == Locate::bisect ? step > 0 : step == 0);
  RunSettings run = scene.run;
  run.step = step;
  auto solver = std::make_unique<HardSolver>(run, world, std::move(saved), options);
  if (!solver->transfer_progress(archive, time)) solver->set_out();
  return solver;
}

}  // namespace carom::hard
