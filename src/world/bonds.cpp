#include "world/bonds.hpp"

#include "base/archive.hpp"

namespace carom {

void transfer(Archive& archive, BondElement& bond) {
  archive(bond.a, bond.b, bond.rule);
  archive.finite(bond.length, bond.radius, bond.arms.from, bond.arms.to, bond.strain.axis);
  archive.require(bond.a < bond.b && bond.length > 0 && bond.radius > 0);
}

}  // namespace carom
