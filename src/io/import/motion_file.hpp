#pragma once

#include <vector>

#include "carom/scene.hpp"
#include "io/files/line_reader.hpp"

namespace carom {

/// Reads a wall's table of time and displacement, laid out like any other table of numbers. Throws InputError.
std::vector<Waypoint> read_waypoints(LineReader& file, const Scene& scene);

}  // namespace carom
