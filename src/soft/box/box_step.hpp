#pragma once

#include "geometry/box.hpp"

namespace carom::soft {

/// What a periodic box does in one step. Its edges leapfrog like bodies: `Box::flow` is half a step behind, and gives
/// the velocity of each image. Bodies get the same changes of velocity as the flow at their places, so no place in the
/// box differs from another (the SLLOD equations of Evans and Morriss, in the laboratory's velocities).
struct BoxStep {
  bool moves = false;
  bool samples = false;  ///< the stress is taken
  double last_step = 0;
  double step = 0;
  double interval = 0;  ///< from one sample to the next

  // Only if it moves.
  Vec centre;
  Flow behind;  ///< over the last step, and
  Flow ahead;   ///< over this one, both by the present positions
  Flow swept;   ///< the strain over the time for which this step's forces act
  Box next;

  /// Makes it the step of a box whose sides grow as exp(rate x time).
  void move(const Box& box, const Flow& rates);

  /// No body is carried faster than this, or differs by more from an image next to it.
  [[nodiscard]] double top_speed() const { return (behind.size() + ahead.size()) * 2 * norm(next.period); }
};

}  // namespace carom::soft
