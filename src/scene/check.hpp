#pragma once

#include "carom/scene.hpp"

namespace carom {

/// Names whatever is unnamed, and refuses a scene whose keys are missing, out of range or at odds with each other.
/// Faults that only show once bodies are placed are found by the world.
void check_scene(Scene& scene);

/// The material of that name. "default" and "wall" exist without being declared. Null if there is none.
const Material* find_material(const Scene& scene, const std::string& name);

}  // namespace carom
