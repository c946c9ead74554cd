#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "carom/vec.hpp"

// What is measured among the bodies. docs/engineering/measuring.md defines each quantity.

namespace carom {

/// A symmetric stress. Compression is positive, and a part that the scene has no axis for is 0.
struct Stress {
  double xx = 0;
  double yy = 0;
  double zz = 0;
  double xy = 0;
  double xz = 0;
  double yz = 0;
};

/// What one `[[probe]]` finds among the bodies whose centres are in it now.
struct ProbeReading {
  std::string name;
  std::uint64_t count = 0;
  double mass = 0;
  Vec velocity;  ///< of their centre of mass
  double temperature = 0;
  // There are none of these two in a region without bounds.
  std::optional<double> packing;
  std::optional<Stress> stress;
  // The mass that has crossed since the start.
  double entered = 0;
  double left = 0;
  std::optional<double> slope;   ///< of the free surface, in degrees. It needs gravity, and a bed
  std::optional<double> mixing;  ///< Lacey's index. It needs two materials or more
};

/// One point at which a body bears on another, or on a wall.
struct ContactPoint {
  enum Kind : std::uint8_t { contact, bond, weld };

  Kind kind = contact;
  std::size_t a = 0;  ///< the earlier body
  std::size_t b = 0;  ///< the later body, or the wall
  bool with_wall = false;
  Vec point;
  Vec normal;  ///< from a toward b
  Vec force;   ///< on b, friction included
  /// The two centres, on either side of the point even across a periodic side. A wall's end is the point.
  std::array<Vec, 2> ends;

  /// Below 0 where it pulls.
  [[nodiscard]] double normal_force() const { return dot(force, normal); }
};

/// The bodies as a continuum, on a grid of cells.
struct FieldGrid {
  Vec min;                                    ///< the low corner of the first cell
  Vec spacing;                                ///< 0 along an axis that the scene lacks
  std::array<std::size_t, 3> cells{1, 1, 1};  ///< along each axis

  // One value for each cell, with x changing fastest.
  std::vector<double> packing;
  std::vector<Vec> velocity;
  std::vector<double> temperature;
  std::vector<Stress> stress;
};

/// The radial distribution function, with a value for each shell.
struct RadialDistribution {
  std::vector<double> r;  ///< the middle of the shell
  std::vector<double> g;
  std::vector<double> neighbours;  ///< how many centres a body has within the shell's outer radius, on average
};

}  // namespace carom
