#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "carom/error.hpp"
#include "carom/plot.hpp"
#include "io/files/xml.hpp"
#include "io/output/pictures/axis.hpp"
#include "io/output/pictures/colors.hpp"
#include "math/constants.hpp"

namespace carom {
namespace {

constexpr double page_width = 800;
constexpr double frame_height = 380;
constexpr double letter_width = 7.6;  // roughly, since the font is the viewer's
constexpr double row_height = 20;

bool starts_a_letter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

double width_of(const std::string& text) {
  return letter_width * static_cast<double>(std::count_if(text.begin(), text.end(), starts_a_letter));
}

std::string cut_to(double width, std::string text) {
  if (width_of(text) <= width) return text;
  auto letters = static_cast<int>(width / letter_width);
  text.erase(std::find_if(text.begin(), text.end(), [&](char byte) { return starts_a_letter(byte) && --letters == 0; }),
             text.end());
  return text + "…";
}

bool is_drawn(const Plot& plot, double x, double y) {
  constexpr double largest = 1e280;  // which leaves room for margins
  return std::abs(x) < largest && std::abs(y) < largest && (!plot.log_x || x > 1 / largest);
}

double bar_at(const Plot::Column& column, std::size_t i) {
  return i < column.error.size() && column.error[i] > 0 && column.error[i] < 1e280 ? column.error[i] : 0;
}

Axis axis_for(const Plot& plot, bool is_x) {
  double low = infinity;
  double high = -infinity;
  for (const Plot::Column& column : plot.columns) {
    for (std::size_t i = 0; i < plot.x.size(); ++i) {
      if (!is_drawn(plot, plot.x[i], is_x ? 0 : column.y[i])) continue;
      low = std::min(low, is_x ? plot.x[i] : column.y[i] - bar_at(column, i));
      high = std::max(high, is_x ? plot.x[i] : column.y[i] + bar_at(column, i));
    }
  }
  return {low, high, is_x && plot.log_x, is_x && plot.style == Plot::Style::lines ? 0 : 0.04};
}

/// Lays out the page from the top down: title, legend, frame.
class Chart {
 public:
  explicit Chart(const Plot& plot) : plot_(plot), x_(axis_for(plot, true)), y_(axis_for(plot, false)) {
    for (const Axis::Tick& tick : y_.ticks()) left_ = std::max(left_, 46 + width_of(tick.label));
    for (const Axis::Tick& tick : x_.ticks()) right_ = std::min(right_, page_width - 8 - width_of(tick.label) / 2);
  }

  std::string draw() {
    if (!plot_.title.empty()) {
      text(left_, top_ += row_height, cut_to(0.75 * (right_ - left_), plot_.title),
           R"( font-size="16" font-weight="bold")");
      top_ += 4;
    }
    draw_legend();
    draw_frame();
    for (std::size_t index = 0; index < plot_.columns.size(); ++index) draw_column(index);
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13" fill="{2}">
<title>{3}</title>
<rect width="{0}" height="{1}" fill="white"/>
{4}</svg>
)",
                       page_width, bottom() + 56, hex_of(color::ink), escaped(plot_.title), body_);
  }

 private:
  [[nodiscard]] double bottom() const { return top_ + frame_height; }
  [[nodiscard]] double across(double x) const { return left_ + x_.share_of(x) * (right_ - left_); }
  [[nodiscard]] double down(double y) const { return bottom() - y_.share_of(y) * frame_height; }

  void text(double x, double y, const std::string& words, std::string_view attributes = "") {
    if (words.empty()) return;
    body_ += fmt::format("<text x=\"{:.2f}\" y=\"{:.2f}\"{}>{}</text>\n", x, y, attributes, escaped(words));
  }

  void rule(double x1, double y1, double x2, double y2, Rgb rgb) {
    body_ += fmt::format("<line x1=\"{:.2f}\" y1=\"{:.2f}\" x2=\"{:.2f}\" y2=\"{:.2f}\" stroke=\"{}\"/>\n", x1, y1, x2,
                         y2, hex_of(rgb));
  }

  /// Once the colours run out, dashes tell the columns apart.
  void stroke(std::size_t index, const std::string& points) {
    constexpr std::array<std::string_view, 4> dashes{"none", "7 4", "2 3", "9 3 2 3"};
    if (plot_.style == Plot::Style::markers) return;
    body_ += fmt::format(
        R"(<polyline fill="none" stroke="{}" stroke-width="1.6" stroke-linejoin="round" stroke-dasharray="{}" points="{}"/>)"
        "\n",
        hex_of(series_color(index)), dashes[index / series_colors % dashes.size()], points);
  }

  void marker(std::size_t index, double x, double y) {
    const std::string hex = hex_of(series_color(index));
    body_ += fmt::format("<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"3\" stroke=\"{}\" fill=\"{}\"/>\n", x, y, hex,
                         index / series_colors % 2 == 0 ? hex : "white");
  }

  void draw_legend() {
    constexpr double sample = 22;
    double x = infinity;
    for (std::size_t index = 0; index < plot_.columns.size(); ++index) {
      const std::string name = cut_to(right_ - left_ - 2 * sample, plot_.columns[index].name);
      const double width = sample + 6 + width_of(name);
      if (x + width > right_) {
        x = left_;
        top_ += row_height;
      }
      stroke(index, fmt::format("{0:.2f},{2} {1:.2f},{2}", x, x + sample, top_ - 4));
      if (plot_.style != Plot::Style::lines) marker(index, x + sample / 2, top_ - 4);
      text(x + sample + 6, top_, name);
      x += width + 14;
    }
    top_ += 14;
  }

  void draw_frame() {
    constexpr std::string_view centred = R"( text-anchor="middle")";
    for (const Axis::Tick& tick : x_.ticks()) {
      const double x = across(tick.value);
      if (!tick.label.empty()) rule(x, top_, x, bottom(), color::grid);
      rule(x, bottom(), x, bottom() + (tick.label.empty() ? 3 : 5), color::quiet);
      text(x, bottom() + row_height, tick.label, centred);
    }
    for (const Axis::Tick& tick : y_.ticks()) {
      const double y = down(tick.value);
      rule(left_, y, right_, y, tick.value == 0 ? color::faint : color::grid);
      rule(left_ - 5, y, left_, y, color::quiet);
      text(left_ - 9, y + 4.5, tick.label, R"( text-anchor="end")");
    }
    rule(left_, top_, left_, bottom(), color::quiet);
    rule(left_, bottom(), right_, bottom(), color::quiet);
    text((left_ + right_) / 2, bottom() + 44, cut_to(right_ - left_, plot_.x_label), centred);
    text(-(top_ + bottom()) / 2, 22, cut_to(frame_height, plot_.y_label),
         R"svg( text-anchor="middle" transform="rotate(-90)")svg");
  }

  /// Each unbroken stretch is a line, and a lone point a marker.
  void draw_column(std::size_t index) {
    const std::vector<double>& y = plot_.columns[index].y;
    const auto has = [&](std::size_t i) { return i < y.size() && is_drawn(plot_, plot_.x[i], y[i]); };
    body_ += fmt::format("<g><title>{}</title>\n", escaped(plot_.columns[index].name));
    std::string points;
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (!has(i)) continue;
      if (const double bar = bar_at(plot_.columns[index], i); bar > 0)
        rule(across(plot_.x[i]), down(y[i] - bar), across(plot_.x[i]), down(y[i] + bar), series_color(index));
      const bool is_lone = points.empty() && !has(i + 1);
      if (is_lone || plot_.style != Plot::Style::lines) marker(index, across(plot_.x[i]), down(y[i]));
      if (is_lone) continue;
      points += fmt::format("{}{:.2f},{:.2f}", points.empty() ? "" : " ", across(plot_.x[i]), down(y[i]));
      if (!has(i + 1)) stroke(index, std::exchange(points, {}));
    }
    body_ += "</g>\n";
  }

  const Plot& plot_;
  Axis x_;
  Axis y_;
  double left_ = 64;
  double right_ = page_width - 24;
  double top_ = 8;
  std::string body_;
};

}  // namespace

std::string to_svg(const Plot& plot) {
  for (const Plot::Column& column : plot.columns) {
    if (column.y.size() == plot.x.size()) continue;
    throw InputError(fmt::format("the column {} has {} values, but x has {}. Give one for each.", excerpt(column.name),
                                 column.y.size(), plot.x.size()));
  }
  return Chart(plot).draw();
}

}  // namespace carom
