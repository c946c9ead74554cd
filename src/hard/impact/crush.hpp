#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "hard/impact/impact_log.hpp"

namespace carom::hard {

/// Stops the run because a wall leaves a body no room.
[[noreturn]] void report_crush(const Trajectories& trajectories, Index wall, Index body, const Precise& now);

/// How fast a wall moves toward the body of a constraint. Zero for anything else.
double advance_on(const Trajectories& trajectories, const Constraint& constraint);

/// Stops the run because no impulses can meet these constraints: a wall crushes a body, or they contradict each other.
[[noreturn]] void report_no_room(const Trajectories& trajectories, std::span<const Constraint> constraints,
                                 const Precise& now, Index body);
/// Reports a crush if a wall advances on any of them.
void report_any_crush(const Trajectories& trajectories, std::span<const Constraint> constraints, const Precise& now);

/// Notices a piston that is heading for a crush. Elastic bodies bounce ever faster before it, so the crush itself is
/// endlessly many impacts away: each doubling of their number takes half the time of the last, and the work quadruples.
class CrushWatch {
 public:
  CrushWatch(const Surfaces& surfaces, const Ledger& ledger);

  /// Throws RunError if the impacts will pile up before the time `goal`. `body` is one that has just had an impact.
  void check(const Trajectories& trajectories, const Ledger& ledger, Index body, const Precise& now, double goal) {
    if (ledger.collisions - first_count_ >= next_count_) take_reading(trajectories, ledger, body, now, goal);
  }

  /// To be read, it must have been made with the same surfaces.
  void transfer(Archive& archive);

 private:
  struct Reading {
    Precise time;
    double work = 0;
  };

  void take_reading(const Trajectories& trajectories, const Ledger& ledger, Index body, const Precise& now,
                    double goal);

  std::uint64_t first_count_;
  std::uint64_t next_count_;
  double first_work_;
  double first_energy_ = 0;            ///< in play at the first reading
  std::array<Reading, 4> readings_{};  ///< at the last doublings, oldest first
};

}  // namespace carom::hard
