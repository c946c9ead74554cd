#pragma once

#include <cstdint>

#include "hard/motion/neighbour.hpp"

namespace carom::hard {

/// A face of a Solid, or the corner at its start.
struct FeatureId {
  std::uint16_t face = UINT16_MAX;
  bool is_corner = false;

  [[nodiscard]] unsigned code() const { return 2U * face + (is_corner ? 1 : 0); }
};

struct FeaturePair {
  FeatureId own;
  FeatureId other;
};

/// One point at which a body may touch something. For round bodies that is their whole contact manifold.
struct Contact {
  Index body = none;
  Neighbour other;
  Vec normal;  ///< toward `body`
  double gap = 0;
  double blur = 0;                         ///< how much of the gap may be rounding
  bool touching = false;                   ///< the gap is within rounding
  Feature feature = Feature::curved_face;  ///< of the other side
  Vec lever;                               ///< with a wall, from its pivot to the point of contact
  Vec wall_velocity;                       ///< at that point
  FeaturePair features;
  bool is_head_on = false;  ///< one of two faces that stand in for corners which meet squarely, and so do not slip
  Vec arm;                  ///< from the centre of `body` to the point. A round pair has it only as a Constraint

  /// Whether either side is a shape. Only then are there `features`.
  [[nodiscard]] bool is_of_shape() const { return features.own.face != UINT16_MAX; }
};

/// A force is overdrawn by this share of those around it before a contact lifts off or slips, so that the new state is
/// clear to the solver. The motion is off by about its square.
constexpr double negligible_force = 1e-10;

/// Coulomb friction against slip, or rolling friction against roll.
struct Friction {
  enum Mode : std::uint8_t {
    absent,
    stuck,
    straight,  ///< against `heading`, which is kept in the plane of contact
    turning,   ///< against a motion whose direction turns, which takes three dimensions
  };

  double coefficient = 0;  ///< the limit, over the normal force
  Mode mode = absent;
  Vec heading;
  double backlash = 0;  ///< how far a motion that starts from nothing may reverse by rounding
  double leeway = 0;    ///< and how far a straight one may stray from its heading

  [[nodiscard]] bool gives_way() const { return mode >= straight; }
};

/// A contact or a joint at one instant. `other` does not exist for an anchor. Forces are those on `body`, which can
/// move.
struct Constraint : Contact {
  enum Kind : std::uint8_t {
    // These only push along the normal, and have a gap. A rope's normal points to its other end.
    contact,
    rope,
    stop,  ///< the end of a bead's wire, or a corner of it
    // These hold the gap at 0.
    rod,
    bead,
    // These hold two points together.
    pin,
    weld,
  };

  Kind kind = contact;
  Index joint = none;
  Vec other_arm;
  Vec apart;  ///< from the other's centre, or the anchor, to that of `body`
  Vec error;  ///< of a pin or a weld: from the other's point to that of `body`
  Vec wall_spin;
  Friction sliding;
  Friction rolling;

  Vec force;
  Vec torque;
  double spare = 0;           ///< a force that would do nothing to its bodies
  bool is_strained = false;   ///< its step was not solved, so its force is no guide to the next
  bool begins_group = false;  ///< those of a group follow each other, and share no moving body with any other

  // Places in the list of sides that it is being solved with.
  Index side = none;
  Index other_side = none;

  [[nodiscard]] bool is_one_way() const { return kind <= stop; }
  /// Whether its normal passes through both centres.
  [[nodiscard]] bool is_central() const { return kind == contact && !is_of_shape(); }
  [[nodiscard]] bool has_normal() const { return kind <= bead; }
};

}  // namespace carom::hard
