#pragma once

#include "soft/box/box_step.hpp"
#include "soft/box/box_tally.hpp"
#include "soft/box/servo.hpp"
#include "soft/settings.hpp"

namespace carom::soft {

struct StepTally;

/// The box as it now is, and the stress in it. The stress is taken once in some steps and held until the next time,
/// which costs a run next to nothing.
class PeriodicBox {
 public:
  explicit PeriodicBox(const World& world);

  [[nodiscard]] const Box& now() const { return box_; }
  [[nodiscard]] const Grains& grains() const { return grains_; }
  [[nodiscard]] bool moves() const { return moves_; }
  [[nodiscard]] bool has_volume() const { return has_volume_; }
  /// Whether the stress leaves out the motion of all bodies together.
  [[nodiscard]] bool nets_drift() const { return nets_drift_; }
  /// As it was last taken.
  [[nodiscard]] Dyad stress() const { return 1 / box_.periodic_volume() * moment_; }

  /// `number` counts the steps from 0.
  void plan(const World& world, const Settings& settings, std::uint64_t number, double last_step, double length,
            BoxStep& step) const;
  /// Books a step's stress, virial and work, and moves the box. `ties` is the part of springs and joints.
  void follow(const World& world, const Settings& settings, const BoxStep& step, const StepTally& tally,
              const Dyad& ties, Ledger& ledger);

  /// Throws RunError if the box is too small for its bodies, or past all bounds. Contacts act across `range`.
  void check_size(double time, double range) const;

  /// Its sections of a checkpoint.
  void transfer(Archive& archive, const World& world);

 private:
  void take_sample(const StressTally& tally, const Dyad& ties);
  void adjust_sides(const World& world, const Settings& settings, double interval, const StepTally& tally);

  Box box_;
  Grains grains_;
  bool moves_;
  bool has_volume_;
  bool nets_drift_;
  std::uint64_t steps_per_sample_;
  Servo servo_;

  // Of the last sample.
  Dyad moment_;       ///< stress x volume
  double drift_ = 0;  ///< momentum^2 / mass, if that is left out
  double bodies_ = 0;
};

}  // namespace carom::soft
