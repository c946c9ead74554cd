#include "io/import/formats.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/import/table/table_layout.hpp"
#include "scene/keys/fields.hpp"

namespace carom {
namespace {

enum class Format : std::uint8_t { table, lammps_data, lammps_dump, xyz };

/// Names the files that people are likely to try, by how they start.
void refuse_foreign(const LineReader& lines, std::string_view start) {
  struct Foreign {
    std::string_view start;
    std::string_view message;
  };
  constexpr std::array<Foreign, 10> known{{
      {"PK\x03\x04", "a workbook or a zip archive. Save the sheet as CSV, or unpack the archive"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook. Save the sheet as CSV"},
      {"BZh9", "packed with bzip2. Unpack it, or use gzip"},
      {"\xFD\x37zXZ", "packed with xz. Unpack it, or use gzip"},
      {"\x28\xB5\x2F\xFD", "packed with zstd. Unpack it, or use gzip"},
      {"\x1F\x8B", "gzipped twice. Unpack it once"},
      {"LammpS RestartT", "a LAMMPS restart file. Convert it with write_data"},
      {"# vtk DataFile", "a VTK file. Save its points as CSV"},
      {"<?xml", "an XML file. Save the bodies as CSV"},
      {"version https://git-lfs", "a pointer to Git LFS. Fetch the file itself with git lfs pull"},
  }};
  for (const Foreign& foreign : known) {
    if (start.starts_with(foreign.start)) lines.refuse(fmt::format("this is {}.", foreign.message));
  }
  if (!start.starts_with('#') && start.substr(0, start.find_first_of("\r\n")).find('\0') != std::string_view::npos) {
    lines.refuse("this is a binary file, or UTF-16 with no byte-order mark. Save it as UTF-8 text.");
  }
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

/// A count, a comment and atoms. A table can also start with a count, but then come its headings or its first row.
bool is_xyz(std::string_view text, const Packer& packer) {
  text = text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  const std::optional<double> count = parse_number(stripped(take_line(text)));
  if (!count) return false;
  const std::string_view comment = take_line(text);
  if (has_xyz_keys(comment)) return true;
  Row above;
  Row atom;
  split_words(take_line(text), atom);
  if (atom.size() < 4 || !parse_number(atom[1])) return *count == 0 && atom.size() < 2 && !parse_number(comment);
  if (!parse_number(atom[0])) return true;
  if (split_numbers(comment, above)) return above.size() != atom.size();
  const std::optional<TableLayout> layout = layout_from_comment(comment, packer.glossary());
  if (layout && layout->columns.width() == atom.size()) return false;
  // XYZ has no sizes, so an import that gives none expects x y z r.
  return !is_comment(comment) || (atom.size() == 4 && packer.import().diameter);
}

Format format_of(std::string_view start, const Packer& packer) {
  if (is_xyz(start, packer)) return Format::xyz;
  Row words;
  for (bool is_title = true; !start.empty(); is_title = false) {
    const std::string line = lower_case(take_line(start));
    split_words(std::string_view(line).substr(0, line.find('#')), words);
    if (words.size() < 2) continue;
    if (words[0] == "item:" && (words[1] == "timestep" || words[1] == "time" || words[1] == "units" ||
                                words[1] == "number" || words[1] == "atoms")) {
      return Format::lammps_dump;
    }
    const bool is_count = !is_title && words.size() == 2 && words[1] == "atoms" && parse_number(words[0]);
    if (is_count || (words.size() == 4 && words[2] == "xlo" && words[3] == "xhi")) return Format::lammps_data;
  }
  return Format::table;
}

}  // namespace

bool gives_boundary(const Scene& scene) {
  return scene.world.boundary != WorldSettings{}.boundary ||
         scene.origins.contains(TableId{"world"}.origin_key("boundary"));
}

Packing read_packing(LineReader& lines, const Scene& scene, const Import& import, double most_bodies) {
  std::string start(lines.peek(LineReader::longest_line));
  make_spaces_plain(start);
  refuse_foreign(lines, start);
  Packer packer(lines, scene, import, most_bodies);
  switch (format_of(start, packer)) {
    case Format::table:
      read_table(lines, packer);
      break;
    case Format::lammps_data:
      read_lammps_data(lines, packer);
      break;
    case Format::lammps_dump:
      read_lammps_dump(lines, packer);
      break;
    case Format::xyz:
      read_xyz(lines, packer);
      break;
  }
  return packer.finish();
}

}  // namespace carom
