#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace carom {

/// Columns of numbers, to be drawn against one column. Every text is shown as it stands.
struct Plot {
  struct Column {
    std::string name;
    std::vector<double> y;           ///< one for each x. One that is not finite leaves a gap
    std::vector<double> error = {};  ///< how far a bar reaches above and below each; empty for none
  };
  enum class Style : std::uint8_t { lines, markers, lines_and_markers };

  std::vector<double> x;
  std::vector<Column> columns;
  std::string title;
  std::string x_label;
  std::string y_label;
  bool log_x = false;  ///< points whose x is not above 0 are then left out
  Style style = Style::lines;
};

/// The plot as an SVG file's text, with ticks and a legend. Throws InputError if the columns differ in length.
std::string to_svg(const Plot& plot);

}  // namespace carom
