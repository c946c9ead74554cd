#include <algorithm>

#include "hard/rest/contact_dynamics.hpp"
#include "hard/rest/step_limits.hpp"
#include "hard/shapes/shape_contact.hpp"

// What a step of contact dynamics does for shapes. They turn as they go, so their gaps do not close evenly, and other
// features may come to meet than those that it began with.

namespace carom::hard {
namespace {

constexpr int most_corrections = 4;  ///< for turning
constexpr double most_lever = 2;     ///< by which the speeds that rows ask for may be multiplied

/// No point of the one that is near the other moves faster than this, as seen from it.
double fastest_between(const Solid& a, const Solid& b) {
  const auto swing = [](const Solid& solid) {
    return solid.outline != nullptr ? std::abs(solid.spin) * solid.reach : 0;
  };
  if (b.is_wall()) return norm(a.velocity - b.velocity_at(a.origin)) + swing(a) + std::abs(b.spin) * a.reach;
  return norm(a.velocity - b.velocity) + swing(a) + swing(b);
}

double parting_speed(const Solid& a, const Solid& b, const Touch& touch) {
  return dot(touch.normal, a.velocity_at(touch.point) - b.velocity_at(touch.point));
}

}  // namespace

Leeway ContactDynamics::leeway_for(const Instant& at, double girth, double margin) const {
  const double slack = 4 * slop_in(at.trajectories) * girth;
  return {margin, slack, length_, slack / length_ / 16, at.trajectories.world().gravity};
}

/// `body` is the earlier of the two, if both can move.
void ContactDynamics::gather_shape_contacts(const Instant& at, Index body, Neighbour other) {
  Trajectories& trajectories = at.trajectories;
  const Solid a = solid_of(trajectories, body, at.now);
  const Solid b = solid_of(trajectories, other, at.now);
  const double girth = std::min(a.girth, b.girth);
  const double slop = slop_in(trajectories) * girth;
  const double margin = 2 * length_ * fastest_between(a, b) + within_reach * girth;
  std::vector<Touch> touches = manifold_of(a, b, leeway_for(at, girth, margin));

  if (other.moves(trajectories.world()) && std::max(assembly_.member(body), assembly_.member(other.index())) == none) {
    const auto is_due = [&](const Touch& touch) {
      return touch.gap <= std::max(-1.5 * length_ * parting_speed(a, b, touch), slop);
    };
    if (std::none_of(touches.begin(), touches.end(), is_due)) return;
    join(at, body);
    join(at, other.index());
  }
  for (const Touch& touch : touches) {
    if (touch.gap > slop) continue;
    const Contact contact = contact_at(trajectories, body, other, touch, at.now);
    if (!rule_of(trajectories, contact).sticks) break;
    stick(trajectories, contact, at.now);
    count_plastic(trajectories, contact, at.log, at.now);
    return;
  }
  for (const Touch& touch : touches)
    add_unless_covered(trajectories, contact_at(trajectories, body, other, touch, at.now), at.now, 0, contacts_);
  shape_pairs_.push_back({body, other, margin, std::move(touches)});
}

/// Where it will be after `time`, if it moves as its side does now.
Solid ContactDynamics::solid_after(const Instant& at, Neighbour thing, double time) const {
  if (!thing.moves(at.trajectories.world())) return solid_of(at.trajectories, thing, at.now + time);
  const SolverBody& side = assembly_.sides[assembly_.member(thing.index())];
  return solid_of(at.trajectories, thing, at.now).after(time, side.velocity, side.spin.z);
}

/// What turning takes off a gap by the end of the step, with the sides as they are.
double ContactDynamics::curving_of(const Instant& at, const Row& row) const {
  const Constraint& contact = assembly_.constraints[row.constraint];
  const double gap = touch_of(solid_after(at, Neighbour::body(contact.body), length_),
                              solid_after(at, contact.other, length_), contact.features)
                         .gap;
  return std::min(gap - (contact.gap + length_ * row.speed(assembly_.sides)), 0.0);
}

/// The impulses change the spins, and so the curving that the rows allow for. True if they must be solved again.
bool ContactDynamics::allow_for_turning(const Instant& at, const Part& part) {
  for (const Row& row : part.rows) row.push(row.impulse, assembly_.sides);
  bool is_off = false;
  for (auto& [index, allowed] : curvings_) {
    const Row& row = part.rows[index];
    const Constraint& contact = assembly_.constraints[row.constraint];
    const double slop = slop_in(at.trajectories) * smaller_radius(at.trajectories, contact);
    const double curving = curving_of(at, row);
    const double more = std::exchange(allowed, curving) - curving;
    wanted_[index] += more / length_;
    // An overlap may use half of what is left of the slop.
    const double spare = std::clamp((slop + contact.gap) / 2, slop / 64, slop / 2);
    is_off |= more + length_ * std::min(row.wanted, 0.0) > spare || (row.impulse > 0 && -more > slop);
  }
  for (const Row& row : part.rows) row.push(-row.impulse, assembly_.sides);
  for (std::size_t i = 0; is_off && i < part.rows.size(); ++i) part.rows[i].wanted = wanted_[i];
  return is_off;
}

/// The kinetic energy that the impulses give, beyond the work of walls.
double ContactDynamics::gain_of(const Part& part) const {
  double gain = 0;
  for (std::size_t i = 0; i < part.rows.size(); ++i) {
    const Row& row = part.rows[i];
    gain += row.impulse * (row.speed(assembly_.sides) + (wanted_[i] - row.wanted) / 2);
  }
  return gain;
}

/// Rows that strain against each other do no work by it. So mending is booked as no more than lifting the whole part.
void ContactDynamics::limit_mending(const Part& part, double mass) {
  double speed = 0;
  double work = 0;
  for (const auto& [row, mends] : mending_) {
    speed += most_lever * std::abs(mends);
    work += part.rows[row].impulse * mends;
  }
  double pull = 0;
  for (const Index member : part.members)
    pull = std::max(pull, norm(assembly_.sides[member].velocity - start_[member].velocity));
  const double most_work = mass * (pull + speed) * speed;
  if (work <= most_work) return;
  for (auto& [row, mends] : mending_) mends *= most_work / work;
}

/// Rows ask for a little speed, to make up for curving and to mend overlaps. Where a shape is jammed they oppose each
/// other, and only a wild motion could give it. They then ask for none, which can gain no energy.
double ContactDynamics::find_shapes_impulses(const Instant& at, const Part& part, const ConeSolver::Effort& effort) {
  const std::vector<Row> posed(part.rows.begin(), part.rows.end());
  double mass = 0;
  double asked = 0;
  for (const Index member : part.members) mass += 1 / assembly_.sides[member].inverse_mass;
  for (const Row& row : posed) {
    const double speed = row.wanted + row.speed(assembly_.sides);
    asked += row.is_angular() ? 0 : (row.bound == Row::one_way ? std::max(speed, 0.0) : std::abs(speed));
  }
  const double most_gain = mass * squared(most_lever * asked + effort.enough) / 2;

  double error = find_impulses(at, part, effort);
  for (int pass = 0; gain_of(part) <= most_gain && error < infinity; ++pass) {
    if (pass == most_corrections || !allow_for_turning(at, part)) {
      limit_mending(part, mass);
      return error;
    }
    error = find_impulses(at, part, effort);
  }
  mending_.clear();
  std::copy(posed.begin(), posed.end(), part.rows.begin());
  for (Row& row : part.rows) {
    const double to_stop = -row.speed(assembly_.sides);
    row.wanted = row.bound == Row::one_way ? std::min(row.wanted, to_stop) : to_stop;
    row.impulse = 0;
  }
  return find_impulses(at, part, effort);
}

/// Shortens `time` until a pair overlaps by no more than its rows let it.
double ContactDynamics::safe_time_for(const Instant& at, const ShapePair& pair, double time) const {
  const double shortest = least_share * length_;
  for (; time > shortest; time /= 2) {
    const Solid a = solid_after(at, Neighbour::body(pair.body), time);
    const Solid b = solid_after(at, pair.other, time);
    const double girth = std::min(a.girth, b.girth);
    const double slop = slop_in(at.trajectories) * girth;
    const double way = time * fastest_between(a, b);
    if (way < slop) break;
    // Within the margin only a touch that passes on to another feature is new. Beyond it one could pass right through.
    if (way > pair.margin + deepest_touch * girth / 2) continue;
    const Leeway leeway = leeway_for(at, girth, 0);
    double known = -leeway.slack;
    const Solid first_a = solid_after(at, Neighbour::body(pair.body), 0);
    const Solid first_b = solid_after(at, pair.other, 0);
    for (const Touch& touch : pair.touches)
      known = std::min(known, touch.gap + std::min(time * parting_speed(first_a, first_b, touch), 0.0));
    const std::vector<Touch> touches = manifold_of(a, b, leeway);
    const auto is_new_overlap = [&](const Touch& touch) { return touch.gap < known - slop / 2; };
    if (std::none_of(touches.begin(), touches.end(), is_new_overlap)) break;
  }
  return std::max(time, std::min(shortest, 2 * time));
}

}  // namespace carom::hard
