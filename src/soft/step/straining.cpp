#include "soft/step/stepper.hpp"

// How the stepper serves a periodic box that moves, or whose stress is taken.

namespace carom::soft {

void Stepper::plan_box(double length) {
  progress_.box.plan(*world_, settings_, progress_.steps, progress_.last_step, length, box_step_);
  if (box_step_.samples) ties_ = {};
}

void Stepper::start_box_tally(StepTally& tally) const {
  BoxTally& sums = tally.box;
  sums.has_flow = box_step_.moves;
  sums.has_stress = box_step_.samples;
  if (!sums.is_open()) return;
  const double mass = world_->free_mass;
  const double forces = particles_.grids.strongest_contact * world_->size();
  const double length = particles_.grids.largest_diameter;
  const double flow = box_step_.moves ? box_step_.top_speed() : 0;
  const double top = progress_.top_speed + flow;
  if (sums.has_flow) {
    const double kick = box_step_.last_step + box_step_.step;
    sums.flow = {OrderlessSum(forces * kick * flow), OrderlessSum((4 * mass * top + forces * kick) * flow),
                 OrderlessVec(4 * mass * flow)};
    tally.wrapped_moment = OrderlessVec(2 * mass * largest_component(box_step_.next.period));
  }
  if (!sums.has_stress) return;
  // There is room for many contacts on each body, and for long bonds.
  const double spans = 0x1p12 * world_->size() * squared(length);
  const double resistance = 4 * progress_.box.grains().heaviest * box_step_.interval / squared(settings_.step);
  sums.stress = {OrderlessDyad(forces * length),  OrderlessSum(spans),      OrderlessSum(spans * resistance),
                 OrderlessDyad(mass * top * top), OrderlessVec(mass * top), OrderlessSum(mass),
                 OrderlessSum(world_->size())};
}

/// Only the motion against the flow counts, and the flow's own difference between neighbours, so a large box needs new
/// lists no more often than a small one. A body that is held stands against the whole flow.
double Stepper::wearing_speed() const {
  if (!progress_.box.moves()) return progress_.top_speed;
  const Box& box = progress_.box.now();
  const double reach =
      fixed_bodies_.empty() ? (progress_.box.grains().widest + lists_.outer_reach()) / 2 : 2 * norm(box.period);
  return progress_.top_speed + 1.01 * box.flow.size() * reach;
}

}  // namespace carom::soft
