#include "soft/step/stepper.hpp"

#include <algorithm>
#include <utility>

#include "soft/joints/welds.hpp"
#include "soft/law/history.hpp"
#include "world/forces.hpp"

namespace carom::soft {
namespace {

/// The ledger's scales need a pass over all bodies, so they are taken once in this many steps.
constexpr std::uint64_t steps_per_scale = 16;
/// In the sharing of work among threads, a clump counts as so many spheres.
constexpr std::size_t spheres_per_clump = 4;

bool is_curved(const RigidWall& wall) {
  for (Index facet = 0; wall.is_faceted() && facet < wall.facets->size(); ++facet) {
    if ((*wall.facets)[facet].curve) return true;
  }
  return false;
}

void book_snaps(const ContactTally& tally, Ledger& ledger) {
  ledger.lost_in_necks += tally.neck_loss.value();
  ledger.lost_in_bridges += tally.bridge_loss.value();
  ledger.dissipated += tally.neck_loss.value() + tally.bridge_loss.value();
}

}  // namespace

Stepper::Stepper(std::shared_ptr<const World> world, const Settings& settings, Observation start, int threads,
                 Communicator comm)
    : world_(std::move(world)),
      comm_(comm),
      settings_(settings),
      moving_(*world_, 0, 0),
      exclusions_(world_->joints),
      profiles_(world_->has_outlines ? std::make_shared<const Profiles>(*world_) : nullptr),
      team_(threads, std::size_t{world_->size()} * (world_->has_clumps ? spheres_per_clump : 1) / comm_.count()),
      particles_(*world_, start.frame, ForceGrids(*world_, settings.laws, settings.bond_forces), comm_,
                 settings.has_welds),
      sources_and_sinks_(*world_, start.frame, start.time),
      progress_{std::move(start.ledger),
                Springs(std::move(start.frame.spring_span), std::move(start.frame.spring_arms)),
                Joints(*world_, start.frame.joints, start.time),
                Linkages(*world_),
                Bonds(std::move(start.frame.bonds), start.frame, particles_),
                PeriodicBox(*world_)},
      contacts_(HistoryLayouts(settings_.laws)),
      lists_(*world_, team_, settings_.laws.range, comm_),
      decomposition_(*world_, team_, comm_),
      has_bonds_(!world_->bond_rules.empty()),
      takes_over_(start.time > 0),
      steps_before_(start.steps) {
  for (int member = 0; member < team_.size(); ++member) workers_.emplace_back(member);
  progress_.deepest_share = start.deepest_share;
  for (Index body = 0; body < world_->size(); ++body) {
    if (start.frame.has(body) && world_->fixed(body)) fixed_bodies_.push_back(body);
  }
  for (Index slot = 0; slot < particles_.size(); ++slot) {
    progress_.top_speed = std::max(progress_.top_speed, norm(particles_.motion[slot].velocity));
    progress_.top_spin = std::max(progress_.top_spin, norm(particles_.spin_of(slot)));
  }
  comm_.combine({}, {&progress_.top_speed, &progress_.top_spin});
  const bool has_ties = !world_->springs.empty() || !world_->joints.empty() || !world_->loads.empty();
  ghosts_need_motion_ = settings_.laws.is_damped || settings_.laws.is_rough || settings_.laws.pulls() || has_ties ||
                        settings_.has_welds || world_->has_outlines || world_->has_clumps || has_bonds_;
  has_curves_ = std::any_of(world_->walls.begin(), world_->walls.end(), is_curved);
  has_pressure_ = world_->box.periodic_volume() > 0;
  books_torques_ = world_->dimensions > 1 && !world_->box.any_periodic();
  has_smooth_forces_ = has_ties || world_->attraction > 0 || !fixed_bodies_.empty();
  for (Index index = 0; index < world_->walls.size(); ++index) {
    const RigidWall& wall = world_->walls[index];
    progress_.walls.push_back({wall.motion.pose_at(start.time), wall.motion.pose_at(start.time)});
    if (wall.motion.moves() || wall.until < infinity) changing_walls_.push_back(index);
    has_gauged_walls_ = has_gauged_walls_ || wall.is_gauged();
    has_active_walls_ = has_active_walls_ || wall.is_gauged() || wall.belt || wall.motion.load.acts();
  }
  progress_.slides = std::move(start.frame.slides);
  WallGauge::open_accounts(*world_, start.time, progress_.ledger);

  const double all_forces = particles_.grids.strongest_contact * world_->size();
  const double length = particles_.grids.largest_diameter;
  blank_.contacts.energy = blank_.contacts.virial = blank_.contacts.loss = OrderlessSum(all_forces * length);
  blank_.uncovered = blank_.contacts.neck_loss = blank_.contacts.bridge_loss = blank_.contacts.energy;
  blank_.walls.assign(world_->walls.size(), {OrderlessVec(all_forces), OrderlessSum(all_forces * 1024 * length)});
  for (Index index = 0; index < world_->walls.size(); ++index) {
    if (const auto& belt = world_->walls[index].belt)
      blank_.walls[index].belt_power = OrderlessSum(all_forces * belt->speed());
  }
  wall_gauge_ = {all_forces, length};
  blank_.wrapped_moment = OrderlessVec(world_->free_mass * largest_component(world_->box.period));
  blank_.on_fixed_bodies = OrderlessVec(all_forces);
  blank_.outer_torque = TorqueSum(all_forces * 0x1p34 * length);  // for bodies so many diameters from the origin
  blank_.probes.assign(world_->probes.size(),
                       {OrderlessSum(4 * world_->free_mass), OrderlessSum(4 * world_->free_mass)});
  for (Worker& worker : workers_) worker.tally = blank_;
  // The rounding of positions strains bonds, and in a block at rest that is all the energy there is.
  double& energy_scale = progress_.ledger.energy_scale;
  energy_scale = std::max(energy_scale, 1e-20 * settings_.bond_forces.strongest * length * world_->size());

  if (!start.histories.empty() || !start.frame.stuck.empty()) take_over(start);
}

bool Stepper::move_walls(double time, double length) {
  bool loses_one = false;
  for (const Index index : changing_walls_) {
    const RigidWall& wall = world_->walls[index];
    WallNow& now = progress_.walls[index];
    now.existed = now.exists;
    if (!now.exists) continue;
    now.exists = wall.exists_at(time);
    loses_one = loses_one || !now.exists;
    if (wall.motion.moves()) pose_wall(index, time, length);
  }
  if (loses_one) release_contacts(time);
  return loses_one;
}

/// What was stored in the contacts of a body or a wall leaves with it.
void Stepper::release_contacts(double time) {
  std::vector<OrderlessSum> released(team_.size(), blank_.contacts.energy);
  team_.run([&](int member) {
    decomposition_.partition.for_each_of(member, contacts_.blocks(), [&](Block& block) {
      soft::release_contacts(*world_, settings_.laws, particles_, time, block, released[member]);
      release_welds(*world_, settings_.laws, particles_, time, block.contacts, released[member]);
    });
  });
  progress_.bonds.release(*world_, particles_, released[0]);
  for (std::size_t member = 1; member < released.size(); ++member) released[0].merge(released[member]);
  auto& [first, second, third, fourth] = released[0].folds;
  comm_.combine({&first, &second, &third, &fourth});
  progress_.ledger.work += -released[0].value();
}

void Stepper::cut_joints(double time, double length) {
  if (!progress_.joints.cut(*world_, settings_.laws, particles_, profiles_.get(), exclusions_, time, progress_.ledger))
    return;
  lists_.spoil_inner();
  prepare_lists(time, length);
}

void Stepper::start_tallies(const StepPlan& plan) {
  const double mass = world_->free_mass;
  const double count = world_->size();
  const double top = progress_.top_speed + (box_step_.moves ? box_step_.top_speed() : 0);
  for (Worker& worker : workers_) {
    StepTally& tally = worker.tally;
    tally.counts = {};
    tally.contacts = blank_.contacts;
    tally.contacts.deepest_share = progress_.deepest_share;
    tally.outer_torque = blank_.outer_torque;
    if (!books_torques_) tally.wrapped_moment = blank_.wrapped_moment;  // else nothing is periodic
    if (!books_torques_) start_box_tally(tally);
    if (plan.loses_a_wall) tally.uncovered = blank_.uncovered;
    if (has_smooth_forces_) tally.on_fixed_bodies = blank_.on_fixed_bodies;
    for (std::size_t wall = 0; wall < tally.walls.size(); ++wall) {
      if (tally.walls[wall].is_met) tally.walls[wall] = blank_.walls[wall];
    }
    if (!tally.probes.empty()) tally.probes = blank_.probes;
    if (!plan.tallies_motion()) continue;
    tally.motion = {OrderlessSum(mass * top * top), OrderlessSum(mass * top), OrderlessSum(count * top * top),
                    OrderlessVec(count * top)};
    // Its folds leave room for bodies that are this many diameters from the origin.
    if (world_->drag > 0) tally.swirl = OrderlessVec(count * top * 0x1p24 * particles_.grids.largest_diameter);
    tally.spin.twice_kinetic =
        OrderlessSum(mass * squared((particles_.grids.largest_diameter + world_->slack) * progress_.top_spin));
  }
}

void Stepper::add_bond_forces(const StepPlan& plan) {
  progress_.bonds.pull(plan, team_, [&](int member) -> StepTally& { return workers_[member].tally; });
}

void Stepper::book_bonds(double time, const StepTally& tally, ContactLog* log) {
  check_bonds(time, tally);
  if (tally.counts.broken_bonds == 0) return;
  const std::vector<Event> events = progress_.bonds.book_breakage(comm_, progress_.ledger);
  if (log != nullptr && comm_.leads()) log->add_ended(events);
}

/// These come after the exact sums and in an order of their own, so they too are the same on any number of threads.
void Stepper::add_smooth_forces(const StepPlan& plan) {
  const World& world = *world_;
  Linkages& linkages = progress_.linkages;
  if (!linkages.empty()) linkages.note_contacts(particles_, comm_);
  if (world.attraction > 0) {
    const auto position_of = [&](Index body) { return particles_.place[particles_.slot[body]].position; };
    team_.run([&](int member) {
      for (Index slot = member; slot < world.size(); slot += team_.size()) {
        particles_.force[slot].sum += attraction_on(world, particles_.body[slot], position_of);
      }
    });
  }
  progress_.ledger.receive(-plan.kick() * progress_.springs.pull(plan, progress_.ledger));
  progress_.joints.pull(plan, progress_.ledger);
  if (!world.loads.empty()) loads_.push(plan, progress_.ledger);
  if (!linkages.empty()) linkages.brace(plan, settings_.step, progress_.joints, progress_.ledger);
  for (const Index body : fixed_bodies_) {
    if (!particles_.owns(body)) continue;
    const Index slot = particles_.slot[body];
    particles_.join_folds(slot, slot + 1);
    const Vec& force = particles_.force[slot].sum;
    const Vec torque = particles_.turns() ? particles_.torque[slot].sum : Vec{};
    workers_[0].tally.on_fixed_bodies.add(force);
    workers_[0].tally.outer_torque.add(-(cross(particles_.place[slot].position, force) + torque));
  }
}

/// The sums of motion are by the midpoint rule, and the rest by the trapezoidal. Both are of second order, like the
/// integrator.
[[gnu::flatten]] void Stepper::book(const StepPlan& plan, const StepTally& tally) {
  const World& world = *world_;
  Ledger& ledger = progress_.ledger;
  if (!takes_over_ || progress_.steps > 1) {
    ledger.wall_collisions += tally.counts.wall_contacts_begun;
    ledger.collisions += tally.counts.wall_contacts_begun + tally.counts.pairs_begun;
  }
  if (tally.counts.pairs + tally.counts.wall_contacts + progress_.touching > 0 || progress_.steps == 1 || has_bonds_) {
    ledger.max_overlap = std::max(ledger.max_overlap, tally.contacts.deepest);
    progress_.deepest_share = tally.contacts.deepest_share;
    progress_.deepest = std::max(progress_.deepest, tally.contacts.deepest);
    if (tally.contacts.loss.value() != 0) ledger.dissipated += tally.contacts.loss.value();
  }
  const bool pulls = settings_.laws.pulls();
  if (pulls) book_snaps(tally.contacts, ledger);
  for (Index wall = 0; (tally.counts.wall_contacts > 0 || pulls) && wall < world.walls.size(); ++wall) {
    if (!tally.walls[wall].is_met) continue;
    const Vec force = tally.walls[wall].force.value();
    WallAccount& account = ledger.walls[wall];
    account.peak_force_squared = std::max(account.peak_force_squared, squared(force));
    if (world.walls[wall].belt) {
      const double work = plan.kick() * tally.walls[wall].belt_power.value();
      ledger.work += work;
      account.work += work;
    }
    const Vec impulse = plan.kick() * force;
    const double angular_impulse = plan.kick() * tally.walls[wall].torque.value();
    if (impulse != Vec{} || angular_impulse != 0) progress_.walls[wall].book(wall, impulse, angular_impulse, ledger);
  }
  if (plan.loses_a_wall && progress_.steps > 1) ledger.work += tally.uncovered.value();
  for (std::size_t probe = 0; probe < tally.probes.size(); ++probe) {
    if (const double mass = tally.probes[probe].entered.value(); mass != 0) ledger.probes[probe].entered += mass;
    if (const double mass = tally.probes[probe].left.value(); mass != 0) ledger.probes[probe].left += mass;
  }
  if (!fixed_bodies_.empty()) ledger.receive(-plan.kick() * tally.on_fixed_bodies.value());
  if (world.box.any_periodic()) ledger.wrapped_moment += tally.wrapped_moment.value();
  if (world.drag > 0) {
    ledger.dissipated += plan.last_step() * world.drag * tally.motion.speed_squared.value();
    ledger.receive(-plan.last_step() * world.drag * tally.motion.velocity.value());
  }

  progress_.contact_energy = tally.contacts.energy.value() + progress_.joints.energy();
  progress_.loosest = std::max({progress_.loosest, progress_.joints.loosest(), tally.counts.loosest_weld});
  progress_.weld_gap = tally.counts.weld_gap;
  progress_.touching = tally.counts.pairs + tally.counts.wall_contacts;
  progress_.touching_walls = tally.counts.wall_contacts;
  progress_.strongest = tally.contacts.strongest;
  if (!plan.takes_scales) return;
  // Velocities and overlaps are half a step apart here, so their energies are not added.
  const double kinetic = (tally.motion.twice_kinetic.value() + tally.spin.twice_kinetic.value()) / 2;
  progress_.kinetic = kinetic;
  progress_.top_kinetic =
      std::max(progress_.top_kinetic, kinetic + (progress_.steps == 1 ? progress_.contact_energy : 0));
  ledger.widen_scales(std::max(kinetic, std::abs(progress_.contact_energy)),
                      progress_.springs.energy(world, particles_), tally.motion.momentum_size.value());
}

Vec Stepper::momentum_before(double time) {
  const Vec impulse = progress_.ledger.external.value() +
                      sources_and_sinks_.mass_time_until(time - progress_.last_step / 2) * world_->gravity;
  if (!progress_.mass_moment)
    progress_.mass_moment = MassMoment::measured(*world_, particles_, comm_, progress_.last_step, impulse);
  return progress_.mass_moment->unbooked + impulse;
}

/// A kick changes the angular momentum by the moments of its impulses, and a drift does not change it, so these books
/// balance to rounding.
void Stepper::book_torques(const StepPlan& plan, const StepTally& tally, const Vec& momentum) {
  const World& world = *world_;
  const double drag = plan.last_step() * world.drag;
  Vec impulse = plan.kick() * tally.outer_torque.value();
  if (drag > 0) impulse -= drag * tally.swirl.value();
  if (progress_.mass_moment) {
    PreciseVec& moment = progress_.mass_moment->sum;
    moment += plan.last_step() * (drag > 0 ? momentum - drag / 2 * tally.motion.velocity.value() : momentum);
    impulse += plan.kick() * cross(moment.value(), world.gravity);
  }
  if (world.dimensions == 2) {
    if (impulse.z != 0) progress_.ledger.external_angular.z += impulse.z;
  } else if (impulse != Vec{}) {
    progress_.ledger.external_angular += impulse;
  }
}

void Stepper::find_forces_and_move(const StepPlan& plan, double time, const Watch& watch) {
  const bool is_divided = comm_.is_divided();
  if (is_divided && plan.is_watched && !ghosts_need_motion_) decomposition_.ghosts.refresh(particles_, true);
  if (has_bonds_) add_bond_forces(plan);
  if (has_smooth_forces_) progress_.linkages.lend_mass(particles_);
  team_.run([&](int member) { workers_[member].find_contact_forces(plan); });
  if (has_smooth_forces_) progress_.linkages.restore_mass(*world_, particles_);
  if (plan.is_watched) report_contacts(plan, time, watch);
  if (plan.moves_early && team_.size() == 1 && !is_divided) return;

  const auto collect = [&](int member) { workers_[member].collect_forces(plan, workers_); };
  const bool collects_first = has_smooth_forces_ || is_divided;
  if (collects_first) team_.run(collect);
  if (is_divided) decomposition_.ghosts.return_forces(particles_);
  if (has_smooth_forces_) add_smooth_forces(plan);
  team_.run([&](int member) {
    if (!collects_first) collect(member);
    workers_[member].move_rest(plan);
  });
}

void Stepper::integrate(double time, double length, const Watch& watch, bool spares_contacts) {
  prepare_lists(time, length);
  if (!world_->joints.empty()) cut_joints(time, length);
  const bool loses_a_wall = move_walls(time, length);
  const bool minds_box = has_pressure_ || progress_.box.moves();
  if (minds_box) plan_box(length);
  const bool takes_scales = progress_.steps++ % steps_per_scale == 0;
  const bool is_watched = watch.log != nullptr || watch.loads != nullptr || watch.forces != nullptr;
  const ForceRule rule{settings_.laws, progress_.last_step, particles_.grids, takes_scales || length == 0};
  const double skin = lists_.inner_reach();
  const std::optional<Sieve> sieve = lists_.sieve_for_step(listed());
  if (moving_.last_step != progress_.last_step || moving_.step != length)
    moving_ = {*world_, progress_.last_step, length};
  Space space(particles_, progress_.box.now());
  space.periods.slide = box_step_.moves;
  space.periods.swept = box_step_.swept;
  const StepPlan plan{*world_,
                      particles_,
                      contacts_.blocks(),
                      decomposition_.partition,
                      progress_.walls,
                      space,
                      rule,
                      moving_,
                      sieve,
                      skin,
                      lists_.lead(),
                      time,
                      {progress_.last_step, settings_.step},
                      exclusions_,
                      profiles_.get(),
                      travel_,
                      settings_.has_welds,
                      has_curves_,
                      has_pressure_,
                      books_torques_,
                      loses_a_wall,
                      takes_scales,
                      is_watched,
                      !is_watched && !has_smooth_forces_,
                      progress_.box.now(),
                      box_step_,
                      ties_,
                      has_active_walls_,
                      spares_contacts};
  const Vec momentum = books_torques_ && world_->gravity != Vec{} ? momentum_before(time) : Vec{};
  start_tallies(plan);
  find_forces_and_move(plan, time, watch);

  StepTally& tally = workers_[0].tally;
  for (std::size_t member = 1; member < workers_.size(); ++member) tally.merge(workers_[member].tally);
  if (comm_.is_divided()) {
    tally.merge(comm_);
    decomposition_.ghosts.refresh(particles_, ghosts_need_motion_);  // last, since a rank that only lends need not wait
  }
  progress_.top_speed = std::sqrt(tally.counts.top_speed_squared);
  if (particles_.turns()) progress_.top_spin = std::sqrt(tally.counts.top_spin_squared);
  progress_.last_step = length;
  if (minds_box) progress_.box.follow(*world_, settings_, box_step_, tally, ties_, progress_.ledger);
  const double speed = wearing_speed();
  lists_.note_travel(speed * length, std::sqrt(tally.counts.top_sweep_squared));
  // A pair of shapes may rest while it is farther apart than neighbours are.
  if (profiles_)
    travel_ +=
        length * (2 * (speed + (speed - progress_.top_speed)) + progress_.top_spin * particles_.grids.largest_diameter);
  if (has_bonds_) book_bonds(time, tally, watch.log);
  check_stability(time, tally);
  if (has_smooth_forces_) {
    progress_.springs.follow(plan, progress_.ledger);
    progress_.linkages.follow(plan, progress_.ledger);
    if (!world_->loads.empty()) loads_.follow(plan, progress_.ledger);
  }
  book(plan, tally);
  if (!progress_.slides.empty()) slide_walls(plan, tally);
  if (has_gauged_walls_) gauge_walls(plan);
  const bool may_be_torqued = tally.counts.wall_contacts > 0 || settings_.laws.pulls() || has_smooth_forces_ ||
                              world_->drag > 0 || progress_.mass_moment;
  if (books_torques_ && may_be_torqued) book_torques(plan, tally, momentum);
}

void Stepper::step(double time, double length, ContactLog* log) {
  integrate(time, length, {log});
  if (box_step_.moves) progress_.box.check_size(time + length, settings_.laws.range);
  const StepTally& tally = workers_[0].tally;
  if (tally.counts.passings > 0) {
    std::vector<Passing> found;
    for (const Worker& worker : workers_) found.insert(found.end(), worker.passings.begin(), worker.passings.end());
    report_passing(time, std::move(found));
  }
  if (tally.contacts.deepest > particles_.finest_radius / 2) check_passing(time, tally);
  if (settings_.energy_at_hand < infinity && !changing_walls_.empty()) check_squeezing(time, tally);
  if (settings_.energy_at_hand < infinity && world_->deformation.moves()) check_squeezing_by_box(time);
  if (!world_->has_sources_or_sinks()) return;

  const SourcesAndSinks::Moment now{
      *world_,       comm_,  particles_,      contacts_.blocks(), lists_, progress_.ledger, progress_.mass_moment,
      time + length, length, progress_.slides};
  const auto prepare = [&] { prepare_lists(now.time, length); };
  if (!world_->sinks.empty()) {
    prepare();
    const double spring_energy = progress_.springs.energy(*world_, particles_);
    if (sources_and_sinks_.drain(now)) {
      release_contacts(time);
      progress_.ledger.work += progress_.springs.energy(*world_, particles_) - spring_energy;
    }
  }
  progress_.top_speed =
      std::max(progress_.top_speed,
               sources_and_sinks_.pour(now, prepare, [&](const BodyRecord& newcomer) { welcome(newcomer); }));
}

}  // namespace carom::soft
