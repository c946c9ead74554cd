#include "hard/rest/constraint_series.hpp"

#include "math/roots.hpp"

namespace carom::hard {

void BodySeries::begin(const Vec& place, const SolverBody& side, bool is_oriented, double unit) {
  position[0] = place;
  velocity[0] = side.velocity;
  spin[0] = side.spin;
  turns = is_oriented;
  for (int i = 0; i < 3 && turns; ++i) axes[i][0] = Axes().axis[i];
  integrate(0, unit);
}

void BodySeries::integrate(int k, double unit) {
  position[k + 1] = unit / (k + 1) * velocity[k];
  for (int i = 0; i < 3 && turns; ++i) axes[i][k + 1] = unit / (k + 1) * cross_term(spin, axes[i], k);
}

void ConstraintSeries::begin(const Trajectories& trajectories, const Constraint& constraint, const BodySeries& a,
                             const BodySeries* b, const Precise& start, double unit) {
  constraint_ = &constraint;
  a_ = &a;
  b_ = b;
  surfaces_ = &trajectories.surfaces();
  surface_ = constraint.other.is_wall() ? &(*surfaces_)[constraint.other.index()] : nullptr;
  dimensions_ = trajectories.world().dimensions;
  const bool is_contact = constraint.kind == Constraint::contact;
  radius_ = is_contact ? trajectories.radius(constraint.body) : 0;
  other_radius_ = is_contact && surface_ == nullptr ? trajectories.radius(constraint.other.index()) : 0;
  if (constraint.is_of_shape()) touch_.begin(trajectories, constraint, start);
  has_arms_ = constraint.is_central() ? constraint.sliding.coefficient > 0
                                      : constraint.arm != Vec{} || constraint.other_arm != Vec{};
  if (surface_ != nullptr) wall_.begin(*surfaces_, surface_->wall, start, unit);
  extend_geometry(0);
  extend_motion(0);
}

/// A lasting contact keeps its distance from a vertex, an axis or a centre, so there its normal is linear in the
/// position.
Vec ConstraintSeries::normal_on_wall(int k) {
  const Surface& surface = *surface_;
  const Feature feature = constraint_->feature;
  const bool is_cubic = feature == Feature::curved_face && surface.curve && !surface.curve->is_arc();
  if (k > 0) {
    if (feature == Feature::flat_face) return {};
    if (!is_cubic)
      return normal_per_length_ *
             (surface.form == Primitive::tube ? across(surface.normal, position_[k]) : position_[k]);
    foot_.extend(position_[k], k);
    return normal_per_length_ * foot_.normal(k);
  }

  const Vec normal = wall_.to_wall(constraint_->normal);
  if (is_cubic) {
    foot_.begin(*surface.curve, surface.curve->nearest(position_[0]), position_[0]);
    normal_per_length_ = dot(normal, foot_.normal(0)) < 0 ? -1 : 1;
  } else if (feature == Feature::vertex) {
    normal_per_length_ = 1 / (radius_ + constraint_->gap);
  } else if (feature == Feature::curved_face) {
    normal_per_length_ = 1 / dot(normal, position_[0] - (surface.curve ? surface.curve->c[0] : surface.point));
  }
  return normal;
}

void ConstraintSeries::extend_touch(int k) {
  if (surface_ != nullptr) {
    touch_.extend(k, wall_.lever()[k], a_->turn(k), wall_.turn(k));
  } else if (b_ != nullptr) {
    touch_.extend(k, a_->position[k] - b_->position[k], a_->turn(k), b_->turn(k));
  } else {
    touch_.extend(k, a_->position[k], a_->turn(k), {k == 0 ? 1.0 : 0.0, 0});
  }
  normal_[k] = touch_.normal(k);
  arm_[k] = touch_.arm(k);
  other_arm_[k] = touch_.other_arm(k);
}

/// Of a joint or a round contact.
void ConstraintSeries::extend_normal_and_arms(int k) {
  const Constraint& constraint = *constraint_;
  const bool is_contact = constraint.kind == Constraint::contact;
  const Vec apart = a_->position[k] - (b_ != nullptr ? b_->position[k] : Vec{});
  if (!is_contact) {
    arm_[k] = a_->turned(constraint.arm, k);
    other_arm_[k] = b_ != nullptr ? b_->turned(constraint.other_arm, k) : (k == 0 ? constraint.other_arm : Vec{});
  }
  if (!constraint.has_normal()) {
    normal_[k] = {};
  } else if (surface_ != nullptr) {
    wall_normal_[k] = normal_on_wall(k);
    normal_[k] = k == 0 ? constraint.normal : wall_.to_world(wall_normal_, k);
  } else if (k == 0) {
    normal_[0] = constraint.normal;
    normal_per_length_ = is_contact ? 1 / norm(constraint.apart) : -1 / norm(constraint.error);
  } else {
    normal_[k] = dimensions_ == 1 ? Vec{} : normal_per_length_ * (is_contact ? apart : apart + arm_[k] - other_arm_[k]);
  }
  if (is_contact) {
    arm_[k] = -radius_ * normal_[k];
    other_arm_[k] = other_radius_ * normal_[k];
  }
}

void ConstraintSeries::extend_geometry(int k) {
  const Constraint& constraint = *constraint_;
  if (surface_ != nullptr) position_[k] = wall_.extend(a_->position[k], k);
  constraint.is_of_shape() ? extend_touch(k) : extend_normal_and_arms(k);

  // All of the relative motion but the bodies' own term k.
  wall_velocity_[k] = surface_ != nullptr ? wall_.velocity() + cross(wall_.spin(), wall_.lever()[k] + arm_[k]) : Vec{};
  velocity_[k] = -wall_velocity_[k];
  if (has_arms_) velocity_[k] -= cross_term(arm_, a_->spin, k, 1);
  if (has_arms_ && b_ != nullptr) velocity_[k] += cross_term(other_arm_, b_->spin, k, 1);
  spin_[k] = k == 0 ? -constraint.wall_spin : Vec{};
}

double ConstraintSeries::bias(const Row& row, int k) {
  if (row.direction == Row::normal) return dot_term(normal_, velocity_, k);
  if (row.direction == Row::roll) return dot(row.angular_a, roll_.across.extend(normal_, spin_, k));
  return row.is_angular() ? dot(row.angular_a, spin_[k]) : dot(row.linear, velocity_[k]);
}

void ConstraintSeries::extend_motion(int k) {
  velocity_[k] += a_->velocity[k] + (has_arms_ ? cross(a_->spin[k], arm_[0]) : Vec{});
  spin_[k] += a_->spin[k];
  if (b_ != nullptr) {
    velocity_[k] -= b_->velocity[k] + (has_arms_ ? cross(b_->spin[k], other_arm_[0]) : Vec{});
    spin_[k] -= b_->spin[k];
  }
  // The point keeps to the plane of contact, so its velocity is the slip.
  slip_.rate[k] = k == 0 ? across(normal_[0], velocity_[0]) : velocity_[k];
  if (constraint_->rolling.coefficient > 0) roll_.rate[k] = roll_.across.extend(normal_, spin_, k);
}

void ConstraintSeries::extend_direction(const Friction& friction, bool rolls, Rub& rub, int k) {
  if (friction.mode == Friction::turning) {
    rub.direction[k] = rub.heading.extend(rub.rate, k);
  } else if (dimensions_ == 2) {
    const double sense = rolls ? friction.heading.z : dot(friction.heading, left_of(normal_[0]));
    rub.direction[k] = (sense < 0 ? -1 : 1) * (rolls ? Vec{0, 0, k == 0 ? 1.0 : 0.0} : left_of(normal_[k]));
  } else {
    rub.fixed_heading[k] = k == 0 ? friction.heading : Vec{};
    rub.guide[k] = rub.guide_across.extend(normal_, rub.fixed_heading, k);
    rub.direction[k] = rub.heading.extend(rub.guide, k);
  }
}

/// F = N n + hold - friction N heading, and likewise for the torque.
std::array<Vec, 3> ConstraintSeries::extend_load(int k) {
  const Constraint& constraint = *constraint_;
  push_[k] = 0;
  hold_[k] = couple_[k] = torque_[k] = {};
  pressing_[k] = constraint.sliding.mode == Friction::stuck ? dot_term(normal_, hold_, k) : 0;
  force_[k] = product_term(push_, normal_, k);
  if (constraint.sliding.gives_way()) {
    extend_direction(constraint.sliding, false, slip_, k);
    force_[k] -= constraint.sliding.coefficient * product_term(pressing_, slip_.direction, k);
  }
  if (constraint.rolling.gives_way()) {
    extend_direction(constraint.rolling, true, roll_, k);
    torque_[k] = -constraint.rolling.coefficient * product_term(pressing_, roll_.direction, k);
  } else if (constraint.rolling.mode == Friction::stuck) {
    torque_[k] = couple_across_.extend(normal_, couple_, k);
  }
  if (!has_arms_) return {force_[k], torque_[k], torque_[k]};
  return {force_[k], cross_term(arm_, force_, k) + torque_[k], cross_term(other_arm_, force_, k) + torque_[k]};
}

Wrench ConstraintSeries::response_to(const Row& row) const {
  if (row.is_angular()) return {{}, row.angular_a};
  const Constraint& constraint = *constraint_;
  const double pressing = dot(row.linear, normal_[0]);
  Wrench wrench{row.linear, {}};
  if (constraint.sliding.gives_way()) wrench.force -= constraint.sliding.coefficient * pressing * slip_.direction[0];
  if (constraint.rolling.gives_way()) wrench.torque = -constraint.rolling.coefficient * pressing * roll_.direction[0];
  return wrench;
}

void ConstraintSeries::add(const Row& row, double multiplier, int k) {
  const Wrench wrench = response_to(row);
  force_[k] += multiplier * wrench.force;
  torque_[k] += multiplier * wrench.torque;
  pressing_[k] += multiplier * dot(row.linear, normal_[0]);
  if (row.direction == Row::normal) {
    push_[k] += multiplier;
  } else if (row.is_angular()) {
    couple_[k] += multiplier * row.angular_a;
  } else {
    hold_[k] += multiplier * row.linear;
  }
}

template <class Watch>
void ConstraintSeries::watch_friction(const Friction& friction, const Rub& rub, const VecSeries& load, double spare,
                                      int terms, const Watch& watch) const {
  if (friction.mode == Friction::straight) {
    watch(series_of(terms, [&](int k) { return dot_term(rub.direction, rub.rate, k); }), friction.backlash);
    if (dimensions_ == 2) return;
    VecSeries aside;
    for (int k = 0; k < terms; ++k) aside[k] = cross_term(normal_, rub.direction, k);
    for (const double sense : {1, -1})
      watch(series_of(terms, [&](int k) { return k == 0 ? 0 : sense * dot_term(aside, rub.rate, k); }),
            friction.leeway);
  } else if (friction.mode == Friction::stuck) {
    // Coulomb's limit, squared.
    const Series limit =
        series_of(terms, [&](int k) { return friction.coefficient * pressing_[k] + (k == 0 ? spare : 0); });
    Polynomial margin;
    Polynomial needed;
    add_product(margin, limit, limit);
    std::array<Series, 3> part;
    for (int k = 0; k < terms; ++k) {
      const Vec term = &load == &force_ ? force_[k] - product_term(pressing_, normal_, k) : load[k];
      for (int axis = 0; axis < 3; ++axis) part[axis][k] = term[axis];
    }
    for (Series& component : part) {
      component.keep(terms);
      add_product(needed, component, component);
    }
    margin.add(-1, needed);
    watch(margin, 0);
  }
}

template <class Watch>
void ConstraintSeries::watch_feature(int terms, const Watch& watch) const {
  const Surface& surface = *surface_;
  const double slack = 4 * constraint_->blur;
  const auto watch_end = [&](const Surface::End& end, double sense) {
    watch(series_of(terms, [&](int k) { return sense * dot(end.inward, position_[k] - (k == 0 ? end.point : Vec{})); }),
          slack);
  };
  if (constraint_->feature == Feature::vertex) {
    const int nearer = surface.end_near(position_[0]);
    watch_end(surface.ends[nearer], -1);
    if (const Index next = surface.ends[nearer].next; next != none) watch_end((*surfaces_)[next].ends[1 - nearer], -1);
  } else if (surface.curve && !surface.curve->is_arc()) {
    const Series& u = foot_.place();
    watch(series_of(terms, [&](int k) { return u[k]; }), slack / foot_.pace());
    watch(series_of(terms, [&](int k) { return k == 0 ? 1 - u[0] : -u[k]; }), slack / foot_.pace());
  } else {
    for (const Surface::End& end : surface.ends) watch_end(end, 1);
  }
}

double ConstraintSeries::first_change(int terms, double spare, double end) const {
  const Constraint& constraint = *constraint_;
  double first = infinity;
  const auto watch = [&](const auto& series, double overdraft) {
    Polynomial margin;
    margin.add(1, series);
    margin[0] += overdraft;
    first = std::min(first, margin[0] > 0 ? first_fall(margin, 0, std::min(first, end)) : 0);
  };
  // These are met at the start by how they were chosen, so any shortfall is rounding.
  const auto watch_from_zero = [&](Series series, double overdraft) {
    series[0] = std::max(series[0], 0.0);
    watch(series, overdraft);
  };

  if (constraint.is_one_way()) watch(series_of(terms, [&](int k) { return pressing_[k]; }), spare);
  watch_friction(constraint.sliding, slip_, force_, spare, terms, watch);
  watch_friction(constraint.rolling, roll_, torque_, spare * radius_, terms, watch);
  const bool has_ends = surface_ != nullptr && surface_->form == Primitive::segment;
  if (constraint.is_of_shape()) {
    touch_.for_each_room(terms + 1,
                         [&](const Series& room) { watch_from_zero(room, 1.5 * least_slack * constraint.blur); });
  } else if (has_ends && (constraint.kind == Constraint::contact || constraint.kind == Constraint::bead)) {
    watch_feature(terms + 1, watch_from_zero);
  }
  return first;
}

void ConstraintSeries::record(int terms, bool has_moments, Island& island) const {
  const Constraint& constraint = *constraint_;
  Island::Reaction& reaction = island.reactions.emplace_back();
  reaction.force = force_;
  reaction.force.keep(terms);
  reaction.direction = normal_;
  reaction.direction.keep(terms);
  reaction.normal = series_of(terms, [&](int k) { return pressing_[k]; });

  if (constraint.sliding.gives_way())
    island.loss.add(-1, series_of(terms, [&](int k) { return dot_term(force_, slip_.rate, k); }));
  if (constraint.rolling.gives_way())
    island.loss.add(-1, series_of(terms, [&](int k) { return dot_term(torque_, roll_.rate, k); }));

  VecSeries lever;
  for (int k = 0; k < terms && has_moments && b_ == nullptr; ++k) {
    lever[k] = a_->position[k] + arm_[k];
    island.outside_moment[k] += cross_term(lever, force_, k) + torque_[k];
  }
  if (surface_ == nullptr) {
    for (int k = 0; k < terms; ++k)
      lever[k] = k == 0 ? constraint.apart : a_->position[k] - (b_ != nullptr ? b_->position[k] : Vec{});
    for (Series& virial : island.virial)
      virial.add(1, series_of(terms, [&](int k) { return dot_term(force_, lever, k); }));
    return;
  }
  if (const Vec& axis = surfaces_->axis_of(surface_->wall); axis != Vec{}) {
    for (int k = 0; k < terms; ++k) lever[k] = cross(axis, wall_.lever()[k] + arm_[k]);
    reaction.wall_torque = series_of(terms, [&](int k) { return -dot_term(lever, force_, k) - dot(axis, torque_[k]); });
  }
  if (!surfaces_->motion_of(surface_->wall).moves()) return;
  island.work.add(1, series_of(terms, [&](int k) {
                    return dot_term(force_, wall_velocity_, k) + dot(torque_[k], constraint.wall_spin);
                  }));
}

}  // namespace carom::hard
