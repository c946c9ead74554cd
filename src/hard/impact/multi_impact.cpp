#include "hard/impact/multi_impact.hpp"

#include <algorithm>
#include <optional>

namespace carom::hard {
namespace {

/// Past this leverage a chain is as good as straight.
constexpr double tight_leverage = 1e3;

/// The angle at which rounding alone may make a body meet a flat wall, as it slides on to that from another.
double tilt_at(const Trajectories& trajectories, const Contact& contact) {
  const RestingContact* rest = contact.is_flat() ? trajectories.rest_of(contact.body) : nullptr;
  if (rest == nullptr) return 0;
  double tilt = trajectories.surfaces().tilt(contact.other.index());
  for (int i = 0; i < rest->count; ++i) tilt += trajectories.surfaces().tilt(rest->faces[i].surface);
  return tilt;
}

}  // namespace

void MultiImpactSolver::gather(const Trajectories& trajectories, const Shells& shells, Index body, Neighbour hit,
                               const Precise& now) {
  member_.resize(trajectories.world().size(), none);
  bodies_.assign(1, body);
  member_[body] = 0;
  contacts_.clear();
  for (Index member = 0; member < bodies_.size(); ++member) {
    const auto first = static_cast<std::ptrdiff_t>(contacts_.size());
    find_contacts(trajectories, bodies_[member], shells.neighbours_of(bodies_[member]), member == 0 ? hit : Neighbour(),
                  now, contacts_);
    const auto is_listed = [&](const Contact& contact) {
      return !contact.other.is_wall() && member_[contact.other.index()] < member;
    };
    contacts_.erase(std::remove_if(contacts_.begin() + first, contacts_.end(), is_listed), contacts_.end());
    for (auto contact = contacts_.begin() + first; contact != contacts_.end(); ++contact) {
      if (!contact->other.moves(trajectories.world()) || member_[contact->other.index()] != none) continue;
      member_[contact->other.index()] = static_cast<Index>(bodies_.size());
      bodies_.push_back(contact->other.index());
    }
  }
}

void MultiImpactSolver::link_bodies(const Trajectories& trajectories, const Precise& now) {
  solver_bodies_.clear();
  for (const Index body : bodies_) solver_bodies_.push_back(solver_body_of(trajectories, body, now));
  links_.clear();
  for (const Contact& contact : contacts_) {
    const bool moves = contact.other.moves(trajectories.world());
    links_.push_back(
        {member_[contact.body], moves ? member_[contact.other.index()] : static_cast<Index>(solver_bodies_.size())});
    if (!moves) solver_bodies_.push_back({trajectories.velocity_of_wall(contact.other)});
  }
  inverse_mass_.clear();
  for (const SolverBody& solver_body : solver_bodies_) inverse_mass_.push_back(solver_body.inverse_mass);
}

bool MultiImpactSolver::has_flat_walls_alone() const {
  return std::all_of(contacts_.begin(), contacts_.end(), [](const Contact& contact) { return contact.is_flat(); });
}

/// True if the guard makes this instant's impacts elastic.
bool MultiImpactSolver::choose_restitutions(const Trajectories& trajectories, Guard& guard, const Precise& now) {
  const bool is_landing = bodies_.size() == 1 && guard.is_landing(bodies_[0]) && has_flat_walls_alone();
  bool too_quick = false;
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    const Contact& contact = contacts_[i];
    const ContactRule& rule = rule_of(trajectories, contact);
    const double speed = -parting_speed(i);
    links_[i].restitution = rule.restitution;
    if (!contact.touching || speed <= 0) continue;
    if (!is_landing && loses_energy(rule)) {
      too_quick |= guard.note_impact(trajectories, contact, guard.pace_of(trajectories, contact, speed, now));
    }
    // The bounce that would be lower than the lowest is none. Friction thus gets all the impulse that it would have
    // had.
    if (contact.is_flat() && bodies_.size() == 1 && trajectories.forces().any()) {
      const double pressing = -dot(contact.normal, load_on(trajectories, contact.body, now).force) * inverse_mass_[0];
      if (squared(rule.restitution * speed) < 2 * pressing * lowest_bounce(trajectories, contact))
        links_[i].restitution = 0;
    }
  }
  for (Link& link : links_) link.restitution = too_quick ? 1 : link.restitution;
  return too_quick;
}

/// Contacts that rub together take the least of their tangential restitutions, since a mixture could gain energy.
void MultiImpactSolver::add_friction(const Trajectories& trajectories) {
  rubs_.clear();
  double rebound = 1;
  const auto limit_of = [&](std::size_t i) {
    return rule_of(trajectories, contacts_[asked_[i].contact]).friction * rows_[i].impulse;
  };
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (limit_of(i) == 0) continue;
    rubs_.push_back({rows_[i].body, rows_[i].other, rows_[i].normal, limit_of(i)});
    rebound = std::min(rebound, rule_of(trajectories, contacts_[asked_[i].contact]).tangential_restitution);
  }
  if (rubs_.empty()) return;
  friction_.solve(rubs_, rebound, solver_bodies_);
  for (std::size_t i = 0, next = 0; i < rows_.size(); ++i) {
    if (limit_of(i) == 0) continue;
    dealt_[i].friction = rubs_[next].impulse;
    dealt_[i].loss += rubs_[next++].loss;
  }
}

/// One round of impacts, on the contacts of the problem in hand: the normal impulses, then the friction that they
/// allow.
void MultiImpactSolver::bounce(const Trajectories& trajectories, ImpactLog& log, bool with_friction,
                               const Precise& now) {
  if (log.recording) before_ = solver_bodies_;
  solve(trajectories, now);
  push_rows();
  dealt_.clear();
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const double restitution = links_[asked_[i].contact].restitution;
    dealt_.push_back({rows_[i].impulse, {}, (1 - restitution) * rows_[i].impulse * -asked_[i].parting_speed / 2});
  }
  if (with_friction) add_friction(trajectories);

  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const ImpulseSolver::Row& row = rows_[i];
    if (row.impulse == 0) continue;
    log.ledger.dissipated += dealt_[i].loss;
    log.collide(trajectories, contacts_[asked_[i].contact], dealt_[i], now, [&] {
      return ImpactLog::Outcome{before_[row.body].velocity, solver_bodies_[row.body].velocity,
                                before_[row.other].velocity, solver_bodies_[row.other].velocity};
    });
  }
}

/// The limit of endless impacts is that nothing closes any more.
void MultiImpactSolver::stop_closing(const Trajectories& trajectories, ImpactLog& log, bool touching_alone,
                                     const Precise& now) {
  ask([&](std::size_t i) -> std::optional<double> {
    if (touching_alone && !contacts_[i].touching) return std::nullopt;
    return -parting_speed(i);
  });
  solve(trajectories, now);
  log.ledger.dissipated += -transmit_rows(trajectories, log);
}

/// Newton's law of restitution, u' = -e u, on all approaching contacts together, and again until none approaches.
void MultiImpactSolver::collide(const Trajectories& trajectories, Guard& guard, ImpactLog& log, const Precise& now) {
  const bool is_guarded = choose_restitutions(trajectories, guard, now);
  if (is_guarded) ++log.guarded;
  double restitution = 0;
  for (const Link& link : links_) restitution = std::max(restitution, link.restitution);
  const double fastest = fastest_speed();
  const auto size = static_cast<double>(contacts_.size());
  const double elastic_limit = 1e6 / size + 4 * size;
  const double rounds = most_rounds(restitution, elastic_limit);
  for (std::uint64_t round = 0;; ++round) {
    const double noise = still_after(static_cast<double>(round)) * fastest;
    // The test is dear, so it comes at rounds 0, 1, 2, 4, 8, ...
    const double lever = (round & (round - 1)) == 0 ? leverage(trajectories.world(), noise) : 1;
    if (is_guarded && lever > tight_leverage) {
      // Elastic impacts would rattle here all but endlessly.
      stop_closing(trajectories, log, lever < infinity, now);
      return;
    }
    ask([&](std::size_t i) -> std::optional<double> {
      const double speed = -parting_speed(i);
      if (!contacts_[i].touching || speed <= noise) return std::nullopt;
      if (speed <= tilt_at(trajectories, contacts_[i]) * largest_component(relative_velocity(i))) return std::nullopt;
      return (1 + links_[i].restitution) * speed;
    });
    if (rows_.empty() && noise == still * fastest) return;
    if (rows_.empty()) break;
    if (lever == infinity || static_cast<double>(round) >= rounds) {
      if (lever == infinity || (rounds == elastic_limit && !is_guarded)) ++log.jams;
      break;
    }
    bounce(trajectories, log, !is_guarded, now);
  }
  stop_closing(trajectories, log, false, now);
}

/// Hands the members their new motion, and lets each come to rest on its walls.
void MultiImpactSolver::land(Trajectories& trajectories, ImpactLog& log, const Precise& now) {
  for (std::size_t member = 0; member < bodies_.size(); ++member) {
    trajectories.set_motion(bodies_[member], solver_bodies_[member].velocity, solver_bodies_[member].spin);
    trajectories.set_rest(bodies_[member], nullptr);
  }
  for (std::size_t first = 0, end = 0; trajectories.forces().any() && first < contacts_.size(); first = end) {
    const Index body = contacts_[first].body;
    while (end < contacts_.size() && contacts_[end].body == body) ++end;
    active_set_.land(trajectories, log, std::span(contacts_).subspan(first, end - first), bodies_.size() == 1, now);
    solver_bodies_[member_[body]] = solver_body_of(trajectories, body, now);
  }
}

void MultiImpactSolver::settle(Trajectories& trajectories, const Shells& shells, Guard& guard, ImpactLog& log,
                               Index body, Neighbour hit, const Precise& now) {
  gather(trajectories, shells, body, hit, now);
  for (const Contact& contact : contacts_) log.ledger.max_overlap = std::max(log.ledger.max_overlap, -contact.gap);
  for (const Index member : bodies_) trajectories.halt(member, now, log.ledger);
  link_bodies(trajectories, now);

  collide(trajectories, guard, log, now);
  land(trajectories, log, now);
  if (lift(trajectories, log, now)) land(trajectories, log, now);

  const bool with_flat_walls_alone = has_flat_walls_alone();
  for (const Index member : bodies_) {
    guard.note_instant(member, now, with_flat_walls_alone);
    member_[member] = none;
  }
}

}  // namespace carom::hard
