#include <fmt/core.h>

#include <algorithm>

#include "io/import/formats.hpp"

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

  /// A row has the two sides and perhaps a tilt, or else an edge and the origin's component.
  void read_box() {
    FileBox& box = packer_.box();
    box.set_flags(words_);
    const bool has_edges = std::ranges::count(words_, "abc") > 0;
    for (int axis = 0; axis < 3; ++axis) {
      advance_to_row();
      const auto number = [&](std::size_t index) { return packer_.number(words_, index, "box's bound"); };
      if (!has_edges && words_.size() > 2 && number(2) != 0) box.refuse_tilt();
      const double low = number(has_edges ? 3 : 0);
      const double high = has_edges ? low + box.length_of({number(0), number(1), number(2)}, axis) : number(1);
      if (low != high || axis < packer_.scene().dimensions) box.set_side(axis, low, high);
    }
  }

  void read_headings() {
    if (line_ == headings_) return;
    headings_ = line_;
    if (words_.size() == 2) lines_.refuse("the columns have no names. Add them, as in \"ITEM: ATOMS id type x y z\".");
    Glossary glossary = packer_.glossary();
    glossary.has_computes = true;
    packer_.use({{words_.begin() + 2, words_.end()}, glossary});
  }

  void read_atoms() {
    if (!count_) lines_.refuse("this frame does not say how many atoms it has. Add \"ITEM: NUMBER OF ATOMS\".");
    const std::size_t count = *count_;
    count_.reset();
    read_headings();
    packer_.start_frame(count);
    for (advance(); at_row() && packer_.size() < count; advance()) {
      packer_.check_width(words_);
      packer_.check_ending(words_, true);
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
  std::optional<std::size_t> count_;
  bool frame_is_whole_ = false;
};

}  // namespace

void read_lammps_dump(LineReader& lines, Packer& packer) { DumpReader(lines, packer).read(); }

}  // namespace carom
