#include "io/output/pictures/colors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace carom {

Rgb series_color(std::size_t index) {
  constexpr std::array<unsigned, series_colors> colors{0x2f6fd0, 0xd9662b, 0x1f9470, 0x9557c2, 0xc0396b, 0xa08410};
  return Rgb::of(colors[index % series_colors]);
}

Rgb heat_color(double heat) {
  constexpr std::array<unsigned, 4> stops{0x2f5fc0, 0x9557c2, 0xe0553a, 0xf5c02e};
  const double place = std::clamp(heat, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  return mixed(Rgb::of(stops[below]), Rgb::of(stops[below + 1]), place - static_cast<double>(below));
}

std::optional<Rgb> parse_color(std::string_view text) {
  constexpr std::string_view named =
      " aqua#00ffff beige#f5f5dc black#000000 blue#0000ff brown#a52a2a coral#ff7f50 crimson#dc143c cyan#00ffff"
      " darkblue#00008b darkgreen#006400 darkred#8b0000 fuchsia#ff00ff gold#ffd700 gray#808080 green#008000"
      " grey#808080 indigo#4b0082 khaki#f0e68c lightblue#add8e6 lightgreen#90ee90 lime#00ff00 magenta#ff00ff"
      " maroon#800000 navy#000080 olive#808000 orange#ffa500 pink#ffc0cb purple#800080 red#ff0000 salmon#fa8072"
      " silver#c0c0c0 skyblue#87ceeb steelblue#4682b4 tan#d2b48c teal#008080 tomato#ff6347 turquoise#40e0d0"
      " violet#ee82ee white#ffffff yellow#ffff00";
  std::string hex = lower_case(text);
  if (const std::size_t at = named.find(' ' + hex + '#'); at != std::string_view::npos) {
    hex = named.substr(at + 1 + hex.size(), 7);
  }
  if (!hex.starts_with('#')) return std::nullopt;
  if (hex.size() == 4) hex = {'#', hex[1], hex[1], hex[2], hex[2], hex[3], hex[3]};
  return Rgb::of(static_cast<unsigned>(std::strtoul(hex.c_str() + 1, nullptr, 16)));
}

std::string hex_of(Rgb rgb) { return fmt::format("#{:02x}{:02x}{:02x}", rgb.red, rgb.green, rgb.blue); }

}  // namespace carom
