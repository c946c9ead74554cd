#pragma once

#include "hard/impact/impact_log.hpp"
#include "hard/rest/haste.hpp"
#include "hard/search/event_scheduler.hpp"

namespace carom::hard {

/// Carries out the usual event of a gas, in which two bodies in free flight hit each other and touch nothing else, and
/// predicts anew for both. In any other case it returns false, having changed nothing.
bool collide_alone(Trajectories& trajectories, EventScheduler& scheduler, Haste& haste, ImpactLog& log, Index body,
                   Neighbour hit, const Precise& now);

}  // namespace carom::hard
