#include <algorithm>
#include <optional>
#include <utility>

#include "soft/joints/welds.hpp"
#include "soft/law/history.hpp"
#include "soft/parallel/local_snapshot.hpp"
#include "soft/step/stepper.hpp"

// How the stepper shows its state without changing it.

namespace carom::soft {
namespace {

void show_ties(const World& world, const Progress& progress, Frame& frame) {
  frame.spring_span = progress.springs.spans();
  frame.spring_arms = progress.springs.arms();
  frame.joints = progress.joints.states(world);
  frame.slides = progress.slides;
}

/// To those who watch, a bond is one more contact.
void report_bonds(const World& world, const std::vector<BondElement>& bonds, const Watch& watch) {
  if (watch.forces == nullptr && watch.loads == nullptr) return;
  for (const BondElement& bond : bonds) {
    const ContactForce force = force_of(bond, world);
    if (watch.forces != nullptr) watch.forces->push_back(force);
    if (watch.loads == nullptr) continue;
    for (const Index body : {bond.a, bond.b}) (*watch.loads)[body] += norm(force.normal);
  }
}

/// Two spheres bear on each other in the middle of their overlap, and a sphere on a wall at the wall's surface.
ContactForce force_of_sample(const SlotContactSample& seen, const Particles& particles) {
  const ContactReport& report = seen.report;
  const auto arm_of = [&](Index slot, Index number, double sense) {
    const Place sphere =
        particles.is_clump(slot) ? particles.sphere_of(slot, number) : Place{{}, particles.place[slot].radius};
    return sphere.position + sense * (sphere.radius - report.overlap / (seen.with_wall ? 1 : 2)) * report.normal;
  };
  const auto [i, j] = seen.pair;
  const Arms arms = seen.arms
                        ? *seen.arms
                        : Arms{arm_of(i, seen.spheres[0], 1), seen.with_wall ? Vec{} : arm_of(j, seen.spheres[1], -1)};
  return {particles.body[i], seen.with_wall ? j : particles.body[j],
          seen.with_wall,    report.push - report.friction,
          report.friction,   arms,
          report.normal};
}

/// A frame has no room for them.
std::vector<std::pair<Index, Vec>> angular_momenta_in(const Particles& particles) {
  std::vector<std::pair<Index, Vec>> momenta;
  for (Index slot = 0; particles.has_clumps() && slot < particles.size(); ++slot) {
    if (!particles.is_vacant(slot)) momenta.emplace_back(particles.body[slot], particles.momentum[slot].sum);
  }
  return momenta;
}

}  // namespace

Observation Stepper::at_rest() const {
  Observation state{0, {}, progress_.ledger};
  if (comm_.is_divided()) {
    state.frame.presence = sources_and_sinks_.absentees().presence;
    state.pager = LocalSnapshot(particles_, sources_and_sinks_.absentees()).into_pager(comm_, world_->size());
  } else {
    state.frame = sources_and_sinks_.absentees();
    particles_.copy_to(state.frame);
  }
  show_ties(*world_, progress_, state.frame);
  if (has_bonds_) state.frame.bonds = progress_.bonds.gather(comm_);
  state.steps = steps_before_;
  return state;
}

Observation Stepper::look_ahead(double time, double length, const Watch& watch) {
  prepare_lists(time, length);
  Observation seen{time + length};
  Progress before = progress_;
  const double travel_before = travel_;
  // A copy of all contacts is a quarter of a bed's memory. It is spared if each block's can be put back at once.
  const auto is_lost = [&](Index wall) { return progress_.walls[wall].exists && !world_->walls[wall].exists_at(time); };
  const bool spares_contacts = length == 0 && watch.histories == nullptr && !settings_.has_welds &&
                               std::none_of(changing_walls_.begin(), changing_walls_.end(), is_lost);
  std::optional<SavedContacts> contacts;
  if (!spares_contacts) contacts = contacts_.copy(particles_);
  const std::vector<std::pair<Index, Vec>> momenta = angular_momenta_in(particles_);
  decomposition_.closing_before_trial = lists_.closing();
  std::optional<LocalSnapshot> snapshot;
  if (comm_.is_divided()) {
    seen.frame.presence = sources_and_sinks_.absentees().presence;
    snapshot.emplace(particles_, sources_and_sinks_.absentees());
  } else {
    seen.frame = sources_and_sinks_.absentees();
    particles_.copy_to(seen.frame);
  }

  if (length > 0) integrate(time, length, {watch.log});
  integrate(time + length, 0, watch, spares_contacts);
  if (watch.histories != nullptr) *watch.histories = histories_in(contacts_.blocks(), particles_, settings_.laws);
  if (settings_.has_welds) seen.frame.stuck = stuck_in(contacts_.blocks(), *world_, settings_.laws, particles_, comm_);

  if (snapshot) {
    snapshot->exchange_with(particles_);
    seen.pager = std::move(*snapshot).into_pager(comm_, world_->size());
    decomposition_.ghosts.refresh(particles_, ghosts_need_motion_);
  } else {
    particles_.exchange_with(seen.frame);
  }
  for (const auto& [body, momentum] : momenta) particles_.momentum[particles_.slot[body]] = {momentum};
  decomposition_.closing_before_trial.reset();
  if (contacts) contacts_.put_back(std::move(*contacts), particles_);
  lists_.note_return();
  travel_ += travel_ - travel_before;
  lists_.spoil_inner();
  Progress after = std::exchange(progress_, std::move(before));
  show_ties(*world_, after, seen.frame);
  if (has_bonds_) seen.frame.bonds = after.bonds.gather(comm_);
  report_bonds(*world_, seen.frame.bonds, watch);
  seen.ledger = std::move(after.ledger);
  seen.contact_energy = after.contact_energy;
  seen.touching = after.touching;
  seen.touching_walls = after.touching_walls;
  if (after.box.moves()) seen.frame.box = after.box.now();
  if (after.box.has_volume()) seen.stress = after.box.stress();
  seen.nets_drift = after.box.nets_drift();
  seen.deepest_share = after.deepest_share;
  seen.steps = steps_before_ + after.steps - 1;
  return seen;
}

void Stepper::report_contacts(const StepPlan& plan, double time, const Watch& watch) const {
  if (watch.forces != nullptr) {
    for (const Worker& worker : workers_) {
      for (const SlotContactSample& seen : worker.samples) watch.forces->push_back(force_of_sample(seen, particles_));
    }
    *watch.forces = comm_.gather(std::move(*watch.forces));
  }
  if (watch.log == nullptr && watch.loads == nullptr) return;

  std::vector<ContactSample> contacts;
  for (const Worker& worker : workers_) {
    for (const SlotContactSample& seen : worker.samples) contacts.push_back(by_body(seen, particles_));
  }
  contacts = comm_.gather(std::move(contacts));
  if (!comm_.leads()) return;

  if (watch.log != nullptr) {
    watch.log->begin_step(time);
    for (const ContactSample& contact : contacts) watch.log->note(contact, plan.kick(), plan.box, world_->origin);
    watch.log->end_step(particles_);
  }
  if (watch.loads == nullptr) return;
  std::vector<OrderlessSum> loads(world_->size(), OrderlessSum(16 * particles_.grids.strongest_contact));
  for (const ContactSample& contact : contacts) {
    loads[contact.a].add(std::abs(contact.report.force));
    if (!contact.with_wall) loads[contact.b].add(std::abs(contact.report.force));
  }
  watch.loads->clear();
  for (const OrderlessSum& load : loads) watch.loads->push_back(load.value());
}

}  // namespace carom::soft
