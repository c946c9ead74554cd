#pragma once

#include <cstddef>
#include <vector>

#include "geometry/walls/primitive.hpp"

namespace carom {

/// A side of an outline: straight, or an arc of a quarter turn at most. The body lies on its left.
struct Edge {
  Vec from;
  Vec to;
  Vec from_normal;  ///< outward, at each end
  Vec to_normal;
  double radius = 0;  ///< above 0 if it bulges, below 0 if it is hollow, and 0 if it is straight
  Vec centre;         ///< of an arc

  /// With a radius as a wall's, which is at least half of the chord.
  static Edge between(const Vec& from, const Vec& to, double radius = 0);

  [[nodiscard]] bool is_arc() const { return radius != 0; }
  /// The same edge, with the body on its other side.
  [[nodiscard]] Edge reversed() const { return {to, from, -to_normal, -from_normal, -radius, centre}; }
  /// Whether a line from an arc's centre along `direction` meets the arc.
  [[nodiscard]] bool spans(const Vec& direction) const;
  [[nodiscard]] Vec nearest_to(const Vec& point) const;
  /// How far it reaches along a unit vector.
  [[nodiscard]] double extent_along(const Vec& direction) const;
  /// How far an arc stands off its chord.
  [[nodiscard]] double sagitta() const;
};

/// A shape in the plane, of even density, in its own axes about its centre of mass. It has the size at which it was
/// written; a body's is that x its `World::scale`.
struct Outline {
  std::vector<Edge> edges;  ///< anticlockwise, each from exactly where the one before ends
  Vec written_centre;       ///< where the centre of mass is among the points as written
  double area = 0;
  double diameter = 0;  ///< of the disc with that area
  double gyration = 0;  ///< inertia / (mass x diameter^2): 1/8 for a disc
  double reach = 0;     ///< of its farthest point
  double girth = 0;     ///< 2 area / perimeter: a disc's radius, or a blade's thickness. Overlaps are judged by it
  bool is_convex = true;

  /// The edges from each point to the next and back to the first, as written. `radii` is empty or has one for each.
  /// Edges of no length are dropped, those in line are joined, and long arcs are halved.
  static std::vector<Edge> edges_through(const std::vector<Vec>& points, const std::vector<double>& radii = {});
  /// Negative if they run clockwise.
  static double area_within(const std::vector<Edge>& edges);
  /// They may run either way, and must have an area and not cross.
  static Outline of(std::vector<Edge> edges);

  [[nodiscard]] const Edge& before(std::size_t edge) const { return edges[(edge == 0 ? edges.size() : edge) - 1]; }
  /// The sine of the turn at the start of an edge: above 0 at a corner that sticks out, and 0 where it is smooth.
  [[nodiscard]] double turn_at(std::size_t edge) const;
  [[nodiscard]] double extent_along(const Vec& direction) const;
  /// The distance is negative inside.
  [[nodiscard]] Clearance closest_to(const Vec& point) const;
  /// For drawing: its corners, and points along its arcs that are close enough to look smooth.
  [[nodiscard]] std::vector<Vec> flattened() const;
};

}  // namespace carom
