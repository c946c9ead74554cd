#include "io/import/mesh/polygon.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "math/elementary.hpp"

namespace carom {
namespace {

/// A polygon as seen along its normal, from where it runs anticlockwise.
class EarClipper {
 public:
  explicit EarClipper(const std::vector<Vec>& corners) : corners_(corners) {
    // Newell's normal. Where the lobes of a figure of eight cancel it, the largest triangle's serves.
    Vec largest;
    for (std::size_t i = 2; i < corners.size(); ++i) {
      const Vec area = cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
      normal_ += area;
      if (largest_component(area) > largest_component(largest)) largest = area;
    }
    if (largest_component(normal_) < 1e-9 * largest_component(largest)) normal_ = largest;
    if (normal_ != Vec{}) normal_ = normal_ / largest_component(normal_);
    rounding_ = 1e-12 * largest_component(largest);
  }

  [[nodiscard]] bool crosses_itself() const {
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      for (std::size_t j = 0; j + 1 < i; ++j) {
        const auto [a, b, c, d] = std::array{at(i), at(i + 1), at(j), at(j + 1)};
        if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0) return true;
      }
    }
    return false;
  }

  /// Cuts off one ear after another: a corner whose triangle holds no other corner.
  bool clip_into(std::vector<Triangle>& triangles) {
    // A cut can make ears only of its neighbours, so stepping back after it lets one round find them all.
    std::size_t tries = 8 * corners_.size();
    for (std::size_t i = 0; corners_.size() > 2; i %= corners_.size()) {
      if (tries-- == 0) return false;
      const Triangle ear{at(i + corners_.size() - 1), at(i), at(i + 1)};
      const int turn = side(ear[0], ear[1], ear[2]);
      if (turn < 0 || (turn > 0 && holds_a_corner(ear))) {
        ++i;
        continue;
      }
      if (turn > 0) triangles.push_back(ear);
      corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(i));
      i += corners_.size() - 1;
    }
    return true;
  }

 private:
  [[nodiscard]] const Vec& at(std::size_t i) const { return corners_[i % corners_.size()]; }

  /// 1 if `point` is left of the line, -1 if it is right, and 0 if it is on it.
  [[nodiscard]] int side(const Vec& from, const Vec& to, const Vec& point) const {
    const double area = dot(cross(to - from, point - from), normal_);
    return static_cast<int>(area > rounding_) - static_cast<int>(area < -rounding_);
  }

  /// The ear's own corners may come again, at the bridge to a hole.
  [[nodiscard]] bool holds_a_corner(const Triangle& ear) const {
    return std::ranges::any_of(corners_, [&](const Vec& point) {
      return side(ear[2], ear[0], point) >= 0 && side(ear[0], ear[1], point) >= 0 && side(ear[1], ear[2], point) >= 0 &&
             std::ranges::find(ear, point) == ear.end();
    });
  }

  std::vector<Vec> corners_;
  Vec normal_;
  double rounding_ = 0;
};

}  // namespace

bool triangulate(const std::vector<Vec>& corners, std::vector<Triangle>& triangles) {
  if (corners.size() == 3) {
    triangles.push_back({corners[0], corners[1], corners[2]});
    return true;
  }
  EarClipper polygon(corners);
  return !polygon.crosses_itself() && polygon.clip_into(triangles);
}

}  // namespace carom
