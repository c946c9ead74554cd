#include "hard/shapes/faces.hpp"

#include <algorithm>

#include "geometry/shapes/biarcs.hpp"
#include "hard/motion/surfaces.hpp"

namespace carom::hard {
namespace {

/// The right side of a piece of a polyline.
std::vector<Edge> edges_of(const Surface& piece, double tolerance) {
  const auto& [start, end] = piece.ends;
  if (!piece.curve) return {{start.point, end.point, -piece.normal, -piece.normal, 0, {}}};
  if (piece.curve->is_arc()) {
    return {{start.point, end.point, -left_of(start.inward), left_of(end.inward),
             std::copysign(norm(piece.curve->c[1]), piece.curve->turn), piece.curve->c[0]}};
  }
  return biarcs_along(*piece.curve, tolerance);
}

constexpr double least_turn = 3e-8;  ///< arcs that are too flat to keep their digits are taken as straight

double turn_from(const Vec& in, const Vec& out) {
  const double sine = cross(in, out).z;
  return std::abs(sine) > least_turn ? sine : (dot(in, out) > 0 ? 0 : 1);
}

Face face_between(const Edge& before, const Edge& edge, const Edge& after) {
  return {edge,
          {{{before.to_normal, before.radius, turn_from(before.to_normal, edge.from_normal)},
            {after.from_normal, after.radius, turn_from(edge.to_normal, after.from_normal)}}}};
}

/// The piece that goes on from the end of another, and by which of its own ends. At a free end that is the same piece,
/// whose one side goes round into the other.
struct Beyond {
  Index piece;
  int end;
  Vec abutment = {};  ///< the normal of another wall that it ends against
};

/// Walls that stand still and touch are one surface.
Beyond beyond_end(const World& world, const Surfaces& surfaces, Index piece, int end) {
  const Surface::End& own = surfaces[piece].ends[end];
  if (own.next != none) return {own.next, 1 - end};
  const auto is_still = [&](Index surface) { return !surfaces.motion_of(surfaces[surface].wall).moves(); };
  Beyond found{piece, end};
  if (!is_still(piece)) return found;
  const double blur = 4 * surfaces.blur(piece, surfaces.from());
  int ends_met = 0;
  surfaces.for_each_near(world, own.point, blur, [&](Index other) {
    if (other == piece || !is_still(other)) return;
    const Surface& met = surfaces[other];
    const int nearer = met.end_near(own.point);
    if (met.form != Primitive::segment || norm(met.ends[nearer].point - own.point) > blur) {
      found.abutment =
          surfaces.closest_to(other, own.point + 1e-6 * surfaces[piece].length * own.inward, surfaces.from(), 0).normal;
    } else if (++ends_met == 1) {
      found = {other, nearer, found.abutment};
    }
  });
  return ends_met > 1 ? Beyond{piece, end, found.abutment} : found;
}

/// Where a face ends against another wall there is a crook, unless it lies flush on that.
Face::End end_against(const Vec& abutment, const Vec& normal) {
  return {abutment, 0, std::abs(cross(abutment, normal).z) > least_turn ? -1.0 : 0.0};
}

Face endless_face(const Surface& surface) {
  if (surface.form == Primitive::tube) return {{{}, {}, {}, {}, -surface.radius, surface.point}, {}, true};
  return {{surface.offset * surface.normal, {}, surface.normal, surface.normal, 0, {}}, {}, true};
}

}  // namespace

double Face::distance_to(const Vec& point) const {
  if (!is_endless) return norm(point - nearest_to(point));
  return is_arc() ? std::copysign(1.0, radius) * norm(point - centre) - radius : dot(from_normal, point - from);
}

Faces faces_of(const Outline& outline) {
  Faces faces;
  for (std::size_t i = 0; i < outline.edges.size(); ++i) {
    const std::size_t next = (i + 1) % outline.edges.size();
    Face& face = faces.emplace_back(face_between(outline.before(i), outline.edges[i], outline.edges[next]));
    face.ends[0].turn = outline.turn_at(i);
    face.ends[1].turn = outline.turn_at(next);
  }
  return faces;
}

const Faces& faces_of_disc() {
  static const Faces disc{{{{}, {}, {}, {}, 1, {}}, {}, true}};
  return disc;
}

std::vector<Faces> faces_of(const World& world, const Surfaces& surfaces, double tolerance) {
  std::vector<std::vector<Edge>> edges(surfaces.size());
  for (Index i = 0; i < surfaces.size(); ++i) {
    if (surfaces[i].form == Primitive::segment) edges[i] = edges_of(surfaces[i], tolerance);
  }
  std::vector<Faces> faces(surfaces.size());
  for (Index i = 0; i < surfaces.size(); ++i) {
    const std::vector<Edge>& own = edges[i];
    if (own.empty()) {
      faces[i].push_back(endless_face(surfaces[i]));
      continue;
    }
    const std::array<Beyond, 2> beyond{beyond_end(world, surfaces, i, 0), beyond_end(world, surfaces, i, 1)};
    const auto leading_from = [&](const Beyond& end) {
      return end.end == 0 ? edges[end.piece].front() : edges[end.piece].back().reversed();
    };
    for (std::size_t k = 0; k < own.size(); ++k) {
      const Edge before = k > 0 ? own[k - 1] : leading_from(beyond[0]).reversed();
      const Edge after = k + 1 < own.size() ? own[k + 1] : leading_from(beyond[1]);
      Face forward = face_between(before, own[k], after);
      Face backward = face_between(after.reversed(), own[k].reversed(), before.reversed());
      if (k == 0 && beyond[0].abutment != Vec{})
        forward.ends[0] = backward.ends[1] = end_against(beyond[0].abutment, own[k].from_normal);
      if (k + 1 == own.size() && beyond[1].abutment != Vec{})
        forward.ends[1] = backward.ends[0] = end_against(beyond[1].abutment, own[k].to_normal);
      faces[i].insert(faces[i].end(), {forward, backward});
    }
  }
  return faces;
}

}  // namespace carom::hard
