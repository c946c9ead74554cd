#include "soft/box/periodic_box.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "carom/error.hpp"
#include "scene/names.hpp"
#include "soft/step/step_tally.hpp"
#include "world/forces.hpp"
#include "world/saving.hpp"

namespace carom::soft {
namespace {

/// A few bodies have few collisions to average over, so none is skipped. The other two are primes, to fall in with no
/// vibration, and a box under pressure needs the shorter.
std::uint64_t steps_per_sample_in(const World& world) {
  constexpr Index few = 32;
  if (world.size() <= few) return 1;
  return world.deformation.moves() ? 17 : 47;
}

}  // namespace

PeriodicBox::PeriodicBox(const World& world)
    : box_(world.box),
      grains_(world.box.any_periodic() ? Grains(world) : Grains()),
      moves_(world.deformation.moves()),
      has_volume_(world.box.periodic_volume() > 0),
      nets_drift_(has_volume_ && (moves_ || !has_obstacles(world))),
      steps_per_sample_(steps_per_sample_in(world)) {}

void PeriodicBox::plan(const World& world, const Settings& settings, std::uint64_t number, double last_step,
                       double length, BoxStep& step) const {
  step.samples = has_volume_ && (number % steps_per_sample_ == 0 || length == 0);
  step.last_step = last_step;
  step.step = length;
  step.interval = static_cast<double>(steps_per_sample_) * settings.step;
  if (moves_) step.move(box_, servo_.rates(world.deformation));
}

void PeriodicBox::take_sample(const StressTally& tally, const Dyad& ties) {
  const double mass = tally.mass.value();
  const Dyad drift = nets_drift_ && mass > 0 ? Dyad::square(1 / mass, tally.momentum.value()) : Dyad{};
  moment_ = tally.virial.value() + ties + (tally.flux.value() - drift);
  drift_ = drift.trace();
  bodies_ = tally.bodies.value();
}

void PeriodicBox::adjust_sides(const World& world, const Settings& settings, double interval, const StepTally& tally) {
  const StressTally& sums = tally.box.stress;
  const double volume = box_.periodic_volume();
  const double resistance =
      most_resistance(settings.laws, grains_, tally.contacts.deepest, settings.has_welds, interval);
  servo_.read(world.deformation, grains_,
              {stress().diagonal(), (sums.flux.value().trace() - drift_) / (world.dimensions * volume),
               (resistance * sums.spans.value() + sums.beams.value()) / volume, interval});
}

void PeriodicBox::follow(const World& world, const Settings& settings, const BoxStep& step, const StepTally& tally,
                         const Dyad& ties, Ledger& ledger) {
  const double kick = (step.last_step + step.step) / 2;
  BoxAccount& account = ledger.box;
  if (step.samples) take_sample(tally.box.stress, ties);
  if (has_volume_) {
    // The books are kept for the volume of the world's box. Drift follows the common motion in one that is still.
    const double scale = moves_ ? world.box.periodic_volume() / box_.periodic_volume() : 1;
    const double twice_kinetic = tally.motion.twice_kinetic.value() - (moves_ ? drift_ : 0);
    ledger.virial += kick * scale * tally.contacts.virial.value();
    ledger.virial += step.last_step * scale * twice_kinetic;
    account.moment += kick * scale * moment_;
    account.twice_kinetic += step.last_step * twice_kinetic;
    account.bodies += kick * bodies_;
  }
  if (!moves_) return;
  ledger.work += tally.box.flow.side_work.value() + tally.box.flow.work.value();
  ledger.receive(tally.box.flow.impulse.value());
  account.strain = account.strain + step.step * servo_.rates(world.deformation);
  if (step.samples && world.deformation.pressure != Vec{}) adjust_sides(world, settings, step.interval, tally);
  box_ = step.next;
}

void PeriodicBox::check_size(double time, double range) const {
  for (int axis = 0; axis < box_.dimensions; ++axis) {
    const double side = box_.period[axis];
    const bool slides = axis == 1 && (box_.shift != 0 || box_.flow.shear != 0);
    const double shortest = slides ? sheared_headroom * grains_.shortest_side() + 2 * range : grains_.shortest_side();
    if (side == 0 || (side > shortest && side < limits::largest_number)) continue;
    if (side > shortest) {
      throw RunError(
          fmt::format("at time {:.6g}, the box has grown past {:g} along {}. Lower world.strain_rate, or stop "
                      "sooner.",
                      time, limits::largest_number, axis_letters[axis]));
    }
    throw RunError(fmt::format(
        "at time {:.6g}, the periodic side along {} has shrunk to {:.4g}, and it must stay longer than about the two "
        "largest diameters together. Start with a larger box and more bodies, or stop sooner.",
        time, axis_letters[axis], side));
  }
}

void PeriodicBox::transfer(Archive& archive, const World& world) {
  if (moves_) {
    archive.section({"FLOW", 1}, [&] {
      transfer_sides(archive, box_);
      archive.finite(box_.flow.stretch, box_.flow.shear);
      servo_.transfer(archive);
      for (int axis = 0; axis < 3; ++axis) archive.require((box_.period[axis] > 0) == (world.box.period[axis] > 0));
    });
  }
  if (!has_volume_) return;
  archive.section({"held", 1}, [&] {
    carom::transfer(archive, moment_);
    archive(drift_, bodies_);
  });
}

}  // namespace carom::soft
