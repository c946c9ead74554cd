// Reads the text of a `--vary`.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "carom/sweep.hpp"
#include "scene/keys/fields.hpp"
#include "scene/keys/key_path.hpp"

namespace carom {
namespace {

constexpr const char* variation_forms = "write it as PATH=FROM:TO:COUNT, PATH=FROM:TO:COUNT:log or PATH=A,B,C.";

/// The pieces between those separators that are inside no brackets or quotes.
std::vector<std::string_view> split_outside(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (text[i] == '[') ++depth;
    if (text[i] == ']') --depth;
    if (text[i] != separator || depth > 0) continue;
    pieces.push_back(trimmed(text.substr(start, i - start)));
    start = i + 1;
  }
  pieces.push_back(trimmed(text.substr(start)));
  return pieces;
}

/// The short decimal that a number misses only by the rounding of numbers of that `scale`: 0.3 for 0.30000000000000004.
double tidied(double number, double scale) {
  const double rounding = 2 * std::numeric_limits<double>::epsilon() * scale;
  if (std::abs(number) <= rounding) return 0;
  const int digits = 11 - static_cast<int>(std::min(11.0, std::log10(scale / std::abs(number))));
  const double decimal = parse_number(fmt::format("{:.{}e}", number, digits)).value_or(number);
  return std::abs(decimal - number) <= rounding ? decimal : number;
}

struct Progression {
  double from = 0;
  double to = 0;
  std::size_t count = 0;
  bool is_logarithmic = false;

  [[nodiscard]] double at(std::size_t index) const {
    if (index == 0) return from;
    if (index + 1 == count) return to;
    const long double share = static_cast<long double>(index) / static_cast<long double>(count - 1);
    if (!is_logarithmic) {
      return tidied(static_cast<double>((from * (1 - share)) + (to * share)), std::max(std::abs(from), std::abs(to)));
    }
    const auto number = static_cast<double>(from * std::pow(static_cast<long double>(to) / from, share));
    return tidied(number, std::abs(number));
  }
};

Progression parse_range(const std::vector<std::string_view>& parts, const Origin& origin) {
  const bool is_logarithmic = parts.size() == 4 && lower_case(parts[3]) == "log";
  if (parts.size() != 3 && !is_logarithmic) refuse(origin, variation_forms);
  const auto number = [&](std::string_view part) {
    const Value value = parse_value(part);
    if (value.number() == nullptr || !std::isfinite(*value.number())) {
      refuse(origin,
             fmt::format("FROM:TO:COUNT takes three numbers, and \"{}\" is not one. List other values, as A,B,C.",
                         excerpt(part)));
    }
    return *value.number();
  };
  const double from = number(parts[0]);
  const double to = number(parts[1]);
  const double count = number(parts[2]);
  if (count < 1 || count > Sweep::most_runs || count != std::floor(count)) {
    refuse(origin, fmt::format("in FROM:TO:COUNT, the last is how many values to try: a whole number from 1 to {}.",
                               Sweep::most_runs));
  }
  if (is_logarithmic && !((from > 0 && to > 0) || (from < 0 && to < 0))) {
    refuse(origin, "a logarithmic range cannot reach or cross 0. Move that end, or leave out :log.");
  }
  return {from, to, static_cast<std::size_t>(count), is_logarithmic};
}

}  // namespace

Variation parse_variation(std::string_view typed) {
  const Origin origin{"--vary " + excerpt(typed)};
  const std::size_t equals = typed.find('=');
  Variation variation{std::string(trimmed(typed.substr(0, equals)))};
  if (equals == std::string_view::npos || variation.path.empty()) refuse(origin, variation_forms);
  const std::string key = lower_case(KeyPath(variation.path).key);
  const bool is_whole = key == "count" || key == "seed";

  for (const std::string_view item : split_outside(typed.substr(equals + 1), ',')) {
    if (item.empty()) refuse(origin, fmt::format("a value is missing; {}", variation_forms));
    const std::vector<std::string_view> parts = split_outside(item, ':');
    if (parts.size() == 1) {
      variation.values.push_back(parse_value(item));
      continue;
    }
    const Progression range = parse_range(parts, origin);
    if (variation.values.size() + range.count > Sweep::most_runs) {
      refuse(origin, fmt::format("a sweep makes at most {} runs. Try fewer values.", Sweep::most_runs));
    }
    variation.is_logarithmic = range.is_logarithmic;
    for (std::size_t i = 0; i < range.count; ++i) {
      variation.values.emplace_back(is_whole ? std::round(range.at(i)) : range.at(i));
    }
  }
  return variation;
}

}  // namespace carom
