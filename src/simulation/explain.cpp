#include "carom/explain.hpp"

#include <algorithm>

#include "math/elementary.hpp"

namespace carom {

CentreOfMass centre_of_mass(const Simulation& simulation) {
  const std::vector<Body>& listed = simulation.scene().bodies;
  CentreOfMass centre;
  double mass = 0;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    if ((i < listed.size() && listed[i].fixed) || !simulation.is_present(i)) continue;
    const BodyState body = simulation.body(i);
    mass += body.mass;
    centre.position += body.mass * body.position;
    centre.velocity += body.mass * body.velocity;
  }
  return mass > 0 ? CentreOfMass{centre.position / mass, centre.velocity / mass} : centre;
}

bool are_of_one_pair(const Event& one, const Event& other) {
  return one.a == other.a && one.b == other.b && one.with_wall == other.with_wall;
}

Working work_through(const Event& event, int dimensions) {
  const Vec axis = dimensions == 1 ? Vec{1} : event.normal;
  const Event::Side& a = event.side_a;
  const Event::Side& b = event.side_b;
  const bool b_moves = std::isfinite(b.mass);
  const bool a_moves = std::isfinite(a.mass);
  const double mass_a = a_moves ? a.mass : 0;
  const double mass_b = b_moves ? b.mass : 0;

  Working working{axis};
  working.before = {dot(a.before, axis), dot(b.before, axis)};
  working.after = {dot(a.after, axis), dot(b.after, axis)};
  working.momentum_before = mass_a * working.before[0] + mass_b * working.before[1];
  working.momentum_after = mass_a * working.after[0] + mass_b * working.after[1];
  working.v_cm = a_moves && b_moves ? working.momentum_before / (mass_a + mass_b) : working.before[a_moves ? 1 : 0];
  working.reduced_mass = 1 / (1 / a.mass + 1 / b.mass);
  const double closing = working.before[0] - working.before[1];
  working.restitution = closing != 0 ? (working.after[1] - working.after[0]) / closing : 0;

  const double push = event.impulse * dot(event.normal, axis);
  working.push = {-push, push};
  working.other = {a_moves ? a.mass * (working.after[0] - working.before[0]) + push : 0,
                   b_moves ? b.mass * (working.after[1] - working.before[1]) - push : 0};
  // A soft contact's line turns a little, which two free bodies feel equally and oppositely.
  const double turning = a_moves && b_moves && event.duration > 0 ? 0.05 : 1e-6;
  working.is_isolated = std::abs(working.other[0] + working.other[1]) <= 1e-6 * event.impulse &&
                        std::abs(working.other[0]) <= turning * event.impulse;
  return working;
}

std::optional<Leverage> leverage_of(const Event& event) {
  if (event.side_a.inertia == 0 && event.side_b.inertia == 0) return std::nullopt;
  const Vec tangent = left_of(event.normal);
  const Vec on_b = event.impulse * event.normal + event.friction_impulse * tangent;
  Leverage leverage{.is_isolated = true};
  const auto work_out = [&](const Event::Side& side, const Vec& impulse) {
    const double lever = cross(side.arm, event.normal).z;
    Leverage::Side terms{.lever = lever,
                         .friction_lever = cross(side.arm, tangent).z,
                         .point_before = dot(side.before, event.normal) + lever * side.spin_before,
                         .point_after = dot(side.after, event.normal) + lever * side.spin_after};
    if (!std::isfinite(side.mass)) return terms;
    terms.other_angular = side.inertia * (side.spin_after - side.spin_before) - cross(side.arm, impulse).z;
    leverage.inverse_mass += 1 / side.mass + squared(lever) / side.inertia;
    leverage.coupling += lever * terms.friction_lever / side.inertia;
    const double unexplained = norm(side.mass * (side.after - side.before) - impulse) +
                               std::abs(terms.other_angular) / std::sqrt(side.inertia / side.mass);
    leverage.is_isolated = leverage.is_isolated && unexplained <= 1e-6 * event.impulse;
    return terms;
  };
  leverage.sides = {work_out(event.side_a, -on_b), work_out(event.side_b, on_b)};

  const auto& [a, b] = leverage.sides;
  leverage.closing = a.point_before - b.point_before;
  leverage.restitution = leverage.closing > 0 ? (b.point_after - a.point_after) / leverage.closing : 0;
  leverage.impulse = ((1 + leverage.restitution) * leverage.closing - leverage.coupling * event.friction_impulse) /
                     leverage.inverse_mass;
  leverage.is_isolated = leverage.is_isolated && leverage.closing > 0;
  return leverage;
}

void add_round(Event& hit, const Event& round) {
  hit.impulse += round.impulse;
  hit.friction_impulse += round.friction_impulse;
  hit.loss += round.loss;
  const Vec shift = hit.impulse > 0 ? round.impulse / hit.impulse * (round.point - hit.point) : Vec{};
  hit.point += shift;
  for (const auto side : {&Event::side_a, &Event::side_b}) {
    (hit.*side).after = (round.*side).after;
    (hit.*side).spin_after = (round.*side).spin_after;
    if ((hit.*side).inertia > 0) (hit.*side).arm += shift;
  }
}

std::vector<std::array<double, 2>> force_profile(const Timeline& timeline, const Event& event) {
  constexpr double most_points = 160;
  constexpr double most_body_steps = 2e7;  // a second or so
  const double steps = event.duration / timeline.now().summary().step.value_or(event.duration);
  if (steps * static_cast<double>(timeline.now().body_count() + 20) > most_body_steps) return {};
  const double first = std::max(event.time - event.duration / 8, timeline.earliest());
  Simulation replay = timeline.at(first);
  replay.take_events();

  // The force is the impulse's rate. Whole steps are used, since those are what the bodies felt.
  const double step = replay.summary().step.value_or(event.duration);
  const double interval = step * std::ceil(1.25 * event.duration / most_points / step);
  const auto is_it = [&](const Event& other) {
    return are_of_one_pair(event, other) && std::abs(other.time - event.time) < step;
  };
  std::vector<std::array<double, 2>> profile;
  double impulse = 0;
  while (interval > 0 && replay.time() < event.time + 1.125 * event.duration + interval) {
    const double before = impulse;
    replay.advance(interval);
    for (const auto& events : {replay.take_events(), replay.open_events()}) {
      for (const Event& other : events) impulse = is_it(other) ? other.impulse : impulse;
    }
    profile.push_back({replay.time() - interval / 2, (impulse - before) / interval});
  }
  return profile;
}

std::vector<Event::Probe> search_for(const Timeline& timeline, const Event& event) {
  const std::optional<double> step = timeline.now().summary().step;
  if (!event.search.empty() || event.duration > 0 || !step) return event.search;
  const double whole_steps = std::floor(event.time / *step);
  Simulation replay = timeline.at((whole_steps - 1) * *step);
  if (replay.scene().run.contacts != Contacts::hard) return {};
  replay.set("run.step", *step);
  replay.set("run.locate", "bisect");
  replay.advance_to((whole_steps + 2) * *step);
  for (const Event& other : replay.take_events()) {
    if (are_of_one_pair(event, other) && std::abs(other.time - event.time) < 1e-6 * *step) return other.search;
  }
  return {};
}

}  // namespace carom
