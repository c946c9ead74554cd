#pragma once

#include <cstdint>
#include <limits>

namespace carom {

/// The number of a body, a wall or a spring.
using Index = std::uint32_t;
constexpr Index none = std::numeric_limits<Index>::max();

}  // namespace carom
