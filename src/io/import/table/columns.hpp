#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/scene.hpp"
#include "io/import/table/cells.hpp"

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
  angle,
  mass,
  density,
  id,
  type,
  shape,
  name,
  frame,
  blockiness,  ///< of a superquadric; a sphere's is 2
  molecule,    ///< bodies that share one above 0 are a clump
  clump        ///< Yade's; a free body's is -1
};

constexpr Quantity component(Quantity first, int axis) { return static_cast<Quantity>(static_cast<int>(first) + axis); }

/// What a heading means.
struct Meaning {
  enum Form : std::uint8_t { plain, radius, half_axis, fraction_of_box, momentum, material };
  static constexpr int chosen = -1;  ///< the rank of a column that the scene has named

  Quantity quantity = Quantity::x;
  int rank = 0;  ///< of two columns with the same quantity, the lower rank is used
  Form form = plain;
};

struct Column : Meaning {
  static constexpr std::size_t absent = std::numeric_limits<std::size_t>::max();

  std::size_t index = absent;
  std::string heading;
  std::string unit;
};

/// What the meaning of a heading depends on.
struct Glossary {
  int dimensions = 3;
  Import::Headings chosen;
  bool has_computes = false;  ///< in a dump v_x is a variable of the user's, and c_x a compute
  bool has_shapes = false;    ///< the scene names some
};

/// Which column holds what. Every format tells this by headings, and all of them share one vocabulary.
class Columns {
 public:
  static constexpr std::size_t most = 1000;

  Columns() = default;
  /// From headings such as "x", "Position.Y", "v_z" or "Radius (mm)".
  Columns(const Row& headings, const Glossary& glossary);
  /// From headings with blanks between them.
  static Columns of(std::string_view headings, const Glossary& glossary = {});

  /// Adds columns with no headings.
  void widen(std::size_t width);
  /// Lets the column of ids give names, unless there is one of those.
  void take_ids_as_names();
  /// Takes a row of units that stands below the headings. False if it is no such row.
  bool take_units(const Row& cells);

  [[nodiscard]] const Column& operator[](Quantity quantity) const {
    return columns_[static_cast<std::size_t>(quantity)];
  }
  [[nodiscard]] bool has(Quantity quantity) const { return (*this)[quantity].index != Column::absent; }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t recognised() const;
  [[nodiscard]] bool holds_a_measure(std::size_t index) const;
  /// Columns that give a quantity over again, and so must agree with the one that is used.
  [[nodiscard]] const std::vector<Column>& repeats() const { return repeats_; }
  /// Those that are not read, though the scene does not ask to ignore them.
  [[nodiscard]] std::vector<Column> left_out() const;

  /// Why these columns cannot be read as bodies, if they cannot.
  [[nodiscard]] std::string fault(int dimensions) const;

 private:
  static constexpr std::size_t quantities = static_cast<std::size_t>(Quantity::clump) + 1;

  Column& at(Quantity quantity) { return columns_[static_cast<std::size_t>(quantity)]; }
  void claim(const Column& column);

  std::array<Column, quantities> columns_;
  std::vector<Column> repeats_;
  std::vector<Column> all_;  ///< but those to ignore
  std::size_t width_ = 0;
  std::string unmet_choice_;
};

}  // namespace carom
