#pragma once

#include "../messages.hpp"

namespace carom::lab {

/// For each mesh or polyline that is a belt, arrows that are spread over it and point the way that its surface runs.
Json belts_of(const Scene& scene, const Layout& layout);

}  // namespace carom::lab
