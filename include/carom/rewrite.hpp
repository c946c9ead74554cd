#pragma once

#include <string>
#include <string_view>

#include "carom/scene.hpp"

// Changing the text of a scene in place, so that its comments and layout stay. Both throw InputError if a text cannot
// be read.

namespace carom {

/// The text, changed no more than it takes to give `wanted`.
std::string rewrite_scene(std::string_view text, Scene wanted);
/// The same but quicker, for a caller who has the scene that the text gives now, as a `Simulation` holds it.
std::string rewrite_scene(std::string_view text, Scene present, Scene wanted);

/// `into`, with the changes that lead from `from` to `to`. Where both have changed a key, `to` has its way.
std::string merge_scenes(std::string_view into, std::string_view from, std::string_view to);

}  // namespace carom
