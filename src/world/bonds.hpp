#pragma once

#include "base/index.hpp"
#include "math/constants.hpp"
#include "world/joints.hpp"

namespace carom {

class Archive;

/// What the bonds of one `[[bond]]` are made of.
struct BondRule {
  double youngs_modulus = 0;
  double shear_modulus = 0;
  double damping_ratio = 0;
  double tensile_strength = infinity;
  double shear_strength = infinity;
};

/// How a bond is bent and twisted.
struct BondStrain {
  Vec axis;

  /// As it is made, along a unit vector from `a` to `b`.
  static BondStrain unstrained(const Vec& axis) { return {axis}; }
};

/// A round beam between the centres of two bodies; or, of a clump, the centre of its sphere that is nearest the other.
struct BondElement {
  Index a = 0;  ///< the earlier body
  Index b = 0;
  Index rule = 0;     ///< among `World::bond_rules`
  double length = 0;  ///< at rest
  double radius = 0;
  Arms arms;  ///< `from` is on a. Both are zero but on clumps
  BondStrain strain;

  /// An edit has turned one of its bodies.
  void turn_end(Index body, const Quaternion& by) {
    Vec& arm = body == a ? arms.from : arms.to;
    arm = rotated(arm, by);
  }
};

void transfer(Archive& archive, BondElement& bond);

}  // namespace carom
