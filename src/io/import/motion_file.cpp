#include "io/import/motion_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/import/table/table_layout.hpp"
#include "io/import/table/units.hpp"

namespace carom {
namespace {

/// "X (mm)" has the name "x" and the unit "mm".
struct MotionHeading {
  std::string name;
  std::string unit;

  explicit MotionHeading(std::string_view cell) {
    const std::size_t bracket = std::min(cell.find_first_of("(["), cell.size());
    for (const char letter : lower_case(std::string(cell.substr(0, bracket)))) {
      if (std::string_view(" _.-#%").find(letter) == std::string_view::npos) name += letter;
    }
    if (bracket < cell.size()) unit = stripped(cell.substr(bracket + 1, cell.find_first_of(")]") - bracket - 1));
  }

  [[nodiscard]] bool is_time() const { return name == "t" || name == "time"; }

  /// 0 for the time, 1 to 3 for the axes, and nothing for any other.
  [[nodiscard]] std::optional<int> quantity(int dimensions) const {
    if (is_time()) return 0;
    for (const std::string word : {"", "d", "u", "disp", "displacement"}) {
      if (dimensions == 1 && !word.empty() && name == word) return 1;
      for (int axis = 0; axis < 3; ++axis) {
        if (name == word + "xyz"[axis] || name == "xyz"[axis] + word) return axis + 1;
      }
    }
    return std::nullopt;
  }
};

/// The short name of a common unit of time, or nothing.
std::string time_in(const std::string& unit) {
  const std::string name = lower_case(unit);
  if (name == "s" || name.starts_with("sec")) return "s";
  if (name == "ms" || name == "msec" || name.starts_with("millisec")) return "ms";
  if (name == "us" || name == "µs" || name == "μs" || name.starts_with("microsec")) return "µs";
  return name.starts_with("min") ? "min" : "";
}

class WaypointReader {
 public:
  WaypointReader(LineReader& file, const Scene& scene) : file_(file), scene_(scene) {}

  std::vector<Waypoint> read() && {
    Row cells;
    while (const auto line = file_.next()) {
      if (line->find_first_not_of(",;| \t") == std::string_view::npos) continue;
      if (!is_comment(*line) && split_numbers(*line, cells)) {
        add_row(cells);
      } else if (waypoints_.empty() && !is_mostly_numbers(*line)) {
        look_for_headings(*line);
      } else if (!is_comment(*line)) {
        file_.refuse(fmt::format("this row is not all numbers: {}. Mend it, or remove it.", shown(*line)));
      }
    }
    if (waypoints_.empty()) file_.refuse_at(0, "this has no rows of time and displacement. " + remedy());
    return std::move(waypoints_);
  }

 private:
  [[nodiscard]] std::string remedy() const {
    constexpr std::array axes{"x", "x and y", "x, y and z"};
    return fmt::format("Head the columns time, and any of {}.", axes.at(scene_.dimensions - 1));
  }

  /// Titles and comments may come first. The headings are the last line that names the time.
  void look_for_headings(std::string_view line) {
    Row cells;
    for (const char separator : {';', '|', '\t', ',', blanks}) {
      if (!split_cells(line, separator, cells)) continue;
      drop_empty_end(cells);
      std::vector<MotionHeading> found;
      for (const std::string_view cell : cells) {
        const MotionHeading heading(cell);
        if (!heading.name.empty()) found.push_back(heading);
        if (heading.name.empty() && !found.empty()) found.back().unit = heading.unit;
      }
      const auto is_known = [&](const MotionHeading& one) { return one.quantity(scene_.dimensions).has_value(); };
      const bool is_prose = (separator == blanks || is_comment(line)) && !std::ranges::all_of(found, is_known);
      if (found.size() < 2 || is_prose || std::ranges::none_of(found, &MotionHeading::is_time)) continue;
      take_headings(found);
      return;
    }
  }

  void take_headings(const std::vector<MotionHeading>& headings) {
    quantities_.clear();
    for (const MotionHeading& heading : headings) {
      const std::optional<int> quantity = heading.quantity(scene_.dimensions);
      if (!quantity || std::ranges::find(quantities_, *quantity) != quantities_.end())
        file_.refuse(fmt::format("it is not plain what the column {} is. {}", shown(heading.name), remedy()));
      quantities_.push_back(*quantity);
      const std::string given = heading.is_time() ? time_in(heading.unit) : std::string(length_in(heading.unit));
      const std::string wanted =
          heading.is_time() ? time_in(scene_.units.time) : std::string(length_in(scene_.units.length));
      if (given.empty() || wanted.empty() || given == wanted) continue;
      file_.refuse(fmt::format("the column {} is in {}, but the scene is in {}. Convert it: Carom converts no units.",
                               heading.name, given, wanted));
    }
  }

  void add_row(const Row& cells) {
    if (quantities_.empty()) {
      quantities_.resize(std::ssize(cells) == 4 ? 4 : scene_.dimensions + 1);
      std::iota(quantities_.begin(), quantities_.end(), 0);
    }
    if (cells.size() != quantities_.size())
      file_.refuse(fmt::format("this row has {} numbers, not {}. {}", cells.size(), quantities_.size(), remedy()));
    Waypoint waypoint;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const double number = parse_typed_number(cells[column]).value_or(0);
      const int quantity = quantities_[column];
      if (!(std::abs(number) <= limits::largest_number))
        file_.refuse(fmt::format("{} is no time or displacement. Mend this row, or remove it.", shown(cells[column])));
      if (quantity > scene_.dimensions && number != 0)
        file_.refuse(fmt::format("this row moves along an axis that the scene lacks. {}", remedy()));
      (quantity == 0 ? waypoint.time : waypoint.displacement[quantity - 1]) = number;
    }
    if (!waypoints_.empty() && !(waypoint.time > waypoints_.back().time)) {
      file_.refuse(fmt::format("the times must rise, but {} comes after {}. Sort the rows, and remove repeats.",
                               waypoint.time, waypoints_.back().time));
    }
    if (waypoints_.size() == limits::waypoints)
      file_.refuse(fmt::format("a table of motion may have at most {} rows. Thin it out.", limits::waypoints));
    waypoints_.push_back(waypoint);
    file_.allow(LineReader::bytes_per_item);
  }

  LineReader& file_;
  const Scene& scene_;
  std::vector<int> quantities_;  ///< of each column
  std::vector<Waypoint> waypoints_;
};

}  // namespace

std::vector<Waypoint> read_waypoints(LineReader& file, const Scene& scene) {
  if (scene.dimensions < 1) return {};  // checking the scene says what is missing
  return WaypointReader(file, scene).read();
}

}  // namespace carom
