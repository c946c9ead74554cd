#include "world/solver.hpp"

#include <fmt/core.h>

#include "carom/error.hpp"

namespace carom {

void check_step_count(double span, double step) {
  if (span / step < 0x1p50) return;
  throw RunError(
      fmt::format("a time of {} is {:.2g} steps of {:.3g}, which no machine could take. Shorten the run, or "
                  "lengthen run.step; under soft contacts that takes a lower contact.stiffness.",
                  span, span / step, step));
}

}  // namespace carom
