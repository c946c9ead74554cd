#pragma once

#include <functional>
#include <string>
#include <vector>

#include "carom/scene.hpp"

// A scene's view, questions and ranges mention paths, which must follow when a thing is renamed or taken away.

namespace carom {

/// The paths in braces in a question's text.
std::vector<std::string> holes_in(const std::string& text);

/// Makes the mentions of a thing use its new name.
void rename_mentions(Scene& scene, const std::string& old_name, const std::string& name);

/// Drops each slider, graph, question and range that needs a path that is lost.
void drop_mentions(Scene& scene, const std::function<bool(const std::string& path)>& is_lost);

}  // namespace carom
