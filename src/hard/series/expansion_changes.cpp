#include <algorithm>

#include "hard/rows/measure.hpp"
#include "hard/search/locate.hpp"
#include "hard/series/expansion.hpp"
#include "math/roots.hpp"

// When an island's series stop being true, because a constraint, a rope or a plunger changes its state.

namespace carom::hard {

/// When a rope that is slack comes taut: L^2 - |span|^2 falls to 0.
double Expansion::first_tautness(const Trajectories& trajectories, const Island& island, Index rope, double end) const {
  const JointElement& element = trajectories.joints()[rope].element;
  const Arms arms = trajectories.arms(element.from, element.to, trajectories.joints()[rope].arms, island.start);
  const auto term = [&](Index body, const Vec& arm, int k) {
    if (body == none || trajectories.is_fixed(body)) return Vec{};
    const BodySeries& series = system_.body(trajectories.slot_of(body));
    return series.position[k] + series.turned(arm, k);
  };
  const Vec first_span = joint_span(trajectories, rope, island.start);
  Polynomial length_squared;
  for (int axis = 0; axis < dimensions_; ++axis) {
    const Series span = series_of(island.order + 1, [&](int k) {
      return (k == 0 ? first_span : term(element.to, arms.to, k) - term(element.from, arms.from, k))[axis];
    });
    add_product(length_squared, span, span);
  }
  Polynomial room;
  room.add(-1, length_squared);
  room[0] += squared(element.length);
  const double blur = epsilon * (element.length + largest_component(trajectories.flight(element.to).position));
  return first_fall(room, clear_start(room, 4 * element.length * blur, end), end);
}

/// The first s up to `end` at which the equations that the series solve no longer hold.
double Expansion::first_change(const Trajectories& trajectories, const Island& island, double end) const {
  double first = has_system_ ? system_.first_change(island.force_terms(), end) : infinity;
  for (const Index body : island.bodies) {
    for (const Index joint : trajectories.joints().of(body)) {
      const Joints::Entry& entry = trajectories.joints()[joint];
      const auto is_it = [&](const Constraint& constraint) { return constraint.joint == joint; };
      const bool is_first_end = entry.element.to == body || trajectories.is_fixed(entry.element.to);
      if (entry.element.kind == JointKind::rope && entry.holds && is_first_end &&
          std::none_of(island.constraints.begin(), island.constraints.end(), is_it))
        first = std::min(first, first_tautness(trajectories, island, joint, std::min(first, end)));
    }
  }
  for (std::size_t i = 0; i < pair_forces_.size(); ++i) {
    const PairForce& pair = pair_forces_[i];
    if (pair.spring == nullptr || pair.spring->pulls) continue;
    const SpringElement& spring = *pair.spring;
    const Series& extent = series_[i].extent;
    const auto watch = [&](double sense, const Series& series, double overdraft) {
      Polynomial margin;
      margin.add(sense, series);
      margin[0] = std::max(margin[0], 0.0) + overdraft;
      first = std::min(first, first_fall(margin, 0, std::min(first, end)));
    };
    const double slack =
        16 * (epsilon * spring.length + trajectories.blur(island.bodies[std::min(pair.from, pair.to)], {}));
    watch(pair.state == PairForce::idle ? 1 : -1,
          series_of(island.order, [&](int k) { return extent[k] - (k == 0 ? spring.length : 0); }), slack);
    if (pair.state == PairForce::idle || spring.damping == 0) continue;
    const Series tension =
        series_of(island.force_terms(), [&](int k) { return tension_term(spring, extent, island.unit, k); });
    watch(pair.state == PairForce::lagging ? 1 : -1, tension,
          slack * spring.stiffness + 64 * epsilon * spring.damping * std::abs(extent[1]) / island.unit);
  }
  return first;
}

}  // namespace carom::hard
