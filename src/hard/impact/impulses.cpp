#include "hard/impact/impulses.hpp"

#include <algorithm>

#include "math/elementary.hpp"

namespace carom::hard {

void ImpulseSolver::respond(const std::vector<Row>& rows, const std::vector<double>& inverse_mass) {
  for (const Row& row : rows) {
    kick_[row.body] = {};
    kick_[row.other] = {};
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    kick_[row.body] += work_[i].direction * inverse_mass[row.body] * row.normal;
    kick_[row.other] -= work_[i].direction * inverse_mass[row.other] * row.normal;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    work_[i].response = dot(row.normal, kick_[row.body] - kick_[row.other]);
  }
}

/// Conjugate gradients on the pushing contacts, until they have what they want or one of them would pull.
ImpulseSolver::Outcome ImpulseSolver::descend(std::vector<Row>& rows, const std::vector<double>& inverse_mass,
                                              double tolerance) {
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
    respond(rows, inverse_mass);

    double curvature = 0;
    for (const Work& work : work_) curvature += work.direction * work.response;
    double step = curvature > 16 * epsilon * length ? residual / curvature : infinity;
    std::size_t dropped = rows.size();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (work_[i].direction >= 0 || rows[i].impulse >= step * -work_[i].direction) continue;
      step = rows[i].impulse / -work_[i].direction;
      dropped = i;
    }
    // Where contacts contradict each other the steps grow without bound, though rounding may keep each one finite.
    if (!(step * std::sqrt(length) < longest_step_)) return Outcome::impossible;

    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].impulse = std::max(rows[i].impulse + step * work_[i].direction, 0.0);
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

double ImpulseSolver::largest_kick(const std::vector<Row>& rows, const std::vector<double>& inverse_mass) {
  kick_.assign(inverse_mass.size(), {});
  for (const Row& row : rows) {
    kick_[row.body] += row.impulse * inverse_mass[row.body] * row.normal;
    kick_[row.other] -= row.impulse * inverse_mass[row.other] * row.normal;
  }
  double largest = 0;
  for (const Vec& kick : kick_) largest = std::max(largest, largest_component(kick));
  return largest;
}

bool ImpulseSolver::solve(std::vector<Row>& rows, const std::vector<double>& inverse_mass) {
  const auto reduced_mass = [&](const Row& row) { return 1 / (inverse_mass[row.body] + inverse_mass[row.other]); };
  if (rows.size() == 1) {
    rows[0].impulse = reduced_mass(rows[0]) * std::max(rows[0].wanted, 0.0);
    return true;
  }

  kick_.resize(inverse_mass.size());
  work_.assign(rows.size(), {});
  double tolerance = 0;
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
      work_[i].pushing = rows[i].impulse > 0 || rows[i].wanted > tolerance;
      solved = solved && (!work_[i].pushing || std::abs(rows[i].wanted) <= tolerance);
    }
    if (solved) return true;
    Outcome outcome = Outcome::one_dropped;
    while (outcome == Outcome::one_dropped) outcome = descend(rows, inverse_mass, tolerance);
    if (outcome == Outcome::impossible) break;
  }
  // Redundant contacts can disagree by rounding.
  return std::all_of(rows.begin(), rows.end(), [&](const Row& row) { return row.wanted <= 1e6 * tolerance; });
}

}  // namespace carom::hard
