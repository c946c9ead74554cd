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
  state.steps = steps_before_;
  return state;
}

Observation Stepper::look_ahead(double time, double length, const Watch& watch) {
  prepare_lists(time, length);
  Observation seen{time + length};
  Progress before = progress_;
  const double travel_before = travel_;
  SavedContacts contacts = contacts_.copy(particles_);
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
  integrate(time + length, 0, watch);
  if (watch.histories != nullptr) *watch.histories = histories_in(contacts_.blocks(), particles_, settings_.laws);
  if (settings_.has_welds) seen.frame.stuck = stuck_in(contacts_.blocks(), *world_, settings_.laws, particles_, comm_);

  if (snapshot) {
    snapshot->exchange_with(particles_);
    seen.pager = std::move(*snapshot).into_pager(comm_, world_->size());
    decomposition_.ghosts.refresh(particles_, ghosts_need_motion_);
  } else {
    particles_.exchange_with(seen.frame);
  }
  decomposition_.closing_before_trial.reset();
  contacts_.put_back(std::move(contacts), particles_);
  lists_.note_return();
  travel_ += travel_ - travel_before;
  lists_.spoil_inner();
  Progress after = std::exchange(progress_, std::move(before));
  show_ties(*world_, after, seen.frame);
  seen.ledger = std::move(after.ledger);
  seen.contact_energy = after.contact_energy;
  seen.touching = after.touching;
  seen.deepest_share = after.deepest_share;
  seen.steps = steps_before_ + after.steps - 1;
  return seen;
}

void Stepper::report_contacts(const StepPlan& plan, double time, const Watch& watch) const {
  std::vector<ContactSample> contacts;
  for (const Worker& worker : workers_) {
    for (const SlotContactSample& seen : worker.samples) contacts.push_back(by_body(seen, particles_));
  }
  contacts = comm_.gather(std::move(contacts));
  if (!comm_.leads()) return;

  if (watch.log != nullptr) {
    watch.log->begin_step(time);
    for (const ContactSample& contact : contacts) watch.log->note(contact, plan.kick(), world_->box);
    watch.log->end_step(particles_);
  }
  for (std::size_t i = 0; watch.forces != nullptr && i < contacts.size(); ++i) {
    const ContactReport& report = contacts[i].report;
    watch.forces->push_back(
        {contacts[i].a, contacts[i].b, contacts[i].with_wall, report.push - report.friction, report.friction});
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
