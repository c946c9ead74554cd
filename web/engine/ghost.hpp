#pragma once

#include <chrono>
#include <optional>

#include "carom/timeline.hpp"

namespace carom::lab {

/// The same run under the other contact model. It sets out when it is summoned, and again at each edit, and it goes
/// back in time with the run.
class Ghost {
 public:
  explicit Ghost(double time) : summoned_(time) {}

  /// Moves toward the run's present until the deadline. Throws Error if it cannot go on.
  void follow(const Timeline& run, std::chrono::steady_clock::time_point deadline);
  /// The run has been changed.
  void forget() { own_.reset(); }

  /// Null while it lags.
  [[nodiscard]] const Simulation* beside(const Timeline& run) const;

 private:
  double summoned_;
  std::uint64_t edits_ = 0;  ///< of the run, when it set out
  std::optional<Timeline> own_;
};

}  // namespace carom::lab
