#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/scene.hpp"

// A key is idle if no value of it would change how the scene runs.

namespace carom {

/// A warning for each physical key that the scene gives and its contacts cannot honour. So that one scene serves both
/// models, a hard run keeps silent about what only says how stiff soft contacts are.
std::vector<std::string> idle_key_warnings(const Scene& scene);

/// Why the key at a path is idle, if it is, for whatever reason. It completes "PATH has no effect".
std::optional<std::string> why_idle(const Scene& scene, std::string_view path);

}  // namespace carom
