#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace carom {

/// Takes bytes a piece at a time, so that a large run is never in memory twice.
using ByteSink = std::function<void(std::string_view piece)>;

/// Gives bytes a piece at a time.
struct ByteSource {
  std::uint64_t left = 0;  ///< how many there are. The reader counts it down, and never asks for more
  std::function<void(char* into, std::size_t count)> read;
};

}  // namespace carom
