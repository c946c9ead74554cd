#pragma once

#include "hard/impact/impact_log.hpp"
#include "hard/search/event_scheduler.hpp"

namespace carom::hard {

/// Carries out the usual event on a track without smooth forces, in which a block hits a wall or one other block and
/// touches nothing else, and predicts anew. In any other case it returns false, having changed nothing.
bool collide_alone_on_track(Trajectories& trajectories, EventScheduler& scheduler, ImpactLog& log, Index body,
                            Neighbour hit, const Precise& now);

}  // namespace carom::hard
