#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "math/precise.hpp"
#include "world/stress.hpp"
#include "world/world.hpp"

namespace carom {

/// What the bodies have given one tile of a wall's map.
using TileAccount = std::array<double, 4>;
namespace tile {
enum Total : std::uint8_t { normal_impulse, shear_impulse, impact_energy, wear };
}

/// What the bodies have given one wall.
struct WallAccount {
  PreciseVec impulse;
  Precise angular_impulse;  ///< about its axis, if it has one

  // Under soft contacts.
  Precise work;  ///< of the wall on the bodies
  Precise wear;
  double peak_force_squared = 0;
  std::vector<TileAccount> tiles;
  double mapped_since = 0;
};

/// The mass that has left, by sink and material.
using SinkAccounts = std::map<std::pair<Index, std::string>, Precise>;

/// The mass that has crossed into and out of one probe.
struct ProbeAccount {
  Precise entered;
  Precise left;
};

/// A run's totals so far. Solvers book each entry from the forces and impulses that they apply, so comparing the
/// ledger with the bodies' energy and momentum is a real test.
struct Ledger {
  Precise dissipated;
  Precise work;
  PreciseVec external;
  PreciseVec external_angular;  ///< about the world's origin. It means nothing in a periodic box, or on a track
  std::vector<WallAccount> walls;
  Precise virial;      ///< the integral over time of 2 K + sum of r . F
  Vec wrapped_moment;  ///< sum of mass x the periods taken off positions
  BoxAccount box;

  std::uint64_t collisions = 0;
  std::uint64_t wall_collisions = 0;
  double max_overlap = 0;
  std::uint64_t removed = 0;
  Precise removed_mass;
  SinkAccounts sunk;
  std::vector<ProbeAccount> probes;

  // Each of these three is booked in `dissipated` as well.
  Precise lost_in_necks;
  Precise lost_in_bridges;
  Precise lost_in_breakage;
  std::uint64_t broken_bonds = 0;

  // What the errors are measured against.
  double energy_scale = 0;
  double momentum_scale = 0;
  double external_size = 0;

  /// The bodies received an impulse from outside.
  void receive(const Vec& impulse) {
    external += impulse;
    external_size += norm(impulse);
  }

  void receive_from_wall(Index wall, const Vec& impulse) {
    receive(impulse);
    walls[wall].impulse += -impulse;
  }

  /// Takes in the energy of motion and overlap, that of springs, and the sum of m |v|, as they are now.
  void widen_scales(double motion_energy, double spring_energy, double momentum_size) {
    energy_scale = std::max({energy_scale, motion_energy, spring_energy, dissipated.value(), std::abs(work.value())});
    momentum_scale = std::max(momentum_scale, momentum_size);
  }
};

}  // namespace carom
