#pragma once

#include <chrono>

#include "commands.hpp"

namespace carom::cli {

/// Writes a run's checkpoints when they are due. With no path it does nothing.
class Checkpointer {
 public:
  /// Throws InputError, with no file touched, if they could not be written or would overwrite something.
  Checkpointer(std::string path, Itinerary itinerary, const Simulation& simulation, const Outputs& outputs);

  /// The time at which the run must pause for the next one.
  [[nodiscard]] double next() const { return next_; }
  [[nodiscard]] bool is_due() const;
  void write(Recorder& recorder);

 private:
  using Clock = std::chrono::steady_clock;

  void plan_next();

  std::string path_;
  Itinerary itinerary_;
  const Simulation& simulation_;
  double next_ = 0;
  Clock::time_point written_;
  bool is_first_ = true;
};

}  // namespace carom::cli
