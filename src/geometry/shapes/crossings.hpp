#pragma once

#include <optional>
#include <vector>

#include "geometry/shapes/outline.hpp"

namespace carom {

/// Adds the points, two at most, at which two edges cross. Where they only touch, rounding decides.
void add_crossings(const Edge& a, const Edge& b, std::vector<Vec>& points);

/// A place where a closed chain of edges crosses itself, or comes nearer to itself than `tolerance`.
std::optional<Vec> self_contact(const std::vector<Edge>& edges, double tolerance);

}  // namespace carom
