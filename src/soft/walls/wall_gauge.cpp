#include "soft/walls/wall_gauge.hpp"

namespace carom::soft {

void WallGauge::open_accounts(const World& world, double time, Ledger& ledger) {
  for (Index wall = 0; wall < world.walls.size(); ++wall) {
    const std::size_t count = world.walls[wall].tiling ? world.walls[wall].tiling->tiles.size() : 0;
    WallAccount& account = ledger.walls[wall];
    if (account.tiles.size() == count) continue;
    account.tiles.assign(count, {});
    account.mapped_since = time;
  }
}

WallGauge::TileSum& WallGauge::sum_of(const WallSample& sample) {
  std::vector<Index>& places = place_[sample.wall];
  if (places.size() <= sample.tile) places.resize(sample.tile + 1, none);
  if (places[sample.tile] == none) {
    places[sample.tile] = static_cast<Index>(sums_.size());
    sums_.push_back({sample.wall, sample.tile, {forces_, forces_, energies_, energies_}});
  }
  return sums_[places[sample.tile]];
}

void WallGauge::book(const World& world, const std::vector<WallSample>& samples, double kick, Ledger& ledger) {
  if (samples.empty()) return;
  place_.resize(world.walls.size());
  abrasion_.assign(world.walls.size(), energies_);
  for (const WallSample& sample : samples) {
    const double abrasion = std::max(sample.normal_force, 0.0) * sample.sliding_speed * kick;
    abrasion_[sample.wall].add(abrasion);
    if (sample.tile == none) continue;
    auto& totals = sum_of(sample).totals;
    totals[tile::normal_impulse].add(sample.normal_force);
    totals[tile::shear_impulse].add(sample.friction);
    totals[tile::impact_energy].add(sample.impact_energy);
    totals[tile::wear].add(abrasion);
  }

  for (Index wall = 0; wall < world.walls.size(); ++wall)
    ledger.walls[wall].wear += world.walls[wall].wear_coefficient * abrasion_[wall].value();
  for (const TileSum& sum : sums_) {
    const TileAccount factors{kick, kick, 1, world.walls[sum.wall].wear_coefficient};
    TileAccount& account = ledger.walls[sum.wall].tiles[sum.tile];
    for (std::size_t k = 0; k < account.size(); ++k) account[k] += factors[k] * sum.totals[k].value();
    place_[sum.wall][sum.tile] = none;
  }
  sums_.clear();
}

}  // namespace carom::soft
