#include "geometry/shapes/crossings.hpp"

#include <algorithm>

namespace carom {
namespace {

/// A crossing at the very end of an edge must not slip between it and the next.
constexpr double end_margin = 1e-12;

/// For a point of an edge's line or circle.
bool is_between_ends(const Edge& edge, const Vec& point) {
  const Vec chord = edge.to - edge.from;
  const double way = dot(point - edge.from, chord) / squared(chord);
  const bool is_on_near_side = !edge.is_arc() || dot(point - edge.centre, edge.from - edge.centre + chord / 2) > 0;
  return is_on_near_side && way >= -end_margin && way <= 1 + end_margin;
}

/// Calls visit(point) where the line from `point` along a unit vector meets an arc's circle.
template <class Visit>
void meet_circle(const Vec& point, const Vec& along, const Edge& arc, const Visit& visit) {
  const Vec foot = point + dot(arc.centre - point, along) * along;
  const double half_squared = squared(arc.radius) - squared(foot - arc.centre);
  if (half_squared < 0) return;
  visit(foot - std::sqrt(half_squared) * along);
  visit(foot + std::sqrt(half_squared) * along);
}

/// Where two edges that do not cross may come nearest: at an end, or square on to an arc.
std::vector<Vec> near_places(const Edge& a, const Edge& b) {
  std::vector<Vec> places{a.from, a.to, b.from, b.to};
  if (a.is_arc()) places.push_back(b.nearest_to(a.centre));
  if (b.is_arc()) places.push_back(a.nearest_to(b.centre));
  return places;
}

}  // namespace

void add_crossings(const Edge& a, const Edge& b, std::vector<Vec>& points) {
  const auto keep = [&](const Vec& point) {
    if (is_between_ends(a, point) && is_between_ends(b, point)) points.push_back(point);
  };
  if (a.is_arc() && b.is_arc()) {
    // Two circles meet on their radical axis.
    const Vec apart = b.centre - a.centre;
    if (squared(apart) <= squared(end_margin * a.radius)) return;
    const double way = (1 + (squared(a.radius) - squared(b.radius)) / squared(apart)) / 2;
    meet_circle(a.centre + way * apart, left_of(unit(apart)), a, keep);
  } else if (a.is_arc() || b.is_arc()) {
    const Edge& straight = a.is_arc() ? b : a;
    meet_circle(straight.from, left_of(straight.from_normal), a.is_arc() ? a : b, keep);
  } else {
    const double from = dot(a.from - b.from, b.from_normal);
    const double to = dot(a.to - b.from, b.from_normal);
    if (from != to) keep(a.from + from / (from - to) * (a.to - a.from));
  }
}

std::optional<Vec> self_contact(const std::vector<Edge>& edges, double tolerance) {
  for (std::size_t j = 1; j < edges.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      const Edge& a = edges[i];
      const Edge& b = edges[j];
      const double shorter = std::sqrt(std::min(squared(a.to - a.from), squared(b.to - b.from)));
      // Neighbours that are tangent cross, by rounding, some way from their corner.
      const auto is_their_corner = [&](const Vec& place) {
        return (j == i + 1 && norm(place - a.to) < 1e-3 * shorter) ||
               (i == 0 && j + 1 == edges.size() && norm(place - a.from) < 1e-3 * shorter);
      };
      std::vector<Vec> places;
      add_crossings(a, b, places);
      if (tolerance == 0 && std::abs(cross(a.from_normal, b.from_normal).z) < 1e-6) places.clear();
      for (const Vec& place : near_places(a, b)) {
        if (std::max(squared(a.nearest_to(place) - place), squared(b.nearest_to(place) - place)) < squared(tolerance))
          places.push_back(place);
      }
      const auto found = std::find_if_not(places.begin(), places.end(), is_their_corner);
      if (found != places.end()) return *found;
    }
  }
  return std::nullopt;
}

}  // namespace carom
