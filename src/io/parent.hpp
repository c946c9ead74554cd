#pragma once

#include "carom/scene.hpp"

namespace carom {

/// Reads the checkpoint that `run.from` names, if any, into `Scene::parent`. Throws InputError.
void load_parent(Scene& scene);

}  // namespace carom
