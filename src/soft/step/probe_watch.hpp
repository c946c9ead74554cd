#pragma once

#include "soft/step/step_plan.hpp"

// Tallies the bodies that go in and out of the probes. A block keeps a list of its few bodies that are near a probe's
// surface, and looks at one only when it could have reached that. Like the lists of pairs, this is only a cache.

namespace carom::soft {

/// Just before a block moves.
void watch_probes(const StepPlan& plan, Block& block);

/// Just after, when none of its bodies has gone farther than `stride` against the flow.
void tally_crossings(const StepPlan& plan, double stride, Block& block, StepTally& tally);

}  // namespace carom::soft
