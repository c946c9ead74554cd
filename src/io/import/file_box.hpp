#pragma once

#include <string>

#include "carom/scene.hpp"
#include "io/files/line_reader.hpp"
#include "io/import/table/cells.hpp"

namespace carom {

/// Gives a packing the box that its file describes.
class FileBox {
 public:
  FileBox(const LineReader& lines, Packing& packing) : lines_(lines), packing_(packing) {}

  void set_side(int axis, double low, double high);
  /// The length of an edge, which must lie along its axis.
  [[nodiscard]] double length_of(const Vec& edge, int axis) const;
  [[noreturn]] void refuse_tilt() const;

  /// Takes LAMMPS's flags, such as "pp fs pp", from among other words.
  void set_flags(const Row& words);
  /// A shrink-wrapped side merely follows the outermost centre. A wall there would cut through that body.
  void lift_shrunk_sides();

 private:
  const LineReader& lines_;
  Packing& packing_;
  std::string flags_;  ///< a letter for each side
};

}  // namespace carom
