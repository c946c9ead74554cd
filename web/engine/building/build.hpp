#pragma once

#include "../messages.hpp"

// Building a scene from the page. web/src/building/design.ts is the other side.

namespace carom::lab {

/// The scene that Restart starts, with every key of every table.
Json design_of(const Console& console);

/// What each [[pair]] is between: a material's one body or wall, or else the material.
Json pairs_of(const Scene& scene);

/// Makes a request's changes in its text, or else in the console's, and starts that. A refusal changes nothing.
void build(Console& console, const Json& request);

}  // namespace carom::lab
