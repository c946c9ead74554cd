#pragma once

#include <vector>

#include "base/communicator.hpp"
#include "math/orderless_sum.hpp"
#include "world/ledger.hpp"

namespace carom::soft {

/// What one contact does to a wall that wears or is mapped.
struct WallSample {
  Index wall = 0;
  Index tile = none;
  double normal_force = 0;  ///< below 0 where it pulls
  double friction = 0;
  double impact_energy = 0;  ///< if it has just begun
  double sliding_speed = 0;  ///< 0 while it grips
};

/// Books the samples of a step, with the same bits in whatever order they come.
class WallGauge {
 public:
  WallGauge() = default;
  /// No step's forces add up to more than `force`, nor its energies to more than that x `length`.
  WallGauge(double force, double length) : forces_(force), energies_(force * length) {}

  /// Opens the accounts of the walls' tiles, where they are not open yet.
  static void open_accounts(const World& world, double time, Ledger& ledger);

  /// The samples' forces act for the time `kick`.
  void book(const World& world, const std::vector<WallSample>& samples, double kick, Ledger& ledger);

 private:
  struct TileSum {
    Index wall;
    Index tile;
    std::array<OrderlessSum, std::tuple_size_v<TileAccount>> totals;
  };

  TileSum& sum_of(const WallSample& sample);

  OrderlessSum forces_;
  OrderlessSum energies_;
  std::vector<OrderlessSum> abrasion_;     ///< for each wall, normal force x slip
  std::vector<TileSum> sums_;              ///< of the tiles that are touched
  std::vector<std::vector<Index>> place_;  ///< among those, by wall and tile
};

}  // namespace carom::soft
