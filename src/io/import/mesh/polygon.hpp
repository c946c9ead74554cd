#pragma once

#include <vector>

#include "carom/scene.hpp"

namespace carom {

/// Adds the triangles that cover a polygon, convex or not. False if its edges cross.
bool triangulate(const std::vector<Vec>& corners, std::vector<Triangle>& triangles);

}  // namespace carom
