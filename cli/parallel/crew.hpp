#pragma once

#include <functional>

#include "cli/commands/commands.hpp"
#include "cli/parallel/sweep_pool.hpp"

namespace carom::cli {

/// All the threads and ranks that there are, for one sweep after another. Every rank makes the same calls.
class Crew {
 public:
  explicit Crew(const SceneRequest& request);

  /// Whether this is the rank that speaks for all.
  [[nodiscard]] bool leads() const { return ranks_ == nullptr || ranks_->rank() == 0; }

  /// Makes the runs, unless it is interrupted. The leader's `take` is given the rows as they come, in any order.
  void run(const Sweep& sweep, const std::function<void(SweepRows)>& take);
  /// Gives every rank the leader's rows.
  void share(SweepRows& rows);

 private:
  Ranks* ranks_;
  Options options_;
  std::string source_;
  bool has_called_ = false;  ///< the other ranks to this command
};

}  // namespace carom::cli
