#pragma once

#include <cstdint>
#include <vector>

#include "carom/vec.hpp"

namespace carom {

/// The stress that broke a bond.
enum class Breakage : std::uint8_t { unbroken, tension, shear };

/// One collision: an instant under hard contacts, a spell of overlap under soft ones. Or the breaking of a bond.
struct Event {
  /// One of the two things that collide. A wall or a fixed body has infinite mass.
  struct Side {
    double mass = 0;
    Vec before;  ///< its velocity
    Vec after;

    // If either is a shape, and else zero. Those of a wall or a fixed body stay zero.
    double inertia = 0;
    Vec arm = {};  ///< from its centre of mass to `point`
    double spin_before = 0;
    double spin_after = 0;
  };

  /// A moment at which `bisect` measured the gap.
  struct Probe {
    double time = 0;
    double gap = 0;
  };

  double time = 0;      ///< of first touch
  std::uint32_t a = 0;  ///< the earlier body
  std::uint32_t b = 0;  ///< the later body, or the wall
  bool with_wall = false;
  double impulse = 0;  ///< along the normal
  double duration = 0;
  double overlap = 0;  ///< the deepest

  Vec normal;  ///< from a toward b, at first touch
  Side side_a;
  Side side_b;
  double loss = 0;  ///< the energy dissipated

  /// With `Options::record_searches`: the last open step, the step that overlapped, and each halving after it.
  std::vector<Probe> search;

  /// Where the normal impulse acted; of several such places, their mean by impulse. NaN where an old checkpoint lacks
  /// it.
  Vec point;
  /// On b, along the normal turned a quarter anticlockwise, if either is a shape in a plane. Else zero.
  double friction_impulse = 0;

  /// Of a bond. Its event has the `time`, `a`, `b` and `normal`, its middle as the `point`, the sides' masses and
  /// velocities, and as its `loss` the energy that the bond held.
  Breakage breakage = Breakage::unbroken;
};

}  // namespace carom
