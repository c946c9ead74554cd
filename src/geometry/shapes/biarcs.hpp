#pragma once

#include <vector>

#include "geometry/shapes/outline.hpp"
#include "geometry/walls/curve.hpp"

namespace carom {

/// A cubic as arcs that join smoothly, and keep within `tolerance` of it. Their normals point to its right.
std::vector<Edge> biarcs_along(const Curve& cubic, double tolerance);

}  // namespace carom
