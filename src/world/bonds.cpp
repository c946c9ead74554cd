#include "world/bonds.hpp"

#include <algorithm>

#include "base/archive.hpp"
#include "math/rotation.hpp"

namespace carom {
namespace {

/// The shortest rotation from one unit vector to another, or none if they are opposite.
Quaternion swing_between(const Vec& from, const Vec& to) {
  const Vec axis = cross(from, to);
  const Quaternion swing{1 + dot(from, to), axis.x, axis.y, axis.z};
  return length_of(swing) > 1e-9 ? normalised(swing) : Quaternion{};
}

}  // namespace

void BondElement::turn_end(Index body, const Quaternion& by) {
  const bool is_a = body == a;
  Vec& arm = is_a ? arms.from : arms.to;
  arm = rotated(arm, by);

  // What is left of the turn, once the beam's swings before and after it are taken out, is about the other tangent.
  Vec& tangent = is_a ? strain.tangent_a : strain.tangent_b;
  const Vec& other = is_a ? strain.tangent_b : strain.tangent_a;
  const Quaternion before = swing_between(other, tangent);
  tangent = rotated(tangent, by);
  strain.twist += (is_a ? -1 : 1) * dot(turn_of(swing_between(tangent, other) * by * before), other);
}

void transfer(Archive& archive, BondElement& bond) {
  auto& [span, tangent_a, tangent_b, twist] = bond.strain;
  archive(bond.a, bond.b, bond.rule);
  archive.finite(bond.length, bond.radius, bond.arms.from, bond.arms.to, span, tangent_a, tangent_b, twist);
  archive.finite(bond.dashpots.tension, bond.dashpots.couple, bond.dashpots.shear);
  archive.require(bond.a < bond.b && bond.length > 0 && bond.radius > 0 && squared(span) > 0);
  archive.require(std::max(std::abs(squared(tangent_a) - 1), std::abs(squared(tangent_b) - 1)) < 1e-3);
}

}  // namespace carom
