#include "soft/joints/welds.hpp"
#include "soft/law/history.hpp"
#include "soft/step/stepper.hpp"

// How the stepper keeps its lists, its contacts and its share of the bodies in step with each other.

namespace carom::soft {

void Stepper::prepare_lists(double time, double length) {
  const double step = std::max(length, progress_.last_step);
  if (lists_.hold_at(time, wearing_speed() * step, step)) return;
  if (!lists_.begin_inner(listed())) {
    sort_bodies();
    lists_.rebuild(listed(), decomposition_.ghosts);
    lists_.begin_inner(listed());
  }
  lists_.sift(listed());
  decomposition_.partition.divide(team_, contacts_.blocks());
}

void Stepper::sort_bodies() {
  const World& world = *world_;
  if (progress_.box.moves()) decomposition_.domains.follow(progress_.box.now());
  SavedContacts saved = decomposition_.migrate(world, team_, particles_, contacts_);
  if (!world.sinks.empty()) particles_.close_gaps(team_);
  // A step on trial keeps the ghosts of the bonds that it breaks, since they come back.
  if (has_bonds_ && comm_.is_divided() && !decomposition_.closing_before_trial)
    decomposition_.ghosts.ask_for(progress_.bonds.migrate(particles_, comm_), particles_);
  lists_.sort(listed());
  progress_.bonds.sort(particles_);
  contacts_.cover(particles_.size());
  if (comm_.is_divided()) {
    // The bodies of a contact have parted for a step since they touched, or for two if it is to be put back.
    const double margin =
        progress_.weld_gap + lists_.ghost_margin(lists_.closing() + decomposition_.closing_before_trial.value_or(0));
    decomposition_.ghosts.summon(world, decomposition_.domains, particles_, margin, lists_.most_newcomers());
    decomposition_.ghosts.mark_lent(contacts_.blocks());
  }
  decomposition_.partition.line_up(contacts_.blocks(), particles_, lists_.class_ends(), world.dimensions - 1);
  contacts_.put(std::move(saved), particles_);
}

void Stepper::adopt(SavedContacts saved) {
  contacts_.put(std::move(saved), particles_);
  lists_.spoil_inner();
}

void Stepper::take_over(const Observation& start) {
  const World& world = *world_;
  SavedContacts saved = contacts_with(start.histories, world, settings_.laws);
  BlockContacts& contacts = saved.contacts.front();
  for (const Stuck& stuck : start.frame.stuck) {
    const auto& [joint, state] = stuck;
    const bool is_on_wall = joint.from == none;
    const bool has_from = is_on_wall ? world.walls[joint.wall].exists_at(start.time) : start.frame.has(joint.from);
    if (!has_from || !start.frame.has(joint.to)) continue;
    add_stuck(stuck, contacts);
    if (is_on_wall) continue;
    const double distance = norm(state.span + state.arms.from - state.arms.to);
    progress_.weld_gap = std::max(progress_.weld_gap, distance - world.reach(joint.from) - world.reach(joint.to));
  }
  prepare_lists(start.time, settings_.step);
  contacts.welds.remove_if([&](std::size_t k) { return !has_pair(contacts.welds[k]); });
  contacts.wall_welds.remove_if([&](std::size_t k) { return !particles_.owns(contacts.wall_welds[k].i); });
  adopt(std::move(saved));
}

bool Stepper::has_pair(const Pair& bodies) const {
  const Index i = particles_.slot[bodies.i];
  const Index j = particles_.slot[bodies.j];
  return i != none && j != none && decomposition_.ghosts.has_pair(particles_, i, j);
}

void Stepper::welcome(const BodyRecord& newcomer) {
  const Index slot = comm_.is_divided() ? decomposition_.ghosts.welcome(*world_, decomposition_.domains, particles_,
                                                                        newcomer, lists_.newcomer_margin())
                                        : particles_.add(*world_, newcomer);
  if (slot != none) {
    contacts_.cover(particles_.size());
    if (slot < particles_.size() && comm_.is_divided()) contacts_.blocks().back().is_lent = true;
    decomposition_.partition.extend(contacts_.blocks(), slot);
  }
  lists_.add(listed(), decomposition_.ghosts, slot);
}

}  // namespace carom::soft
