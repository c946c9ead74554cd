#pragma once

#include <string>
#include <vector>

#include "io/output/pictures/canvas.hpp"

namespace carom {

/// Turns pictures into the parts of an endless GIF, each frame of which stands alone.
class GifEncoder {
 public:
  /// The palette has greys, and light and dark shades of `colors`.
  explicit GifEncoder(std::vector<Rgb> colors);

  struct Parts {
    std::string head;  ///< which the file starts with
    std::string frame;
  };
  Parts encode(const Canvas& canvas);

  static constexpr std::string_view tail = ";";

 private:
  std::uint8_t nearest(Rgb rgb);

  std::vector<Rgb> palette_;
  std::vector<std::int16_t> known_;  ///< `nearest` for six bits of each primary, or -1
};

}  // namespace carom
