#pragma once

#include "hard/motion/trajectories.hpp"

namespace carom::hard {

/// A body or a surface at one moment: its faces, and where they are.
struct Solid {
  const Faces* faces = nullptr;
  const Outline* outline = nullptr;  ///< null for a disc or a wall
  double scale = 1;
  Vec origin;
  Angle heading;
  Vec velocity;
  double spin = 0;
  double reach = infinity;
  double girth = infinity;
  double blur = 0;  ///< how much of a point's place may be rounding

  [[nodiscard]] bool is_wall() const { return reach == infinity; }
  [[nodiscard]] Vec place_of(const Vec& own) const { return origin + scale * turned(own, heading); }
  /// The inverse of that.
  [[nodiscard]] Vec at_rest(const Vec& point) const { return turned_back(point - origin, heading) / scale; }
  [[nodiscard]] Vec velocity_at(const Vec& point) const { return velocity + spin * left_of(point - origin); }
  /// In the world.
  [[nodiscard]] Face face(std::size_t index) const;
  /// After it has moved steadily for a time.
  [[nodiscard]] Solid after(double time, const Vec& its_velocity, double its_spin) const;
};

Solid solid_of(const Trajectories& trajectories, Neighbour thing, const Precise& time);
inline Solid solid_of(const Trajectories& trajectories, Index body, const Precise& time) {
  return solid_of(trajectories, Neighbour::body(body), time);
}

/// How far the first is turned beyond the second.
inline Angle turn_between(const Solid& a, const Solid& b) {
  const Vec axis = turned_back({a.heading.cosine, a.heading.sine}, b.heading);
  return {axis.x, axis.y};
}

/// The circle or the line that a feature lies on. A corner is a circle of radius 0, and a hollow's is below 0.
struct Carrier {
  Vec point;  ///< the centre, or any point of the line
  double radius = 0;
  Vec normal = {};  ///< of a line alone

  static Carrier of(const Face& face, bool is_corner) {
    if (is_corner) return {face.from};
    return face.is_arc() ? Carrier{face.centre, face.radius} : Carrier{face.from, 0, face.from_normal};
  }
  static Carrier of(const Solid& solid, FeatureId feature) { return of(solid.face(feature.face), feature.is_corner); }

  [[nodiscard]] bool is_flat() const { return normal != Vec{}; }
  /// The point of a touch is taken on the sharper side, which keeps more digits.
  [[nodiscard]] bool is_sharper_than(const Carrier& other) const {
    return other.is_flat() || (!is_flat() && std::abs(radius) <= std::abs(other.radius));
  }
};

}  // namespace carom::hard
