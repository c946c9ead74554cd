#pragma once

#include <vector>

#include "geometry/walls/rigid_wall.hpp"

namespace carom::soft {

/// A wall as a bead follows it, in the axes of the wall at rest. The wall must outlast it.
class Wire {
 public:
  struct Stray {
    Vec offset;  ///< of the bead from the wire's nearest point
    Vec normal;  ///< zero at a corner or an end, which holds the bead every way
  };

  explicit Wire(const RigidWall& wall);

  /// Goes from `piece` to its neighbours for as long as they are nearer, so a crossing does not lead it astray.
  Stray follow(const Vec& position, Index& piece) const;

 private:
  const RigidWall* wall_;
  std::vector<const Facet*> pieces_;  ///< in order; none for a plane or a tube
};

}  // namespace carom::soft
