#include "scenery.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "math/elementary.hpp"

namespace carom::lab {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Shrinks a box round the part of a cylinder that is in it. Without an axis, that is a circle.
void narrow_to_cylinder(Vec& low, Vec& high, const Fill::Cylinder& cylinder, int dimensions) {
  if (!cylinder.radius) return;
  const Vec way = cylinder.axis ? *cylinder.axis / norm(*cylinder.axis) : Vec{};
  // A slice of it reaches this far from its middle, which is `first` to `last` along the way if it meets the box.
  Vec reach;
  double first = -endless;
  double last = endless;
  for (int axis = 0; axis < dimensions; ++axis) {
    reach[axis] = *cylinder.radius * std::sqrt(std::max(1 - way[axis] * way[axis], 0.0));
    if (way[axis] == 0) continue;
    const double at_low = (low[axis] - reach[axis] - cylinder.center[axis]) / way[axis];
    const double at_high = (high[axis] + reach[axis] - cylinder.center[axis]) / way[axis];
    first = std::max(first, std::min(at_low, at_high));
    last = std::min(last, std::max(at_low, at_high));
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    const double at_first = way[axis] == 0 ? 0 : first * way[axis];
    const double at_last = way[axis] == 0 ? 0 : last * way[axis];
    low[axis] = std::max(low[axis], cylinder.center[axis] + std::min(at_first, at_last) - reach[axis]);
    high[axis] = std::min(high[axis], cylinder.center[axis] + std::max(at_first, at_last) + reach[axis]);
  }
}

/// Whether it goes anywhere, other than by turning or shaking.
bool is_driven(const Wall& wall) { return wall.velocity != Vec{} || wall.force != Vec{} || !wall.waypoints.empty(); }

/// How far the surface of a plane that is a belt has run.
Vec travel_of(const Wall& wall, double time) {
  if (wall.normal == Vec{}) return {};
  const Vec along = across(unit(wall.normal), wall.surface_velocity);
  return along == Vec{} ? Vec{} : time * norm(wall.surface_velocity) * unit(along);
}

}  // namespace

bool has_moving_box(const Scene& scene) {
  return scene.world.strain_rate != Vec{} || scene.world.shear_rate != 0 || scene.world.pressure != Vec{};
}

Json box_of(const Layout& layout) {
  return {{"min", json_of(layout.min)},
          {"max", json_of(layout.max)},
          {"period", json_of(layout.period)},
          {"shearOffset", layout.shear_offset}};
}

bool have_same_shapes(const std::vector<Layout::Wall>& some, const std::vector<Layout::Wall>& others) {
  return std::equal(some.begin(), some.end(), others.begin(), others.end(), [](const auto& a, const auto& b) {
    return a.name == b.name && a.point == b.point && a.normal == b.normal && a.axis == b.axis && a.radius == b.radius &&
           a.triangles == b.triangles;
  });
}

Json shapes_of(const std::vector<Layout::Wall>& walls) {
  Json shapes = Json::array();
  for (const Layout::Wall& wall : walls) {
    Json corners = Json::array();
    for (const Triangle& triangle : wall.triangles) {
      for (const Vec& corner : triangle) corners.push_back(json_of(corner));
    }
    shapes.push_back({{"name", wall.name},
                      {"form", wall.radius > 0 ? "tube" : (wall.normal != Vec{} ? "plane" : "facets")},
                      {"point", json_of(wall.point)},
                      {"direction", json_of(wall.radius > 0 ? wall.axis : wall.normal)},
                      {"radius", wall.radius},
                      {"corners", std::move(corners)}});
  }
  return shapes;
}

Json poses_of(const Simulation& simulation, std::size_t wall_count) {
  const std::vector<Wall>& tables = simulation.scene().walls;
  const std::size_t sides = wall_count - tables.size();  // which come first
  Json poses = Json::array();
  for (std::size_t i = 0; i < wall_count; ++i) {
    const Wall* table = i < sides ? nullptr : &tables[i - sides];
    const WallPose pose = simulation.wall_pose(i);
    poses.push_back({{"isPresent", pose.is_present},
                     {"isSide", table == nullptr},
                     {"slides", table != nullptr && (is_driven(*table) || table->surface_velocity != Vec{})},
                     {"turns", table != nullptr && table->rotate.rate != 0},
                     {"shakes", table != nullptr && table->vibrate.amplitude != Vec{}},
                     {"pivot", json_of(pose.pivot)},
                     {"axis", json_of(pose.axis)},
                     {"angle", pose.angle},
                     {"shift", json_of(pose.shift)},
                     {"travel", json_of(table != nullptr ? travel_of(*table, simulation.time()) : Vec{})}});
  }
  return poses;
}

Json curves_of(const Scene& scene) {
  constexpr std::size_t most_points = 100;
  Json curves = Json::array();
  for (const Wall& wall : scene.walls) {
    if ((!wall.smooth && wall.radii.empty()) || wall.points.size() > most_points) continue;
    Json points = Json::array();
    for (const Vec& point : wall.points) points.push_back(json_of(point));
    curves.push_back({{"name", wall.name}, {"points", std::move(points)}});
  }
  return curves;
}

Json sinks_of(const Scene& scene) {
  Json regions = Json::array();
  for (const Sink& sink : scene.sinks) regions.push_back({{"min", json_of(sink.min)}, {"max", json_of(sink.max)}});
  return regions;
}

Json probes_of(const Layout& layout) {
  Json probes = Json::array();
  for (const Layout::Probe& probe : layout.probes) {
    probes.push_back({{"name", probe.name},
                      {"min", json_of(probe.min)},
                      {"max", json_of(probe.max)},
                      {"centre", json_of(probe.center)},
                      {"axis", json_of(probe.axis)},
                      {"radius", probe.radius}});
  }
  return probes;
}

Json inlets_of(const Scene& scene) {
  Json regions = Json::array();
  for (const Fill& fill : scene.fills) {
    if (!fill.rate && !fill.mass_rate) continue;
    // The view holds the world's box anyway.
    Vec low = fill.min.value_or(Vec{-endless, -endless, -endless});
    Vec high = fill.max.value_or(Vec{endless, endless, endless});
    narrow_to_cylinder(low, high, fill.cylinder, scene.dimensions);
    for (const Wall& wall : scene.walls)
      narrow_to_cylinder(low, high, {wall.center.value_or(Vec{}), wall.axis, wall.radius}, scene.dimensions);
    regions.push_back({{"min", json_of(low)}, {"max", json_of(high)}});
  }
  return regions;
}

}  // namespace carom::lab
