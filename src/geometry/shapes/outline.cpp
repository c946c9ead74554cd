#include "geometry/shapes/outline.hpp"

#include <algorithm>

#include "math/constants.hpp"

namespace carom {
namespace {

/// A turn of less than this, in radians, is rounding.
constexpr double least_turn = 1e-12;

/// Of an area about the origin: its size, and its first and polar moments.
struct Moments {
  double area = 0;
  Vec first;
  double polar = 0;
};

/// Half of the angle that an arc turns through.
double half_angle_of(const Edge& arc) {
  const double tangent = norm(arc.to - arc.from) / (std::abs(arc.radius) * norm(arc.from_normal + arc.to_normal));
  return tangent * arctan_ratio(squared(tangent));
}

/// Adds what lies between an arc and its chord. The closed forms cancel for a shallow arc, so these are their series.
void add_segment(const Edge& arc, Moments& sum) {
  const double half = half_angle_of(arc);
  double area = 0;
  double first = 0;  // about the middle of the chord
  double polar = 0;
  double term = half;  // (-1)^k half^n / n!, where n = 2k + 1
  double twos = 2;
  double threes = 3;
  for (int n = 3; n < 30; n += 2) {
    term *= -squared(half) / (n * (n - 1));
    twos *= 4;
    threes *= 9;
    area -= term * twos / 2;
    first += term * ((9 + threes) / 12 - n);
    polar += term * twos * (n - 3) / 4;
  }
  const double radius = arc.radius;
  const double weight = radius * std::abs(radius);
  const Vec middle = (arc.from + arc.to) / 2;
  const Vec offset = first * radius * unit(arc.from_normal + arc.to_normal);
  sum.area += weight * area;
  sum.first += weight * (area * middle + offset);
  sum.polar += weight * (polar * squared(radius) + 2 * dot(middle, offset) + area * squared(middle));
}

Moments moments_of(const std::vector<Edge>& edges) {
  Moments sum;
  for (const Edge& edge : edges) {
    const double area = cross(edge.from, edge.to).z / 2;
    sum.area += area;
    sum.first += area * (edge.from + edge.to) / 3;
    sum.polar += area * (squared(edge.from) + dot(edge.from, edge.to) + squared(edge.to)) / 6;
    if (edge.is_arc()) add_segment(edge, sum);
  }
  return sum;
}

void move_origin(std::vector<Edge>& edges, const Vec origin) {
  for (Edge& edge : edges) {
    edge.from -= origin;
    edge.to -= origin;
    if (edge.is_arc()) edge.centre -= origin;
  }
}

bool goes_straight_on(const Edge& first, const Edge& second) {
  return !first.is_arc() && !second.is_arc() && norm(first.to_normal - second.from_normal) < least_turn;
}

Vec outward_at(const Edge& edge, const Vec& point) {
  return edge.is_arc() ? (point - edge.centre) / edge.radius : edge.from_normal;
}

}  // namespace

Edge Edge::between(const Vec& from, const Vec& to, double radius) {
  const Vec along = unit(to - from);
  const Vec outward = -left_of(along);
  const double half = norm(to - from) / 2;
  // Beyond this its far-off centre would cost more digits than its chord does.
  if (radius == 0 || std::abs(radius) > 1e8 * half) return {from, to, outward, outward, 0, {}};
  // Rounding in the chord of a semicircle would be magnified into a kink.
  const double rounding = 4 * epsilon * (largest_component(to) + half);
  if (std::abs(radius) - half <= rounding) radius = std::copysign(half, radius);
  const double sine = half / radius;
  const double cosine = std::sqrt((1 - sine) * (1 + sine));
  return {from,
          to,
          cosine * outward - sine * along,
          cosine * outward + sine * along,
          radius,
          (from + to) / 2 - radius * cosine * outward};
}

bool Edge::spans(const Vec& direction) const {
  return cross(from_normal, direction).z >= 0 && cross(direction, to_normal).z >= 0;
}

Vec Edge::nearest_to(const Vec& point) const {
  if (!is_arc()) {
    const double way = dot(point - from, to - from) / squared(to - from);
    return way <= 0 ? from : (way >= 1 ? to : from + way * (to - from));
  }
  if (point != centre && spans(point - centre)) return centre + std::abs(radius) * unit(point - centre);
  return squared(point - from) < squared(point - to) ? from : to;
}

double Edge::extent_along(const Vec& direction) const {
  if (is_arc() && spans(direction)) return dot(centre, direction) + std::abs(radius);
  return std::max(dot(from, direction), dot(to, direction));
}

double Edge::sagitta() const {
  return is_arc() ? squared(to - from) / (std::abs(radius) * (4 + 2 * norm(from_normal + to_normal))) : 0;
}

std::vector<Edge> Outline::edges_through(const std::vector<Vec>& points, const std::vector<double>& radii) {
  std::vector<Edge> edges;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec& next = points[(i + 1) % points.size()];
    if (next == points[i]) continue;
    const Edge edge = Edge::between(points[i], next, i < radii.size() ? radii[i] : 0);
    if (dot(edge.from_normal, edge.to_normal) < -least_turn) {
      const Vec outward = -left_of(unit(edge.to - edge.from));
      const Vec middle = edge.centre + edge.radius * outward;
      edges.push_back({edge.from, middle, edge.from_normal, outward, edge.radius, edge.centre});
      edges.push_back({middle, edge.to, outward, edge.to_normal, edge.radius, edge.centre});
    } else if (!edges.empty() && goes_straight_on(edges.back(), edge)) {
      edges.back() = Edge::between(edges.back().from, edge.to);
    } else {
      edges.push_back(edge);
    }
  }
  if (edges.size() > 2 && goes_straight_on(edges.back(), edges.front())) {
    edges.front() = Edge::between(edges.back().from, edges.front().to);
    edges.pop_back();
  }
  return edges;
}

double Outline::area_within(const std::vector<Edge>& edges) {
  if (edges.empty()) return 0;
  std::vector<Edge> nearby = edges;
  move_origin(nearby, edges[0].from);
  return moments_of(nearby).area;
}

Outline Outline::of(std::vector<Edge> edges) {
  if (area_within(edges) < 0) {
    std::reverse(edges.begin(), edges.end());
    for (Edge& edge : edges) edge = edge.reversed();
  }
  // From the middle of its corners, which keeps the digits of one that is written far off, and any symmetry.
  Vec middle;
  for (const Edge& edge : edges) middle += edge.from;
  middle = middle / static_cast<double>(edges.size());
  move_origin(edges, middle);
  const Moments about_middle = moments_of(edges);
  move_origin(edges, about_middle.first / about_middle.area);

  Outline outline;
  outline.written_centre = middle + about_middle.first / about_middle.area;
  outline.area = about_middle.area;
  outline.diameter = std::sqrt(4 * outline.area / pi);
  outline.gyration = moments_of(edges).polar / (outline.area * squared(outline.diameter));
  outline.edges = std::move(edges);
  double perimeter = 0;
  for (std::size_t i = 0; i < outline.edges.size(); ++i) {
    const Edge& edge = outline.edges[i];
    perimeter += edge.is_arc() ? 2 * half_angle_of(edge) * std::abs(edge.radius) : norm(edge.to - edge.from);
    const bool has_far_side = edge.is_arc() && edge.centre != Vec{} && edge.spans(edge.centre);
    outline.reach = std::max({outline.reach, norm(edge.from), has_far_side ? edge.extent_along(unit(edge.centre)) : 0});
    if (edge.radius < 0 || outline.turn_at(i) < 0) outline.is_convex = false;
  }
  outline.girth = 2 * outline.area / perimeter;
  return outline;
}

double Outline::turn_at(std::size_t edge) const {
  const Vec& in = before(edge).to_normal;
  const Vec& out = edges[edge].from_normal;
  const double sine = cross(in, out).z;
  if (std::abs(sine) >= least_turn) return sine;
  // At a cusp the two sides part by their curvatures: a horn sticks out, and a cleft does not.
  const auto curvature = [](const Edge& side) { return side.is_arc() ? 1 / side.radius : 0; };
  return dot(in, out) > 0 ? 0 : std::copysign(least_turn, -curvature(before(edge)) - curvature(edges[edge]));
}

double Outline::extent_along(const Vec& direction) const {
  double extent = -infinity;
  for (const Edge& edge : edges) extent = std::max(extent, edge.extent_along(direction));
  return extent;
}

Clearance Outline::closest_to(const Vec& point) const {
  std::size_t nearest = 0;
  Vec foot = edges[0].nearest_to(point);
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (const Vec other = edges[i].nearest_to(point); squared(point - other) < squared(point - foot)) {
      nearest = i;
      foot = other;
    }
  }
  const Edge& edge = edges[nearest];
  const double turn =
      foot == edge.from ? turn_at(nearest) : (foot == edge.to ? turn_at((nearest + 1) % edges.size()) : 0);
  if (turn == 0 || point == foot) return {dot(point - foot, outward_at(edge, foot)), outward_at(edge, foot)};
  // Only from outside can the nearest point be a corner that sticks out.
  const double distance = std::copysign(norm(point - foot), turn);
  return {distance, (point - foot) / distance};
}

std::vector<Vec> Outline::flattened() const {
  std::vector<Vec> points;
  for (const Edge& edge : edges) {
    points.push_back(edge.from);
    if (!edge.is_arc()) continue;
    const double angle = 2 * half_angle_of(edge);
    const int parts = static_cast<int>(std::ceil(angle / (pi / 48)));
    for (int part = 1; part < parts; ++part) {
      const Angle turn = angle_in_radians(std::copysign(angle, edge.radius) * part / parts);
      points.push_back(edge.centre + turned(edge.from - edge.centre, turn));
    }
  }
  return points;
}

}  // namespace carom
