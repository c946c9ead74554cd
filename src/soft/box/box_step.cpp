#include "soft/box/box_step.hpp"

namespace carom::soft {
namespace {

/// G = (exp(L h) - 1) / h, by its series. A step strains the box very little.
Flow mean_over(const Flow& rates, double h) {
  Flow mean;
  for (int axis = 0; axis < 3; ++axis) {
    const double strain = h * rates.stretch[axis];
    mean.stretch[axis] = rates.stretch[axis] * (1 + strain / 2 * (1 + strain / 3 * (1 + strain / 4)));
  }
  mean.shear = rates.shear * (1 + h / 2 * (rates.stretch.x + rates.stretch.y));
  return mean;
}

/// G (1 + G h)^-1: the same velocities, by the positions that they lead to.
Flow seen_from_end(const Flow& flow, double h) {
  Flow seen;
  for (int axis = 0; axis < 3; ++axis) seen.stretch[axis] = flow.stretch[axis] / (1 + h * flow.stretch[axis]);
  seen.shear = flow.shear * (1 - h * seen.stretch.x) / (1 + h * flow.stretch.y);
  return seen;
}

}  // namespace

void BoxStep::move(const Box& box, const Flow& rates) {
  moves = true;
  centre = box.centre();
  behind = box.flow;
  ahead = mean_over(rates, step);
  swept = last_step / 2 * behind + step / 2 * ahead;

  next = box;
  next.flow = seen_from_end(ahead, step);
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const double growth = step * ahead.stretch[axis] * box.period[axis];
    if (growth == 0) continue;
    next.period[axis] += growth;
    next.low[axis] = centre[axis] - next.period[axis] / 2;
    next.high[axis] = centre[axis] + next.period[axis] / 2;
  }
  next.set_shift(box.shift + step * ahead.over({box.shift, box.period.y}).x);
}

}  // namespace carom::soft
