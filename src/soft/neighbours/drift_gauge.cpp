#include "soft/neighbours/drift_gauge.hpp"

#include <algorithm>

namespace carom::soft {

void DriftGauge::reset(const Box& box, double skin, Index slots) {
  constexpr double counts_per_turn = 0x1p16;
  const double turn = 4 * range * skin;
  readable_ = infinity;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const double period = box.period[axis];
    unit_[axis] = (period > 0 ? period / std::ceil(period / turn) : turn) / counts_per_turn;
    per_unit_[axis] = 1 / unit_[axis];
    readable_ = std::min(readable_, 0x1p50 * unit_[axis]);
  }
  marks_.resize(slots);
}

double DriftGauge::farthest(const Particles& particles, Index first, Index end) const {
  double most = 0;
  for (Index slot = first; slot < end; ++slot) {
    const Vec& position = particles.place[slot].position;
    const Reading now = reading_of(position);
    const auto along = [&](int axis) {
      return unit_[axis] * static_cast<std::int16_t>(now[axis] - marks_[slot][axis]);
    };
    most = std::max(most, squared(Vec{along(0), along(1), along(2)}));
    if (!(largest_component(position) < readable_)) most = infinity;
  }
  return std::sqrt(most) + norm(unit_);
}

}  // namespace carom::soft
