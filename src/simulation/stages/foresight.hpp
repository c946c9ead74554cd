#pragma once

#include "setup/build.hpp"

namespace carom {

/// The greatest stiffness that Carom would choose for any part of a run, from how it starts. It cannot be raised once
/// bodies rest on each other, so the first stage must already bear the loads of the last. 0 if none is to be chosen.
double stiffness_for_all_stages(const Scene& scene, const Setup& start, void (*while_placing)());

/// Refuses a scene whose loads are far beyond the stiffness that was chosen for the run that it starts from.
void check_inherited_stiffness(Scene scene, const Setup& start, void (*while_placing)());

}  // namespace carom
