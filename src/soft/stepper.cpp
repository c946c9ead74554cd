#include "soft/stepper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "carom/error.hpp"
#include "soft/grips.hpp"
#include "world/forces.hpp"

namespace carom::soft {
namespace {

/// The ledger's scales need a pass over all bodies, so they are taken once in this many steps.
constexpr std::uint64_t steps_per_scale = 16;

}  // namespace

Stepper::Stepper(std::shared_ptr<const World> world, const Settings& settings, Observation start, int threads,
                 Network network)
    : world_(std::move(world)),
      network_(network),
      laws_(settings.laws),
      moving_(*world_, 0, 0),
      safe_step_(settings.safe_step),
      team_(threads, world_->size() / network_.count()),
      particles_(*world_, start.frame, network_),
      traffic_(*world_, start.frame, start.time),
      progress_{std::move(start.ledger), Springs(std::move(start.frame.spring_span))},
      lists_(*world_, team_, memory::widths_for(laws_), network_),
      takes_over_(start.time > 0),
      steps_before_(start.steps) {
  for (int member = 0; member < team_.size(); ++member) workers_.emplace_back(member);
  progress_.deepest_share = start.deepest_share;
  for (Index body = 0; body < world_->size(); ++body) {
    largest_diameter_ = std::max(largest_diameter_, 2 * world_->radius(body));
    if (start.frame.has(body) && world_->fixed(body)) fixed_bodies_.push_back(body);
  }
  for (Index slot = 0; slot < particles_.size(); ++slot) {
    progress_.top_speed = std::max(progress_.top_speed, norm(particles_.motion[slot].velocity));
    progress_.top_spin = std::max(progress_.top_spin, norm(particles_.spin_of(slot)));
  }
  network_.combine({}, {&progress_.top_speed, &progress_.top_spin});
  ghosts_need_motion_ = laws_.is_damped || laws_.is_rough || !world_->springs.empty();
  has_pressure_ = world_->box.periodic_volume() > 0;
  has_smooth_forces_ = !world_->springs.empty() || world_->attraction > 0 || !fixed_bodies_.empty();
  for (Index index = 0; index < world_->walls.size(); ++index) {
    const Barrier& wall = world_->walls[index];
    progress_.walls.push_back({wall.motion.pose_at(start.time), wall.motion.pose_at(start.time)});
    if (wall.motion.moves() || wall.until < infinity) changing_walls_.push_back(index);
  }

  // No sound contact comes near this force. Forces are rounded so that 16 of them still add up exactly, which is like
  // rounding a linear contact's overlap to 2^-44 of the largest diameter.
  strongest_contact_ = (laws_.is_hertz ? largest_diameter_ : 16) * laws_.most_stiffness() * largest_diameter_;
  const double all_forces = strongest_contact_ * world_->size();
  blank_.contacts.energy = blank_.contacts.virial = blank_.contacts.loss = OrderlessSum(all_forces * largest_diameter_);
  blank_.walls.assign(world_->walls.size(),
                      {OrderlessVec(all_forces), OrderlessSum(all_forces * 64 * largest_diameter_)});
  blank_.wrapped_moment = OrderlessVec(world_->free_mass * largest_component(world_->box.period));
  blank_.on_fixed_bodies = OrderlessVec(all_forces);
  for (Worker& worker : workers_) worker.tally = blank_;

  if (start.grips.empty()) return;
  prepare_lists(start.time, settings.step);
  lists_.adopt(contacts_with(start.grips, *world_, laws_), particles_);
}

void Stepper::prepare_lists(double time, double length) {
  const double step = std::max(length, progress_.last_step);
  lists_.prepare(*world_, team_, particles_, time, progress_.top_speed * step, step);
}

void Stepper::move_walls(double time) {
  for (const Index index : changing_walls_) {
    const Barrier& wall = world_->walls[index];
    WallNow& now = progress_.walls[index];
    if (!now.exists) continue;
    now.exists = wall.exists_at(time);
    if (!now.exists) release_contacts(time);
    if (!wall.motion.moves()) continue;
    now.pose = wall.motion.pose_at(time);
    now.midway = wall.motion.pose_at(time - progress_.last_step / 2);
  }
}

/// What was stored in the contacts of a body or a wall leaves with it.
void Stepper::release_contacts(double time) {
  std::vector<OrderlessSum> released(team_.size(), blank_.contacts.energy);
  team_.run([&](int member) {
    lists_.shares().for_each_of(member, lists_.blocks(), [&](Block& block) {
      soft::release_contacts(*world_, laws_, particles_, time, block, released[member]);
    });
  });
  for (std::size_t member = 1; member < released.size(); ++member) released[0].merge(released[member]);
  network_.combine({&released[0].coarse, &released[0].fine});
  progress_.ledger.work += -released[0].value();
}

void Stepper::start_tallies(const StepPlan& plan) {
  const double mass = world_->free_mass;
  const double count = world_->size();
  const double top = progress_.top_speed;
  for (Worker& worker : workers_) {
    StepTally& tally = worker.tally;
    tally.counts = {};
    tally.contacts = blank_.contacts;
    tally.contacts.deepest_share = progress_.deepest_share;
    tally.wrapped_moment = blank_.wrapped_moment;
    if (has_smooth_forces_) tally.on_fixed_bodies = blank_.on_fixed_bodies;
    for (std::size_t wall = 0; wall < tally.walls.size(); ++wall) {
      if (tally.walls[wall].is_met) tally.walls[wall] = blank_.walls[wall];
    }
    if (!plan.tallies_motion()) continue;
    tally.motion = {OrderlessSum(mass * top * top), OrderlessSum(mass * top), OrderlessSum(count * top * top),
                    OrderlessVec(count * top)};
    tally.spin.twice_kinetic = OrderlessSum(mass * squared((largest_diameter_ + world_->slack) * progress_.top_spin));
  }
}

/// These come after the exact sums and in an order of their own, so they too are the same on any number of threads.
void Stepper::add_smooth_forces(const StepPlan& plan) {
  const World& world = *world_;
  if (world.attraction > 0) {
    const auto position_of = [&](Index body) { return particles_.place[particles_.slot[body]].position; };
    team_.run([&](int member) {
      for (Index slot = member; slot < world.size(); slot += team_.size()) {
        particles_.force[slot].sum += attraction_on(world, particles_.body[slot], position_of);
      }
    });
  }
  progress_.ledger.receive(-plan.kick() * progress_.springs.pull(plan, progress_.ledger));
  for (const Index body : fixed_bodies_) {
    if (particles_.owns(body)) workers_[0].tally.on_fixed_bodies.add(particles_.force[particles_.slot[body]].sum);
  }
}

void Stepper::check_stability(double time, const StepTally& tally) const {
  if (tally.contacts.strongest <= strongest_contact_ && progress_.top_speed < 1e100) return;
  const auto speed_in = [&](Index slot) { return norm(particles_.motion[slot].velocity); };
  double top_speed = 0;
  for (Index slot = 0; slot < particles_.size(); ++slot) top_speed = std::max(top_speed, speed_in(slot));
  top_speed = network_.most(top_speed);
  Index fastest = world_->size() - 1;
  for (Index slot = 0; slot < particles_.size(); ++slot) {
    if (!(speed_in(slot) < top_speed)) fastest = std::min(fastest, particles_.body[slot]);
  }
  const std::string name = world_->names.of(static_cast<Index>(-network_.most(-static_cast<double>(fastest))));
  throw RunError(
      fmt::format("the run blew up at time {:.6g}, with {} at a speed of {:.3g}. {}", time, name, progress_.top_speed,
                  progress_.last_step > safe_step_
                      ? fmt::format("Set run.step to {:.2g} or less.", safe_step_)
                      : fmt::format("The contacts are too soft to stop it: raise {}.", stiffness_key(laws_))));
}

/// The sums of motion are by the midpoint rule, and the rest by the trapezoidal. Both are of second order, like the
/// integrator.
void Stepper::book(const StepPlan& plan, const StepTally& tally) {
  const World& world = *world_;
  Ledger& ledger = progress_.ledger;
  if (!takes_over_ || progress_.steps > 1) {
    ledger.wall_collisions += tally.counts.wall_contacts_begun;
    ledger.collisions += tally.counts.wall_contacts_begun + tally.counts.pairs_begun;
  }
  if (tally.counts.pairs + tally.counts.wall_contacts + progress_.touching > 0 || progress_.steps == 1) {
    ledger.max_overlap = std::max(ledger.max_overlap, tally.contacts.deepest);
    progress_.deepest_share = tally.contacts.deepest_share;
    progress_.deepest = std::max(progress_.deepest, tally.contacts.deepest);
    if (tally.contacts.loss.value() != 0) ledger.dissipated += tally.contacts.loss.value();
  }
  for (Index wall = 0; tally.counts.wall_contacts > 0 && wall < world.walls.size(); ++wall) {
    if (!tally.walls[wall].is_met) continue;
    const Vec impulse = plan.kick() * tally.walls[wall].force.value();
    if (impulse == Vec{}) continue;
    ledger.receive_from_wall(wall, impulse);
    const Pose& pose = progress_.walls[wall].pose;
    if (pose.axis == Vec{} && pose.velocity == Vec{}) continue;
    const double angular_impulse = plan.kick() * tally.walls[wall].torque.value();
    ledger.walls[wall].angular_impulse += -angular_impulse;
    ledger.work += dot(pose.velocity, impulse) + dot(pose.spin, pose.axis) * angular_impulse;
  }
  if (!fixed_bodies_.empty()) ledger.receive(-plan.kick() * tally.on_fixed_bodies.value());
  if (world.box.any_periodic()) {
    ledger.wrapped_moment += tally.wrapped_moment.value();
    ledger.virial += plan.kick() * tally.contacts.virial.value();
    if (plan.tallies_motion()) ledger.virial += plan.last_step() * tally.motion.twice_kinetic.value();
  }
  if (world.drag > 0) {
    ledger.dissipated += plan.last_step() * world.drag * tally.motion.speed_squared.value();
    ledger.receive(-plan.last_step() * world.drag * tally.motion.velocity.value());
  }

  progress_.contact_energy = tally.contacts.energy.value();
  progress_.touching = tally.counts.pairs + tally.counts.wall_contacts;
  if (!plan.takes_scales) return;
  // Velocities and overlaps are half a step apart here, so their energies are not added.
  const double kinetic = (tally.motion.twice_kinetic.value() + tally.spin.twice_kinetic.value()) / 2;
  ledger.widen_scales(std::max(kinetic, progress_.contact_energy), progress_.springs.energy(world, particles_),
                      tally.motion.momentum_size.value());
}

void Stepper::find_forces_and_move(const StepPlan& plan, double time, const Watch& watch) {
  const bool is_divided = network_.is_divided();
  if (is_divided && plan.is_watched && !ghosts_need_motion_) lists_.ghosts().refresh(particles_, true);
  team_.run([&](int member) { workers_[member].find_contact_forces(plan); });
  if (plan.is_watched) report_contacts(plan, time, watch);
  if (plan.moves_early && team_.size() == 1 && !is_divided) return;

  const auto collect = [&](int member) { workers_[member].collect_forces(plan, workers_); };
  const bool collects_first = has_smooth_forces_ || is_divided;
  if (collects_first) team_.run(collect);
  if (is_divided) lists_.ghosts().return_forces(particles_);
  if (has_smooth_forces_) add_smooth_forces(plan);
  team_.run([&](int member) {
    if (!collects_first) collect(member);
    workers_[member].move_rest(plan);
  });
}

void Stepper::integrate(double time, double length, const Watch& watch) {
  prepare_lists(time, length);
  move_walls(time);
  const bool takes_scales = progress_.steps++ % steps_per_scale == 0;
  const bool is_watched = watch.log != nullptr || watch.loads != nullptr;
  const ForceRule rule{laws_, progress_.last_step, rounder_for(4 * strongest_contact_),
                       rounder_for(2 * strongest_contact_ * largest_diameter_), takes_scales || length == 0};
  const std::optional<Sieve> sieve = lists_.sieve_for_step(*world_, team_, particles_);
  if (moving_.last_step != progress_.last_step || moving_.step != length)
    moving_ = {*world_, progress_.last_step, length};
  const StepPlan plan{*world_,
                      particles_,
                      lists_.blocks(),
                      lists_.shares(),
                      progress_.walls,
                      {particles_, world_->box},
                      rule,
                      moving_,
                      sieve,
                      lists_.lead(),
                      has_pressure_,
                      takes_scales,
                      is_watched,
                      !is_watched && !has_smooth_forces_};
  start_tallies(plan);
  find_forces_and_move(plan, time, watch);

  StepTally& tally = workers_[0].tally;
  for (std::size_t member = 1; member < workers_.size(); ++member) tally.merge(workers_[member].tally);
  if (network_.is_divided()) {
    lists_.ghosts().refresh(particles_, ghosts_need_motion_);
    tally.merge(network_);
  }
  progress_.top_speed = std::sqrt(tally.counts.top_speed_squared);
  if (laws_.is_rough) progress_.top_spin = std::sqrt(tally.counts.top_spin_squared);
  progress_.last_step = length;
  lists_.note_travel(progress_.top_speed * length);
  check_stability(time, tally);
  if (has_smooth_forces_) progress_.springs.follow(plan, progress_.ledger);
  book(plan, tally);
}

void Stepper::step(double time, double length, ContactLog* log) {
  integrate(time, length, {log});
  if (!world_->has_traffic()) return;

  const Traffic::Moment now{*world_, network_, particles_, lists_, progress_.ledger, time + length, length};
  const auto prepare = [&] { prepare_lists(now.time, length); };
  if (!world_->sinks.empty()) {
    prepare();
    const double spring_energy = progress_.springs.energy(*world_, particles_);
    if (traffic_.drain(now)) {
      release_contacts(time);
      progress_.ledger.work += progress_.springs.energy(*world_, particles_) - spring_energy;
    }
  }
  progress_.top_speed = std::max(progress_.top_speed, traffic_.pour(now, prepare));
}

}  // namespace carom::soft
