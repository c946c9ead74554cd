#include "hard/impact/friction.hpp"

namespace carom::hard {

/// One step of projected gradient descent, on all rows at once, within `share` of their limits. Splitting each body's
/// mass among its contacts keeps the step from overshooting. False once nothing changes.
bool FrictionSolver::relax(std::vector<Row>& rows, double share) {
  double largest = 0;
  double largest_change = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Row& row = rows[i];
    const SolverBody& a = trial_[row.a];
    const SolverBody& b = trial_[row.b];
    const double mobility = contacts_of_[row.a] * a.surface_mobility() + contacts_of_[row.b] * b.surface_mobility();
    const Vec impulse = limited(row.impulse - slip_of(a, b, row.normal) / mobility, share * row.limit);
    change_[i] = impulse - row.impulse;
    row.impulse = impulse;
    largest = std::max(largest, largest_component(impulse));
    largest_change = std::max(largest_change, largest_component(change_[i]));
  }
  for (std::size_t i = 0; i < rows.size(); ++i) rub(trial_[rows[i].a], trial_[rows[i].b], rows[i].normal, change_[i]);
  return rows.size() > 1 && largest_change > 1e-14 * largest;
}

void FrictionSolver::solve(std::vector<Row>& rows, double rebound, std::vector<SolverBody>& bodies) {
  trial_ = bodies;
  contacts_of_.assign(bodies.size(), 0);
  change_.resize(rows.size());
  first_slip_.clear();
  for (const Row& row : rows) {
    ++contacts_of_[row.a];
    ++contacts_of_[row.b];
    first_slip_.push_back(slip_of(bodies[row.a], bodies[row.b], row.normal));
  }
  constexpr int most_steps = 400;
  for (int step = 0; step < most_steps && relax(rows, 1 / (1 + rebound));) ++step;

  // These impulses stop the slip, and 1 + rebound times them reverses it. Times s, they change the energy by
  // s^2 curve / 2 - s slope, which is no gain up to s = 2 slope / curve. That is 2 or more, if the descent has ended.
  double slope = 0;
  double curve = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    slope -= dot(rows[i].impulse, first_slip_[i]);
    curve += dot(rows[i].impulse, slip_of(trial_[rows[i].a], trial_[rows[i].b], rows[i].normal) - first_slip_[i]);
  }
  const double scale = curve > 0 ? std::clamp(2 * slope / curve, 0.0, 1 + rebound) : 1 + rebound;

  for (Row& row : rows) {
    row.impulse = scale * row.impulse;
    rub(bodies[row.a], bodies[row.b], row.normal, row.impulse);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Row& row = rows[i];
    row.loss = -dot(row.impulse, first_slip_[i] + slip_of(bodies[row.a], bodies[row.b], row.normal)) / 2;
  }
}

}  // namespace carom::hard
