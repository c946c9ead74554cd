#include "hard/impact/lone_impact.hpp"

#include <utility>

namespace carom::hard {
namespace {

bool is_close_to_a_wall(const Paths& paths, const Shells& shells, Index body, const Vec& position, const Precise& now) {
  for (const Neighbour other : shells.neighbours_of(body)) {
    if (!other.is_wall()) return false;
    const Contact contact = measure(paths, body, position, other, now);
    if (contact.gap <= lowest_bounce(paths, contact)) return true;
  }
  return false;
}

}  // namespace

bool collide_alone(Paths& paths, Agenda& agenda, Guard& guard, Books& books, Index body, Neighbour hit,
                   const Precise& now) {
  const Index other = hit.index();
  if (!paths.is_flying(body) || !paths.is_flying(other)) return false;
  const Vec here = paths.sight(body, now).position;
  const Vec there = paths.sight(other, now).position;
  if (is_close_to_a_wall(paths, agenda.shells(), body, here, now) ||
      is_close_to_a_wall(paths, agenda.shells(), other, there, now)) {
    return false;
  }

  const Vec apart = here - there - hit.shift(paths.world().box);
  const Contact contact = contact_between(paths, body, hit, apart, paths.blur(body, here) + paths.blur(other, there));
  const ContactRule& rule = rule_of(paths, contact);
  Party a = paths.party_of(body, now);
  Party b = paths.party_of(other, now);
  const double closing_speed = dot(contact.normal, b.velocity - a.velocity);
  if (closing_speed <= still * std::max(largest_component(a.velocity), largest_component(b.velocity))) return false;
  if (loses_energy(rule) && guard.pace_of(paths, contact, closing_speed, now) != Guard::Pace::slow) return false;

  // Looking round for the next collisions also shows whether a third body touches. So the impact is made on trial.
  const Books::Outcome before{a.velocity, {}, b.velocity, {}};
  const Blow blow = strike(a, b, apart, rule);
  const Flight old_a = std::exchange(paths.flight(body), paths.flight_through(here, a.velocity, a.radius, now));
  const Flight old_b = std::exchange(paths.flight(other), paths.flight_through(there, b.velocity, b.radius, now));
  const Outlook from_a = agenda.look_around(paths, body, now);
  const Outlook from_b = agenda.look_around(paths, other, now);
  if (!from_a.is_valid || !from_b.is_valid || from_a.close > 1 || from_b.close > 1) {
    paths.flight(body) = old_a;
    paths.flight(other) = old_b;
    return false;
  }

  Ledger& ledger = books.ledger;
  paths.confirm_turn(body, old_a, a.spin, now, ledger);
  paths.confirm_turn(other, old_b, b.spin, now, ledger);
  ledger.max_overlap = std::max(ledger.max_overlap, -contact.gap);
  books.collide(paths, contact, blow, now,
                [&] { return Books::Outcome{before.body_before, a.velocity, before.other_before, b.velocity}; });
  if (loses_energy(rule)) {
    ledger.dissipated += blow.loss;
    guard.note_impact(paths, contact, Guard::Pace::slow);
  }
  guard.note_instant(body, now, false);
  guard.note_instant(other, now, false);
  agenda.plan_for(paths, body, from_a, now);
  agenda.plan_for(paths, other, from_b, now);
  return true;
}

}  // namespace carom::hard
