#include "geometry/shapes/overlap.hpp"

#include <algorithm>
#include <array>

#include "geometry/bounds.hpp"
#include "geometry/shapes/crossings.hpp"

// A boundary is cut wherever it crosses another. Each piece is then all inside or all outside, so it is enough to look
// at the corners and at the middle of each piece. Those that only touch are no deeper than rounding.

namespace carom {
namespace {

void deepen(Penetration& deepest, const Penetration& other) {
  if (other.depth > deepest.depth) deepest = other;
}

Vec in_axes_of(const PlacedBody& body, const Vec& point) {
  return turned_back(point - body.centre, body.angle) / body.scale();
}

Vec out_of_axes_of(const PlacedBody& body, const Vec& point) {
  return body.centre + body.scale() * turned(point, body.angle);
}

/// How deep a disc is in a body with an outline, and the disc's way out.
Penetration depth_in(const PlacedBody& body, const Vec& centre, double radius = 0) {
  if (squared(centre - body.centre) >= squared(body.reach() + radius)) return {};
  const Clearance nearest = body.outline->closest_to(in_axes_of(body, centre));
  const Vec normal = turned(nearest.normal, body.angle);
  return {std::max(radius - body.scale() * nearest.distance, 0.0), normal, centre - radius * normal};
}

Penetration reversed(const Penetration& found) { return {found.depth, -found.normal, found.point}; }

/// An edge in the world's axes, with the points at which others cross it.
struct CutEdge {
  Edge edge;
  Bounds bounds = {};
  std::vector<Vec> cuts;

  explicit CutEdge(const Edge& whole) : edge(whole) {
    const double bulge = edge.sagitta();
    for (const Vec& end : {edge.from, edge.to}) {
      bounds.include(end - Vec{bulge, bulge});
      bounds.include(end + Vec{bulge, bulge});
    }
  }

  /// Calls visit(start, middle, is_cut) for each piece in order. `is_cut` tells whether it starts at a crossing.
  template <class Visit>
  void for_each_piece(const Visit& visit) {
    const Vec chord = edge.to - edge.from;
    std::sort(cuts.begin(), cuts.end(), [&](const Vec& a, const Vec& b) { return dot(a, chord) < dot(b, chord); });
    for (std::size_t piece = 0; piece <= cuts.size(); ++piece) {
      const Vec& start = piece == 0 ? edge.from : cuts[piece - 1];
      const Vec middle = (start + (piece == cuts.size() ? edge.to : cuts[piece])) / 2;
      visit(start, edge.is_arc() ? edge.nearest_to(middle) : middle, piece > 0);
    }
  }
};

/// Those of a body's edges that come within `reach` of a point.
std::vector<CutEdge> edges_near(const PlacedBody& body, const Vec& point, double reach) {
  const Vec local = in_axes_of(body, point);
  const double scale = body.scale();
  std::vector<CutEdge> edges;
  edges.reserve(body.outline->edges.size());
  for (const Edge& edge : body.outline->edges) {
    if (squared(edge.nearest_to(local) - local) > squared(reach / scale)) continue;
    edges.emplace_back(Edge{out_of_axes_of(body, edge.from), out_of_axes_of(body, edge.to),
                            turned(edge.from_normal, body.angle), turned(edge.to_normal, body.angle),
                            scale * edge.radius, out_of_axes_of(body, edge.centre)});
  }
  return edges;
}

void cut_each_other(CutEdge& a, std::vector<CutEdge>& others) {
  for (CutEdge& b : others) {
    if (a.bounds.low.x > b.bounds.high.x || b.bounds.low.x > a.bounds.high.x || a.bounds.low.y > b.bounds.high.y ||
        b.bounds.low.y > a.bounds.high.y)
      continue;
    const auto earlier = static_cast<std::ptrdiff_t>(a.cuts.size());
    add_crossings(a.edge, b.edge, a.cuts);
    b.cuts.insert(b.cuts.end(), a.cuts.begin() + earlier, a.cuts.end());
  }
}

Penetration deepest_in(const PlacedBody& body, std::vector<CutEdge>& edges) {
  Penetration deepest;
  for (CutEdge& edge : edges) {
    edge.for_each_piece([&](const Vec& start, const Vec& middle, bool is_cut) {
      const Penetration at_corner = is_cut ? Penetration{} : depth_in(body, start);
      deepen(deepest, at_corner);
      // An edge that nothing crosses is all on the side of its corner.
      if (!edge.cuts.empty() || at_corner.depth > 0) deepen(deepest, depth_in(body, middle));
    });
  }
  return deepest;
}

/// A quick test: whether a line runs between them that lies along the edge of `a` that faces `b` best.
bool is_plainly_clear_of(const PlacedBody& a, const PlacedBody& b) {
  const Vec local = in_axes_of(a, b.centre);
  const auto height = [&](const Edge& edge) { return dot(local - edge.from, edge.from_normal); };
  const auto facing = std::max_element(a.outline->edges.begin(), a.outline->edges.end(),
                                       [&](const Edge& one, const Edge& other) { return height(one) < height(other); });
  const Vec normal = turned(facing->from_normal, a.angle);
  return dot(b.farthest_along(-normal) - a.farthest_along(normal), normal) >= 0;
}

/// Two copies in one place have no boundary inside each other, so this looks at a point inside both.
Penetration shared_inside(const PlacedBody& a, const PlacedBody& b) {
  Penetration deepest;
  const Edge& edge = a.outline->edges[0];
  const Vec middle = edge.nearest_to((edge.from + edge.to) / 2);
  for (const double share : {1.0, 0.5, 0.1, 0.01}) {
    const Vec point = out_of_axes_of(a, middle - share * a.outline->girth * unit(edge.from_normal + edge.to_normal));
    Penetration found = depth_in(b, point);
    found.depth = std::min(found.depth, depth_in(a, point).depth);
    deepen(deepest, found);
  }
  return deepest;
}

Penetration outside_tube(const PlacedBody& body, const Primitive& tube) {
  Penetration deepest;
  const auto look_at = [&](const Vec& point) {
    const Clearance nearest = tube.closest_to(point);
    deepen(deepest, {-nearest.distance, nearest.normal, point});
  };
  for (const CutEdge& near : edges_near(body, body.centre, infinity)) {
    const Edge& edge = near.edge;
    look_at(edge.from);
    const Vec outward = edge.centre - tube.point;
    if (edge.radius > 0 && outward != Vec{} && edge.spans(outward)) look_at(edge.centre + edge.radius * unit(outward));
  }
  return deepest;
}

/// A piece of a polyline as edges. A spline's are arcs through three of its points, which only serve to find crossings.
std::vector<CutEdge> edges_along(const Facet& facet) {
  if (!facet.curve) return {CutEdge(Edge::between(facet.corner[0], facet.corner[1]))};
  const int parts = facet.curve->is_arc() ? 1 : 8;
  std::vector<CutEdge> edges;
  for (int part = 0; part < parts; ++part) {
    const auto at = [&](double share) { return facet.curve->at((part + share) / parts).point; };
    const std::array points{at(0), at(0.5), at(1)};
    const double sine = cross(unit(points[1] - points[0]), unit(points[2] - points[1])).z;
    edges.emplace_back(Edge::between(points[0], points[2], sine == 0 ? 0 : norm(points[2] - points[0]) / (2 * sine)));
  }
  return edges;
}

/// A thin wall cuts a boundary into runs. The one that stands least far off it is what has poked through.
Penetration poked_through(const RigidWall& wall, std::vector<CutEdge>& boundary, double reach) {
  std::vector<Penetration> runs(1);
  const auto look_at = [&](const Vec& point) {
    Clearance nearest{reach, {}};
    wall.facets->for_each_within(point, reach, [&](Index /*facet*/, const Vec& offset) {
      if (norm(offset) < nearest.distance) nearest = Clearance::of_offset(offset);
    });
    deepen(runs.back(), {nearest.distance, -nearest.normal, point});
  };
  for (CutEdge& edge : boundary) {
    edge.for_each_piece([&](const Vec& start, const Vec& middle, bool is_cut) {
      if (is_cut) runs.emplace_back();
      if (!is_cut) look_at(start);
      look_at(middle);
    });
  }
  if (runs.size() < 3) return {};
  deepen(runs.back(), runs.front());
  return *std::min_element(runs.begin() + 1, runs.end(),
                           [](const Penetration& a, const Penetration& b) { return a.depth < b.depth; });
}

Penetration across_polyline(const PlacedBody& body, const RigidWall& wall) {
  Penetration deepest;
  std::vector<CutEdge> boundary;
  wall.facets->for_each_within(body.centre, body.reach(), [&](Index number, const Vec& /*offset*/) {
    const Facet& facet = (*wall.facets)[number];
    if (boundary.empty()) boundary = edges_near(body, body.centre, infinity);
    const auto look_at = [&](const Vec& point) {
      deepen(deepest, reversed(depth_in(body, facet.curve ? point - facet.offset_to(point) : point)));
    };
    for (CutEdge& piece : edges_along(facet)) {
      cut_each_other(piece, boundary);
      piece.for_each_piece([&](const Vec& /*start*/, const Vec& middle, bool /*is_cut*/) { look_at(middle); });
    }
    look_at(facet.corner[0]);
    look_at(facet.corner[1]);
  });
  if (deepest.depth == 0) return deepest;
  // The wall is never deep in a sharp corner, and the way out of that is not through its sides. Runs that end where
  // the two only touch mean nothing, hence the bound.
  Penetration poked = poked_through(wall, boundary, 2 * body.reach());
  poked.depth = std::min(poked.depth, 100 * deepest.depth);
  deepen(deepest, poked);
  return deepest;
}

Penetration into_resting_wall(const PlacedBody& body, const RigidWall& wall) {
  if (wall.is_faceted()) return across_polyline(body, wall);
  if (wall.closest_to(body.centre).distance >= body.reach()) return {};
  if (wall.form == Primitive::tube) return outside_tube(body, wall);
  const Vec lowest = body.farthest_along(-wall.normal);
  return {std::max(-wall.closest_to(lowest).distance, 0.0), wall.normal, lowest};
}

/// Of clumps, or a clump and a sphere.
Penetration between_spheres(const PlacedBody& a, const PlacedBody& b) {
  const auto spheres_near = [](const PlacedBody& body, const PlacedBody& other) {
    std::vector<PlacedBody> near;
    const double reach = other.reach();
    body.for_each_sphere([&](const PlacedBody& sphere) {
      if (squared(sphere.centre - other.centre) < squared(sphere.radius + reach)) near.push_back(sphere);
    });
    return near;
  };
  Penetration deepest;
  const std::vector<PlacedBody> of_b = spheres_near(b, a);
  for (const PlacedBody& one : spheres_near(a, b)) {
    for (const PlacedBody& other : of_b) deepen(deepest, penetration_of(one, other));
  }
  return deepest;
}

}  // namespace

Vec PlacedBody::farthest_along(const Vec& direction) const {
  if (is_round()) return centre + radius * direction;
  if (clump != nullptr) {
    Vec outmost = centre - reach() * direction;
    for_each_sphere([&](const PlacedBody& sphere) {
      const Vec crown = sphere.centre + sphere.radius * direction;
      if (dot(crown - outmost, direction) > 0) outmost = crown;
    });
    return outmost;
  }
  const Vec local = turned_back(direction, angle);
  Vec farthest = outline->edges[0].from;
  for (const Edge& edge : outline->edges) {
    if (dot(edge.from - farthest, local) > 0) farthest = edge.from;
    const Vec crown = edge.centre + edge.radius * local;
    if (edge.radius > 0 && edge.spans(local) && dot(crown - farthest, local) > 0) farthest = crown;
  }
  return out_of_axes_of(*this, farthest);
}

Nudge nudge_of(const PlacedBody& body, const Vec& point, const Vec& push) {
  return {push, body.is_round() ? Vec{} : cross(point - body.centre, push) / body.gyration()};
}

double mobility_of(const PlacedBody& body, const Vec& point, const Vec& direction) {
  return 1 + dot(nudge_of(body, point, direction).turn, cross(point - body.centre, direction));
}

Penetration penetration_of(const PlacedBody& a, const PlacedBody& b) {
  if (squared(a.centre - b.centre) >= squared(a.reach() + b.reach())) return {};
  if (a.clump != nullptr || b.clump != nullptr) return between_spheres(a, b);
  if (a.outline == nullptr && b.outline == nullptr) {
    const Clearance apart = Clearance::of_offset(a.centre - b.centre);
    return {std::max(a.radius + b.radius - apart.distance, 0.0), apart.normal, a.centre - a.radius * apart.normal};
  }
  if (a.outline == nullptr) return depth_in(b, a.centre, a.radius);
  if (b.outline == nullptr) return reversed(depth_in(a, b.centre, b.radius));
  if (is_plainly_clear_of(a, b) || is_plainly_clear_of(b, a)) return {};

  std::vector<CutEdge> of_a = edges_near(a, b.centre, b.reach());
  std::vector<CutEdge> of_b = edges_near(b, a.centre, a.reach());
  for (CutEdge& edge : of_a) cut_each_other(edge, of_b);
  Penetration deepest = deepest_in(b, of_a);
  deepen(deepest, reversed(deepest_in(a, of_b)));
  if (squared(a.centre - b.centre) < squared(a.girth() / 10)) deepen(deepest, shared_inside(a, b));
  return deepest;
}

Penetration penetration_of(const PlacedBody& body, const RigidWall& wall, double time) {
  if (!wall.exists_at(time)) return {};
  if (body.clump != nullptr) {
    Penetration deepest;
    if (wall.nearest_within(body.centre, body.reach(), time).distance < body.reach())
      body.for_each_sphere([&](const PlacedBody& sphere) { deepen(deepest, penetration_of(sphere, wall, time)); });
    return deepest;
  }
  if (body.outline == nullptr) {
    const Clearance nearest = wall.nearest_within(body.centre, body.radius, time);
    return {body.radius - nearest.distance, nearest.normal, body.centre - body.radius * nearest.normal};
  }
  const Pose pose = wall.motion.is_unmoved_at(time) ? Pose{} : wall.motion.pose_at(time);
  const Vec heading = pose.turn({body.angle.cosine, body.angle.sine}, -1);
  const Penetration found =
      into_resting_wall({body.outline, body.radius, pose.at_rest(body.centre), {heading.x, heading.y}}, wall);
  return {found.depth, pose.turn(found.normal), pose.place_of(found.point)};
}

}  // namespace carom
