#pragma once

#include <deque>
#include <vector>

#include "carom/ride.hpp"

namespace carom::lab {

/// Finds the instants at which a normal force or a joint's force jumps or ends with no collision to show it: where an
/// arc begins, a rope goes slack, or a body takes off.
class Jumps {
 public:
  /// Looks ahead from the latest moment that has been run, by way of the sorted `stops`, as far as `end`. Returns the
  /// times on both sides of each jump, which are within `precision` of each other.
  std::vector<double> scout(const Simulation& now, std::vector<double> stops, double end, double precision);

  /// Drops what is known from `time` on.
  void forget_from(double time);
  /// The last moment of contact before the latest take-off up to `time`. Null if none is known.
  [[nodiscard]] const Ride* take_off_before(double time) const;

 private:
  void note_take_off(const Simulation& simulation, std::size_t body);

  std::deque<Ride> take_offs_;
};

}  // namespace carom::lab
