#include "hard/motion/island.hpp"

#include "hard/motion/trajectories.hpp"
#include "hard/rows/measure.hpp"
#include "math/roots.hpp"

namespace carom::hard {
namespace {

/// The integral to `s` of x' x'^T, for the coordinates of one path.
Dyad flux_of(const Series* x, int dimensions, double s) {
  Dyad flux;
  for (int a = 0; a < dimensions; ++a) {
    for (int b = a; b < dimensions; ++b)
      flux.parts[a == b ? a : 2 + a + b] = integral_of_product(x[a].derivative(), x[b].derivative(), s);
  }
  return flux;
}

}  // namespace

std::pair<Vec, double> Island::force_of(std::size_t constraint, const Precise& time) const {
  if (is_stepped())
    return {constraints[constraint].force, dot(constraints[constraint].force, constraints[constraint].normal)};
  const double s = (time - start) / unit;
  return {reactions[constraint].force.at(s), reactions[constraint].normal.at(s)};
}

/// With m dv = h F, after the share f of a step the kinetic energy has changed by f h F . v' - m dv^2 f (1 - f / 2).
void Island::book_step(const Trajectories& trajectories, const Precise& time, Ledger& ledger) const {
  const World& world = trajectories.world();
  const double t = time - start;
  const double f = t / step.length;
  for (const Constraint& constraint : constraints)
    hard::book(trajectories, constraint, t * constraint.force, t * constraint.torque, ledger);
  ledger.receive(t * step.smooth_force);
  ledger.virial += t * step.potential.virial;
  for (std::size_t slot = 0; slot < bodies.size() && trajectories.has_moments(); ++slot) {
    const Index body = bodies[slot];
    const SmoothForce smooth = trajectories.forces().vary_on(body) ? smooth_force_on(trajectories, body, start)
                                                                   : SmoothForce{world.mass[body] * world.gravity};
    ledger.external_angular += t * (cross(trajectories.flight(body).position, smooth.force) + smooth.torque);
  }
  if (step.length == infinity) return;

  const double stored = potential_among(trajectories, bodies, time).energy - step.potential.energy;
  ledger.dissipated += step.jolt * f * (1 - f / 2) - t * (step.power - step.work) - stored;
  ledger.work += t * step.work;
  for (std::size_t slot = 0; slot < bodies.size() && world.box.periodic_volume() > 0; ++slot) {
    const Vec& first = trajectories.flight(bodies[slot]).velocity;
    const Vec change = f * (step.ends[slot].velocity - first);
    const double weight = t * world.mass[bodies[slot]];
    const double twice_kinetic = weight * (dot(first, first + change) + squared(change) / 3);
    ledger.virial += twice_kinetic;
    ledger.box.add_motion(twice_kinetic, weight, first, change);
  }
}

/// Those of the weights, x x m g, and of drag, -drag x x v, follow from the paths.
void Island::book_moments(const Trajectories& trajectories, double s, Ledger& ledger) const {
  const World& world = trajectories.world();
  ledger.external_angular += unit * outside_moment.integral_to(s);
  for (std::size_t slot = 0; slot < bodies.size(); ++slot) {
    const Series* x = &position[slot * world.dimensions];
    Vec place_integral;
    for (int axis = 0; axis < world.dimensions; ++axis) place_integral[axis] = unit * x[axis].integral_to(s);
    Vec moment = world.mass[bodies[slot]] * cross(place_integral, world.gravity);
    for (int axis = world.dimensions == 3 ? 0 : 2; axis < 3 && world.drag > 0; ++axis) {
      const Series& a = x[(axis + 1) % 3];
      const Series& b = x[(axis + 2) % 3];
      moment[axis] -=
          world.drag * (integral_of_product(a, b.derivative(), s) - integral_of_product(b, a.derivative(), s));
    }
    ledger.external_angular += moment;
  }
}

void Island::book(const Trajectories& trajectories, const Precise& time, Ledger& ledger) const {
  const World& world = trajectories.world();
  const double s = (time - start) / unit;
  if (s == 0) return;
  // Of springs, and of forces that are series, only the pressure is followed.
  if (!world.springs.empty() || (!is_stepped() && !constraints.empty())) ++ledger.box.gaps;
  if (is_stepped()) {
    book_step(trajectories, time, ledger);
    return;
  }

  if (trajectories.has_moments()) book_moments(trajectories, s, ledger);

  // Drag dissipates drag v^2 and gives the impulse -drag (change of x). The kinetic part of pressure needs v^2 too.
  const bool has_pressure = world.box.periodic_volume() > 0;
  for (std::size_t i = 0; i < bodies.size() && (world.drag > 0 || has_pressure); ++i) {
    double speed_squared_integral = 0;
    Vec displacement;
    for (int axis = 0; axis < world.dimensions; ++axis) {
      const Series slope = position[i * world.dimensions + axis].derivative();
      speed_squared_integral += integral_of_product(slope, slope, s) / unit;
      displacement[axis] = slope.integral_to(s);
    }
    ledger.dissipated += world.drag * speed_squared_integral;
    ledger.receive(-world.drag * displacement);
    ledger.virial += world.mass[bodies[i]] * speed_squared_integral;
    if (!has_pressure) continue;
    ledger.box.twice_kinetic += world.mass[bodies[i]] * speed_squared_integral;
    ledger.box.moment += world.mass[bodies[i]] / unit * flux_of(&position[i * world.dimensions], world.dimensions, s);
  }

  for (const Damper& damper : dampers) {
    ledger.dissipated += damper.damping * unit * integral_of_product(damper.rate, damper.rate, s);
  }
  for (const Series& term : virial) ledger.virial += unit * term.integral_to(s);

  Vec outside;
  for (std::size_t axis = 0; axis < outside_force.size(); ++axis) {
    outside[static_cast<int>(axis)] = unit * outside_force[axis].integral_to(s);
  }
  ledger.receive(outside);

  ledger.dissipated += unit * loss.integral_to(s);
  ledger.work += unit * work.integral_to(s);
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    const Neighbour other = constraints[i].other;
    if (other.moves(world)) continue;
    const Vec impulse = unit * reactions[i].force.integral_to(s);
    if (!other.is_wall()) {
      ledger.receive(impulse);
      continue;
    }
    const Index wall = trajectories.surfaces()[other.index()].wall;
    ledger.receive_from_wall(wall, impulse);
    ledger.walls[wall].angular_impulse += unit * reactions[i].wall_torque.integral_to(s);
  }
  for (const Support& support : supports) {
    const Index other = support.other.index();
    const double impulse = unit * support.force.integral_to(s);
    if (support.other.is_wall()) {
      ledger.receive_from_wall(other, {support.direction * impulse});
      ledger.work += support.wall_velocity * support.direction * impulse;
    } else {
      if (world.fixed(other)) ledger.receive({support.direction * impulse});
      ledger.virial += impulse * (world.radius(support.body) + world.radius(other));
    }
  }
}

void Island::find_next_change(double delay) {
  next_change = std::min(lifetime, delay);
  released.clear();
  const auto consider = [&](double release, Index body) {
    if (!(release < next_change)) return;
    next_change = release;
    released.assign(1, body);
  };
  for (const Support& support : supports) {
    // A contact is taken up at -blur and let go at -2 blur, so rounding cannot toggle it.
    Polynomial margin;
    margin.add(1, support.force);
    margin[0] += 2 * support.blur;
    consider(margin[0] > 0 ? unit * first_fall(margin, 0, next_change / unit) : 0, support.body);
  }
}

Index Islands::open(const Precise& start, int order) {
  if (spare_.empty()) {
    spare_.push_back(static_cast<Index>(islands_.size()));
    islands_.emplace_back();
  }
  const Index index = spare_.back();
  spare_.pop_back();
  Island& island = islands_[index];
  island.start = start;
  island.order = order;
  island.unit = 1;
  island.bodies.clear();
  island.constraints.clear();
  island.spin.clear();
  island.axes.clear();
  island.released.clear();
  island.step = {};
  return index;
}

}  // namespace carom::hard
