#include "io/output/pictures/canvas.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "math/constants.hpp"

namespace carom {
namespace {

constexpr float farthest = std::numeric_limits<float>::max();

float depth_of(double z) { return static_cast<float>(std::clamp<double>(z, -farthest, farthest)); }

/// The first of `count` samples in a row whose centre is at or after `place`.
int sample_from(double place, int count) {
  return place > 0 ? static_cast<int>(std::ceil(std::min<double>(place, count) - 0.5)) : 0;
}

/// Where a side crosses a row. The polygons on both sides of it cut it alike, so no sample is tinted twice.
std::optional<Vec> cut_at(double level, const Vec& from, const Vec& to) {
  const auto [upper, lower] = std::minmax(from, to, [](const Vec& a, const Vec& b) { return a.y < b.y; });
  if (level < upper.y || level >= lower.y) return std::nullopt;
  return upper + (level - upper.y) / (lower.y - upper.y) * (lower - upper);
}

}  // namespace

void Canvas::clear(int width, int height) {
  columns_ = 2 * width;
  rows_ = 2 * height;
  samples_.assign(static_cast<std::size_t>(columns_) * rows_, {-farthest, color::paper});
}

Rgb Canvas::pixel(int x, int y) const {
  const Sample* upper = &samples_[2 * (static_cast<std::size_t>(y) * columns_ + x)];
  const Sample* lower = upper + columns_;
  const auto mean = [&](std::uint8_t Rgb::* part) {
    return static_cast<std::uint8_t>(
        (upper[0].rgb.*part + upper[1].rgb.*part + lower[0].rgb.*part + lower[1].rgb.*part) / 4);
  };
  return {mean(&Rgb::red), mean(&Rgb::green), mean(&Rgb::blue)};
}

/// `paint` gives the colour for a point of the unit sphere's near half.
template <class Paint>
void Canvas::within_circle(const Vec& centre, double radius, bool bulges, const Paint& paint) {
  const Vec middle{2 * centre.x, 2 * centre.y};
  const double reach = std::max(2 * radius, 0.71);  // the smallest that is sure to hold a sample
  const int left = sample_from(middle.x - reach, columns_);
  const int right = sample_from(middle.x + reach, columns_);
  const float nearest = depth_of(centre.z + (bulges ? radius : 0));
  for (int y = sample_from(middle.y - reach, rows_), end = sample_from(middle.y + reach, rows_); y < end; ++y) {
    for (int x = left; x < right; ++x) {
      Sample& sample = samples_[static_cast<std::size_t>(y) * columns_ + x];
      if (nearest < sample.depth) continue;
      Vec point = (Vec{x + 0.5, y + 0.5} - middle) / reach;
      if (squared(point) > 1) continue;
      point.z = std::sqrt(1 - squared(point));
      const float depth = bulges ? depth_of(centre.z + radius * point.z) : nearest;
      if (depth >= sample.depth) sample = {depth, paint(point, sample.rgb)};
    }
  }
}

void Canvas::disc(const Vec& centre, double radius, Rgb rgb) {
  // A speck tints its samples by its area, so that a crowd of them shows how dense it is.
  const double opacity = std::clamp(radius * radius / 0.126, 0.35, 1.0);
  within_circle(centre, radius, false, [&](const Vec& /*point*/, Rgb behind) { return mixed(behind, rgb, opacity); });
}

void Canvas::coin(const Vec& centre, double radius, Rgb rgb) {
  const double rim = radius < 2.5 ? 0 : std::min(radius / 6, 1.0);
  if (rim > 0) disc(centre, radius, mixed(rgb, color::black, 0.35));
  disc(centre, radius - rim, rgb);
}

void Canvas::tile(std::span<const Vec> corners, Rgb rgb, double rim) {
  const auto is_higher = [](const Vec& a, const Vec& b) { return a.y < b.y; };
  const auto [top, bottom] = std::minmax_element(corners.begin(), corners.end(), is_higher);
  std::vector<double> cuts;
  for (int y = sample_from(2 * top->y, rows_), end = sample_from(2 * bottom->y, rows_); y < end; ++y) {
    cuts.clear();
    for (std::size_t i = 0; i < corners.size(); ++i) {
      if (const auto cut = cut_at((y + 0.5) / 2, corners[i], corners[(i + 1) % corners.size()])) cuts.push_back(cut->x);
    }
    std::ranges::sort(cuts);
    for (std::size_t i = 1; i < cuts.size(); i += 2) {
      for (int x = sample_from(2 * cuts[i - 1], columns_), last = sample_from(2 * cuts[i], columns_); x < last; ++x)
        samples_[static_cast<std::size_t>(y) * columns_ + x].rgb = rgb;
    }
  }
  for (std::size_t i = 0; i < corners.size(); ++i)
    line(corners[i], corners[(i + 1) % corners.size()], rim, mixed(rgb, color::black, 0.35));
}

void Canvas::ball(const Vec& centre, double radius, Rgb rgb) {
  within_circle(centre, radius, true, [&](const Vec& normal, Rgb /*behind*/) {
    const double light = dot(normal, Vec{-0.36, -0.48, 0.8});
    return light > 0.8 ? mixed(rgb, color::paper, 9 * (light - 0.8) * (light - 0.8))
                       : mixed(rgb, color::black, std::min(0.6 * (0.8 - light), 0.55));
  });
}

void Canvas::line(Vec from, Vec to, double width, Rgb rgb) {
  for (int axis = 0; axis < 2; ++axis) {
    const double low = -width;
    const double high = (axis == 0 ? columns_ : rows_) / 2.0 + width;
    if (std::max(from[axis], to[axis]) < low || std::min(from[axis], to[axis]) > high) return;
    for (Vec* end : {&from, &to}) {
      const double excess = std::clamp((*end)[axis], low, high) - (*end)[axis];
      if (excess != 0) *end += excess / (to[axis] - from[axis]) * (to - from);
    }
  }
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  if (!(length < columns_ + rows_)) return;  // its ends were too far off to be cut
  const int steps = static_cast<int>(3 * length) + 1;
  for (int step = 0; step <= steps; ++step)
    disc(from + static_cast<double>(step) / steps * (to - from), width / 2, rgb);
}

void Canvas::pane(std::span<const Vec> corners, Rgb rgb, double opacity) {
  if (corners.size() < 3) return;
  const auto [top, bottom] =
      std::minmax_element(corners.begin(), corners.end(), [](const Vec& a, const Vec& b) { return a.y < b.y; });
  for (int y = sample_from(2 * top->y, rows_), end = sample_from(2 * bottom->y, rows_); y < end; ++y) {
    const double level = (y + 0.5) / 2;
    Vec left{infinity};
    Vec right{-infinity};
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const std::optional<Vec> cut = cut_at(level, corners[i], corners[(i + 1) % corners.size()]);
      if (cut && cut->x < left.x) left = *cut;
      if (cut && cut->x > right.x) right = *cut;
    }
    const double slope = (right.z - left.z) / (right.x - left.x);
    for (int x = sample_from(2 * left.x, columns_), last = sample_from(2 * right.x, columns_); x < last; ++x) {
      Sample& sample = samples_[static_cast<std::size_t>(y) * columns_ + x];
      if (left.z + slope * ((x + 0.5) / 2 - left.x) >= sample.depth) sample.rgb = mixed(sample.rgb, rgb, opacity);
    }
  }
}

void Canvas::write(Vec corner, std::string_view text, Rgb rgb) {
  // Each pair of digits is a point of a grid 5 wide and 9 high, and the pen lifts at a blank.
  constexpr std::string_view letters = "0123456789.-+e=t";
  constexpr std::array<std::string_view, letters.size()> strokes{"103041473818070110",
                                                                 "112028 1838",
                                                                 "01103041430848",
                                                                 "01103041433414 344547381807",
                                                                 "38300646",
                                                                 "400003334447381807",
                                                                 "3020020718384744331304",
                                                                 "004018",
                                                                 "14030110304143341405071838474534",
                                                                 "4435150401103041462818",
                                                                 "2827",
                                                                 "0545",
                                                                 "0545 2327",
                                                                 "0545443313040718 1838",
                                                                 "0444 0646",
                                                                 "11172838 0333"};
  constexpr double size = 1.3;
  corner.z = farthest;
  for (const char letter : text) {
    const std::size_t found = letters.find(letter);
    std::string_view way = found == std::string_view::npos ? "" : strokes[found];
    const auto point = [&](std::size_t at) {
      return corner + size * Vec{1.0 * (way[at] - '0'), 1.0 * (way[at + 1] - '0')};
    };
    for (; way.size() >= 4; way.remove_prefix(way[2] == ' ' ? 3 : 2)) {
      if (way[2] != ' ') line(point(0), point(2), 1.3, rgb);
    }
    corner.x += letter == ' ' ? 4 : 8.5;
  }
}

}  // namespace carom
