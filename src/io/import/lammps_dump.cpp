#include <fmt/core.h>

#include <algorithm>

#include "io/import/formats.hpp"
#include "math/constants.hpp"

namespace carom {
namespace {

class DumpReader {
 public:
  DumpReader(LineReader& lines, Packer& packer) : lines_(lines), packer_(packer) {}

  void read() {
    advance();
    while (!words_.empty() && !at_item()) advance();
    while (!words_.empty()) read_item();
    if (!frame_is_whole_) refuse_cut("before its atoms");
    if (!gives_boundary(packer_.scene())) lift_shrunk_sides();
  }

 private:
  /// Moves to the next line that has words. `words_` is empty at the end of the file.
  void advance() {
    words_.clear();
    while (words_.empty()) {
      const auto line = lines_.next();
      if (!line) return;
      split_words(line_ = *line, words_);
    }
  }

  [[nodiscard]] bool at_item() const { return words_[0].size() == 5 && lower_case(words_[0]) == "item:"; }
  [[nodiscard]] bool at_row() const { return !words_.empty() && !at_item(); }

  [[noreturn]] void refuse_cut(const std::string& where) const {
    lines_.refuse(fmt::format("this frame ends {}. If the dump was cut short, remove its last frame.", where));
  }

  void advance_to_row() {
    advance();
    if (!at_row()) refuse_cut("in its header");
  }

  void read_item() {
    const std::string item = words_.size() > 1 ? lower_case(words_[1]) : "";
    frame_is_whole_ = false;
    if (item == "atoms") {
      read_atoms();
      return;
    }
    if (item == "number") {
      if (lower_case(words_.back()) != "atoms") {
        lines_.refuse("this dump lists pairs or cells, not atoms. Save the bodies with dump custom.");
      }
      advance_to_row();
      count_ = packer_.announced(words_);
    } else if (item == "box") {
      read_box();
    }
    advance();
    if (at_row() && (item == "number" || item == "box")) {
      lines_.refuse(
          fmt::format(R"("{}" stands where a line that starts with "ITEM:" should. Mend or remove it.)", shown(line_)));
    }
    while (at_row()) advance();
  }

  void read_box() {
    flags_.clear();
    for (const std::string_view word : words_) {
      if (word == "abc") packer_.refuse_tilt();
      const std::string flag = lower_case(word);
      if (flag.size() == 2 && flag.find_first_not_of("pfsm") == std::string::npos) flags_ += flag;
    }
    if (flags_.size() != 6) flags_.clear();

    std::array<Boundary, 3> boundary{};
    for (int axis = 0; axis < 3; ++axis) {
      advance_to_row();
      if (words_.size() > 2 && packer_.number(words_, 2, "tilt") != 0) packer_.refuse_tilt();
      const double low = packer_.number(words_, 0, "low side");
      const double high = packer_.number(words_, 1, "high side");
      if (low != high || axis < packer_.scene().dimensions) packer_.set_side(axis, low, high);
      if (!flags_.empty() && flags_[2 * axis] == 'p') boundary[axis] = Boundary::periodic;
    }
    packer_.packing().boundary = flags_.empty() ? std::nullopt : std::optional(boundary);
  }

  /// A shrink-wrapped side merely follows the outermost centre. A wall there would cut through that body.
  void lift_shrunk_sides() {
    Packing& packing = packer_.packing();
    if (!packing.min || !packing.max) return;
    for (std::size_t side = 0; side < flags_.size(); ++side) {
      if (flags_[side] != 's' && flags_[side] != 'm') continue;
      const auto axis = static_cast<int>(side / 2);
      if (side % 2 == 0) {
        (*packing.min)[axis] = -infinity;
      } else {
        (*packing.max)[axis] = infinity;
      }
    }
  }

  void read_headings() {
    if (line_ == headings_) return;
    headings_ = line_;
    if (words_.size() == 2) lines_.refuse("the columns have no names. Add them, as in \"ITEM: ATOMS id type x y z\".");
    Columns columns;
    for (std::size_t i = 2; i < words_.size(); ++i) {
      // v_x is a variable of the user's, and c_x a compute.
      const bool is_computed = words_[i].size() > 2 && words_[i][1] == '_';
      columns.add(is_computed ? "" : words_[i]);
    }
    packer_.use(std::move(columns));
  }

  void read_atoms() {
    if (!count_) lines_.refuse("this frame does not say how many atoms it has. Add \"ITEM: NUMBER OF ATOMS\".");
    const std::size_t count = *count_;
    count_.reset();
    read_headings();
    packer_.start_frame(count);
    for (advance(); at_row() && packer_.size() < count; advance()) {
      packer_.check_width(words_);
      packer_.add(words_);
    }
    if (packer_.size() < count) refuse_cut(fmt::format("after {} of its {} atoms", packer_.size(), count));
    if (at_row())
      lines_.refuse(fmt::format("this frame has more than the {} atoms that it says. Mend the count.", count));
    frame_is_whole_ = true;
  }

  LineReader& lines_;
  Packer& packer_;
  std::string_view line_;
  Row words_;
  std::string headings_;
  std::string flags_;  ///< a letter for each side of the box
  std::optional<std::size_t> count_;
  bool frame_is_whole_ = false;
};

}  // namespace

void read_lammps_dump(LineReader& lines, Packer& packer) { DumpReader(lines, packer).read(); }

}  // namespace carom
