#pragma once

#include "base/archive.hpp"
#include "carom/simulation.hpp"
#include "geometry/bounds.hpp"
#include "geometry/walls/wall_motion.hpp"

namespace carom {

/// Takes a wall's places and directions from where the layout has them to where they are now.
class WallPlacing {
 public:
  explicit WallPlacing(const WallPose& now);

  [[nodiscard]] Vec operator()(const Vec& place) const { return pose_.pivot + turn(place - pose_.pivot) + pose_.shift; }
  [[nodiscard]] Vec turn(const Vec& direction) const { return pose_.turn(direction); }

 private:
  Pose pose_;
};

/// What a movie shows of space. It holds the box; where that has no side, it draws back to follow the bodies, though
/// not so far that a stray spoils the view. In 3D it looks from a little above, with no perspective.
class Camera {
 public:
  Camera(const Simulation& simulation, const Layout& layout);

  void follow(const Simulation& simulation, const Layout& layout);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  /// The part of space that is sure to be in the picture.
  [[nodiscard]] const Bounds& stage() const { return stage_; }
  [[nodiscard]] double pixels(double length) const { return scale_ * length; }
  /// A direction in the canvas's axes.
  [[nodiscard]] Vec turned(const Vec& v) const { return {dot(v, right_), -dot(v, up_), dot(v, toward_)}; }
  /// A place on the canvas.
  [[nodiscard]] Vec operator()(const Vec& place) const { return middle_ + scale_ * turned(place - target_); }

  void transfer(Archive& archive);

 private:
  void look_along(const Vec& gravity);
  void frame_the_start(const Simulation& simulation, const Layout& layout);
  [[nodiscard]] Vec extent() const;
  void aim();

  int dimensions_;
  Vec right_{1, 0, 0};
  Vec up_{0, 1, 0};
  Vec toward_{0, 0, 1};
  int width_ = 0;
  int height_ = 0;
  Bounds stage_;
  Bounds limit_;  ///< the stage grows no further

  Vec target_;
  Vec middle_;
  double scale_ = 1;
};

}  // namespace carom
