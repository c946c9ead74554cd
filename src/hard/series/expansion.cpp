#include "hard/series/expansion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "carom/error.hpp"
#include "world/forces.hpp"

namespace carom::hard {
namespace {

// Answers of best_doubling that are not counts.
constexpr int series_are_exact = 1 << 20;
constexpr int series_overflowed = -series_are_exact;

/// The most doublings of the unit after which `term`, of order `order`, is still 2^-bits of `lead`, of order
/// `lead_order`.
int doublings_allowed(double lead, int lead_order, double term, int order, int bits) {
  if (term == 0) return 64;
  if (lead == 0) return -64;
  const int room = std::ilogb(lead) - std::ilogb(term) - bits;
  return static_cast<int>(std::floor(static_cast<double>(room) / (order - lead_order)));
}

/// A symmetric start can leave only every fourth or sixth term, as for a bead let go where its wire has no curvature.
/// The last two then say nothing, which shows in an earlier one that is far too large for `doublings`.
int mind_missing_terms(const Island& island, std::span<const double> largest, double radius, int doublings) {
  if (island.order != taylor_order || doublings == series_are_exact) return doublings;
  for (int k = taylor_order - 2; k > taylor_order - 6; --k) {
    double term = 0;
    for (const Series& x : island.position) term = std::max(term, std::abs(x[k]));
    const auto allowed = [&](int bits) {
      return std::max({doublings_allowed(largest[1], 1, term, k, bits), doublings_allowed(largest[2], 2, term, k, bits),
                       doublings_allowed(radius, 0, term, k, bits + 10)});
    };
    if (doublings > allowed(2 * k - 8)) return std::min(doublings, allowed(54));
  }
  return doublings;
}

void stretch(Island& island, double factor) {
  island.unit *= factor;
  for (Series& x : island.position) x.stretch(factor);
  for (Series& force : island.outside_force) force.stretch(factor);
  island.outside_moment.stretch(factor);
  for (Series& term : island.virial) term.stretch(factor);
  for (Island::Damper& damper : island.dampers) damper.rate.stretch(factor);
  for (Island::Support& support : island.supports) support.force.stretch(factor);
  for (VecSeries& spin : island.spin) spin.stretch(factor);
  for (auto& axes : island.axes) {
    for (VecSeries& axis : axes) axis.stretch(factor);
  }
  for (Island::Reaction& reaction : island.reactions) {
    reaction.force.stretch(factor);
    reaction.normal.stretch(factor);
    reaction.direction.stretch(factor);
    reaction.wall_torque.stretch(factor);
  }
  island.loss.stretch(factor);
  island.work.stretch(factor);
}

}  // namespace

void Expansion::find_groups(Trajectories& trajectories, const Island& island) {
  const World& world = trajectories.world();
  const Track& track = trajectories.track();
  groups_.clear();
  for (Index first = 0; first < island.bodies.size(); first = groups_.back().end) {
    Index body = island.bodies[first];
    Index end = first + 1;
    double mass = world.mass[body];
    bool anchored = !track.empty() && track[body].held[left];
    while (!track.empty() && track[body].held[right]) {
      const Neighbour next = track[body].neighbour[right];
      if (!next.moves(world)) {
        anchored = true;
        break;
      }
      // Rounding would slowly walk the members apart, so each is set against the last.
      trajectories.flight(next.index()).position.x = trajectories.flight(body).position.x +
                                                     (trajectories.radius(body) + trajectories.radius(next.index())) -
                                                     next.shift(world.box).x;
      body = island.bodies[end++];
      mass += world.mass[body];
    }
    groups_.push_back({first, end, anchored ? 0 : 1 / mass});
  }
}

void Expansion::find_pair_forces(const Trajectories& trajectories, const Island& island) {
  const World& world = trajectories.world();
  const auto slot = [&](Index body) {
    return body == none || trajectories.is_fixed(body) ? none : trajectories.slot_of(body);
  };
  pair_forces_.clear();
  for (const Index body : island.bodies) {
    for (const Index i : trajectories.forces().springs_of(body)) {
      const SpringElement& spring = world.springs[i];
      if (std::min(slot(spring.from), slot(spring.to)) != slot(body)) continue;  // it is met from both ends
      Arms arms = trajectories.arms(spring.from, spring.to, trajectories.forces().arms_of(i), island.start);
      // On a fixed body the fastening is one more anchor.
      if (slot(spring.from) == none) arms.from = {};
      if (slot(spring.to) == none) arms.to = {};
      const Vec span = spring_span(trajectories, i, island.start);
      const Vec anchor = trajectories.flight(body).position + (body == spring.from ? arms.from + span : arms.to - span);
      pair_forces_.push_back({&spring, 0, slot(spring.from), slot(spring.to), span, arms, anchor});
    }
    for (Index other = 0; world.attraction > 0 && other < world.size(); ++other) {
      if (slot(other) <= slot(body)) continue;
      const Vec span =
          trajectories.kinematics(other, island.start).position - trajectories.kinematics(body, island.start).position;
      pair_forces_.push_back({nullptr,
                              world.attraction * (world.mass[body] * world.mass[other]),
                              slot(body),
                              slot(other),
                              span,
                              {},
                              trajectories.flight(other).position});
    }
  }
  if (series_.size() < pair_forces_.size()) series_.resize(pair_forces_.size());
}

inline double Expansion::span_term(const Island& island, const PairForce& pair, int axis, int k) const {
  const auto term = [&](Index slot) { return slot == none ? 0 : island.position[slot * dimensions_ + axis][k]; };
  const auto arm = [&](Index slot, const Vec& first) {
    return slot == none ? 0 : system_.body(slot).turned(first, k)[axis];
  };
  if (k == 0) return pair.first_span[axis];
  if (!pair.has_arms()) return term(pair.to) - term(pair.from);
  return term(pair.to) - term(pair.from) + (arm(pair.to, pair.arms.to) - arm(pair.from, pair.arms.from));
}

/// Adds term k of the force on a pair's `from` end, and of the opposite force on its other end.
inline void Expansion::apply(Island& island, const PairForce& pair, int axis, int k, double pull) {
  if (pair.from != none) force_[pair.from * dimensions_ + axis][k] += pull;
  if (pair.to != none) force_[pair.to * dimensions_ + axis][k] -= pull;
  if (pair.from != none && pair.to != none) return;
  Vec outside;
  outside[axis] = pair.to == none ? pull : -pull;
  island.outside_force[axis][k] += outside[axis];
  if (dimensions_ > 1) island.outside_moment[k] += cross(pair.anchor, outside);
}

/// Term k of its tension, for as long as the spring acts.
inline double Expansion::acting_tension(PairForce& pair, const Series& extent, double unit, int k) {
  const double tension = tension_term(*pair.spring, extent, unit, k);
  if (k == 0 && !pair.spring->pulls) {
    pair.state =
        extent[0] >= pair.spring->length ? PairForce::idle : (tension > 0 ? PairForce::lagging : PairForce::acting);
  }
  return pair.state == PairForce::acting ? tension : 0;
}

/// On a track a spring is linear, which spares it all of the geometry.
inline void Expansion::add_track_spring(Island& island, PairForce& pair, PairSeries& series, int k) {
  const SpringElement& spring = *pair.spring;
  if (k == 0) series.extent[0] = spring.direction * span_term(island, pair, 0, 0);
  series.extent[k + 1] = spring.direction * span_term(island, pair, 0, k + 1);
  series.tension[k] = acting_tension(pair, series.extent, island.unit, k);
  apply(island, pair, 0, k, spring.direction * series.tension[k]);
}

/// Term k of a pair's span and of the lengths that follow from it.
void Expansion::extend_geometry(const Island& island, const PairForce& pair, PairSeries& series, int k) const {
  for (int axis = 0; axis < dimensions_; ++axis) series.span[axis][k] = span_term(island, pair, axis, k);
  double& distance_squared = series.distance_squared[k] = k == 0 && pair.spring != nullptr ? pair.spring->corner : 0;
  for (int axis = 0; axis < dimensions_; ++axis)
    distance_squared += product_term(series.span[axis], series.span[axis], k);
  if (k == 0) {
    series.extent[0] = std::sqrt(distance_squared);
    series.inverse[0] = 1 / (pair.spring != nullptr ? series.extent[0] : series.extent[0] * distance_squared);
  } else if (pair.spring != nullptr) {
    series.extent[k] = power_term(series.distance_squared, series.extent, 0.5, k);
    series.inverse[k] = power_term(series.distance_squared, series.inverse, -0.5, k);
  } else {
    series.inverse[k] = power_term(series.distance_squared, series.inverse, -1.5, k);
  }
}

/// The force is the span times (tension / distance) for a spring, and times G m1 m2 / distance^3 for attraction.
void Expansion::add_pair_force(Island& island, PairForce& pair, PairSeries& series, int k) {
  if (k == 0) extend_geometry(island, pair, series, 0);
  extend_geometry(island, pair, series, k + 1);
  if (pair.spring != nullptr) {
    series.tension[k] = acting_tension(pair, series.extent, island.unit, k);
    series.tension_per_length[k] = product_term(series.tension, series.inverse, k);
  } else {
    series.tension_per_length[k] = pair.strength * series.inverse[k];
  }
  for (int axis = 0; axis < dimensions_; ++axis) {
    apply(island, pair, axis, k, product_term(series.tension_per_length, series.span[axis], k));
  }
}

void Expansion::add_torques(const PairForce& pair, PairSeries& series, int k) {
  for (int axis = 0; axis < dimensions_; ++axis)
    series.pull[k][axis] = product_term(series.tension_per_length, series.span[axis], k);
  for (int j = 0; j <= k; ++j) {
    if (pair.from != none)
      torque_[pair.from] += cross(system_.body(pair.from).turned(pair.arms.from, j), series.pull[k - j]);
    if (pair.to != none) torque_[pair.to] -= cross(system_.body(pair.to).turned(pair.arms.to, j), series.pull[k - j]);
  }
}

void Expansion::take_first_terms(const Trajectories& trajectories, Island& island) {
  const World& world = trajectories.world();
  island.position.resize(island.bodies.size() * dimensions_);
  force_.assign(island.position.size(), {});
  for (std::size_t slot = 0; slot < island.bodies.size(); ++slot) {
    const Kinematics seen = trajectories.kinematics(island.bodies[slot], island.start);
    for (int axis = 0; axis < dimensions_; ++axis) {
      island.position[slot * dimensions_ + axis][0] = seen.position[axis];
      island.position[slot * dimensions_ + axis][1] = seen.velocity[axis] * island.unit;
      force_[slot * dimensions_ + axis][0] = world.mass[island.bodies[slot]] * world.gravity[axis];
    }
  }
}

[[gnu::always_inline]] inline void Expansion::add_pair_forces(Island& island, int k) {
  for (std::size_t i = 0; i < pair_forces_.size(); ++i) {
    if (dimensions_ == 1 && pair_forces_[i].spring != nullptr) {
      add_track_spring(island, pair_forces_[i], series_[i], k);
    } else {
      add_pair_force(island, pair_forces_[i], series_[i], k);
      if (pair_forces_[i].has_arms()) add_torques(pair_forces_[i], series_[i], k);
    }
  }
}

void Expansion::run_recurrences(const Trajectories& trajectories, Island& island) {
  const World& world = trajectories.world();
  const bool anchored = std::any_of(pair_forces_.begin(), pair_forces_.end(),
                                    [](const PairForce& pair) { return pair.from == none || pair.to == none; });
  island.outside_force.assign(anchored || !applied_.empty() ? dimensions_ : 0, {});
  if (dimensions_ > 1) island.outside_moment = {};
  take_first_terms(trajectories, island);

  if (has_system_) system_.begin(trajectories, island);
  const bool has_torques = !applied_.empty() || std::any_of(pair_forces_.begin(), pair_forces_.end(),
                                                            [](const PairForce& pair) { return pair.has_arms(); });
  const double drag_per_unit = world.drag / island.unit;
  for (int k = 0; k < island.force_terms(); ++k) {
    torque_.assign(has_torques ? island.bodies.size() : 0, {});
    if (!applied_.empty()) add_loads(island, k);
    add_pair_forces(island, k);
    const double twice_integrated = island.unit * island.unit / ((k + 1) * (k + 2));
    for (const Group& group : groups_) {
      for (int axis = 0; axis < dimensions_; ++axis) {
        const double drag = drag_per_unit * (k + 1) * island.position[group.first * dimensions_ + axis][k + 1];
        double force = 0;
        for (Index slot = group.first; slot < group.end; ++slot) force += force_[slot * dimensions_ + axis][k] -= drag;
        for (Index slot = group.first; slot < group.end; ++slot) {
          island.position[slot * dimensions_ + axis][k + 2] = force * (group.inverse_mass * twice_integrated);
        }
      }
    }
    if (has_system_) system_.extend(k, torque_, island);
  }
  for (Series& x : island.position) x.keep(island.order + 1);
  for (Series& force : island.outside_force) force.keep(island.force_terms());
}

/// How many times the unit should be doubled, or if negative halved, for the series to be good to rounding at s = 1.
int Expansion::best_doubling(const Trajectories& trajectories, const Island& island) const {
  std::array<double, taylor_order + 1> largest{};
  int size = 0;
  for (const Series& x : island.position) {
    if (!std::isfinite(x[island.order] + x[island.order - 1])) return series_overflowed;
    size = std::max(size, x.size);
    for (const int k : {1, 2, island.order - 1, island.order}) largest[k] = std::max(largest[k], std::abs(x[k]));
  }

  int doublings = size <= 3 ? series_are_exact : 64;
  for (const int k : {island.order - 1, island.order}) {
    if (largest[k] == 0) continue;
    // Forces that constraints cancel leave rounding in every term, even where nothing moves.
    const int by_size =
        has_system_ ? doublings_allowed(trajectories.radius(island.bodies[0]), 0, largest[k], k, 64) : -64;
    doublings = std::min(doublings, std::max({doublings_allowed(largest[1], 1, largest[k], k, 54),
                                              doublings_allowed(largest[2], 2, largest[k], k, 54), by_size}));
  }
  if (has_system_) doublings = mind_missing_terms(island, largest, trajectories.radius(island.bodies[0]), doublings);
  const auto limit_by = [&](double first, double last, int k, int bits) {
    if (!std::isfinite(last)) doublings = series_overflowed;
    if (last != 0 && doublings != series_overflowed)
      doublings = std::min(doublings, doublings_allowed(first, 0, last, k, bits));
  };
  // Ends that pass through each other in a straight line show in 1 / distance alone.
  for (std::size_t i = 0; i < pair_forces_.size(); ++i) {
    if (pair_forces_[i].spring != nullptr && dimensions_ == 1) continue;
    for (const int k : {island.order - 2, island.order - 1})
      limit_by(series_[i].inverse[0], std::abs(series_[i].inverse[k]), k, 30);
  }
  if (has_system_) system_.for_each_tail(island.force_terms(), limit_by);
  // A wall may turn or shake under a body that stays as it is.
  for (const Constraint& constraint : island.constraints) {
    if (!constraint.other.is_wall()) continue;
    const double rate =
        trajectories.surfaces().motion_of(trajectories.surfaces()[constraint.other.index()].wall).fastest_rate();
    const double angle = island.order == taylor_order ? 1 : 1.0 / 16;
    if (rate > 0) limit_by(angle, rate * island.unit, 1, 0);
  }
  return doublings;
}

void Expansion::record_pair_forces(const World& world, Island& island) const {
  island.dampers.clear();
  island.loss = island.work = {};
  island.virial.assign(world.box.periodic_volume() > 0 ? 1 : 0, {});
  for (std::size_t i = 0; i < pair_forces_.size(); ++i) {
    const SpringElement* spring = pair_forces_[i].spring;
    if (spring == nullptr) continue;
    if (pair_forces_[i].state == PairForce::lagging) {
      // It lengthens with no force, so what it held is lost.
      const Series& extent = series_[i].extent;
      const Series stretch = series_of(island.order, [&](int k) { return extent[k] - (k == 0 ? spring->length : 0); });
      const Series rate = stretch.derivative();
      island.loss.add(-spring->stiffness / island.unit,
                      series_of(island.force_terms(), [&](int k) { return product_term(stretch, rate, k); }));
    } else if (spring->damping > 0 && pair_forces_[i].state == PairForce::acting) {
      Series rate;
      for (int k = 0; k < island.force_terms(); ++k) rate[k] = (k + 1) * series_[i].extent[k + 1] / island.unit;
      rate.keep(island.force_terms());
      island.dampers.push_back({spring->damping, rate});
    }
    for (Series& virial : island.virial) {
      for (int k = 0; k < island.force_terms(); ++k)
        virial[k] -= product_term(series_[i].tension, series_[i].extent, k);
      virial.keep(island.force_terms());
    }
  }
}

/// Each contact of a group carries what the bodies between it and the free end need in order to keep up.
void Expansion::record_supports(const Trajectories& trajectories, const Group& group, Island& island) const {
  const Track& track = trajectories.track();
  if (track.empty() || (group.end - group.first == 1 && group.inverse_mass > 0)) return;
  Series total;
  double blur = 0;
  for (Index slot = group.first; slot < group.end; ++slot) {
    for (int k = 0; k < island.force_terms(); ++k) total[k] += force_[slot][k];
    blur += smooth_force_on(trajectories, island.bodies[slot], island.start).blur;
  }

  const int side = track[island.bodies[group.first]].held[left] ? left : right;
  const double direction = side == left ? 1 : -1;
  Series carried;
  for (Index step = 0; step < group.end - group.first; ++step) {
    const Index slot = side == left ? group.end - 1 - step : group.first + step;
    const Index body = island.bodies[slot];
    const double share = trajectories.world().mass[body] * group.inverse_mass;
    for (int k = 0; k < island.force_terms(); ++k) carried[k] += direction * (share * total[k] - force_[slot][k]);
    carried.keep(island.force_terms());
    const Neighbour other = track[body].neighbour[side];
    if (track[body].held[side]) {
      island.supports.push_back({body, other, direction, carried, blur, trajectories.velocity_of_wall(other).x});
    }
  }
}

void Expansion::expand(Trajectories& trajectories, Island& island) {
  find_groups(trajectories, island);
  find_pair_forces(trajectories, island);
  find_loads(trajectories, island);
  has_system_ = !applied_.empty() || std::any_of(island.bodies.begin(), island.bodies.end(), [&](Index body) {
    return trajectories.is_constrained(body) || trajectories.has_arms(body);
  });

  // Rescaling by a power of two is exact, unless the first guess was so far off that terms left the range of doubles.
  constexpr int safe_doublings = 16;
  island.unit = trajectories.forces().time_scale();
  int doublings = 0;
  for (int attempt = 0;; ++attempt) {
    run_recurrences(trajectories, island);
    doublings = best_doubling(trajectories, island);
    if (doublings == series_are_exact || std::abs(doublings) < safe_doublings) break;
    if (attempt == 24) {
      throw RunError(fmt::format("at time {} the forces on {} are past the range of numbers. Choose other units.",
                                 island.start.value(), trajectories.world().names.of(island.bodies[0])));
    }
    if (doublings > 0 && attempt >= 8) {
      doublings = 0;
      break;
    }
    island.unit = std::ldexp(island.unit, doublings > 0 ? safe_doublings / 2 : -safe_doublings);
  }

  record_pair_forces(trajectories.world(), island);
  island.supports.clear();
  for (const Group& group : groups_) record_supports(trajectories, group, island);
  island.reactions.clear();
  if (has_system_) system_.record(island.force_terms(), island);
  record_loads(island);
  if (trajectories.has_moments()) island.outside_moment.keep(island.force_terms());
  const double change =
      island.unit *
      first_change(trajectories, island, doublings == series_are_exact ? infinity : std::ldexp(1.0, doublings));
  if (doublings != series_are_exact) stretch(island, std::ldexp(1.0, doublings));
  island.lifetime = doublings == series_are_exact ? infinity : island.unit;
  island.find_next_change(change);
}

}  // namespace carom::hard
