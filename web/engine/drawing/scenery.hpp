#pragma once

#include "../messages.hpp"

// The box, walls, sinks, probes and the regions of pouring, as web/src/protocol.ts describes them.

namespace carom::lab {

bool has_moving_box(const Scene& scene);
Json box_of(const Layout& layout);
bool have_same_shapes(const std::vector<Layout::Wall>& some, const std::vector<Layout::Wall>& others);
Json shapes_of(const std::vector<Layout::Wall>& walls);
Json poses_of(const Simulation& simulation, std::size_t wall_count);
/// The control points of arcs and splines.
Json curves_of(const Scene& scene);
Json sinks_of(const Scene& scene);
Json probes_of(const Layout& layout);
Json inlets_of(const Scene& scene);

}  // namespace carom::lab
