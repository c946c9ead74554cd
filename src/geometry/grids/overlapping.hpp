#pragma once

#include <span>

#include "geometry/grids/sphere_grid.hpp"

namespace carom {

/// Moves to the front of `ids`, in order, the spheres that overlap `probe` or its periodic images, and some that miss
/// by rounding. All are inside the box. Returns how many.
std::size_t keep_overlapping(const SphereGrid::Sphere* spheres, const SphereGrid::Sphere& probe, const Vec& period,
                             std::span<Index> ids);

}  // namespace carom
