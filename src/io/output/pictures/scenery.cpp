#include "io/output/pictures/scenery.hpp"

#include <tuple>
#include <utility>

#include "carom/joint_figure.hpp"
#include "geometry/walls/wall_motion.hpp"
#include "io/output/formats/frame_header.hpp"

namespace carom {
namespace {

constexpr double wall_width = 2.5;
constexpr double edge_width = 1;

/// The edges at which a mesh ends or bends sharply. A very fine one is shown by its faces alone.
std::vector<std::array<Vec, 2>> creases_of(const std::vector<Triangle>& triangles) {
  constexpr std::size_t most_triangles = 300'000;
  if (triangles.size() > most_triangles) return {};
  const auto before = [](const Vec& a, const Vec& b) { return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z); };
  struct Side {
    std::array<Vec, 2> ends;
    Vec normal;
  };
  std::vector<Side> sides;
  for (const Triangle& corners : triangles) {
    const Vec normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    for (int i = 0; i < 3 && norm(normal) > 0; ++i) {
      const auto [first, second] = std::minmax(corners[i], corners[(i + 1) % 3], before);
      sides.push_back({{first, second}, unit(normal)});
    }
  }
  std::sort(sides.begin(), sides.end(), [&](const Side& a, const Side& b) {
    return a.ends[0] == b.ends[0] ? before(a.ends[1], b.ends[1]) : before(a.ends[0], b.ends[0]);
  });
  std::vector<std::array<Vec, 2>> creases;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const bool is_shared = i + 1 < sides.size() && sides[i + 1].ends == sides[i].ends;
    if (!is_shared || std::abs(dot(sides[i].normal, sides[i + 1].normal)) < 0.9) creases.push_back(sides[i].ends);
    if (is_shared) ++i;
  }
  return creases;
}

/// The part of a convex polygon that is behind a plane.
std::vector<Vec> part_behind(const std::vector<Vec>& corners, const Vec& point, const Vec& normal) {
  std::vector<Vec> kept;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec& next = corners[(i + 1) % corners.size()];
    const double here = dot(corners[i] - point, normal);
    const double there = dot(next - point, normal);
    if (here <= 0) kept.push_back(corners[i]);
    if ((here <= 0) != (there <= 0)) kept.push_back(corners[i] + here / (here - there) * (next - corners[i]));
  }
  return kept;
}

Vec at_right_angles_to(const Vec& axis) {
  return unit(cross(axis, std::abs(axis.z) < 0.9 ? Vec{0, 0, 1} : Vec{0, 1, 0}));
}

}  // namespace

Scenery::Scenery(const Simulation& simulation, const Layout& layout, const Camera& camera, Canvas& canvas)
    : simulation_(simulation), layout_(layout), camera_(camera), canvas_(canvas) {
  for (const Layout::Wall& wall : layout.walls) creases_.push_back(creases_of(wall.triangles));
}

/// In 1D and 2D.
Bounds Scenery::whole_picture() const {
  const Vec middle = (camera_.stage().low + camera_.stage().high) / 2;
  const Vec reach = Vec{1.0 * camera_.width(), 1.0 * camera_.height()} / camera_.pixels(1);
  return {middle - reach, middle + reach};
}

void Scenery::line(const Vec& from, const Vec& to, double width, Rgb rgb) {
  canvas_.line(camera_(from), camera_(to), width, rgb);
}

/// Darker where it is seen at a slant, which shows how it curves.
void Scenery::glass(std::vector<Vec> corners, double opacity) {
  if (corners.size() < 3) return;
  for (Vec& corner : corners) corner = camera_(corner);
  const Vec normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double facing = norm(normal) > 0 ? std::abs(normal.z) / norm(normal) : 1;
  canvas_.pane(corners, color::wall, opacity * (2 - facing));
}

void Scenery::draw() {
  const Scene& scene = simulation_.scene();
  if (dimensions() == 1) line({whole_picture().low.x}, {whole_picture().high.x}, edge_width, color::faint);
  draw_outline({layout_.min, layout_.max}, color::faint);
  for (const Sink& sink : scene.sinks) draw_outline({sink.min, sink.max}, color::faint);
  for (const Layout::Probe& probe : layout_.probes) draw_probe(probe);
  for (std::size_t index = 0; index < layout_.walls.size(); ++index) draw_wall(index);

  for (std::size_t index = 0; index < scene.springs.size(); ++index) {
    const Spring& spring = scene.springs[index];
    if (spring.stiffness + spring.damping == 0 || !is_present(simulation_, spring)) continue;
    draw_spring(simulation_.spring_ends(index), spring);
  }
}

void Scenery::draw_joints() {
  const JointFigure figure = joint_figure_of(simulation_);
  for (const Edge& rod : figure.rods) line(rod[0], rod[1], wall_width, color::quiet);
  for (const Edge& rope : figure.ropes) line(rope[0], rope[1], 1.5, color::quiet);
  for (const Vec& pin : figure.pins) canvas_.disc(camera_(pin), 3, color::wall);
}

/// The edges of the sides that a box has, as far as they are in sight.
void Scenery::draw_outline(const Bounds& box, Rgb rgb) {
  const Bounds sight = dimensions() == 3 ? camera_.stage() : whole_picture();
  Bounds shown = sight;
  for (int axis = 0; axis < dimensions(); ++axis) {
    shown.low[axis] = std::max(box.low[axis], sight.low[axis]);
    shown.high[axis] = std::min(box.high[axis], sight.high[axis]);
    if (shown.low[axis] > shown.high[axis]) return;
  }
  for (unsigned corner = 0; corner < 8; ++corner) {
    for (unsigned along = 0; along < 3; ++along) {
      bool is_real = (corner >> along & 1U) == 0;
      for (int axis = 0; axis < dimensions() && is_real; ++axis) {
        is_real = axis == static_cast<int>(along) || shown.corner(corner)[axis] == box.corner(corner)[axis];
      }
      if (is_real) line(shown.corner(corner), shown.corner(corner | 1U << along), edge_width, rgb);
    }
  }
}

/// Its box, and the rims of its cylinder where that leaves the box or the stage.
void Scenery::draw_probe(const Layout::Probe& probe) {
  constexpr int sides = 96;
  const Rgb tint = mixed(series_color(2), color::paper, 0.4);
  if (probe.min != layout_.min || probe.max != layout_.max) draw_outline({probe.min, probe.max}, tint);
  if (probe.radius == 0) return;
  Bounds shown;
  for (int axis = 0; axis < 3; ++axis) {
    shown.low[axis] = std::max(probe.min[axis], camera_.stage().low[axis]);
    shown.high[axis] = std::min(probe.max[axis], camera_.stage().high[axis]);
  }
  Bounds ends;
  for (unsigned corner = 0; corner < 8; ++corner)
    ends.include({dimensions() == 3 ? dot(shown.corner(corner) - probe.center, probe.axis) : 0});
  const Vec spoke = probe.radius * at_right_angles_to(probe.axis);
  for (const double along : {ends.low.x, ends.high.x}) {
    const auto rim = [&](int side) {
      return probe.center + along * probe.axis + Pose{{}, probe.axis, angle_of(1.0 * side / sides)}.turn(spoke);
    };
    for (int side = 0; side < sides; ++side) line(rim(side), rim(side + 1), edge_width, tint);
  }
}

void Scenery::draw_wall(std::size_t index) {
  const Layout::Wall& wall = layout_.walls[index];
  const WallPose now = simulation_.wall_pose(index);
  if (!now.is_present) return;
  const WallPlacing moved(now);

  if (wall.radius > 0) {
    draw_tube(moved(wall.point), moved.turn(wall.axis), wall.radius * moved.turn(at_right_angles_to(wall.axis)),
              now.axis != Vec{});
  } else if (wall.normal != Vec{}) {
    draw_plane(moved(wall.point), moved.turn(wall.normal),
               index + simulation_.scene().walls.size() < layout_.walls.size());
  }
  for (const Triangle& corners : wall.triangles) {
    if (dimensions() == 3) {
      glass({moved(corners[0]), moved(corners[1]), moved(corners[2])}, 0.12);
    } else {
      line(moved(corners[0]), moved(corners[1]), wall_width, color::wall);
    }
  }
  for (const Edge& edge : creases_[index]) line(moved(edge[0]), moved(edge[1]), edge_width, color::wall);
}

void Scenery::draw_plane(const Vec& point, const Vec& normal, bool is_side) {
  const Bounds sight = dimensions() == 3 ? camera_.stage() : whole_picture();
  const double size = norm(sight.high - sight.low);
  const Vec foot = point + across(normal, (sight.low + sight.high) / 2 - point);
  const Vec u = size * at_right_angles_to(normal);
  if (dimensions() < 3) {
    // All that is behind it is solid.
    std::vector<Vec> solid =
        part_behind({sight.corner(0), sight.corner(1), sight.corner(3), sight.corner(2)}, point, normal);
    for (Vec& corner : solid) corner = camera_(corner);
    canvas_.pane(solid, color::faint, 1);
    return;
  }

  const Vec v = cross(normal, u);
  std::vector<Vec> corners{foot + u + v, foot - u + v, foot - u - v, foot + u - v};
  for (int axis = 0; axis < 3; ++axis) {
    Vec outward;
    outward[axis] = 1;
    corners = part_behind(corners, sight.high + 1e-6 * size * outward, outward);
    corners = part_behind(corners, sight.low - 1e-6 * size * outward, -outward);
  }
  // The near sides of the box would only dim the view.
  if (!is_side || camera_.turned(normal).z > 0) glass(corners, 0.1);
  for (std::size_t i = 0; i < corners.size(); ++i)
    line(corners[i], corners[(i + 1) % corners.size()], edge_width, color::wall);
}

/// Marks along one that turns show how it does.
void Scenery::draw_tube(const Vec& point, const Vec& axis, const Vec& spoke, bool turns) {
  constexpr int sides = 96;
  const Bounds& stage = camera_.stage();
  const Vec middle = point + dot((stage.low + stage.high) / 2 - point, axis) * axis;
  const Vec half = dot(stage.high - stage.low, Vec{std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)}) / 2 * axis;
  const auto rim = [&](int side) { return middle + Pose{{}, axis, angle_of(1.0 * side / sides)}.turn(spoke); };
  for (int side = 0; side < sides; ++side) {
    const Vec a = rim(side);
    const Vec b = rim(side + 1);
    const bool is_marked = turns && side % 8 == 0;
    if (dimensions() < 3) {
      line(a, b, wall_width, color::wall);
      if (is_marked) line(a, a + 6 / camera_.pixels(1) * unit(a - middle), wall_width, color::wall);
      continue;
    }
    glass({a - half, b - half, b + half, a + half}, 0.08);
    for (const Vec& end : {-half, half}) line(a + end, b + end, edge_width, color::wall);
    if (is_marked) line(a - half, a + half, edge_width, color::faint);
  }
}

void Scenery::draw_spring(const std::array<Vec, 2>& ends, const Spring& spring) {
  constexpr int bends = 20;
  const Vec from = camera_(ends[0]);
  const Vec span = camera_(ends[1]) - from;
  const double length = std::hypot(span.x, span.y);
  const double width = std::min(std::max(camera_.pixels(spring.length), length) / 16, 7.0);
  const Vec aside = length > 0 ? width / length * Vec{-span.y, span.x} : Vec{};
  Vec last = from;
  for (int bend = 1; bend <= bends; ++bend) {
    const double sway = bend <= 2 || bend >= bends - 2 ? 0 : (bend % 2 == 0 ? 1 : -1);
    const Vec next = from + 1.0 * bend / bends * span + sway * aside;
    canvas_.line(std::exchange(last, next), next, 1.5, color::quiet);
  }
  if (std::holds_alternative<Vec>(spring.from)) canvas_.disc(from, 4, color::quiet);
  if (std::holds_alternative<Vec>(spring.to)) canvas_.disc(from + span, 4, color::quiet);
}

}  // namespace carom
