#pragma once

#include "base/index.hpp"
#include "math/constants.hpp"
#include "math/elementary.hpp"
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

/// How a bond is stretched, bent and twisted.
struct BondStrain {
  Vec span;       ///< from its end on a to that on b
  Vec tangent_a;  ///< the way that it runs at each end. Each turns with its body
  Vec tangent_b;
  double twist = 0;  ///< of b against a, in radians

  static BondStrain unstrained(const Vec& span) { return {span, unit(span), unit(span)}; }
};

/// What a bond's dashpots last put up.
struct BondDashpots {
  double tension = 0;
  Vec couple;  ///< on a, against bending and twisting; b feels the opposite
  Vec shear;   ///< the moment with which each end is held back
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
  BondDashpots dashpots = {};

  /// An edit has turned one of its bodies.
  void turn_end(Index body, const Quaternion& by);
};

void transfer(Archive& archive, BondElement& bond);

}  // namespace carom
