#include <algorithm>

#include "world/saving.hpp"

namespace carom {

void transfer_slides(Archive& archive, const World& world, Frame& frame) {
  if (!world.has_loaded_walls()) return;
  archive.section({"SLID", 1}, [&] {
    archive.list(frame.slides, sizeof(Slide), [&](Slide& slide) { archive.finite(slide.travel, slide.speed); });
    archive.require(frame.slides.size() == world.walls.size());
  });
}

void transfer_wall_accounts(Archive& archive, const World& world, Ledger& ledger) {
  if (std::any_of(world.walls.begin(), world.walls.end(), [](const RigidWall& wall) { return wall.tiling; })) {
    archive.section({"TILE", 1}, [&] {
      for (WallAccount& wall : ledger.walls) {
        archive.finite(wall.mapped_since);
        archive.list(wall.tiles, sizeof(TileAccount), [&](TileAccount& tile) {
          for (double& total : tile) archive.finite(total);
        });
      }
    });
  }
  const auto has_entries = [](const WallAccount& wall) { return wall.peak_force_squared > 0 || wall.work != 0; };
  if (!archive.is_reading() && std::none_of(ledger.walls.begin(), ledger.walls.end(), has_entries)) return;
  archive.section({"wall", 1}, [&] {
    for (WallAccount& wall : ledger.walls) archive(wall.work, wall.wear, wall.peak_force_squared);
  });
}

}  // namespace carom
