#include "io/lammps_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "scene/names.hpp"
#include "scene/slots.hpp"

namespace carom {
namespace {

/// Where an atom style keeps things. Each row starts with the id, and may end with three image flags.
struct Style {
  std::string_view name;
  std::size_t type;
  std::size_t x;
  bool is_sphere;  ///< the diameter and the density come before x
};

constexpr std::array<Style, 8> styles{{{"sphere", 1, 4, true},
                                       {"atomic", 1, 2, false},
                                       {"granular", 1, 4, true},
                                       {"charge", 1, 3, false},
                                       {"bond", 2, 3, false},
                                       {"angle", 2, 3, false},
                                       {"molecular", 2, 3, false},
                                       {"full", 2, 4, false}}};

template <class Item>
void reorder(std::vector<Item>& column, const std::vector<std::uint32_t>& order) {
  std::vector<Item> sorted(column.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = column[order[i]];
  column = std::move(sorted);
}

class DataReader {
 public:
  DataReader(LineReader& lines, double most_bodies) : lines_(lines), most_bodies_(most_bodies) {}

  Packing read() {
    const auto title = lines_.next();
    if (title && title->starts_with("ITEM:")) refuse_format("this is a dump file");
    for (advance(); at_row(); advance()) read_header_line();
    if (!count_) refuse_format("there is no line such as \"100 atoms\" below the title");
    while (!words_.empty()) read_section();
    if (ids_.size() < *count_) lines_.refuse("the file ends with no Atoms section.");
    if (packing_.density.empty() && !masses_.empty()) assign_masses();
    return std::move(packing_);
  }

 private:
  [[noreturn]] void refuse_format(const char* why) const {
    lines_.refuse(fmt::format("{}. This version imports LAMMPS data files alone, as write_data saves them.", why));
  }

  /// Moves to the next line that has words. `words_` is empty at the end of the file.
  void advance() {
    words_.clear();
    while (words_.empty()) {
      const auto line = lines_.next();
      if (!line) return;
      if (lines_.bytes_read() > (8U << 20U) + 2000 * ids_.size()) {
        lines_.refuse("this file holds over 8 MiB more than its atoms can account for. Remove what is not needed.");
      }
      const std::size_t hash = std::min(line->find('#'), line->size());
      comment_ = trimmed(line->substr(std::min(hash + 1, line->size())));
      const auto is_blank = [&](std::size_t i) { return static_cast<unsigned char>((*line)[i]) <= ' '; };
      for (std::size_t i = 0; i < hash; ++i) {
        const std::size_t start = i;
        while (i < hash && !is_blank(i)) ++i;
        if (i > start) words_.push_back(line->substr(start, i - start));
      }
    }
  }

  /// Rows start with a number, and the headings of sections with a word.
  [[nodiscard]] bool at_row() const { return !words_.empty() && words_[0][0] < 'A'; }

  [[nodiscard]] double number(std::size_t column, const char* what, const Range& range = any_number) const {
    const auto value = parse_number(words_[column]);
    if (!value || !(*value >= range.low && *value <= range.high)) {
      lines_.refuse(fmt::format("the {} in column {} is {}, but must be {}.", what, column + 1, excerpt(words_[column]),
                                range.words));
    }
    return *value;
  }

  [[nodiscard]] std::int64_t whole(std::size_t column, const char* what, double high) const {
    const double value = number(column, what, {0, high, "a whole number, 0 or more"});
    if (value != std::floor(value)) lines_.refuse(fmt::format("the {} {} must be a whole number.", what, value));
    return static_cast<std::int64_t>(value);
  }

  [[nodiscard]] Vec vector(std::size_t column, const char* what) const {
    return {number(column, what), number(column + 1, what), number(column + 2, what)};
  }

  void read_header_line() {
    const std::string last = lower_case(words_.back());
    if (words_.size() == 2 && last == "atoms") {
      if (number(0, "number of atoms") > most_bodies_) {
        lines_.refuse(fmt::format("{} atoms are more than the {:.0f} that this machine can run. Use fewer.",
                                  excerpt(words_[0]), most_bodies_));
      }
      count_ = whole(0, "number of atoms", most_bodies_);
    } else if (words_.size() == 4 && (last == "xhi" || last == "yhi" || last == "zhi")) {
      const auto axis = static_cast<int>(axis_letters.find(last[0]));
      Vec low = packing_.min.value_or(Vec{-0.5, -0.5, -0.5});
      Vec high = packing_.max.value_or(Vec{0.5, 0.5, 0.5});
      low[axis] = number(0, "low side");
      high[axis] = number(1, "high side");
      if (low[axis] >= high[axis]) lines_.refuse("the low side of the box must be below the high side.");
      packing_.min = low;
      packing_.max = high;
    } else if ((words_.size() == 6 && last == "yz" && vector(0, "tilt") != Vec{}) || last.ends_with("vec")) {
      lines_.refuse("the box is tilted (triclinic), and Carom's boxes are not. Save the bodies in an upright box.");
    } else if (words_.size() == 2 && last[0] >= 'a' && number(0, "count") > 0) {
      lines_.refuse(
          fmt::format("the file has {}, which Carom cannot run. Import free round bodies alone.", excerpt(last)));
    }
  }

  void read_section() {
    const std::string heading = words_.size() == 1 ? lower_case(words_[0]) : "";
    const std::string hint = lower_case(comment_.substr(0, comment_.find_first_of(" \t/")));
    advance();
    if (heading == "atoms") {
      read_atoms(hint);
    } else if (heading == "velocities") {
      read_velocities();
    }
    for (; at_row(); advance()) {
      if (heading != "masses") continue;
      if (words_.size() != 2) lines_.refuse("a row of Masses must be a type and a mass.");
      masses_[whole(0, "type", 1e9)] = number(1, "mass", positive);
    }
  }

  [[nodiscard]] const Style& style_for(const std::string& hint) const {
    for (const Style& style : styles) {
      if (style.name == hint) return style;
    }
    if (!hint.empty()) {
      lines_.refuse(
          fmt::format("the atom style {} is not one that Carom reads. Save it as sphere or atomic.", excerpt(hint)));
    }
    if (words_.size() == 5 || words_.size() == 8) return styles[1];
    if (!masses_.empty())
      lines_.refuse("these columns could be of several atom styles. Say which, as in \"Atoms # sphere\".");
    return styles[0];
  }

  void check_row_count(std::size_t rows, const char* section) const {
    if (rows == count_ && !at_row()) return;
    lines_.refuse(
        fmt::format("the header says {} atoms, but the {} section has {}. Mend the count, or copy the file again.",
                    count_.value_or(0), section, at_row() ? "more" : std::to_string(rows)));
  }

  void read_atoms(const std::string& hint) {
    if (!ids_.empty()) lines_.refuse("this is a second Atoms section. Keep one.");
    const Style& style = style_for(hint);
    const std::size_t count = count_.value_or(0);
    packing_.position.reserve(count);
    for (; at_row() && ids_.size() < count; advance()) {
      if (words_.size() != style.x + 3 && words_.size() != style.x + 6) {
        lines_.refuse(fmt::format("this row has {} columns, but the atom style {} has {}, or {} with image flags.",
                                  words_.size(), style.name, style.x + 3, style.x + 6));
      }
      ids_.push_back(whole(0, "id", 1e15));
      packing_.type.push_back(static_cast<int>(whole(style.type, "type", 1e9)));
      packing_.position.push_back(vector(style.x, "position"));
      if (!style.is_sphere) continue;
      packing_.diameter.push_back(number(2, "diameter", positive));
      packing_.density.push_back(number(3, "density", positive));
    }
    check_row_count(ids_.size(), "Atoms");
    sort_by_id();
  }

  void sort_by_id() {
    if (!std::is_sorted(ids_.begin(), ids_.end())) {
      std::vector<std::uint32_t> order(ids_.size());
      std::iota(order.begin(), order.end(), 0);
      std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return ids_[a] < ids_[b]; });
      reorder(ids_, order);
      reorder(packing_.type, order);
      reorder(packing_.position, order);
      reorder(packing_.diameter, order);
      reorder(packing_.density, order);
    }
    // Ids that are all 0 mean that the file has none.
    const auto twice = std::adjacent_find(ids_.begin(), ids_.end());
    if (twice != ids_.end() && ids_.back() != 0) {
      lines_.refuse(fmt::format("the Atoms section above has the id {} twice. Give each atom its own.", *twice));
    }
  }

  [[nodiscard]] std::size_t index_of(std::int64_t id) const {
    const auto guess = static_cast<std::size_t>(id - 1);
    if (guess < ids_.size() && ids_[guess] == id) return guess;
    const auto found = std::lower_bound(ids_.begin(), ids_.end(), id);
    if (found == ids_.end() || *found != id) lines_.refuse(fmt::format("no atom above has the id {}.", id));
    return static_cast<std::size_t>(found - ids_.begin());
  }

  void read_velocities() {
    packing_.velocity.resize(ids_.size());
    std::vector<bool> given(ids_.size());
    std::size_t rows = 0;
    for (; at_row() && rows < count_; advance(), ++rows) {
      if (words_.size() != 4 && words_.size() != 7) {
        lines_.refuse("a row of Velocities must be an id, three of velocity and perhaps three of spin.");
      }
      const std::size_t index = index_of(whole(0, "id", 1e15));
      if (given[index]) lines_.refuse("this atom already has a velocity. Keep one row for each.");
      given[index] = true;
      packing_.velocity[index] = vector(1, "velocity");
      const Vec spin = words_.size() == 7 ? vector(4, "spin") : Vec{};
      if (spin == Vec{}) continue;
      packing_.spin.resize(ids_.size());
      packing_.spin[index] = spin;
    }
    check_row_count(rows, "Velocities");
  }

  void assign_masses() {
    for (const int type : packing_.type) {
      const auto found = masses_.find(type);
      if (found == masses_.end())
        lines_.refuse(fmt::format("the Masses section has no row for type {}. Add one.", type));
      packing_.mass.push_back(found->second);
    }
  }

  LineReader& lines_;
  double most_bodies_;
  std::vector<std::string_view> words_;
  std::string_view comment_;
  std::optional<std::size_t> count_;
  std::map<std::int64_t, double> masses_;
  std::vector<std::int64_t> ids_;
  Packing packing_;
};

}  // namespace

Packing read_lammps_data(LineReader& lines, double most_bodies) { return DataReader(lines, most_bodies).read(); }

}  // namespace carom
