#pragma once

#include <string>
#include <vector>

#include "carom/simulation.hpp"

// What files and pictures ask of a layout's looks.

namespace carom {

inline const Layout::Look& look_of(const Layout& layout, std::size_t body) {
  return layout.looks[layout.look_of[body]];
}

/// Outlines or clumps.
bool has_shapes(const Layout& layout);

/// As the key `shape` has it.
std::string shape_name_of(const Layout::Look& look);

/// Where the points of a body's outline are now. A round one has none.
std::vector<Vec> placed_outline(const Layout::Look& look, const BodyState& body);

/// Where the spheres of a clump are now. Any other body has none.
std::vector<ClumpSphere> placed_spheres(const Layout::Look& look, const BodyState& body);

/// As the column `broke` has it: empty for a collision.
inline const char* word_for(Breakage breakage) {
  return std::array{"", "tension", "shear"}.at(static_cast<std::size_t>(breakage));
}

/// As the column `kind` has it.
inline const char* word_for(ContactPoint::Kind kind) { return std::array{"contact", "bond", "weld"}.at(kind); }

/// A [[body]] that starts as this one is now.
Body table_of_body(const Simulation& simulation, const Layout& layout, std::size_t index);

/// A scene adds the flow of its box to the velocities that it gives.
Vec velocity_against_flow(const Layout& layout, const BodyState& body);

}  // namespace carom
