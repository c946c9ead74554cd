#pragma once

#include <nlohmann/json.hpp>

#include "carom/console.hpp"
#include "jumps.hpp"

// The engine's side of web/src/protocol.ts.

namespace carom::lab {

using Json = nlohmann::json;

Json json_of(const Vec& vector);
Json json_of(const Value& value);
/// The point by which a request or an edit holds a body: its centre, if it gives none.
Vec point_in(const Json& edit);

/// All but `swings`, `belts`, `hasSpin` and `columns`.
Json setting_of(const Simulation& simulation, const Layout& layout);
Json summary_of(const Simulation& simulation);
/// The stages that have begun by the time `latest`, given when those that are over by then ended.
Json stages_of(const Scene& scene, const std::vector<double>& ends, double latest);
/// The sliders, with their values now and in the scene that is `planned` for the next start.
Json controls_of(const Simulation& simulation, const Scene& planned);
/// The two ends of each spring that acts. One that only pushes ends at its length, once it has let go.
Json springs_of(const Simulation& simulation);
/// What the mathematics of leaving a curve needs. Null for a scene that has no place for it.
Json riding_of(const Simulation& simulation, const Jumps& jumps);
Json names_of(const Simulation& simulation, const Json& bodies);
/// Each body's position, velocity, diameter, mass, presence, angle and inertia, one after another.
void pack_bodies(const Simulation& simulation, std::vector<double>& numbers);

/// The built-in scenes, after the given one if it is none of them.
Json gallery(const std::string& given);

}  // namespace carom::lab
