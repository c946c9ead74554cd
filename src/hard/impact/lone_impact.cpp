#include "hard/impact/lone_impact.hpp"

#include <utility>

namespace carom::hard {
namespace {

bool is_close_to_a_wall(const Trajectories& trajectories, const Shells& shells, Index body, const Vec& position,
                        const Precise& now) {
  for (const Neighbour other : shells.neighbours_of(body)) {
    if (!other.is_wall()) return false;
    const Contact contact = measure(trajectories, body, position, other, now);
    if (contact.gap <= lowest_bounce(trajectories, contact)) return true;
  }
  return false;
}

}  // namespace

bool collide_alone(Trajectories& trajectories, EventScheduler& scheduler, Haste& haste, ImpactLog& log, Index body,
                   Neighbour hit, const Precise& now) {
  const Index other = hit.index();
  if (trajectories.world().has_angles || !trajectories.is_flying(body) || !trajectories.is_flying(other)) return false;
  const Vec here = trajectories.kinematics(body, now).position;
  const Vec there = trajectories.kinematics(other, now).position;
  if (is_close_to_a_wall(trajectories, scheduler.shells(), body, here, now) ||
      is_close_to_a_wall(trajectories, scheduler.shells(), other, there, now)) {
    return false;
  }

  const Vec apart = here - there - hit.shift(trajectories.world().box);
  const Contact contact =
      contact_between(trajectories, body, hit, apart, trajectories.blur(body, here) + trajectories.blur(other, there));
  const ContactRule& rule = rule_of(trajectories, contact);
  SolverBody a = solver_body_of(trajectories, body, now);
  SolverBody b = solver_body_of(trajectories, other, now);
  const double closing_speed = dot(contact.normal, b.velocity - a.velocity);
  if (closing_speed <= still * std::max(largest_component(a.velocity), largest_component(b.velocity))) return false;
  if (rule.sticks || (loses_energy(rule) && haste.is_quick(trajectories, contact, closing_speed, now))) return false;

  // Looking round for the next collisions also shows whether a third body touches. So the impact is made on trial.
  const ImpactLog::Outcome before{a.velocity, {}, b.velocity, {}};
  const ContactImpulse dealt = strike(a, b, apart, rule, rule.friction);
  const Flight old_a =
      std::exchange(trajectories.flight(body), trajectories.flight_through(here, a.velocity, a.radius, now));
  const Flight old_b =
      std::exchange(trajectories.flight(other), trajectories.flight_through(there, b.velocity, b.radius, now));
  const Outlook from_a = scheduler.look_around(trajectories, body, now);
  const Outlook from_b = scheduler.look_around(trajectories, other, now);
  if (!from_a.is_valid || !from_b.is_valid || from_a.close > 1 || from_b.close > 1) {
    trajectories.flight(body) = old_a;
    trajectories.flight(other) = old_b;
    return false;
  }

  Ledger& ledger = log.ledger;
  trajectories.confirm_turn(body, old_a, a.spin, now, ledger);
  trajectories.confirm_turn(other, old_b, b.spin, now, ledger);
  ledger.max_overlap = std::max(ledger.max_overlap, -contact.gap);
  log.collide(trajectories, contact, dealt, now,
              [&] { return ImpactLog::Outcome{before.body_before, a.velocity, before.other_before, b.velocity}; });
  if (loses_energy(rule)) {
    ledger.dissipated += dealt.loss;
    haste.begin_timing();
  }
  haste.note(body, 0, now);
  haste.note(other, 0, now);
  scheduler.predict(trajectories, body, from_a, now);
  scheduler.predict(trajectories, other, from_b, now);
  return true;
}

}  // namespace carom::hard
