#include "hard/rest/reaction_series.hpp"

#include <algorithm>

#include "math/roots.hpp"

namespace carom::hard {
namespace {

void set_term(std::array<Series, 3>& series, int k, const Vec& term) {
  for (int axis = 0; axis < 3; ++axis) series[axis][k] = term[axis];
}

}  // namespace

ReactionSeries::ReactionSeries(const World& world, Index body, const RestingContact& rest, const Vec& velocity,
                               const Vec& spin, double blur)
    : body_(body),
      rest_(rest),
      mass_(world.mass[body]),
      radius_(world.radius(body)),
      inertia_(world.inertia(body)),
      blur_(blur) {
  set_term(spin_, 0, spin);
  if (rest.mode == RestingContact::smooth || rest.mode == RestingContact::rolling) return;
  const RestingContact::Face& face = rest.faces[0];
  set_term(slip_, 0, rest.along(velocity - face.wall_velocity) - cross(radius_ * spin, face.normal));
}

/// Term k of -friction N u / |u|.
Vec ReactionSeries::swerving_friction(int k) {
  for (const Series& slip : slip_) slip_squared_[k] += product_term(slip, slip, k);
  inverse_slip_[k] = k == 0 ? 1 / std::sqrt(slip_squared_[0]) : power_term(slip_squared_, inverse_slip_, -0.5, k);
  Vec friction;
  for (int axis = 0; axis < 3; ++axis) {
    heading_[axis][k] = product_term(slip_[axis], inverse_slip_, k);
    friction[axis] = -rest_.friction * product_term(normal_force_[0], heading_[axis], k);
  }
  return rest_.along(friction);
}

Vec ReactionSeries::extend(int k, const Vec& force, double unit) {
  for (int face = 0; face < rest_.count; ++face) normal_force_[face][k] = rest_.normal_force(face, force);
  // A force that is only rounding would carry a resting body off, given time.
  const Vec along = rest_.along(force);
  const bool is_balanced = k == 0 && largest_component(along) <= blur_;
  const Vec free = is_balanced ? Vec{} : along;
  if (rest_.mode == RestingContact::smooth) return free;

  const bool rolls = rest_.mode == RestingContact::rolling;
  const Vec friction =
      rest_.mode == RestingContact::swerving ? swerving_friction(k) : rest_.friction_force(rolls ? free : force);
  const double integrated = unit / (k + 1);
  set_term(friction_, k, friction);
  set_term(spin_, k + 1, -integrated * radius_ / inertia_ * cross(rest_.faces[0].normal, friction));
  if (!rolls) set_term(slip_, k + 1, integrated / mass_ * (free + (1 + rest_.spin_share) * friction));
  return free + friction;
}

void ReactionSeries::finish(int terms) {
  for (int i = 0; i < 3; ++i) {
    normal_force_[i].keep(terms);
    friction_[i].keep(terms);
    slip_[i].keep(terms + 1);
    spin_[i].keep(terms + 1);
  }
}

void ReactionSeries::stretch(double factor) {
  for (Triple* triple : {&normal_force_, &friction_, &slip_, &spin_}) {
    for (Series& series : *triple) series.stretch(factor);
  }
}

double ReactionSeries::first_change(double end) const {
  // Each margin starts above zero and is overdrawn by rounding before it counts, so rounding cannot toggle a state.
  double first = infinity;
  const auto watch = [&](Polynomial& margin, double spare) {
    margin[0] = std::max(margin[0], 0.0) + spare;
    first = std::min(first, margin[0] > 0 ? first_fall(margin, 0, std::min(first, end)) : 0);
  };
  for (int face = 0; face < rest_.count; ++face) {
    Polynomial pressing;
    pressing.add(1, normal_force_[face]);
    watch(pressing, 2 * blur_);
  }

  Polynomial margin;
  if (rest_.mode == RestingContact::sliding) {
    for (int axis = 0; axis < 3; ++axis) margin.add(rest_.heading[axis], slip_[axis]);
    watch(margin, rest_.slip_to_spare);
  } else if (rest_.mode == RestingContact::rolling) {
    Series limit;
    limit.add(rest_.friction, normal_force_[0]);
    limit[0] += 4 * (1 + rest_.friction) * blur_;
    Polynomial needed;
    for (const Series& friction : friction_) add_product(needed, friction, friction);
    add_product(margin, limit, limit);
    margin.add(-1, needed);
    watch(margin, limit[0] * blur_);
  }
  return first;
}

void ReactionSeries::book(double s, double unit, Ledger& ledger) const {
  for (int i = 0; i < rest_.count; ++i) {
    const RestingContact::Face& face = rest_.faces[i];
    Vec impulse = unit * normal_force_[i].integral_to(s) * face.normal;
    for (int axis = 0; axis < 3 && rest_.mode != RestingContact::smooth; ++axis) {
      impulse[axis] += unit * friction_[axis].integral_to(s);
      ledger.dissipated += -unit * integral_of_product(friction_[axis], slip_[axis], s);
    }
    ledger.receive_from_wall(face.wall, impulse);
    ledger.work += dot(face.wall_velocity, impulse);
  }
}

/// A wall takes -axis . (arm x F), which is -arm . (F x axis).
void ReactionSeries::book_turning(const Surfaces& surfaces, std::span<const Series> path, const Precise& start,
                                  double s, double unit, Ledger& ledger) const {
  const Vec centre{path[0][0], path[1][0], path.size() == 3 ? path[2][0] : 0};
  for (int i = 0; i < rest_.count; ++i) {
    const RestingContact::Face& face = rest_.faces[i];
    const Vec& axis = surfaces.axis_of(face.wall);
    const Vec first_arm = surfaces.arm_to(face.surface, centre, start) - radius_ * face.normal;
    for (int x = 0; x < static_cast<int>(path.size()); ++x) {
      Series arm = path[x];
      arm[0] = first_arm[x];
      arm[1] -= unit * face.wall_velocity[x];
      arm.size = std::max(arm.size, 2);

      const int y = (x + 1) % 3;
      const int z = (x + 2) % 3;
      Series turning;
      turning.add(cross(face.normal, axis)[x], normal_force_[i]);
      turning.add(axis[z], friction_[y]);
      turning.add(-axis[y], friction_[z]);
      ledger.walls[face.wall].angular_impulse += -unit * integral_of_product(arm, turning, s);
    }
  }
}

}  // namespace carom::hard
