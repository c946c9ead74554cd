#pragma once

#include <algorithm>
#include <vector>

#include "carom/simulation.hpp"
#include "math/constants.hpp"

// Plain geometry on polygons, which shares nothing with the product's.

namespace carom::test {

using Polygon = std::vector<Vec>;

inline Vec rotated(const Vec& v, double angle) {
  return {std::cos(angle) * v.x - std::sin(angle) * v.y, std::sin(angle) * v.x + std::cos(angle) * v.y};
}

/// Negative inside, which a ray's crossings decide.
inline double signed_distance(const Polygon& polygon, const Vec& point) {
  double nearest = infinity;
  bool is_inside = false;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec a = polygon[i] - point;
    const Vec b = polygon[(i + 1) % polygon.size()] - point;
    nearest = std::min(nearest, norm(a + std::clamp(-dot(a, b - a) / dot(b - a, b - a), 0.0, 1.0) * (b - a)));
    if ((a.y > 0) != (b.y > 0) && a.x + (b.x - a.x) * a.y / (a.y - b.y) > 0) is_inside = !is_inside;
  }
  return is_inside ? -nearest : nearest;
}

/// The least signed distance from a polygon of points at most `spacing` apart along another's edges.
inline double sampled_gap(const Polygon& of, const Polygon& from, double spacing) {
  double gap = infinity;
  for (std::size_t i = 0; i < of.size(); ++i) {
    const Vec edge = of[(i + 1) % of.size()] - of[i];
    const int parts = 1 + static_cast<int>(norm(edge) / spacing);
    for (int part = 0; part < parts; ++part)
      gap = std::min(gap, signed_distance(from, of[i] + 1.0 * part / parts * edge));
  }
  return gap;
}

/// A body as it is drawn. A disc has 48 sides.
inline Polygon drawn(const Simulation& simulation, const Layout& layout, std::size_t index) {
  const BodyState body = simulation.body(index);
  Polygon polygon = layout.looks[layout.look_of[index]].outline;
  for (int k = 0, sides = polygon.empty() ? 48 : 0; k < sides; ++k) polygon.push_back(rotated({0.5}, k * pi / 24));
  for (Vec& point : polygon) point = body.position + body.diameter * rotated(point, body.angle);
  return polygon;
}

/// How deep any drawn body is in another or in a side of the box, for bodies of about unit size.
inline double deepest_drawn_overlap(const Simulation& simulation) {
  const Layout layout = simulation.layout();
  std::vector<Polygon> polygons;
  std::vector<double> reaches(simulation.body_count());
  double deepest = 0;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    for (const Vec& point : polygons.emplace_back(drawn(simulation, layout, i))) {
      reaches[i] = std::max(reaches[i], norm(point - simulation.body(i).position));
      for (int axis = 0; axis < 2; ++axis) {
        if (layout.period[axis] == 0)
          deepest = std::max({deepest, layout.min[axis] - point[axis], point[axis] - layout.max[axis]});
      }
    }
    for (std::size_t j = 0; j < i; ++j) {
      const Vec apart = simulation.body(j).position - simulation.body(i).position;
      Vec shift;
      for (int axis = 0; axis < 2; ++axis) {
        if (layout.period[axis] > 0) shift[axis] = std::remainder(apart[axis], layout.period[axis]) - apart[axis];
      }
      if (norm(apart + shift) > reaches[i] + reaches[j]) continue;
      Polygon image = polygons[j];
      for (Vec& point : image) point += shift;
      deepest = std::max({deepest, -sampled_gap(image, polygons[i], 0.03), -sampled_gap(polygons[i], image, 0.03)});
    }
  }
  return deepest;
}

}  // namespace carom::test
