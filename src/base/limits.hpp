#pragma once

#include <cstddef>

// What Carom accepts. docs/scenes.md states each of these.

namespace carom::limits {

constexpr int newest_format = 1;
constexpr std::size_t scene_bytes = std::size_t{16} << 20U;
constexpr int nesting = 16;
constexpr std::size_t name_bytes = 200;
constexpr std::size_t walls = 1000;
constexpr std::size_t joints = 10'000;
constexpr std::size_t stages = 1000;
constexpr std::size_t waypoints = 5'000'000;
constexpr std::size_t vertices = 200;               ///< of one outline
constexpr std::size_t clump_spheres = 1000;         ///< of one clump
constexpr std::size_t triangles = 5'000'000;        ///< in one mesh
constexpr std::size_t tiles = 1'000'000;            ///< that `refine` may add to one wall
constexpr std::size_t contact_materials = 250;      ///< that are named in pairs, or have moduli
constexpr std::size_t bonds_per_body = 100;         ///< on average
constexpr std::size_t shape_triangles = 1'000'000;  ///< in a mesh that is filled with spheres
constexpr double range_steps = 1e6;
constexpr double bodies = 1e8;

/// Attraction is summed over all pairs, and under hard contacts each pair needs its own Taylor series.
constexpr std::size_t attracting_bodies_hard = 500;
constexpr std::size_t attracting_bodies_soft = 20'000;

/// Room for any system of units. A run whose products overflow all the same stops with a message.
constexpr double largest_number = 1e50;
constexpr double smallest_positive = 1e-50;

}  // namespace carom::limits
