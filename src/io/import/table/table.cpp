#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "io/import/formats.hpp"
#include "io/import/table/table_layout.hpp"

namespace carom {
namespace {

constexpr int most_title_lines = 100;
constexpr std::size_t comments_searched = 20;
constexpr int rows_in_a_sheet = 1 << 20;

constexpr const char* headings_advice =
    "Put a row such as x,y,z,diameter above the numbers, or name the file's own headings in the import's columns.";

class TableReader {
 public:
  TableReader(LineReader& lines, Packer& packer) : lines_(lines), packer_(packer), glossary_(packer.glossary()) {}

  void read() {
    packer_.packing().density_is_of_spheres = false;
    const bool has_rows = find_first_row();
    if (!has_layout_) refuse_no_headings();
    if (stray_.line != 0) refuse_stray(stray_);
    const std::size_t id = layout_.columns[Quantity::id].index;
    if (has_rows && id < cells_.size() && !parse_typed_number(cells_[id])) layout_.columns.take_ids_as_names();
    if (const std::string fault = packer_.fault_of(layout_.columns); !fault.empty()) {
      lines_.refuse_at(headings_line_, fault);
    }
    packer_.use(layout_.columns);
    packer_.allow_decimal_commas(layout_.separator == ';');

    for (bool more = has_rows; more; more = advance()) read_row();
    check_count();
    if (frames_ > 1 && !is_own_trajectory_) {
      packer_.warn(
          fmt::format("the column {} makes {} frames of it, and only the last is used. To read every row, "
                      "list it in the import's columns.ignore.",
                      layout_.columns[Quantity::frame].heading, frames_));
    }
  }

 private:
  /// A line above the first body that was not understood.
  struct Stray {
    int line = 0;
    std::string text;
  };

  /// Moves to the next line that is not empty, or only separators.
  bool advance() {
    while (const auto line = lines_.next()) {
      line_ = *line;
      if (stripped(line_).find_first_not_of(",;|\" \t") != std::string_view::npos) return true;
      if (lines_.line() <= rows_in_a_sheet) lines_.allow(line_.size());
    }
    return false;
  }

  /// Cuts the line into `cells_`, with the lines that follow it if a cell goes on into them.
  void split(char separator) {
    constexpr int most_lines = 100;
    const int first = lines_.line();
    for (int count = 1; !split_cells(line_, separator, cells_); ++count) {
      if (count == 1) joined_ = std::string(line_);
      const auto more = count < most_lines && joined_.size() < LineReader::longest_line ? lines_.next() : std::nullopt;
      if (!more) lines_.refuse_at(first, "a quote is never closed. Add the second one, or remove it.");
      line_ = joined_.append(" ").append(*more);
    }
  }

  [[nodiscard]] bool has_numbers(const Columns& columns) const {
    for (std::size_t i = 0; i < std::min(cells_.size(), Columns::most); ++i) {
      if (columns.holds_a_measure(i) && parse_typed_number(cells_[i])) return true;
    }
    return false;
  }

  /// In a sheet, # also starts names and errors such as #N/A.
  [[nodiscard]] bool at_comment() {
    if (!is_comment(line_)) return false;
    if (!has_layout_ || layout_.separator == blanks || !split_cells(line_, layout_.separator, cells_)) return true;
    const bool is_error = cells_[0].size() > 1 && (cells_[0][1] == '#' || std::isupper(cells_[0][1] & 0x7F) != 0);
    return !has_numbers(layout_.columns) || (layout_.columns.holds_a_measure(0) && !is_error);
  }

  /// Reads titles, comments, headings and units. False if no body follows them.
  bool find_first_row() {
    for (int titles = 0; titles < most_title_lines && advance();) {
      if (at_comment()) {
        keep_comment();
        continue;
      }
      ++titles;
      if (take_separator_line()) continue;
      split(has_layout_ ? layout_.separator : likeliest_separator());
      if (has_layout_ ? has_numbers(layout_.columns) : starts_without_headings()) return true;
      if (auto layout = layout_from_headings(line_, separators_, glossary_)) {
        adopt(std::move(*layout));
        is_own_trajectory_ =
            line_.starts_with("time,name,x,") && line_.find(",diameter,mass") != std::string_view::npos;
        count_.reset();
      } else if (!(has_layout_ && layout_.columns.take_units(cells_)) && !take_count()) {
        if (stray_.line == 0) stray_ = {lines_.line(), shown(line_)};
        if (damaged_.line == 0 && is_mostly_numbers(line_)) damaged_ = {lines_.line(), shown(line_)};
        title_ = line_;
      }
    }
    return false;
  }

  [[nodiscard]] char likeliest_separator() const {
    const std::size_t first = line_.find_first_of(separators_);
    return first == std::string_view::npos ? separators_[0] : line_[first];
  }

  void adopt(TableLayout layout) {
    layout_ = std::move(layout);
    has_layout_ = true;
    headings_line_ = lines_.line();
    stray_ = {};
  }

  /// Excel's "sep=;".
  bool take_separator_line() {
    const std::string_view text = line_.substr(line_.starts_with('"') ? 1 : 0);
    if (text.size() < 5 || lower_case(text.substr(0, 4)) != "sep=" || text[4] == '"') return false;
    separators_ = std::string(1, text[4]);
    return true;
  }

  /// Some programs put the number of bodies first.
  bool take_count() {
    if (has_layout_ || count_ || !split_numbers(line_, cells_) || cells_.size() != 1) return false;
    count_ = packer_.announced(cells_);
    return true;
  }

  void check_count() const {
    if (!count_ || *count_ == packer_.size()) return;
    lines_.refuse(fmt::format("the file starts with the count {}, but has {} bodies. Mend the count, or copy it again.",
                              *count_, packer_.size()));
  }

  void keep_comment() {
    // Yade's periodic cell.
    if (line_.starts_with("##PERIODIC::")) {
      split_words(line_, cells_);
      for (int axis = 0; axis < 3; ++axis) packer_.box().set_side(axis, 0, packer_.number(cells_, axis + 1, "period"));
      packer_.packing().boundary = {Boundary::periodic, Boundary::periodic, Boundary::periodic};
    }
    if (comments_.size() == comments_searched) comments_.pop_front();
    comments_.emplace_back(line_);
  }

  /// Whether this is a body whose columns a comment above has named, or that are plain from their number.
  bool starts_without_headings() {
    const std::optional<char> separator = split_numbers(line_, cells_);
    if (separator && cells_.size() == 1 && glossary_.dimensions > 1) return false;
    const bool has_headings = take_comment_as_headings(separator);
    if (!has_headings && !separator) return false;
    if (damaged_.line != 0) refuse_stray(damaged_);
    if (has_headings) return true;

    // Headings that mean nothing to Carom must not pass for a title.
    const char cut_by = separator.value_or(blanks);
    const std::size_t width = cells_.size();
    std::optional<Columns> columns = unnamed_columns(cells_, glossary_, !packer_.import().diameter);
    Row titles;
    split_cells(title_, title_.find('\t') != std::string::npos ? '\t' : cut_by, titles);
    drop_empty_end(titles);
    if (titles.size() >= std::max<std::size_t>(width, 2) && (cut_by != blanks || titles.size() == width)) {
      refuse_no_headings();
    }
    if (Columns::of(title_).has(Quantity::size)) refuse_no_headings();
    if (!columns) {
      lines_.refuse(
          fmt::format("these {} columns have no headings, and could mean several things. {}", width, headings_advice));
    }
    adopt({cut_by, std::move(*columns)});
    return true;
  }

  bool take_comment_as_headings(std::optional<char> separator) {
    for (; !comments_.empty(); comments_.pop_back()) {
      std::optional<TableLayout> layout = layout_from_comment(comments_.back(), glossary_);
      if (!layout) continue;
      layout->separator = separator.value_or(layout->separator);
      if (!separator) split_cells(line_, layout->separator, cells_);
      drop_empty_end(cells_);
      Columns& columns = layout->columns;
      if (trimmed(comments_.back()).ends_with("_attrs")) columns.widen(cells_.size());
      if (columns.width() == cells_.size() && has_numbers(columns)) {
        adopt(std::move(*layout));
        return true;
      }
      if (separator && columns.has(Quantity::size) && columns[Quantity::size].form != Meaning::radius) {
        lines_.refuse(fmt::format("a comment above speaks of diameters, but does not name these {} columns. {}",
                                  cells_.size(), headings_advice));
      }
    }
    return false;
  }

  [[noreturn]] void refuse_stray(const Stray& stray) const {
    lines_.refuse_at(stray.line,
                     fmt::format("this row is neither headings, units nor a body: {}. Mend or remove it.", stray.text));
  }

  [[noreturn]] void refuse_no_headings() const {
    if (stray_.line == 0) lines_.refuse_at(0, "this file is empty, or has only comments. Save the bodies again.");
    lines_.refuse_at(stray_.line,
                     fmt::format("no row names the columns, and the file is not LAMMPS data, a dump or XYZ. It starts "
                                 "\"{}\". {} A title above plain numbers needs a # in front.",
                                 stray_.text, headings_advice));
  }

  void read_row() {
    if (at_comment()) return;
    split(layout_.separator);
    const std::size_t width = layout_.columns.width();
    if (layout_.separator == blanks) {
      if (cells_.size() > width && cells_[width].starts_with('#')) cells_.resize(width);
      packer_.check_width(cells_);
    }
    drop_empty_end(cells_);
    if (cells_.empty()) return;
    if (cells_.size() > width) {
      lines_.refuse(fmt::format("this row has {} cells, but there are {} columns.{}", cells_.size(), width,
                                layout_.separator == ',' ? " A number or name with a comma in it needs quotes." : ""));
    }
    refuse_totals();
    if (layout_.columns.has(Quantity::frame)) follow_frames();
    lines_.allow(line_.size());
    packer_.add(cells_);
  }

  /// A row of sums has numbers in all the right places, and would pass for a body.
  void refuse_totals() const {
    constexpr std::array<std::string_view, 7> labels{"total",       "totals",  "sum", "subtotal",
                                                     "grand total", "average", "mean"};
    const std::string_view first = *std::find_if(cells_.begin(), cells_.end(), [](auto cell) { return !cell.empty(); });
    if (first[0] < 'A' || packer_.size() == 0) return;
    const std::string label = lower_case(first.substr(0, first.find(':')));
    if (std::find(labels.begin(), labels.end(), label) == labels.end()) return;
    lines_.refuse(
        fmt::format("the row called {} looks like a summary of the others. Remove it, or rename it if it is a "
                    "body.",
                    shown(first)));
  }

  void follow_frames() {
    const Column& column = layout_.columns[Quantity::frame];
    const double frame = packer_.number(cells_, column.index, column.heading.c_str());
    if (frames_ > 0 && frame == frame_) return;
    if (frames_ > 0 && frame < frame_) {
      lines_.refuse(
          fmt::format("the column {} goes back from {} to {}. Sort the rows by it, or rename it if it does not "
                      "tell frames apart.",
                      column.heading, frame_, frame));
    }
    frame_ = frame;
    ++frames_;
    packer_.start_frame(0);
  }

  LineReader& lines_;
  Packer& packer_;
  const Glossary& glossary_;

  std::string_view line_;
  std::string joined_;
  Row cells_;

  std::string separators_{any_separator};
  std::deque<std::string> comments_;
  std::string title_;  ///< the last one
  Stray stray_;
  Stray damaged_;  ///< the first that is mostly numbers
  std::optional<std::size_t> count_;
  TableLayout layout_;
  bool has_layout_ = false;
  int headings_line_ = 0;

  double frame_ = 0;
  std::size_t frames_ = 0;
  bool is_own_trajectory_ = false;
};

}  // namespace

void read_table(LineReader& lines, Packer& packer) { TableReader(lines, packer).read(); }

}  // namespace carom
