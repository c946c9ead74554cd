#include "hard/track/track_impact.hpp"

namespace carom::hard {
namespace {

/// A block, or what lies to one side of it: a block, a wall or nothing.
struct TrackSide {
  double x = 0;  ///< of its centre, or of a wall's face
  double velocity = 0;
  double radius = 0;
  double blur = 0;
};

constexpr double direction_of(int side) { return side == right ? 1 : -1; }

inline TrackSide block_at(const Trajectories& trajectories, Index body, const Precise& now) {
  const Flight& flight = trajectories.flight(body);
  const double x = flight.position.x + (now - flight.since) * flight.velocity.x;
  return {x, flight.velocity.x, flight.radius,
          8 * epsilon * (std::max(std::abs(x), std::abs(flight.position.x)) + flight.radius)};
}

inline TrackSide beside(const Trajectories& trajectories, Index body, int side, const Precise& now) {
  const Neighbour next = trajectories.track()[body].neighbour[side];
  if (!next.exists()) return {direction_of(side) * infinity};
  if (next.is_wall()) {
    const Surface& wall = trajectories.surfaces()[next.index()];
    const double travel = wall.velocity.x * trajectories.surfaces().elapsed(now);
    return {wall.normal.x * wall.offset + travel, wall.velocity.x, 0, 4 * epsilon * std::abs(travel)};
  }
  TrackSide block = block_at(trajectories, next.index(), now);
  block.x += next.shift(trajectories.world().box).x;
  return block;
}

inline double gap_between(const TrackSide& block, const TrackSide& other, int side) {
  return direction_of(side) * (other.x - block.x) - (block.radius + other.radius);
}

/// It errs on the side of no room: see `lowest_bounce`.
inline bool has_room(const TrackSide& block, const TrackSide& other, int side) {
  return gap_between(block, other, side) > 2e-9 * block.radius + 16 * (block.blur + other.blur);
}

/// The sooner of a block's two contacts. A gap is never taken to be narrower than its rounding.
inline void predict_next(const Trajectories& trajectories, EventScheduler& scheduler, Index body,
                         const TrackSide& block, const std::array<TrackSide, 2>& sides, const Precise& now) {
  Prediction prediction{Prediction::look_again, {}, trajectories.changes()};
  double delay = 1e200;
  for (const int side : {left, right}) {
    const double closing_speed = direction_of(side) * (block.velocity - sides[side].velocity);
    if (closing_speed <= 0) continue;
    const double blur = epsilon * (std::abs(block.x) + block.radius);
    const double until_contact = std::max(gap_between(block, sides[side], side), blur) / closing_speed;
    if (until_contact >= delay) continue;
    delay = until_contact;
    prediction = {Prediction::contact, trajectories.track()[body].neighbour[side], trajectories.changes()};
  }
  scheduler.count_prediction();
  scheduler.schedule(body, prediction.kind == Prediction::contact ? now + delay : infinity, prediction);
}

inline void turn(Trajectories& trajectories, Index body, const TrackSide& block, const Precise& now, Ledger& ledger) {
  trajectories.confirm_turn(body, trajectories.flight(body), {}, now, ledger);
  Flight& flight = trajectories.flight(body);
  flight.position.x = block.x - (now - now.value()) * block.velocity;
  flight.velocity.x = block.velocity;
  flight.since = now.value();
}

/// It is measured from the heavier block's. Else the rounding of the total mass would bias every impact alike.
inline double centre_of_mass_velocity(double mass_a, double v_a, double mass_b, double v_b) {
  return mass_a >= mass_b ? v_a + mass_b * (v_b - v_a) / (mass_a + mass_b)
                          : v_b + mass_a * (v_a - v_b) / (mass_a + mass_b);
}

}  // namespace

// Galperin's blocks spend all their time here, and a compiler gives up inlining in a large unit.
[[gnu::flatten]] bool collide_alone_on_track(Trajectories& trajectories, EventScheduler& scheduler, ImpactLog& log,
                                             Index body, Neighbour hit, const Precise& now) {
  const World& world = trajectories.world();
  const Index other = hit.index();
  const int near = trajectories.track()[body].neighbour[right] == hit ? right : left;
  const int far = 1 - near;
  const bool with_wall = hit.is_wall();
  if (trajectories.track()[body].neighbour[near] != hit || (!with_wall && !trajectories.is_flying(other))) return false;
  // In a ring of one or two, each block is the other's neighbour on both sides.
  if (world.box.period.x > 0 && world.size() < 3) return false;

  TrackSide a = block_at(trajectories, body, now);
  TrackSide b = beside(trajectories, body, near, now);
  const TrackSide behind_a = beside(trajectories, body, far, now);
  TrackSide behind_b = with_wall ? TrackSide{direction_of(near) * infinity} : beside(trajectories, other, near, now);
  const double shift = with_wall ? 0 : hit.shift(world.box).x;
  behind_b.x += shift;
  const double closing_speed = direction_of(near) * (a.velocity - b.velocity);
  const bool is_clear = closing_speed > still * std::max(std::abs(a.velocity), std::abs(b.velocity));
  if (!is_clear || !has_room(a, behind_a, far) || !has_room(b, behind_b, near)) return false;

  // Each velocity is reflected in the centre-of-mass frame, v' = v_cm - e (v - v_cm). A wall's is that frame.
  const Contact contact{body, hit, {direction_of(far)}, gap_between(a, b, near)};
  const double e = rule_of(trajectories, contact).restitution;
  const double mass = world.mass[body];
  const double v_cm = with_wall ? b.velocity : centre_of_mass_velocity(mass, a.velocity, world.mass[other], b.velocity);
  const double reduced_mass = with_wall ? mass : mass * (world.mass[other] / (mass + world.mass[other]));
  const double impulse = (1 + e) * reduced_mass * closing_speed;
  const ImpactLog::Outcome outcome{
      {a.velocity}, {v_cm - e * (a.velocity - v_cm)}, {b.velocity}, {v_cm - e * (b.velocity - v_cm)}};
  a.velocity = outcome.body_after.x;
  b.velocity = outcome.other_after.x;

  Ledger& ledger = log.ledger;
  const ContactImpulse dealt{impulse, {}, (1 - e) * impulse * closing_speed / 2};
  log.collide(trajectories, contact, dealt, now, [&] { return outcome; });
  if (e < 1) ledger.dissipated += dealt.loss;
  ledger.max_overlap = std::max(ledger.max_overlap, -contact.gap);

  const auto in_order = [&](const TrackSide& on_far_side, const TrackSide& on_near_side) {
    return near == right ? std::array{on_far_side, on_near_side} : std::array{on_near_side, on_far_side};
  };
  turn(trajectories, body, a, now, ledger);
  if (!with_wall) {
    turn(trajectories, other, {block_at(trajectories, other, now).x, b.velocity}, now, ledger);
    predict_next(trajectories, scheduler, other, b, in_order(a, behind_b), now);
  }
  predict_next(trajectories, scheduler, body, a, in_order(behind_a, b), now);
  return true;
}

}  // namespace carom::hard
