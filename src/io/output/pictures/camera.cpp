#include "io/output/pictures/camera.hpp"

#include "io/output/formats/frame_header.hpp"
#include "io/output/looks.hpp"
#include "math/constants.hpp"
#include "math/elementary.hpp"

namespace carom {
namespace {

constexpr int longest_side = 640;
constexpr int border = 16;
constexpr int caption = 16;  // above the top border

void include_ball(const Vec& centre, double radius, Bounds& bounds) {
  for (const double side : {-radius, radius}) bounds.include(centre + Vec{side, side, side});
}

void include_body(const Layout::Look& look, const BodyState& body, Bounds& bounds) {
  if (look.outline.empty()) include_ball(body.position, body.diameter / 2, bounds);
  for (const Vec& point : placed_outline(look, body)) bounds.include(point);
}

/// An endless wall counts where it comes nearest to `middle`.
void include_wall(const Layout::Wall& wall, const WallPlacing& moved, const Vec& middle, Bounds& bounds) {
  for (const Triangle& triangle : wall.triangles) {
    for (const Vec& corner : triangle) bounds.include(moved(corner));
  }
  const Vec offset = middle - moved(wall.point);
  const Vec normal = moved.turn(wall.normal);
  if (normal != Vec{}) bounds.include(middle - dot(offset, normal) * normal);
  if (wall.radius == 0) return;
  const Vec along = moved.turn(wall.axis);
  Vec reach;
  for (int axis = 0; axis < 3; ++axis) reach[axis] = wall.radius * std::sqrt(std::max(1 - squared(along[axis]), 0.0));
  for (const Vec& side : {-reach, reach}) bounds.include(middle - across(along, offset) + side);
}

}  // namespace

WallPlacing::WallPlacing(const WallPose& now) : pose_{now.pivot, now.axis, angle_of(now.angle / (2 * pi)), now.shift} {}

Camera::Camera(const Simulation& simulation, const Layout& layout) : dimensions_(simulation.scene().dimensions) {
  if (dimensions_ == 3) look_along(simulation.scene().world.gravity);
  frame_the_start(simulation, layout);

  const Vec shown = extent();
  const double tallness = std::clamp(shown.y / shown.x, 0.2, 1.6);
  width_ = static_cast<int>((longest_side - 2 * border) / std::max(tallness, 1.0)) + 2 * border;
  height_ = static_cast<int>((longest_side - 2 * border) * std::min(tallness, 1.0)) + 2 * border + caption;
  aim();
}

/// Up is against gravity, or else along z.
void Camera::look_along(const Vec& gravity) {
  int upright = 2;
  for (int axis = 0; axis < 2; ++axis) {
    if (std::abs(gravity[axis]) > std::abs(gravity[upright])) upright = axis;
  }
  Vec up;
  up[upright] = gravity[upright] > 0 ? -1 : 1;
  Vec east;
  east[upright == 0 ? 1 : 0] = 1;
  toward_ = unit(0.5 * east + cross(east, up) + 0.42 * up);
  right_ = unit(cross(up, toward_));
  up_ = cross(toward_, right_);
}

void Camera::frame_the_start(const Simulation& simulation, const Layout& layout) {
  double diameter = 0;
  for (std::size_t index = 0; index < simulation.body_count(); ++index) {
    const BodyState body = simulation.body(index);  // one that waits stands where it will be poured
    include_body(look_of(layout, index), body, stage_);
    diameter = std::max(diameter, body.diameter);
  }
  for (const Spring& spring : simulation.scene().springs) {
    for (const Spring::End* end : {&spring.from, &spring.to}) {
      if (const Vec* anchor = std::get_if<Vec>(end)) include_ball(*anchor, diameter / 2, stage_);
    }
  }
  for (const JointPose& joint : simulation.joints()) {
    for (const Vec& end : joint.ends) include_ball(end, diameter / 2, stage_);
  }
  const Vec middle = stage_.low.x <= stage_.high.x ? (stage_.low + stage_.high) / 2 : Vec{};
  bool has_vessel = false;
  for (std::size_t index = 0; index < layout.walls.size(); ++index) {
    const Layout::Wall& wall = layout.walls[index];
    include_wall(wall, WallPlacing(simulation.wall_pose(index)), middle, stage_);
    has_vessel = has_vessel || wall.normal == Vec{};
  }
  if (!(largest_component(stage_.high - stage_.low) > 0) || stage_.low.x > stage_.high.x)
    include_ball(middle, 1, stage_);

  const double size = largest_component(stage_.high - stage_.low);
  const double leeway = has_vessel ? size / 4 : std::max(4 * size, 100 * diameter);
  for (int axis = 0; axis < 3; ++axis) {
    double& low = stage_.low[axis];
    double& high = stage_.high[axis];
    const double room =
        std::max(has_vessel ? size / 50 : size / 10, (size * (has_vessel ? 0 : 0.8) - (high - low)) / 2);
    low = std::isfinite(layout.min[axis]) ? layout.min[axis] : std::min(low, layout.max[axis]) - room;
    high = std::isfinite(layout.max[axis]) ? layout.max[axis] : std::max(high, low) + room;
    limit_.low[axis] = std::max(low - leeway, layout.min[axis]);
    limit_.high[axis] = std::min(high + leeway, layout.max[axis]);
    if (axis >= dimensions_) low = high = limit_.low[axis] = limit_.high[axis] = 0;
  }
}

void Camera::follow(const Simulation& simulation, const Layout& layout) {
  if (stage_.low == limit_.low && stage_.high == limit_.high) return;
  for_each_body(simulation, [&](std::size_t index, const BodyState& body) {
    if (limit_.distance_squared_to(body.position) > 0) return;
    include_body(look_of(layout, index), body, stage_);
  });
  for (int axis = 0; axis < 3; ++axis) {
    stage_.low[axis] = std::max(stage_.low[axis], limit_.low[axis]);
    stage_.high[axis] = std::min(stage_.high[axis], limit_.high[axis]);
  }
  aim();
}

/// The stage's width and height as seen.
Vec Camera::extent() const {
  const Vec sides = stage_.high - stage_.low;
  const auto along = [&](const Vec& way) {
    return std::max(std::abs(way.x) * sides.x + std::abs(way.y) * sides.y + std::abs(way.z) * sides.z, 1e-100);
  };
  return {along(right_), along(up_)};
}

void Camera::aim() {
  const Vec shown = extent();
  target_ = (stage_.low + stage_.high) / 2;
  middle_ = {width_ / 2.0, (height_ + caption) / 2.0};
  scale_ = std::min((width_ - 2 * border) / shown.x, (height_ - 2 * border - caption) / shown.y);
}

void Camera::transfer(Archive& archive) {
  for (int* side : {&width_, &height_}) {
    auto pixels = static_cast<std::uint64_t>(*side);
    archive(pixels);
    archive.require(pixels > 0 && pixels <= longest_side + caption);
    *side = static_cast<int>(pixels);
  }
  archive(stage_.low, stage_.high, limit_.low, limit_.high);
  if (archive.is_reading()) aim();
}

}  // namespace carom
