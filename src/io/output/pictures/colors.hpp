#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The colours of pictures, which are those of the lab.

namespace carom {

struct Rgb {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  static constexpr Rgb of(unsigned hex) {
    return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U),
            static_cast<std::uint8_t>(hex)};
  }
  friend constexpr auto operator<=>(const Rgb&, const Rgb&) = default;
};

namespace color {
constexpr Rgb black = Rgb::of(0x000000);
constexpr Rgb ink = Rgb::of(0x1d232b);
constexpr Rgb quiet = Rgb::of(0x59626e);
constexpr Rgb wall = Rgb::of(0x8b939e);
constexpr Rgb faint = Rgb::of(0xc5c9cf);
constexpr Rgb grid = Rgb::of(0xe8e9ec);
constexpr Rgb paper = Rgb::of(0xffffff);
}  // namespace color

/// `share` of the way from one to the other.
inline Rgb mixed(Rgb from, Rgb to, double share) {
  const auto parts = static_cast<int>(256 * share);
  const auto mix = [&](int a, int b) { return static_cast<std::uint8_t>((a * (256 - parts) + b * parts + 128) / 256); };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

constexpr std::size_t series_colors = 6;
/// Those that lines and tables of bodies take in turn.
Rgb series_color(std::size_t index);

/// From blue at 0 through red to yellow at 1.
Rgb heat_color(double heat);

/// Reads #rgb, #rrggbb and the commoner names of CSS.
std::optional<Rgb> parse_color(std::string_view text);
std::string hex_of(Rgb rgb);

}  // namespace carom
