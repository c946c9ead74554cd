#pragma once

#include <cstdint>
#include <vector>

#include "carom/vec.hpp"

namespace carom {

/// One collision: an instant under hard contacts, a spell of overlap under soft ones.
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

  // If either is a shape, and else zero.
  Vec point;                    ///< where the normal impulse acted; of several such places, their mean by impulse
  double friction_impulse = 0;  ///< on b, along the normal turned a quarter anticlockwise
};

}  // namespace carom
