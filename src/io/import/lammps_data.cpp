#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "geometry/matter.hpp"
#include "io/import/atom_style.hpp"
#include "io/import/formats.hpp"
#include "scene/names.hpp"
#include "setup/import.hpp"

namespace carom {
namespace {

class DataReader {
 public:
  DataReader(LineReader& lines, Packer& packer) : lines_(lines), packer_(packer) {}

  void read() {
    read_title(lines_.next().value_or(""));
    for (advance(); at_row(); advance()) read_header_line();
    if (!count_) lines_.refuse("a data file needs a title, and a line such as \"100 atoms\" below it.");
    const std::size_t count = *count_;
    for (int axis = 0; has_edges_ && axis < 3; ++axis) {
      packer_.box().set_side(axis, origin_[axis], origin_[axis] + edges_[axis]);
    }
    while (!words_.empty()) read_section();
    if (packer_.size() < count) lines_.refuse("the file ends with no Atoms section.");
    // The style sphere has no Masses, so these seven columns may as well be the style full.
    if (guessed_sphere_at_ != 0 && !masses_.empty()) refuse_unnamed_style(guessed_sphere_at_);
    if (packer_.packing().density.empty() && !masses_.empty()) assign_masses();
    if (has_natural_shapes_) turn_densities_into_masses();
    if (packer_.free_molecules()) {
      packer_.warn("the column mol is left out, so atoms of one molecule or clump move on their own.");
    }
  }

 private:
  /// The format has no place for boundaries or for discs, so Carom's own files say them here.
  void read_title(std::string_view title) {
    const bool is_own = title.starts_with("LAMMPS data file from Carom");
    is_from_a_program_ = is_own || title.find("via write_data") != std::string_view::npos;
    if (!is_own) return;
    has_natural_shapes_ = packer_.scene().dimensions < 3 && title.find("with spheres") == std::string_view::npos;
    split_words(title, words_);
    packer_.box().set_flags(words_);
  }

  /// Moves to the next line that has words. `words_` is empty at the end of the file.
  void advance() {
    words_.clear();
    while (words_.empty()) {
      const auto line = lines_.next();
      if (!line) return;
      const std::size_t hash = std::min(line->find('#'), line->size());
      comment_ = line->substr(std::min(hash + 1, line->size()));
      split_words(line->substr(0, hash), words_);
    }
  }

  /// Rows start with a number, and the headings of sections with a word.
  [[nodiscard]] bool at_row() const {
    return !words_.empty() && (static_cast<unsigned char>(words_[0][0]) < 'A' || words_[0].starts_with("−"));
  }

  Vec vector(const char* what) {
    return {packer_.number(words_, 0, what), packer_.number(words_, 1, what), packer_.number(words_, 2, what)};
  }

  void read_header_line() {
    const std::string last = lower_case(words_.back());
    if (words_.size() == 2 && last == "atoms") {
      count_ = packer_.announced(words_);
    } else if (words_.size() == 4 && (last == "xhi" || last == "yhi" || last == "zhi")) {
      const double low = packer_.number(words_, 0, "low side");
      packer_.box().set_side(static_cast<int>(axis_letters.find(last[0])), low, packer_.number(words_, 1, "high side"));
    } else if (words_.size() == 6 && last == "yz") {
      if (vector("tilt") != Vec{}) packer_.box().refuse_tilt();
    } else if (words_.size() == 4 && (last == "avec" || last == "bvec" || last == "cvec")) {
      edges_[last[0] - 'a'] = packer_.box().length_of(vector("edge"), last[0] - 'a');
      has_edges_ = true;
    } else if (words_.size() == 5 && last == "origin") {
      origin_ = vector("origin");
      has_edges_ = true;
    } else if (words_.size() == 2 && last[0] >= 'a' && !last.ends_with("lo") && !last.ends_with("hi")) {
      if (packer_.number(words_, 0, "count") == 0) return;
      lines_.refuse(
          fmt::format("the file has {}, which Carom cannot run. Import free round bodies alone.", shown(last)));
    } else if (last != "types" && last != "atom") {  // as in "2 extra bond per atom"
      lines_.refuse(
          R"(this is no line of a header, such as "0 10 xlo xhi". Mend it, or put its section's name above it.)");
    }
  }

  /// A section that a fix has added does no harm, but a misspelt one or a stray remark would hide what is below it.
  void check_unknown_section(const std::string& name, int line) {
    if (!at_row() || lower_case(name).ends_with("coeffs") || lower_case(name).ends_with("labels")) return;
    if (static_cast<unsigned char>(words_.back()[0]) >= 'A') {
      lines_.refuse_at(line, fmt::format(R"("{}" cuts the header in two. Put a # in front of it.)", shown(name)));
    }
    packer_.warn(fmt::format(R"(the section "{}" on line {} is not used. Carom reads Atoms, Velocities and Masses.)",
                             shown(name), line));
  }

  void read_section() {
    const std::string name(words_.front().begin(), words_.back().end());
    const std::string heading = lower_case(name);
    const int line = lines_.line();
    const std::optional<AtomStyle> style = heading == "atoms" ? atom_style_in(comment_, lines_) : std::nullopt;
    advance();
    if (heading == "atoms") {
      read_atoms(style ? *style : guess_style());
    } else if (heading == "atom type labels") {
      read_labels();
    } else if (heading == "velocities") {
      read_velocities();
    } else if (heading == "masses") {
      read_masses();
    } else {
      check_unknown_section(name, line);
      while (at_row()) advance();
    }
  }

  void read_labels() {
    for (; at_row(); advance()) {
      if (words_.size() != 2) lines_.refuse("a row of Atom Type Labels must be a type and its label.");
      const std::string number = std::to_string(packer_.whole(words_, 0, "type", 1e9));
      const std::string label(words_[1]);
      number_of_label_[label] = number;
      // Whichever of the two a row gives, it takes the material that the scene has.
      if (material_of_type(packer_.scene(), label) != nullptr) {
        better_name_[number] = label;
      } else if (material_of_type(packer_.scene(), "type" + number) != nullptr) {
        better_name_[label] = number;
      }
    }
  }

  [[nodiscard]] std::string number_of(const std::string& type) const {
    const auto found = number_of_label_.find(type);
    return found == number_of_label_.end() ? type : found->second;
  }

  /// A type may go by its label, so these rows can start with a word.
  void read_masses() {
    for (; at_row() || (words_.size() == 2 && parse_typed_number(words_[1])); advance()) {
      if (words_.size() != 2) lines_.refuse("a row of Masses must be a type and a mass.");
      const std::string type = at_row() ? std::to_string(packer_.whole(words_, 0, "type", 1e9)) : shown(words_[0]);
      packer_.check_ending(words_, is_from_a_program_);
      masses_[type] = packer_.number(words_, 1, "mass", positive);
    }
  }

  [[noreturn]] void refuse_unnamed_style(int line) const {
    lines_.refuse_at(
        line, R"(these columns could be of several atom styles. Say which, as in "Atoms # sphere" or "Atoms # full".)");
  }

  /// From the first row. Only atomic, and the sphere that files of grains have, are taken without being named.
  AtomStyle guess_style() {
    const std::size_t width = words_.size();
    if (!at_row() || width == 5 || (width == 8 && ends_in_image_flags())) return {"atomic", "id type x y z"};
    const auto is_positive = [&](std::size_t index) { return parse_typed_number(words_[index]).value_or(1) > 0; };
    if ((width != 7 && width != 10) || !is_positive(3)) refuse_unnamed_style(lines_.line());
    guessed_sphere_at_ = lines_.line();
    return {"sphere", "id type diameter density x y z"};
  }

  [[nodiscard]] bool ends_in_image_flags() const {
    return std::all_of(words_.end() - 3, words_.end(), [](std::string_view word) {
      const std::optional<double> flag = parse_typed_number(word);
      return flag && *flag == std::floor(*flag);
    });
  }

  void check_row_count(std::size_t rows, const char* section) const {
    if (rows == count_ && !at_row()) return;
    lines_.refuse(
        fmt::format("the header says {} atoms, but the {} section has {}. Mend the count, or copy the file again.",
                    count_.value_or(0), section, at_row() ? "more" : std::to_string(rows)));
  }

  void read_atoms(const AtomStyle& style) {
    if (has_atoms_) lines_.refuse("this is a second Atoms section. Keep one.");
    has_atoms_ = true;
    const std::size_t count = count_.value_or(0);
    packer_.use(Columns::of(style.headings, packer_.glossary()));
    packer_.start_frame(count);
    const std::size_t width = packer_.columns().width();
    for (; at_row() && packer_.size() < count; advance()) {
      if (words_.size() != width && (words_.size() != width + 3 || !ends_in_image_flags())) {
        lines_.refuse(fmt::format("this row has {} columns, but the atom style {} has {}, or {} with image flags.",
                                  words_.size(), style.name, width, width + 3));
      }
      if (words_.size() == width) packer_.check_ending(words_, is_from_a_program_);
      if (const std::size_t type = packer_.columns()[Quantity::type].index; !better_name_.empty() && type < width) {
        if (const auto found = better_name_.find(words_[type]); found != better_name_.end())
          words_[type] = found->second;
      }
      packer_.add(words_);
    }
    check_row_count(packer_.size(), "Atoms");
    packer_.sort_by_id();
  }

  void read_velocities() {
    if (has_velocities_) lines_.refuse("this is a second Velocities section. Keep one.");
    has_velocities_ = true;
    const Columns columns = Columns::of("id vx vy vz wx wy wz", packer_.glossary());
    std::vector<bool> given(packer_.size());
    std::size_t rows = 0;
    for (; at_row() && rows < count_; advance(), ++rows) {
      if (words_.size() != 4 && words_.size() != 7) {
        lines_.refuse("a row of Velocities must be an id, three of velocity and perhaps three of spin.");
      }
      const std::size_t body = packer_.body_with_id(packer_.whole(words_, 0, "id", 1e15));
      if (given[body]) lines_.refuse("this atom already has a velocity. Keep one row for each.");
      given[body] = true;
      packer_.check_ending(words_, is_from_a_program_);
      words_.resize(7, "0");
      packer_.set_motion(body, words_, columns);
    }
    check_row_count(rows, "Velocities");
  }

  void assign_masses() {
    std::map<std::string, double> by_number;
    for (const auto& [type, mass] : masses_) by_number[number_of(type)] = mass;
    Packing& packing = packer_.packing();
    for (const int type : packing.type) {
      const std::string name = type < 0 ? packing.labels[-1 - type] : std::to_string(type);
      const auto found = by_number.find(number_of(name));
      if (found == by_number.end())
        lines_.refuse(fmt::format("the Masses section has no row for type {}. Add one.", name));
      packing.mass.push_back(found->second);
    }
  }

  /// Carom gives a disc or a block the density of a sphere of the same mass, which is what LAMMPS expects.
  void turn_densities_into_masses() {
    Packing& packing = packer_.packing();
    if (packing.density.empty() || packing.diameter.empty()) return;
    packing.mass = std::exchange(packing.density, {});
    for (std::size_t i = 0; i < packing.mass.size(); ++i)
      packing.mass[i] *= size_of(Shape::sphere, packing.diameter[i]);
  }

  LineReader& lines_;
  Packer& packer_;
  Row words_;
  std::string_view comment_;
  std::optional<std::size_t> count_;
  std::map<std::string, double> masses_;  ///< by a type's number or label
  std::map<std::string, std::string> number_of_label_;
  std::map<std::string, std::string, std::less<>> better_name_;
  Vec edges_{1, 1, 1};
  Vec origin_{0, 0, packer_.scene().dimensions == 3 ? 0 : -0.5};
  int guessed_sphere_at_ = 0;  ///< the line of the first atom
  bool has_edges_ = false;
  bool has_natural_shapes_ = false;
  bool is_from_a_program_ = false;
  bool has_atoms_ = false;
  bool has_velocities_ = false;
};

}  // namespace

void read_lammps_data(LineReader& lines, Packer& packer) { DataReader(lines, packer).read(); }

}  // namespace carom
