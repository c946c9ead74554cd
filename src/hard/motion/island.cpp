#include "hard/motion/island.hpp"

#include "hard/motion/trajectories.hpp"
#include "math/roots.hpp"

namespace carom::hard {

void Island::book(const Trajectories& trajectories, const Precise& time, Ledger& ledger) const {
  const World& world = trajectories.world();
  const double s = (time - start) / unit;
  if (s == 0) return;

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

  for (const ReactionSeries& reaction : reactions) {
    const auto axes = static_cast<std::size_t>(world.dimensions);
    const std::span path = std::span(position).subspan(trajectories.slot_of(reaction.body()) * axes, axes);
    reaction.book(s, unit, ledger);
    reaction.book_turning(trajectories.surfaces(), path, start, s, unit, ledger);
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

void Island::find_next_change() {
  next_change = lifetime;
  released.clear();
  const auto consider = [&](double delay, Index body) {
    if (!(delay < next_change)) return;
    next_change = delay;
    released.assign(1, body);
  };
  for (const Support& support : supports) {
    // A contact is taken up at -blur and let go at -2 blur, so rounding cannot toggle it.
    Polynomial margin;
    margin.add(1, support.force);
    margin[0] += 2 * support.blur;
    consider(margin[0] > 0 ? unit * first_fall(margin, 0, next_change / unit) : 0, support.body);
  }
  for (const ReactionSeries& reaction : reactions) {
    if (const Precise& until = reaction.rest().until; until.value() < infinity) {
      consider(std::max(until - start, 0.0), reaction.body());
    }
    consider(unit * reaction.first_change(next_change / unit), reaction.body());
  }
  // The series of a slip that turns get ever shorter as it dies, so its end is watched for at each renewal.
  for (const ReactionSeries& reaction : reactions) {
    if (reaction.rest().mode == RestingContact::swerving) released.push_back(reaction.body());
  }
}

Index Islands::open(const Precise& start, int order) {
  if (spare_.empty()) {
    spare_.push_back(static_cast<Index>(islands_.size()));
    islands_.emplace_back();
  }
  const Index index = spare_.back();
  spare_.pop_back();
  islands_[index].start = start;
  islands_[index].order = order;
  islands_[index].bodies.clear();
  return index;
}

}  // namespace carom::hard
