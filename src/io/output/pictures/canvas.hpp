#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "carom/vec.hpp"
#include "io/output/pictures/colors.hpp"

namespace carom {

/// A picture being drawn. A point's x and y count pixels from the top left, and its z comes toward the eye. Nearer
/// things hide farther ones, and among equals the later wins. Anything may lie off the edge.
class Canvas {
 public:
  /// Starts a blank picture.
  void clear(int width, int height);

  void disc(const Vec& centre, double radius, Rgb rgb);
  /// A disc with a darker rim.
  void coin(const Vec& centre, double radius, Rgb rgb);
  /// A polygon in the plane of the picture, convex or not, with a darker rim.
  void tile(std::span<const Vec> corners, Rgb rgb, double rim);
  /// Lit from the upper left.
  void ball(const Vec& centre, double radius, Rgb rgb);
  void line(Vec from, Vec to, double width, Rgb rgb);
  /// A flat convex polygon. It hides nothing, so one that is seen through must be drawn after what lies behind it.
  void pane(std::span<const Vec> corners, Rgb rgb, double opacity);
  /// Writes digits and the signs of "t=1.5e-3", in front of everything.
  void write(Vec corner, std::string_view text, Rgb rgb);

  [[nodiscard]] int width() const { return columns_ / 2; }
  [[nodiscard]] int height() const { return rows_ / 2; }
  [[nodiscard]] Rgb pixel(int x, int y) const;

 private:
  struct Sample {
    float depth = 0;
    Rgb rgb;
  };

  template <class Paint>
  void within_circle(const Vec& centre, double radius, bool bulges, const Paint& paint);

  // Each pixel is the mean of two samples by two, which smooths edges.
  int columns_ = 0;
  int rows_ = 0;
  std::vector<Sample> samples_;
};

}  // namespace carom
