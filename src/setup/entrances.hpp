#pragma once

#include <functional>
#include <string>

#include "setup/build.hpp"

namespace carom {

/// Gives a world that is under way the bodies and the bonds of the tables that wait for `stage` in `before`, and no
/// longer in `scene`. The bodies come after all that there are, in the room that is left now. Throws InputError.
void add_entrants(const Scene& before, const Scene& scene, std::size_t stage,
                  const std::function<void()>& while_placing, Setup& setup);

}  // namespace carom
