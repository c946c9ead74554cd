#include "hard/shapes/touch_series.hpp"

namespace carom::hard {

void TouchSeries::begin(const Trajectories& trajectories, const Constraint& constraint, const Precise& start) {
  const Solid a = solid_of(trajectories, constraint.body, start);
  const Solid b = solid_of(trajectories, constraint.other, start);
  const auto [own, other] = constraint.features;
  const Face own_face = a.face(own.face);
  const Face other_face = b.face(other.face);
  const Vec point = a.origin + constraint.arm;
  normal_[0] = constraint.normal;
  sides_[0].outward = -1;
  sides_[0].arm[0] = constraint.arm;
  sides_[1].arm[0] = constraint.other.is_wall() ? constraint.lever : constraint.other_arm;
  sides_[0].limits = limits_of(own_face, own.is_corner, -normal_[0], point, other.is_corner ? 0 : other_face.radius);
  sides_[1].limits = limits_of(other_face, other.is_corner, normal_[0], point, own.is_corner ? 0 : own_face.radius);
  Carrier& first = sides_[0].carrier = Carrier::of(own_face, own.is_corner);
  Carrier& second = sides_[1].carrier = Carrier::of(other_face, other.is_corner);
  if (!first.is_flat() && !second.is_flat()) normal_per_length_ = 1 / dot(normal_[0], first.point - second.point);
  first.point -= a.origin;
  second.point = b.is_wall() ? second.point - point + constraint.lever : second.point - b.origin;
}

void TouchSeries::extend(int k, const Vec& apart, const Angle& own_turn, const Angle& other_turn) {
  sides_[0].turn[k] = own_turn;
  sides_[1].turn[k] = other_turn;
  if (k == 0) return;
  const Carrier& a = sides_[0].carrier;
  const Carrier& b = sides_[1].carrier;
  const Vec own = turned(a.point, own_turn);
  const Vec other = turned(b.point, other_turn);
  normal_[k] = a.is_flat() || b.is_flat() ? turned(b.normal, other_turn) - turned(a.normal, own_turn)
                                          : normal_per_length_ * (apart + own - other);
  const bool is_sharper = a.is_sharper_than(b);
  sides_[0].arm[k] = is_sharper ? own - a.radius * normal_[k] : other + b.radius * normal_[k] - apart;
  sides_[1].arm[k] = is_sharper ? sides_[0].arm[k] + apart : other + b.radius * normal_[k];
}

Series TouchSeries::room_before(const Limit& limit, const Side& side, int terms) const {
  const bool is_flat = side.carrier.is_flat();
  VecSeries direction;
  for (int k = 0; k < terms; ++k) direction[k] = turned((is_flat ? 1 : side.outward) * limit.direction, side.turn[k]);
  return series_of(terms,
                   [&](int k) { return k == 0 ? limit.room : dot_term(direction, is_flat ? side.arm : normal_, k); });
}

}  // namespace carom::hard
