#pragma once

#include <string>

#include "carom/scene.hpp"

namespace carom {

/// The material that a file's type stands for, in any letter case; null if there is none. Refuses a tie.
const Material* material_of_type(const Scene& scene, const std::string& type);

}  // namespace carom
