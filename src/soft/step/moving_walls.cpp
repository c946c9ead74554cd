#include "soft/step/stepper.hpp"

// The walls' part in a step. A loaded wall is kicked and drifted like a body, on every rank, by the exact sum of the
// forces on it.

namespace carom::soft {

void Stepper::pose_wall(Index index, double time, double length) {
  const WallMotion& motion = world_->walls[index].motion;
  const double last_step = progress_.last_step;
  WallNow& now = progress_.walls[index];
  now.pose = motion.pose_at(time);
  now.midway = motion.pose_at(time - last_step / 2);
  if (motion.table) {
    // A table may turn within a step, so its velocities are the means that move the wall as far as it goes.
    now.pose.velocity += motion.mean_table_velocity(time - last_step, time + length) - motion.table_velocity(time);
    now.midway.velocity +=
        motion.mean_table_velocity(time - last_step, time) - motion.table_velocity(time - last_step / 2);
  }
  if (!motion.load.acts()) return;
  const Slide& slide = progress_.slides[index];
  now.pose.shift += slide.travel * motion.load.way;
  now.midway.shift += (slide.travel - last_step / 2 * slide.speed) * motion.load.way;
  now.midway.velocity += slide.speed * motion.load.way;
}

void Stepper::slide_walls(const StepPlan& plan, const StepTally& tally) {
  double farthest = 0;
  for (const Index index : changing_walls_) {
    const WallMotion& motion = world_->walls[index].motion;
    const SlidingLoad& load = motion.load;
    if (!load.acts() || plan.time < motion.start) continue;
    Slide& slide = progress_.slides[index];
    Ledger& ledger = progress_.ledger;
    if (!progress_.walls[index].exists) {
      ledger.work += -load.mass * squared(std::exchange(slide.speed, 0)) / 2;
      continue;
    }
    const bool is_let_go = slide.travel == 0 && slide.speed == 0 && plan.time - plan.last_step() < motion.start;
    if (is_let_go) {
      slide.speed = load.launch;
      ledger.work += load.mass * squared(load.launch) / 2;
    }
    const double kick = is_let_go ? plan.moving.step / 2 : plan.kick();
    const double resistance = dot(load.way, tally.walls[index].force.value());
    const double change = kick * (load.force - resistance) / load.mass;
    ledger.walls[index].work += kick * resistance * (slide.speed + change / 2);
    slide.speed += change;
    const double stride = plan.moving.step * slide.speed;
    slide.travel += stride;
    ledger.work += load.force * stride;
    farthest = std::max(farthest, std::abs(stride));
  }
  lists_.note_slide(farthest);
}

void Stepper::gauge_walls(const StepPlan& plan) {
  std::vector<WallSample>& samples = workers_[0].tally.wall_samples;
  for (std::size_t member = 1; member < workers_.size(); ++member) {
    const std::vector<WallSample>& more = workers_[member].tally.wall_samples;
    samples.insert(samples.end(), more.begin(), more.end());
  }
  samples = comm_.share(std::move(samples));
  wall_gauge_.book(*world_, samples, plan.kick(), progress_.ledger);
  for (Worker& worker : workers_) worker.tally.wall_samples.clear();
}

}  // namespace carom::soft
