#pragma once

#include <array>
#include <vector>

#include "world/world.hpp"

// Outlines, discs and walls in one form, so that one narrow phase serves for any of them against a shape.

namespace carom::hard {

class Surfaces;

/// An edge that knows what lies beyond its ends. The corner at its start belongs to it.
struct Face : Edge {
  struct End {
    Vec normal;         ///< of the face beyond
    double radius = 0;  ///< likewise
    double turn = 0;    ///< above 0 at a corner that sticks out, below 0 in a crook, and 0 where it is smooth
  };

  std::array<End, 2> ends = {};
  bool is_endless = false;  ///< a plane through `from`, or a whole circle

  [[nodiscard]] double distance_to(const Vec& point) const;
  /// Whether it can touch a face of this radius anywhere but at an end. Two that bulge can, and so can one that
  /// bulges into a wider hollow.
  [[nodiscard]] bool rolls_on(double other) const { return radius > 0 && (other >= 0 || -other > snug * radius); }
  /// Whether its start can. A hollow has no one place to touch what fills it, so its joins stand in.
  [[nodiscard]] bool has_corner_for(double other) const {
    return !is_endless && (ends[0].turn > 0 || (ends[0].turn == 0 && radius < 0 && -radius <= snug * other));
  }

 private:
  static constexpr double snug = 1 + 1e-9;
};

using Faces = std::vector<Face>;

Faces faces_of(const Outline& outline);
/// Of radius 1.
const Faces& faces_of_disc();
/// For each surface, on both sides of a polyline. A spline becomes arcs that stray from it by `tolerance` at most.
std::vector<Faces> faces_of(const World& world, const Surfaces& surfaces, double tolerance);

}  // namespace carom::hard
