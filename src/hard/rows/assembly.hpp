#pragma once

#include <numeric>
#include <vector>

#include "hard/impact/impact_log.hpp"
#include "hard/rows/measure.hpp"
#include "hard/rows/row.hpp"

namespace carom::hard {

/// Bodies that are solved together at one instant, with the contacts and joints among them.
class Assembly {
 public:
  std::vector<Index> bodies;
  std::vector<Constraint> constraints;
  std::vector<SolverBody> sides;  ///< the bodies, and then what cannot move

  void begin(const World& world) {
    for (const Index body : bodies) member_[body] = none;
    member_.resize(world.size(), none);
    bodies.clear();
    constraints.clear();
  }

  /// A body's place in `bodies`, or `none`.
  [[nodiscard]] Index member(Index body) const { return member_[body]; }
  void add(Index body) {
    if (member_[body] != none) return;
    member_[body] = static_cast<Index>(bodies.size());
    bodies.push_back(body);
  }

  /// Makes the sides. Every body must be halted.
  void link(const Trajectories& trajectories, const Precise& now) {
    sides.clear();
    for (const Index body : bodies) sides.push_back(solver_body_of(trajectories, body, now));
    for (Constraint& constraint : constraints) {
      const bool moves = constraint.other.moves(trajectories.world());
      constraint.side = member_[constraint.body];
      constraint.other_side = moves ? member_[constraint.other.index()] : static_cast<Index>(sides.size());
      if (!moves) sides.push_back({constraint.wall_velocity, constraint.wall_spin});
    }
  }

  /// Hands the bodies their new motion.
  void commit(Trajectories& trajectories) const {
    for (std::size_t i = 0; i < bodies.size(); ++i)
      trajectories.set_motion(bodies[i], sides[i].velocity, sides[i].spin);
  }

  /// That of the point which is held, less that of the other side there.
  [[nodiscard]] Vec velocity_at(const Constraint& constraint) const {
    const SolverBody& a = sides[constraint.side];
    const SolverBody& b = sides[constraint.other_side];
    return (a.velocity - b.velocity) + (cross(a.spin, constraint.arm) - cross(b.spin, constraint.other_arm));
  }
  [[nodiscard]] Vec spin_at(const Constraint& constraint) const {
    return sides[constraint.side].spin - sides[constraint.other_side].spin;
  }
  [[nodiscard]] double parting_speed(const Constraint& constraint) const {
    if (!constraint.is_central()) return dot(constraint.normal, velocity_at(constraint));
    return dot(constraint.normal, sides[constraint.side].velocity - sides[constraint.other_side].velocity);
  }

  [[nodiscard]] double fastest_speed() const {
    double fastest = 0;
    for (const SolverBody& side : sides)
      fastest = std::max({fastest, largest_component(side.velocity), side.radius * largest_component(side.spin)});
    return fastest;
  }

  /// Books the impulse of a row.
  void book(const Trajectories& trajectories, const Row& row, Ledger& ledger) const {
    hard::book(trajectories, constraints[row.constraint], row.impulse * row.linear,
               row.is_angular() ? row.impulse * row.angular_a : Vec{}, ledger);
  }

  /// Gives the bodies impulses that are no collision, and books them. Their loss is summed body by body, as
  /// J . (v + v') / 2, since along a nearly straight chain the impulses are huge and all but cancel.
  void jerk(const Trajectories& trajectories, const std::vector<Row>& rows, Ledger& ledger) {
    before_ = sides;
    const Precise walls_work = ledger.work;
    for (const Row& row : rows) {
      if (row.impulse == 0) continue;
      row.push(row.impulse, sides);
      book(trajectories, row, ledger);
    }
    double gain = 0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const SolverBody& now = sides[i];
      gain += dot(now.velocity - before_[i].velocity, now.velocity + before_[i].velocity) / now.inverse_mass / 2;
      if (now.inverse_inertia > 0)
        gain += dot(now.spin - before_[i].spin, now.spin + before_[i].spin) / now.inverse_inertia / 2;
    }
    ledger.dissipated += (ledger.work - walls_work) - gain;
  }

 private:
  std::vector<Index> member_;
  std::vector<SolverBody> before_;
};

/// Sorts things into the connected parts of a graph.
class Parts {
 public:
  void begin(std::size_t count) {
    leader_.resize(count);
    std::iota(leader_.begin(), leader_.end(), 0);
  }
  /// Things past the count are left out.
  void join(Index a, Index b) {
    if (a >= leader_.size() || b >= leader_.size()) return;
    const auto [first, last] = std::minmax({of(a), of(b)});
    leader_[last] = first;
  }
  /// The first thing of the same part.
  Index of(Index thing) {
    while (leader_[thing] != thing) thing = leader_[thing] = leader_[leader_[thing]];
    return thing;
  }

 private:
  std::vector<Index> leader_;
};

}  // namespace carom::hard
