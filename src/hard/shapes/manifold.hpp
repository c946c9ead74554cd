#pragma once

#include <array>
#include <vector>

#include "hard/shapes/solid.hpp"

// The narrow phase for shapes. Two solids touch where a nose of one, which is a corner or an arc that bulges, meets a
// face of the other. That needs no convexity, so a concave outline is never cut up.

namespace carom::hard {

/// How two features stand to each other, as if neither had ends.
struct Touch {
  FeaturePair features;
  Vec normal;  ///< toward the first
  Vec point;   ///< on the sharper
  double gap = 0;
  double blur = 0;
  bool is_head_on = false;  ///< as a Contact's
};

Touch touch_of(const Solid& a, const Solid& b, FeaturePair features);

/// How much of a gap between these may be rounding.
inline double blur_between(const Solid& a, const Solid& b, double radii) {
  return a.blur + b.blur + 2 * epsilon * radii;
}

// In blurs.
constexpr double touching_gap = 16;
constexpr double least_slack = 128;  ///< by which a touch may lie past the end of a feature

/// What is deeper in than this share of the smaller girth has not come in by that face.
constexpr double deepest_touch = 0.2;

/// What counts as a touch.
struct Leeway {
  double margin = 0;  ///< the widest gap
  double slack = 0;   ///< a length that does not matter, beyond rounding
  double step = 0;    ///< how long the touches are to serve; 0 for an instant
  double still = 0;   ///< a speed that is as good as none
  Vec gravity = {};
  /// Corner on corner there are two faces, of which one is enough to keep the solids apart. This takes both.
  bool takes_rivals = false;
};

/// Whether a touch lies on both of its features, and is one that keeps the solids apart.
bool is_real(const Solid& a, const Solid& b, const Touch& touch, const Leeway& leeway);

/// All the real touches. Those at one place count once.
std::vector<Touch> manifold_of(const Solid& a, const Solid& b, const Leeway& leeway);

/// One end of a feature.
struct Limit {
  double room = 0;  ///< the length that a touch has left before it
  /// The room is this . the touch's point on a flat face, and else this . the outward normal, but for a constant.
  Vec direction;
};

/// A corner ends only where the touch passes on to an arc, its own or the other side's. Between flat faces another
/// corner lands first.
std::array<Limit, 2> limits_of(const Face& face, bool is_corner, const Vec& outward, const Vec& point,
                               double other_radius);

}  // namespace carom::hard
