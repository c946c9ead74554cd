#pragma once

#include "../messages.hpp"

// Walls, sinks and the regions of pouring, as web/src/protocol.ts describes them.

namespace carom::lab {

bool have_same_shapes(const std::vector<Layout::Wall>& some, const std::vector<Layout::Wall>& others);
Json shapes_of(const std::vector<Layout::Wall>& walls);
Json poses_of(const Simulation& simulation, std::size_t wall_count);
/// The control points of arcs and splines.
Json curves_of(const Scene& scene);
Json sinks_of(const Scene& scene);
Json inlets_of(const Scene& scene);

}  // namespace carom::lab
