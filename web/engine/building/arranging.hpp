#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/scene.hpp"

// Putting the listed bodies of a checked scene where it can start.

namespace carom::lab {

struct Placing {
  Vec position;
  std::optional<double> angle;
  /// Under gravity, the body is set down on what lies no farther than this below it.
  double reach = 0;
};

/// A body on joints takes the others along, as far as those let it. A loose one stops clear of what is in its way.
void place(Scene& scene, std::size_t body, const Placing& placing);

/// Gives a rod or a rope a new length, which what hangs from it follows.
void set_length(Scene& scene, std::size_t joint, double length);

/// Meets the joints, and pushes bodies out of each other and the walls.
void clear_overlaps(Scene& scene);

/// What a body's table leaves to be worked out.
struct Standing {
  double mass = 0;
  double diameter = 0;
  std::string support;  ///< the wall that it lies on, if any
};

std::vector<Standing> standings_in(const Scene& scene);

}  // namespace carom::lab
