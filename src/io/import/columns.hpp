#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

/// What a column can give. The components of a vector follow one another, and those up to `density` are numbers.
enum class Quantity : std::uint8_t {
  x,
  y,
  z,
  vx,
  vy,
  vz,
  wx,
  wy,
  wz,
  size,
  mass,
  density,
  id,
  type,
  name,
  frame,
  clump
};

constexpr Quantity component(Quantity first, int axis) { return static_cast<Quantity>(static_cast<int>(first) + axis); }

/// What a heading means.
struct Meaning {
  enum Form : std::uint8_t { plain, radius, fraction_of_box, momentum, material };

  Quantity quantity = Quantity::x;
  int rank = 0;  ///< of two columns with the same quantity, the lower rank is used
  Form form = plain;
};

struct Column : Meaning {
  static constexpr std::size_t absent = std::numeric_limits<std::size_t>::max();

  std::size_t index = absent;
  std::size_t twin = absent;  ///< a later column with as good a claim
  std::string heading;
  std::string unit;
};

/// Which column holds what. Every format tells this by headings, and all of them share one vocabulary.
class Columns {
 public:
  static constexpr std::size_t most = 1000;

  Columns() = default;
  /// From headings such as "x", "Position.Y", "v_z" or "Radius (mm)". Others are passed over.
  explicit Columns(const std::vector<std::string_view>& headings, int dimensions = 3);
  /// From headings with blanks between them.
  static Columns of(std::string_view headings);

  void add(std::string_view heading, int dimensions = 3);
  void skip(std::size_t count) { width_ += count; }
  void drop(Quantity quantity) { columns_[static_cast<std::size_t>(quantity)] = {}; }
  /// Lets the column of ids give names, unless there is one of those.
  void take_ids_as_names();
  /// Takes a row of units that stands below the headings. False if it is no such row.
  bool take_units(const std::vector<std::string_view>& cells);

  [[nodiscard]] const Column& operator[](Quantity quantity) const {
    return columns_[static_cast<std::size_t>(quantity)];
  }
  [[nodiscard]] bool has(Quantity quantity) const { return (*this)[quantity].index != Column::absent; }
  [[nodiscard]] bool has_vector(Quantity first) const {
    return has(first) || has(component(first, 1)) || has(component(first, 2));
  }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t recognised() const;
  [[nodiscard]] bool holds_a_measure(std::size_t index) const;

  /// Why these columns cannot be read as bodies, if they cannot.
  [[nodiscard]] std::string fault(int dimensions) const;
  /// A heading that was passed over, though it sounds like something that the other columns lack.
  [[nodiscard]] std::string doubtful_heading() const;

 private:
  static constexpr std::size_t quantities = static_cast<std::size_t>(Quantity::clump) + 1;

  void claim(const Meaning& meaning, std::size_t index, std::string_view heading, std::string unit);
  [[nodiscard]] std::string unit_fault() const;

  std::array<Column, quantities> columns_;
  std::vector<std::string> unknown_;
  std::size_t width_ = 0;
};

}  // namespace carom
