#pragma once

#include "messages.hpp"

namespace carom::lab {

/// The edit for a `fire` request, whose thrusters are as strong as that body needs in this scene.
Edit burn_for(const Simulation& simulation, const Json& request);

/// The thrusts and torques that act now, for drawing.
Json thrusts_of(const Simulation& simulation);

}  // namespace carom::lab
