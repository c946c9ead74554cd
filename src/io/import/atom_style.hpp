#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/files/line_reader.hpp"

namespace carom {

/// The columns of a LAMMPS data file's Atoms section. Three image flags may follow them.
struct AtomStyle {
  std::string name;
  std::string headings;
};

/// The style that the comment after "Atoms" names or spells out, if it does. Refuses one that Carom cannot read.
std::optional<AtomStyle> atom_style_in(std::string_view comment, const LineReader& lines);

}  // namespace carom
