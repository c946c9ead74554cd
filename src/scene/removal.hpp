#pragma once

#include <string>

#include "carom/scene.hpp"

namespace carom {

/// Takes away a listed body, a wall, a spring or a joint, with the springs and joints on it and every mention of those.
void remove_thing(Scene& scene, const std::string& name);

/// The same, and also its shape, its material and that material's pairs, unless something else has them too.
void remove_with_belongings(Scene& scene, const std::string& name);

}  // namespace carom
