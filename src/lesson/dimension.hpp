#pragma once

#include <string_view>

namespace carom {

/// The powers of the base units in a quantity.
struct Dimension {
  int mass = 0;
  int length = 0;
  int time = 0;
  std::string_view si = {};  ///< its unit in kilograms, metres and seconds, where that has a name of its own
  bool has_angle = false;
};

/// That of a pure number, for a path that it does not know.
Dimension dimension_of(std::string_view path, int dimensions);

}  // namespace carom
