#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "soft/shapes/profiles.hpp"
#include "soft/shapes/shares.hpp"

namespace carom::soft {

/// A body as the narrow phase sees it. Positions are from the centre of the first body, in the world's axes.
struct Figure {
  const Profile* profile = nullptr;  ///< null for a disc
  Vec2 centre;
  Angle angle;
  double reach = 0;

  static Figure of(const World& world, const Profiles& profiles, Index body, double angle, const Vec& centre = {}) {
    return {profiles.of_kind(world.kind[body]), in_plane(centre), angle_in_radians(angle), world.reach(body)};
  }

  [[nodiscard]] double girth() const { return profile != nullptr ? reach * profile->girth : reach; }
  [[nodiscard]] Vec2 in_own_axes(const Vec2& point) const { return (1 / reach) * rotated_back(point - centre, angle); }
  [[nodiscard]] Vec2 placed(const Vec2& point) const { return centre + reach * rotated(point, angle); }
  [[nodiscard]] Side placed(const Side& side) const;
};

/// One point of a manifold. Its energy, forces and torque are for a stiffness of 1.
struct Touch {
  Vec2 point;   ///< half way through the overlap
  Vec2 normal;  ///< from the first body toward the other, or the wall
  double overlap = 0;
  double energy = 0;
  Vec2 force;         ///< on the first body: minus the gradient of the energy
  double torque = 0;  ///< about its centre
  double radius = 0;  ///< R* of the two surfaces; 0 at a corner
  Index wall = none;

  /// What it bears along its normal.
  [[nodiscard]] double load() const { return std::max(-inner(force, normal), 0.0); }
};

/// The narrow phase of shapes. Each corner that lies behind a side is a point of contact, and so is the deepest point
/// of an arc. Concave outlines need no cutting up, since every test is local.
class Manifold {
 public:
  void clear() {
    touches_.clear();
    is_through_ = false;
  }

  // Each of these adds to the touches. The first body is at the origin.
  /// At least one is a shape. Returns a gap that is known to lie between them, or 0.
  double add_pair(const Figure& first, const Figure& second);
  /// A plane or a circle. `position` is the body's.
  void add_primitive(const Figure& body, const Vec& position, const RigidWall& wall, Index index, const Pose& pose);
  /// The polylines' sides with these numbers, which it sorts. `pose_of` gives a wall's.
  template <class Poses>
  void add_polylines(const Figure& body, const Vec& position, const Profiles& profiles, std::vector<Index>& sides,
                     const Poses& pose_of) {
    const auto surface_of = [&](Index side) { return profiles.surface_of(profiles.wall_sides()[side].wall); };
    std::sort(sides.begin(), sides.end(),
              [&](Index a, Index b) { return std::pair(surface_of(a), a) < std::pair(surface_of(b), b); });
    sides.erase(std::unique(sides.begin(), sides.end()), sides.end());
    for (std::size_t first = 0, end = 0; first < sides.size(); first = end) {
      while (end < sides.size() && surface_of(sides[end]) == surface_of(sides[first])) ++end;
      add_surface(body, position, profiles.wall_sides(), {&sides[first], end - first},
                  pose_of(surface_of(sides[first])));
    }
  }
  /// The whole of one wall, at a time.
  void add_wall(const Figure& body, const Vec& position, const World& world, const Profiles& profiles, Index wall,
                double time);

  /// Where two walls lie in one another, the later one is touched.
  void drop_covered();

  [[nodiscard]] std::span<const Touch> touches() const { return touches_; }
  [[nodiscard]] double energy() const;
  /// Whether something is so deep that the force is about to be lost.
  [[nodiscard]] bool is_through() const { return is_through_; }

 private:
  struct Near {
    Side side;
    Index number = 0;
    double burial = 0;  ///< how far its first corner is from coming out of the other, or 0 if it is not in it
    Index exit = none;  ///< the last side that its spoke comes out through
    Vec2 way_out = {};  ///< and the normal there
  };

  /// One of the two, with those of its sides that may be touching.
  struct Party {
    Figure figure;  ///< for a wall: no profile, and a reach of 1
    const std::vector<Side>* sides = nullptr;
    std::vector<Near> near;
    bool is_first = false;

    void begin(const Figure& its_figure, const std::vector<Side>& its_sides, bool first);
    void take(Index number) { near.push_back({figure.placed((*sides)[number]), number}); }
    /// Takes those that reach past `level` along a direction, and come near the other's bounding circle.
    void take_beyond(const Vec2& direction, double level, const Figure* other);
    [[nodiscard]] const Near* find(Index number) const;
    /// From its nearest corner to a side of the other. All must be straight.
    [[nodiscard]] double gap_squared_to(const Party& other) const;
    /// Of a wall: whether a face is behind the side `front` and those that it leads on to within `reach` of a point. It
    /// is then the back of one, or branches off where two meet.
    [[nodiscard]] bool hides(Index front, const Near& face, const Vec2& point, double reach) const;
    /// R* where the first corner of one of its sides is on a face.
    [[nodiscard]] double rolling_radius(const Side& side, const Party& other, const Side& face) const;
  };

  /// Another way out than a corner's own, by which `own` would have to pass `other` along `direction`.
  struct Escape {
    Vec2 own;
    Vec2 other;
    Vec2 direction;
    bool turns_with_corner = false;
    double depth = infinity;
  };

  /// By how much two shapes' shadows overlap on the normal of a side of one.
  struct Shadow {
    double overlap = infinity;
    bool is_firsts = true;
    Index side = 0;
    Index corner = 0;  ///< the other's side that reaches farthest back along the normal
    Vec2 normal;
    double level = 0;  ///< how far the side's own shape reaches along it
  };

  /// The least of them, or the first that shows a gap.
  [[nodiscard]] static Shadow least_shadow(const Figure& first, const Figure& second);
  /// A shortcut to the same touches, for convex polygons with no corner near a corner. False if it does not serve.
  bool add_plain(const Figure& first, const Figure& second, const Shadow& shadow);
  void add_surface(const Figure& body, const Vec& position, const std::vector<Side>& sides, std::span<const Index> near,
                   const Pose& pose);
  /// Returns whether any corner is buried.
  bool meet();
  void press_arcs();
  void bury(Near& near, const Party& other);
  /// Returns whether any corner is.
  bool bury(Party& party, const Party& other);
  void press_corners(const Party& party, const Party& other);
  void press_corner(const Party& party, const Side& side, const Party& other, const Side& face);
  [[nodiscard]] static Escape escape_of(const Party& party, const Side& side, const Party& other, const Side& face,
                                        double depth);
  void press_arc(const Party& party, const Side& arc, const Party& other, const Side& face, bool face_has_ends);
  void press_disc(const Figure& disc, const Figure& shape, bool disc_is_first);
  /// Records a point of `party` that is behind a face, with this share of the energy.
  void add(bool is_first, const Vec2& point, const Depth<double>& behind, const Dual& share, double radius, Index wall);

  Party first_;
  Party second_;
  std::vector<Touch> touches_;
  bool is_through_ = false;
};

}  // namespace carom::soft
