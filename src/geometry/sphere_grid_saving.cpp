#include <algorithm>

#include "base/archive.hpp"
#include "geometry/sphere_grid.hpp"

// The order in which a grid finds spheres follows from its history, and the last bits of a hard run follow from that.

namespace carom {

void Cells::transfer(Archive& archive, std::size_t most_bodies) {
  double entries = 1;
  for (Axis& axis : axes_) {
    archive.finite(axis.start, axis.cells_per_length);
    archive(axis.slots);
    archive.require(axis.slots > 0 && axis.cells_per_length >= 0);
    entries *= static_cast<double>(axis.slots);
  }
  archive.require(entries <= 3 * static_cast<double>(most_bodies) + 64);
}

void SphereGrid::transfer(Archive& archive, const Box& box, Index count) {
  box_ = box;
  archive.finite(usual_radius_);
  archive.require(usual_radius_ > 1e-150);
  spheres_.resize(count);
  next_.resize(count);
  archive.rows(count, [&](std::size_t id) {
    archive.finite(spheres_[id].centre, spheres_[id].radius);
    archive.require(spheres_[id].radius > 0);
  });

  std::vector<bool> is_linked(count);
  std::size_t linked = 0;
  archive.list(levels_, 104, [&](Level& level) {
    std::uint64_t planned = level.planned_count;
    std::uint64_t placements = level.placements;
    archive(planned, placements);
    archive.finite(level.largest);
    archive.require(planned <= count && level.largest >= 0);
    level.planned_count = planned;
    level.placements = placements;
    level.cells.transfer(archive, planned);

    std::vector<Index> members = members_of(level);
    archive.list(members, 4, [&](Index& id) { archive(id); });
    if (!archive.is_reading()) return;
    level.heads.assign(level.cells.size(), none);
    level.count = members.size();
    std::reverse(members.begin(), members.end());  // each is linked in at the head
    for (const Index id : members) {
      archive.require(id < count && !is_linked[id]);
      archive.require(level_number_for(spheres_[id].radius) == static_cast<std::size_t>(&level - levels_.data()));
      is_linked[id] = true;
      link(level, id);
    }
    linked += members.size();
  });
  archive.require(linked == count);
}

}  // namespace carom
