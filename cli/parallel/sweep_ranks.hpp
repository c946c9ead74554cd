#pragma once

#include "carom/ranks.hpp"
#include "cli/parallel/sweep_pool.hpp"

// A sweep on several ranks. Each has a pool for every so-manyth run, and they meet in rounds to hand in their rows.

namespace carom::cli {

/// What rank 0 dismisses the others with, so that they take up the same command line.
constexpr const char* call_to_sweep = "sweep";

/// Each rank reads the scene for itself, and one machine may have an old copy. This would then differ.
std::string fingerprint_of(const Sweep& sweep, const std::string& source);

/// Rank 0's side.
class SweepRounds {
 public:
  SweepRounds(Ranks& ranks, SweepPool& pool, const std::string& fingerprint);
  SweepRounds(const SweepRounds&) = delete;
  SweepRounds(SweepRounds&&) = delete;
  SweepRounds& operator=(const SweepRounds&) = delete;
  SweepRounds& operator=(SweepRounds&&) = delete;
  ~SweepRounds();

  /// The rows that all ranks have finished since the last call. It takes a moment.
  SweepRows collect();
  /// Dismisses all pools, and returns their last rows.
  SweepRows finish();

 private:
  SweepRows hold_round(bool is_last);

  Ranks& ranks_;
  SweepPool& pool_;
  bool is_over_ = false;
};

/// The other ranks' side. It returns after the last round.
void attend_rounds(Ranks& ranks, SweepPool& pool, const std::string& fingerprint);

/// Gives every rank the rows of rank 0.
void broadcast(Ranks& ranks, SweepRows& rows);

}  // namespace carom::cli
