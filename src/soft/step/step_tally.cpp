#include "soft/step/step_tally.hpp"

#include <algorithm>
#include <cmath>

namespace carom::soft {
namespace {

/// Calls add(a, b) for each number that is a sum, and raise(a, b) for each that is a maximum.
template <class Add, class Raise>
void pair_up(StepTally& a, const StepTally& b, const Add& add, const Raise& raise) {
  const auto add_sum = [&](OrderlessSum& x, const OrderlessSum& y) {
    for (std::size_t k = 0; k < x.folds.size(); ++k) add(x.folds[k], y.folds[k]);
  };
  const auto add_vector = [&](OrderlessVec& x, const OrderlessVec& y) {
    for (const auto axis : {&OrderlessVec::x, &OrderlessVec::y, &OrderlessVec::z}) add_sum(x.*axis, y.*axis);
  };

  for (const auto sum : {&ContactTally::energy, &ContactTally::virial, &ContactTally::loss, &ContactTally::neck_loss,
                         &ContactTally::bridge_loss}) {
    add_sum(a.contacts.*sum, b.contacts.*sum);
  }
  for (const auto most : {&ContactTally::deepest, &ContactTally::deepest_share, &ContactTally::strongest}) {
    raise(a.contacts.*most, b.contacts.*most);
  }
  for (const auto sum : {&MotionTally::twice_kinetic, &MotionTally::momentum_size, &MotionTally::speed_squared}) {
    add_sum(a.motion.*sum, b.motion.*sum);
  }
  add_vector(a.motion.velocity, b.motion.velocity);
  add_sum(a.spin.twice_kinetic, b.spin.twice_kinetic);
  for (std::size_t wall = 0; wall < a.walls.size(); ++wall) {
    add_vector(a.walls[wall].force, b.walls[wall].force);
    add_sum(a.walls[wall].torque, b.walls[wall].torque);
    add_sum(a.walls[wall].belt_power, b.walls[wall].belt_power);
    raise(a.walls[wall].is_met, b.walls[wall].is_met);
  }
  add_vector(a.wrapped_moment, b.wrapped_moment);
  add_vector(a.on_fixed_bodies, b.on_fixed_bodies);
  add_vector(a.swirl, b.swirl);
  for (std::size_t fold = 0; fold < a.outer_torque.folds.size(); ++fold) {
    for (int axis = 0; axis < 3; ++axis)
      add(a.outer_torque.folds[fold].sum[axis], b.outer_torque.folds[fold].sum[axis]);
  }
  add_sum(a.uncovered, b.uncovered);
  if (a.box.has_flow) a.box.flow.pair_with(b.box.flow, add_sum);
  if (a.box.has_stress) a.box.stress.pair_with(b.box.stress, add_sum);
  for (std::size_t probe = 0; probe < a.probes.size(); ++probe) {
    add_sum(a.probes[probe].entered, b.probes[probe].entered);
    add_sum(a.probes[probe].left, b.probes[probe].left);
  }
  for (const auto count : {&StepCounts::pairs, &StepCounts::wall_contacts, &StepCounts::pairs_begun,
                           &StepCounts::wall_contacts_begun, &StepCounts::passings, &StepCounts::broken_bonds}) {
    add(a.counts.*count, b.counts.*count);
  }
  for (const auto most : {&StepCounts::top_speed_squared, &StepCounts::top_spin_squared, &StepCounts::top_sweep_squared,
                          &StepCounts::weld_gap, &StepCounts::loosest_weld, &StepCounts::bond_force_squared,
                          &StepCounts::bond_torque_squared}) {
    raise(a.counts.*most, b.counts.*most);
  }
}

}  // namespace

void StepTally::merge(const StepTally& other) {
  pair_up(
      *this, other, [](auto& total, auto more) { total += more; },
      [](auto& most, auto value) { most = std::max(most, value); });
}

void StepTally::merge(const Communicator& comm) {
  std::vector<double> sums;
  std::vector<double> maxima;
  const auto put_in = [](std::vector<double>& numbers) {
    return [&numbers](auto& /*same*/, auto value) { numbers.push_back(static_cast<double>(value)); };
  };
  const auto take_from = [](const double*& next) {
    return [&next](auto& number, auto was) { number = static_cast<decltype(was)>(*next++); };
  };
  pair_up(*this, *this, put_in(sums), put_in(maxima));
  // Ranks might not agree on the larger of NaN and a number.
  std::replace_if(maxima.begin(), maxima.end(), [](double most) { return std::isnan(most); }, infinity);
  comm.ranks().combine(sums, maxima);
  const double* next_sum = sums.data();
  const double* next_maximum = maxima.data();
  pair_up(*this, *this, take_from(next_sum), take_from(next_maximum));
}

}  // namespace carom::soft
