#pragma once

#include <vector>

#include "math/polynomial.hpp"

// The two ways to find the instant at which a gap closes. Both take the gap as a polynomial in s.

namespace carom::hard {

/// Readies a gap that may start at zero, and returns the s from which to search.
///
/// A gap that clearly opens is searched from where it has cleared `blur`. Any other is treated as `blur` wide, so its
/// next event comes when it has really closed by that much. Time therefore always moves on, whatever rounding does.
double clear_start(Polynomial& gap, double blur, double end);

/// The delays until the end of the step that `now` is in, and until one search gives up.
struct BisectSteps {
  double first;
  double horizon;

  BisectSteps(double now, double step)
      : first(step - std::clamp(now - step * std::floor(now / step), 0.0, step)), horizon(first + 32 * step) {}
};

/// Steps from `from` to `end`, first by `first_step` and then by `step`, until the gap has closed or is closed at its
/// narrowest within a step. Then backs up, and halves its way to the last s before contact. Infinity if it stays open.
/// `probes`, if not null, receives each s at which the gap was tested.
double bisect_to_contact(const Polynomial& gap, double from, double end, double first_step, double step,
                         std::vector<double>* probes);

}  // namespace carom::hard
