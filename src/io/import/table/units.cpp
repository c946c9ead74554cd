#include "io/import/table/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "math/constants.hpp"

namespace carom {
namespace {

struct Unit {
  std::string_view spellings;  ///< the symbol first, and a blank after each
  double in_si;

  [[nodiscard]] std::string_view symbol() const { return spellings.substr(0, spellings.find(' ')); }
};

constexpr std::array<Unit, 10> length_units{{{"m metre meter metres meters ", 1},
                                             {"mm millimetres millimeters ", 1e-3},
                                             {"cm centimetres centimeters cc ml ", 1e-2},
                                             {"dm ", 0.1},
                                             {"µm μm um micron microns ", 1e-6},
                                             {"in inch inches ", 0.0254},
                                             {"px pixel pixels ", 0},
                                             {"ft feet ", 0.3048},
                                             {"nm ", 1e-9},
                                             {"km ", 1e3}}};
constexpr std::array<Unit, 4> time_units{{{"s sec second ", 1}, {"ms ", 1e-3}, {"min ", 60}, {"h hr hour ", 3600}}};
constexpr std::array<Unit, 2> angle_units{{{"rad radian radians ", 1}, {"deg degree degrees ° º ", pi / 180}}};

const Unit* find_unit(std::span<const Unit> units, std::string_view word) {
  const std::string wanted = fmt::format(" {} ", word);
  const auto found = std::ranges::find_if(
      units, [&](const Unit& unit) { return fmt::format(" {}", unit.spellings).find(wanted) != std::string::npos; });
  return found == units.end() ? nullptr : &*found;
}

const Unit* length_of(std::string_view unit) { return find_unit(length_units, unit.substr(0, unit.find(' '))); }

/// What a unit is divided by, without its power: m for kg/m3.
std::string_view divisor_in(std::string_view unit) {
  Row words;
  split_words(unit, words);
  std::erase(words, "per");
  if (words.size() < 2) return {};
  for (const std::string_view power : {"2", "3", "²", "³", "⁻"}) words[1] = words[1].substr(0, words[1].find(power));
  return words[1] == "l" ? "dm" : words[1];
}

/// The first unit of some kind among the columns, which the rest must share.
class SharedUnit {
 public:
  std::string clash(const Column& column, const Unit* unit, const char* kind) {
    if (unit == nullptr || unit == unit_) return {};
    if (unit_ != nullptr) {
      return fmt::format("the column {} measures in {}, but {} in {}. Convert them to one unit of {}.", heading_,
                         unit_->symbol(), column.heading, unit->symbol(), kind);
    }
    unit_ = unit;
    heading_ = column.heading;
    return {};
  }
  [[nodiscard]] double in_si() const { return unit_ == nullptr ? 0 : unit_->in_si; }

 private:
  const Unit* unit_ = nullptr;
  std::string heading_;
};

}  // namespace

std::string_view length_in(std::string_view unit) {
  const Unit* length = length_of(unit);
  return length == nullptr ? "" : length->symbol();
}

std::optional<double> radians_in(std::string_view unit) {
  if (unit.starts_with("in ")) unit.remove_prefix(3);
  if (unit.empty()) return 1;
  const Unit* known = find_unit(angle_units, unit);
  return known == nullptr ? std::nullopt : std::optional(known->in_si);
}

std::string unit_fault(const Columns& columns, double scale) {
  if (const Column& angle = columns[Quantity::angle]; !radians_in(angle.unit)) {
    return fmt::format("the column {} measures in {}. Convert it to radians or degrees.", angle.heading, angle.unit);
  }
  SharedUnit length;
  SharedUnit time;
  for (int place = 0; place <= static_cast<int>(Quantity::size); ++place) {
    const Column& column = columns[static_cast<Quantity>(place)];
    if (column.unit.empty()) continue;
    for (const std::string_view unit : {"rpm", "deg", "°", "rev", "hz"}) {
      if (!column.unit.starts_with(unit) || column.quantity < Quantity::wx) continue;
      return fmt::format("the column {} measures in {}. Convert it to radians per unit time.", column.heading, unit);
    }
    std::string fault = length.clash(column, length_of(column.unit), "length");
    if (fault.empty()) fault = time.clash(column, find_unit(time_units, divisor_in(column.unit)), "time");
    if (!fault.empty()) return fault;
  }

  // The scale applies to lengths and not to densities, so it can make the two agree.
  const Column& density = columns[Quantity::density];
  const Unit* volume = columns.has(Quantity::mass) ? nullptr : find_unit(length_units, divisor_in(density.unit));
  if (volume == nullptr || volume->in_si == 0 || length.in_si() == 0) return {};
  const double needed = length.in_si() / volume->in_si;
  if (needed == 1 || std::abs(scale / needed - 1) < 1e-9) return {};
  return fmt::format("{} Or add scale = {:g} to the [[import]].", length.clash(density, volume, "length"), needed);
}

}  // namespace carom
