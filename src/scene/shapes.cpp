#include "scene/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "geometry/bounds.hpp"
#include "geometry/shapes/crossings.hpp"
#include "scene/check.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

/// The most times as long as it is thick that a shape may be. Beyond that, rounding is too large a part of it.
constexpr double most_slender = 1e6;

double span_of(const std::vector<Vec>& points) {
  Bounds bounds;
  for (const Vec& point : points) bounds.include(point);
  return largest_component(bounds.high - bounds.low);
}

/// Points that differ by rounding alone, as the ends of a computed circle do, are made the same.
std::vector<Vec> snapped(std::vector<Vec> points) {
  const double rounding = 1e-12 * span_of(points);
  for (std::size_t i = points.size() - 1; i > 0; --i) {
    const Vec& next = points[(i + 1) % points.size()];
    if (norm(next - points[i]) <= rounding) points[i] = next;
  }
  if (norm(points[1] - points[0]) <= rounding) points[1] = points[0];
  return points;
}

void check_shape_name(const Scene& scene, const TableId& table, const std::string& name) {
  if (const auto fault = fault_in_name(name)) refuse(scene, table, {}, *fault);
  if (accessor::round_shape(name)) {
    refuse(scene, table, {},
           fmt::format("the name {0} is taken, as are all of block, disc and sphere. Choose another, such as my_{0}.",
                       name));
  }
  if (scene.dimensions != 2) {
    refuse(scene, table, {},
           fmt::format("[shape.{}] is an outline in a plane, so it cannot be {}. Set dimensions = 2, or remove it.",
                       name, scene.dimensions == 1 ? "on a track" : "in three dimensions"));
  }
}

void check_rectangle(const Scene& scene, const TableId& table, const NamedShape& shape, const Vec& size) {
  if (!shape.points.empty() || !shape.radii.empty()) {
    const char* key = shape.points.empty() ? "radii" : "points";
    refuse(scene, table, key, fmt::format("size makes a rectangle, and {} is for an outline. Keep one.", key));
  }
  if (std::min(size.x, size.y) < limits::smallest_positive) {
    refuse(scene, table, "size",
           fmt::format("[shape.{}] has no area. Give its size a width and a height above 0.", shape.name));
  }
}

void check_points(const Scene& scene, const TableId& table, const NamedShape& shape) {
  if (shape.points.empty()) {
    refuse(
        scene, table, {},
        fmt::format("[shape.{}] needs size = [width, height] for a rectangle, or points for an outline.", shape.name));
  }
  const std::vector<Vec> points = snapped(shape.points);
  const std::size_t edges = points.size() - (points.front() == points.back() ? 1 : 0);
  if (edges > limits::vertices) {
    refuse(scene, table, "points",
           fmt::format("[shape.{}] has {} points, and the limit is {}. Use fewer, with radii for what is curved.",
                       shape.name, edges, limits::vertices));
  }
  if (!shape.radii.empty() && shape.radii.size() != edges && shape.radii.size() != points.size()) {
    refuse(scene, table, "radii",
           fmt::format("radii needs one number for each edge, which is {} with the one back to the first point, but it "
                       "has {}. Give 0 for a straight edge.",
                       edges, shape.radii.size()));
  }
  check_arcs(scene, table, points, shape.radii);
  if (edges < 3 && std::all_of(shape.radii.begin(), shape.radii.end(), [](double radius) { return radius == 0; })) {
    refuse(scene, table, "points",
           fmt::format("[shape.{}] has too few points to have an area. Give three or more, or two with radii.",
                       shape.name));
  }
}

void check_outline(const Scene& scene, const TableId& table, const NamedShape& shape) {
  const char* key = shape.size ? "size" : "points";
  const std::vector<Edge> edges = edges_of(shape);
  const double span = shape.size ? largest_component(*shape.size) : span_of(shape.points);
  const bool has_area =
      span >= limits::smallest_positive && std::abs(Outline::area_within(edges)) >= squared(span) / most_slender;
  // A figure of eight has no net area either, but that is not its fault.
  if (const auto place = self_contact(edges, has_area ? 1e-9 * span : 0)) {
    const Vec rounded{std::round(place->x / span * 1e9) * span / 1e9, std::round(place->y / span * 1e9) * span / 1e9};
    refuse(
        scene, table, key,
        fmt::format("the outline of [shape.{}] crosses or touches itself at [{:.6g}, {:.6g}]. Give the points in "
                    "order, once round the shape{}.",
                    shape.name, rounded.x + 0.0, rounded.y + 0.0, shape.radii.empty() ? "" : ", and check the radii"));
  }
  if (!has_area) {
    refuse(scene, table, key,
           fmt::format("[shape.{}] has no area, or next to none. Make it at least a millionth as thick as it is long.",
                       shape.name));
  }
}

}  // namespace

std::vector<Edge> edges_of(const NamedShape& shape) {
  if (!shape.size) return Outline::edges_through(snapped(shape.points), shape.radii);
  const Vec half = *shape.size / 2;
  return Outline::edges_through({{-half.x, -half.y}, {half.x, -half.y}, {half.x, half.y}, {-half.x, half.y}});
}

Outlines::Outlines(const Scene& scene) {
  for (const NamedShape& shape : scene.shapes)
    index_.emplace(shape.name, std::make_shared<const Outline>(Outline::of(edges_of(shape))));
}

std::shared_ptr<const Outline> Outlines::find(std::string_view name) const {
  const auto found = index_.find(name);
  return found == index_.end() ? nullptr : found->second;
}

double Outlines::swept_diameter(std::string_view name, double diameter) const {
  const auto outline = find(name);
  if (!outline) return diameter;
  return 2 * outline->reach * (diameter > 0 ? diameter / outline->diameter : 1);
}

void check_named_shapes(const Scene& scene) {
  std::unordered_set<std::string_view> names;
  for (std::size_t index = 0; index < scene.shapes.size(); ++index) {
    const NamedShape& shape = scene.shapes[index];
    const TableId table{"shape", index};
    check_shape_name(scene, table, shape.name);
    if (!names.insert(shape.name).second)
      refuse(scene, table, {}, fmt::format("two shapes are called {}. Give each its own name.", shape.name));
    if (shape.size) {
      check_rectangle(scene, table, shape, *shape.size);
    } else {
      check_points(scene, table, shape);
    }
    check_outline(scene, table, shape);
  }
}

void check_shape_of(const Scene& scene, const TableId& table, std::optional<Shape> round, const std::string& name,
                    const Outlines& outlines) {
  if (round == Shape::block && scene.dimensions > 1) {
    refuse(scene, table, "shape",
           R"(shape = "block" needs a track (dimensions = 1). For a box in 2D, name a [shape.NAME] that has a size.)");
  }
  if (round == Shape::disc && scene.dimensions == 3) {
    refuse(scene, table, "shape", R"(shape = "disc" cannot be in three dimensions. Use "sphere".)");
  }
  if (name.empty()) return;
  if (!outlines.find(name)) {
    std::vector<std::string> known{"block", "disc", "sphere"};
    for (const NamedShape& shape : scene.shapes) known.push_back(shape.name);
    refuse(scene, table, "shape", fmt::format("there is no [shape.{}]. {}", name, suggestion(name, known)));
  }
  if (scene.contact.slack > 0) {
    refuse(
        scene, {"contact"}, "slack",
        fmt::format("slack is for round bodies, and {} is not round. Remove slack, or make the shape smaller.", name));
  }
}

}  // namespace carom
