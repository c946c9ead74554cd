#include "hard/rows/impulses.hpp"

#include <algorithm>

#include "math/elementary.hpp"

namespace carom::hard {
namespace {

double within_bound(const Row& row, double impulse) {
  return row.bound == Row::two_way ? impulse : std::max(impulse, 0.0);
}

}  // namespace

void ImpulseSolver::respond(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    for (const Index side : {row.a, row.b}) kicks_[side].velocity = kicks_[side].spin = {};
  }
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push(work_[i].direction, kicks_);
  for (std::size_t i = 0; i < rows.size(); ++i) work_[i].response = rows[i].speed(kicks_);
}

/// Conjugate gradients on the pushing rows, until they have what they want or one of them would pull.
ImpulseSolver::Outcome ImpulseSolver::descend(std::vector<Row>& rows, double tolerance) {
  double last_residual = infinity;
  for (std::size_t iteration = 0; iteration < 4 * rows.size() + 50; ++iteration) {
    double residual = 0;
    double worst = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!work_[i].pushing) continue;
      residual += work_[i].reduced_mass * squared(rows[i].wanted);
      worst = std::max(worst, std::abs(rows[i].wanted));
    }
    if (worst <= tolerance) break;

    double length = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Work& work = work_[i];
      work.direction =
          work.pushing ? work.reduced_mass * rows[i].wanted + residual / last_residual * work.direction : 0;
      length += squared(work.direction) / work.reduced_mass;
    }
    last_residual = residual;
    respond(rows);

    double curvature = 0;
    for (const Work& work : work_) curvature += work.direction * work.response;
    double step = curvature > 16 * epsilon * length ? residual / curvature : infinity;
    std::size_t dropped = rows.size();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (rows[i].bound == Row::two_way || work_[i].direction >= 0 || rows[i].impulse >= step * -work_[i].direction)
        continue;
      step = rows[i].impulse / -work_[i].direction;
      dropped = i;
    }
    // Where contacts contradict each other the steps grow without bound, though rounding may keep each one finite.
    if (!(step * std::sqrt(length) < longest_step_)) return Outcome::impossible;

    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].impulse = within_bound(rows[i], rows[i].impulse + step * work_[i].direction);
      rows[i].wanted -= step * work_[i].response;
    }
    if (dropped < rows.size()) {
      rows[dropped].impulse = 0;
      work_[dropped].pushing = false;
      return Outcome::one_dropped;
    }
  }
  return Outcome::converged;
}

bool ImpulseSolver::solve(std::vector<Row>& rows, const std::vector<SolverBody>& sides, double noise) {
  const auto reduced_mass = [&](const Row& row) { return 1 / row.mobility(sides); };
  if (rows.size() == 1) {
    rows[0].impulse = reduced_mass(rows[0]) * within_bound(rows[0], rows[0].wanted);
    return true;
  }

  kicks_ = sides;
  work_.assign(rows.size(), {});
  double tolerance = noise;
  double size_squared = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    work_[i].reduced_mass = reduced_mass(rows[i]);
    tolerance = std::max(tolerance, 8 * epsilon * std::abs(rows[i].wanted));
    size_squared += work_[i].reduced_mass * squared(rows[i].wanted);
  }
  longest_step_ = std::sqrt(size_squared) / (4 * epsilon);

  for (std::size_t pass = 0; pass < rows.size() + 50; ++pass) {
    bool solved = true;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      work_[i].pushing = rows[i].bound == Row::two_way || rows[i].impulse > 0 || rows[i].wanted > tolerance;
      solved = solved && (!work_[i].pushing || std::abs(rows[i].wanted) <= tolerance);
    }
    if (solved) return true;
    Outcome outcome = Outcome::one_dropped;
    while (outcome == Outcome::one_dropped) outcome = descend(rows, tolerance);
    if (outcome == Outcome::impossible) break;
  }
  // Redundant contacts can disagree by rounding.
  return std::all_of(rows.begin(), rows.end(),
                     [&](const Row& row) { return std::abs(within_bound(row, row.wanted)) <= 1e6 * tolerance; });
}

}  // namespace carom::hard
