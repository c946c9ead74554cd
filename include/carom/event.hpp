#pragma once

#include <cstdint>

namespace carom {

/// One collision: an instant under hard contacts, a spell of overlap under soft ones.
struct Event {
  double time = 0;      ///< of first touch
  std::uint32_t a = 0;  ///< the earlier body
  std::uint32_t b = 0;  ///< the later body, or the wall
  bool with_wall = false;
  double impulse = 0;  ///< along the normal
  double duration = 0;
  double overlap = 0;  ///< the deepest
};

}  // namespace carom
