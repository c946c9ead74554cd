#include "io/fit/landscape.hpp"

namespace carom {
namespace {

/// The misses near a point, to first order.
class LinearMisses {
 public:
  LinearMisses(const std::vector<Aim>& aims, const Shares& point, const std::vector<bool>& is_held)
      : slopes_(point.size(), std::vector<double>(aims.size())), downhill_(point.size()) {
    std::vector<double> misses;
    misses.reserve(aims.size());
    for (const Aim& aim : aims) misses.push_back(aim.miss(point));
    for (std::size_t i = 0; i < point.size(); ++i) {
      if (is_held[i]) continue;
      constexpr double nudge = 2e-4;
      Shares above = point;
      Shares below = point;
      above[i] += nudge;
      below[i] -= nudge;
      for (std::size_t k = 0; k < aims.size(); ++k)
        slopes_[i][k] = (aims[k].miss(above) - aims[k].miss(below)) / (2 * nudge);
      downhill_[i] = -product(slopes_[i], misses);
      // One that presses against its bound stays there.
      if (point[i] != (downhill_[i] > 0 ? 1 : 0)) continue;
      slopes_[i].assign(aims.size(), 0);
      downhill_[i] = 0;
    }
  }

  /// Levenberg's: (Jᵀ J + λ) step = −Jᵀ r, where λ is `damping` times the trace.
  [[nodiscard]] Shares step(double damping) const {
    double lambda = 1e-100;
    for (const std::vector<double>& column : slopes_) lambda += damping * product(column, column);
    Cholesky normal;
    for (std::size_t i = 0; i < slopes_.size(); ++i) {
      std::vector<double> row(i);
      for (std::size_t k = 0; k < i; ++k) row[k] = product(slopes_[i], slopes_[k]);
      normal.add(std::move(row), product(slopes_[i], slopes_[i]) + lambda, lambda);
    }
    return normal.solved(downhill_);
  }

 private:
  static double product(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  std::vector<std::vector<double>> slopes_;  ///< by unknown, and then by aim
  std::vector<double> downhill_;
};

}  // namespace

double Landscape::misfit(const Shares& point) const {
  double sum = 0;
  for (const Aim& aim : aims) sum += squared(aim.miss(point));
  return sum;
}

double Landscape::doubt(const Shares& point) const {
  double sum = 0;
  for (const Aim& aim : aims) sum += squared(aim.doubt(point));
  return sum;
}

double Landscape::hope(const Shares& point, double errors) const {
  double sum = 0;
  for (const Aim& aim : aims) sum += squared(std::max(std::abs(aim.miss(point)) - errors * aim.doubt(point), 0.0));
  return sum;
}

Shares Landscape::descend(Shares point, const std::vector<bool>& is_held) const {
  constexpr int most_steps = 40;
  double damping = 1e-4;
  double least = misfit(point);
  LinearMisses near(aims, point, is_held);
  for (int step = 0; step < most_steps && least > 1e-10 && damping < 1e4; ++step) {
    Shares trial = near.step(damping);
    for (std::size_t i = 0; i < point.size(); ++i) trial[i] = std::clamp(point[i] + trial[i], 0.0, 1.0);
    const double found = misfit(trial);
    if (!(found < least)) {
      damping *= 10;
      continue;
    }
    const bool has_stalled = found > (1 - 1e-6) * least;
    point = std::move(trial);
    if (has_stalled) break;
    least = found;
    damping = std::max(damping / 10, 1e-10);
    near = LinearMisses(aims, point, is_held);
  }
  return point;
}

double Landscape::reach(Shares point, std::size_t unknown, double bound, double most, bool holds_others) const {
  constexpr int halvings = 16;
  std::vector<bool> is_held(point.size(), holds_others);
  is_held[unknown] = true;
  const auto moves_to = [&](double share) {
    Shares trial = point;
    trial[unknown] = share;
    if (!holds_others) trial = descend(std::move(trial), is_held);
    if (misfit(trial) > most) return false;
    point = std::move(trial);
    return true;
  };
  // The strides grow from small ones, so as not to leap over a hill into the next valley.
  double stride = (bound - point[unknown]) / 1024;
  while (std::abs(stride) < std::abs(bound - point[unknown]) && moves_to(point[unknown] + stride)) stride *= 2;
  if (std::abs(stride) >= std::abs(bound - point[unknown])) {
    if (moves_to(bound)) return bound;
    stride = bound - point[unknown];
  }
  for (int halving = 0; halving < halvings; ++halving) moves_to(point[unknown] + (stride /= 2));
  return point[unknown];
}

}  // namespace carom
