#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "io/import/formats.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

/// The columns of an atom style. Three image flags may follow them.
struct AtomStyle {
  std::string_view name;
  std::string_view columns;
};

constexpr std::array<AtomStyle, 8> atom_styles{{{"sphere", "id type diameter density x y z"},
                                                {"atomic", "id type x y z"},
                                                {"granular", "id type diameter density x y z"},
                                                {"charge", "id type q x y z"},
                                                {"bond", "id mol type x y z"},
                                                {"angle", "id mol type x y z"},
                                                {"molecular", "id mol type x y z"},
                                                {"full", "id mol type q x y z"}}};

class DataReader {
 public:
  DataReader(LineReader& lines, Packer& packer) : lines_(lines), packer_(packer) {}

  void read() {
    lines_.next();  // the title
    for (advance(); at_row(); advance()) read_header_line();
    if (!count_) lines_.refuse("a data file needs a title, and a line such as \"100 atoms\" below it.");
    const std::size_t count = *count_;
    while (!words_.empty()) read_section();
    if (packer_.size() < count) lines_.refuse("the file ends with no Atoms section.");
    if (packer_.packing().density.empty() && !masses_.empty()) assign_masses();
  }

 private:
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

  [[nodiscard]] bool is_tilt() {
    return packer_.number(words_, 0, "tilt") != 0 || packer_.number(words_, 1, "tilt") != 0 ||
           packer_.number(words_, 2, "tilt") != 0;
  }

  void read_header_line() {
    const std::string last = lower_case(words_.back());
    if (words_.size() == 2 && last == "atoms") {
      count_ = packer_.announced(words_);
    } else if (words_.size() == 4 && (last == "xhi" || last == "yhi" || last == "zhi")) {
      const double low = packer_.number(words_, 0, "low side");
      packer_.set_side(static_cast<int>(axis_letters.find(last[0])), low, packer_.number(words_, 1, "high side"));
    } else if ((words_.size() == 6 && last == "yz") || last.ends_with("vec")) {
      if (last != "yz" || is_tilt()) packer_.refuse_tilt();
    } else if (words_.size() == 2 && last[0] >= 'a' && !last.ends_with("lo") && !last.ends_with("hi")) {
      if (packer_.number(words_, 0, "count") == 0) return;
      lines_.refuse(
          fmt::format("the file has {}, which Carom cannot run. Import free round bodies alone.", shown(last)));
    } else if (last != "types" && last != "atom" && last != "origin") {  // as in "2 extra bond per atom"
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
    const std::string_view comment = stripped(comment_);
    const std::string hint = lower_case(comment.substr(0, comment.find_first_of(" \t/")));
    advance();
    if (heading == "atoms") {
      read_atoms(hint);
    } else if (heading == "velocities") {
      read_velocities();
    } else if (heading == "masses") {
      read_masses();
    } else {
      check_unknown_section(name, line);
      while (at_row()) advance();
    }
  }

  /// A type may go by its label, so these rows can start with a word.
  void read_masses() {
    for (; at_row() || (words_.size() == 2 && parse_typed_number(words_[1])); advance()) {
      if (words_.size() != 2) lines_.refuse("a row of Masses must be a type and a mass.");
      const std::string type = at_row() ? std::to_string(packer_.whole(words_, 0, "type", 1e9)) : shown(words_[0]);
      masses_[type] = packer_.number(words_, 1, "mass", positive);
    }
  }

  [[nodiscard]] const AtomStyle& style_for(const std::string& hint) const {
    for (const AtomStyle& style : atom_styles) {
      if (style.name == hint) return style;
    }
    if (!hint.empty()) {
      lines_.refuse(
          fmt::format("the atom style {} is not one that Carom reads. Save it as sphere or atomic.", shown(hint)));
    }
    if (words_.size() == 5 || words_.size() == 8) return atom_styles[1];
    if (!masses_.empty())
      lines_.refuse("these columns could be of several atom styles. Say which, as in \"Atoms # sphere\".");
    return atom_styles[0];
  }

  void check_row_count(std::size_t rows, const char* section) const {
    if (rows == count_ && !at_row()) return;
    lines_.refuse(
        fmt::format("the header says {} atoms, but the {} section has {}. Mend the count, or copy the file again.",
                    count_.value_or(0), section, at_row() ? "more" : std::to_string(rows)));
  }

  void read_atoms(const std::string& hint) {
    if (has_atoms_) lines_.refuse("this is a second Atoms section. Keep one.");
    has_atoms_ = true;
    const AtomStyle& style = style_for(hint);
    const std::size_t count = count_.value_or(0);
    packer_.use(Columns::of(style.columns));
    packer_.start_frame(count);
    const std::size_t width = packer_.columns().width();
    for (; at_row() && packer_.size() < count; advance()) {
      if (words_.size() != width && words_.size() != width + 3) {
        lines_.refuse(fmt::format("this row has {} columns, but the atom style {} has {}, or {} with image flags.",
                                  words_.size(), style.name, width, width + 3));
      }
      packer_.add(words_);
    }
    check_row_count(packer_.size(), "Atoms");
    packer_.sort_by_id();
  }

  void read_velocities() {
    if (has_velocities_) lines_.refuse("this is a second Velocities section. Keep one.");
    has_velocities_ = true;
    const Columns columns = Columns::of("id vx vy vz wx wy wz");
    std::vector<bool> given(packer_.size());
    std::size_t rows = 0;
    for (; at_row() && rows < count_; advance(), ++rows) {
      if (words_.size() != 4 && words_.size() != 7) {
        lines_.refuse("a row of Velocities must be an id, three of velocity and perhaps three of spin.");
      }
      const std::size_t body = packer_.body_with_id(packer_.whole(words_, 0, "id", 1e15));
      if (given[body]) lines_.refuse("this atom already has a velocity. Keep one row for each.");
      given[body] = true;
      words_.resize(7, "0");
      packer_.set_motion(body, words_, columns);
    }
    check_row_count(rows, "Velocities");
  }

  void assign_masses() {
    Packing& packing = packer_.packing();
    for (const int type : packing.type) {
      const std::string name = type < 0 ? packing.labels[-1 - type] : std::to_string(type);
      const auto found = masses_.find(name);
      if (found == masses_.end())
        lines_.refuse(fmt::format("the Masses section has no row for type {}. Add one.", name));
      packing.mass.push_back(found->second);
    }
  }

  LineReader& lines_;
  Packer& packer_;
  Row words_;
  std::string_view comment_;
  std::optional<std::size_t> count_;
  std::map<std::string, double> masses_;  ///< by a type's number or label
  bool has_atoms_ = false;
  bool has_velocities_ = false;
};

}  // namespace

void read_lammps_data(LineReader& lines, Packer& packer) { DataReader(lines, packer).read(); }

}  // namespace carom
