#pragma once

#include "../messages.hpp"

// Joints, as web/src/protocol.ts describes them.

namespace carom::lab {

/// Adds the corners of the rods, ropes, pins and welds to `numbers`, and notes in `ends` where each part ends.
void pack_joints(const Simulation& simulation, std::vector<double>& numbers, Json& ends);

/// For each body that hangs from something fixed, the region that it can swing through.
Json swings_of(const Simulation& simulation, const Layout& layout);

}  // namespace carom::lab
