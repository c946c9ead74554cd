#pragma once

#include <span>
#include <vector>

#include "world/world.hpp"

namespace carom::hard {

/// How a body has turned: where the world's axes have gone.
struct Axes {
  std::array<Vec, 3> axis{Vec{1, 0, 0}, Vec{0, 1, 0}, Vec{0, 0, 1}};

  /// A turn about `angle`'s direction, by its length.
  static Axes turned_by(const Vec& angle);

  [[nodiscard]] Vec operator()(const Vec& v) const { return v.x * axis[0] + v.y * axis[1] + v.z * axis[2]; }
  [[nodiscard]] Vec undo(const Vec& v) const { return {dot(axis[0], v), dot(axis[1], v), dot(axis[2], v)}; }
  /// This turn after an earlier one. Rounding is kept from stretching the axes.
  [[nodiscard]] Axes after(const Axes& earlier) const;
};

/// The scene's joints, and after them the welds of bodies that have stuck.
class Joints {
 public:
  struct Entry {
    JointElement element;
    Arms arms;    ///< in their bodies' Axes
    Vec periods;  ///< its span, less the difference of its fastenings
    Index piece = 0;
    bool holds = true;
  };

  Joints(const World& world, const Frame& frame, double time);

  [[nodiscard]] Index size() const { return static_cast<Index>(entries_.size()); }
  [[nodiscard]] const Entry& operator[](Index joint) const { return entries_[joint]; }
  /// Those of a body, even if they have been cut.
  [[nodiscard]] std::span<const Index> of(Index body) const {
    if (body >= of_body_.size()) return {};
    return of_body_[body];
  }
  /// Whether a body passes through another, or if that is `none`, through a wall.
  [[nodiscard]] bool exclude(Index body, Index other, Index wall) const;
  /// When the next one is cut.
  [[nodiscard]] double next_change() const { return next_change_; }

  /// Cuts those whose time has come, or whose wall has gone.
  void cut(const World& world, double time);
  Index add(const Entry& entry);
  /// Moves the place at which a joint is fastened to one of its bodies, in that body's Axes.
  void refasten(Index joint, Index body, const Vec& by) {
    Entry& entry = entries_[joint];
    (entry.element.to == body ? entry.arms.to : entry.arms.from) += by;
  }
  void set_piece(Index joint, Index piece) { entries_[joint].piece = piece; }
  /// Keeps the spans of a body's joints as they are when `excess` is taken off its position.
  void follow_wrap(Index body, const Vec& excess);

  void transfer(Archive& archive, const World& world);

 private:
  std::vector<Entry> entries_;
  std::vector<std::vector<Index>> of_body_;  ///< it ends after the last body that has one
  double time_ = 0;
  double next_change_ = infinity;
};

}  // namespace carom::hard
