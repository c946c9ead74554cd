#pragma once

#include <chrono>

#include "cli/commands/commands.hpp"

namespace carom::cli {

/// Whether two names lead to one file that exists.
bool is_same_file(const std::string& one, const std::string& other);

/// Writes a run's checkpoints when they are due. With no path it does nothing.
class Checkpointer {
 public:
  /// Throws InputError, with no file touched, if they could not be written or would overwrite something. They may
  /// replace the checkpoint that the run was `resumed_from`.
  Checkpointer(std::string path, Itinerary itinerary, const Simulation& simulation, const Outputs& outputs,
               const std::string& resumed_from);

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
  bool overwrites_;
  double next_ = 0;
  Clock::time_point written_;
  bool is_first_ = true;
};

}  // namespace carom::cli
