#pragma once

#include <array>
#include <span>

#include "hard/motion/trajectories.hpp"

// The loop that a gas spends its time in. It is Forecaster::free_flight_contact, for several neighbours at once.

namespace carom::hard {

/// What to add to a position to get each of its periodic images.
struct ImageShifts {
  struct alignas(32) Shift {
    Vec by;
    double unused = 0;
  };
  std::array<Shift, 27> of_image;

  explicit ImageShifts(const Box& box);
};

/// What a body in free flight sees of the bodies around it.
struct Outlook {
  bool is_valid = false;  ///< they are all in free flight too
  double delay = infinity;
  Neighbour first;  ///< that it will hit
  int close = 0;    ///< how many have no room to speak of
};

/// `others` are bodies, not walls. Every width of vector gives the same bits.
Outlook scan(const Trajectories& trajectories, const ImageShifts& shifts, Index body, std::span<const Neighbour> others,
             const Precise& now);

}  // namespace carom::hard
