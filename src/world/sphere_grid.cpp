#include "world/sphere_grid.hpp"

#include <cmath>

namespace carom {

SphereGrid::Level& SphereGrid::level_for(double radius) {
  const std::size_t index = radius <= usual_radius_ ? 0 : std::ilogb(radius / usual_radius_) + 1;
  if (index >= levels_.size()) levels_.resize(index + 1);
  return levels_[index];
}

void SphereGrid::link(Level& level, Index id) {
  Index& head = level.heads[level.cells.entry_of(spheres_[id].centre)];
  next_[id] = head;
  head = id;
}

void SphereGrid::unlink(Index id) {
  Level& level = level_for(spheres_[id].radius);
  Index* link = &level.heads[level.cells.entry_of(spheres_[id].centre)];
  while (*link != id) link = &next_[*link];
  *link = next_[id];
  --level.count;
}

void SphereGrid::place(Index id, const Sphere& sphere) {
  if (id >= spheres_.size()) {
    spheres_.resize(id + 1);
    next_.resize(id + 1);
  }
  if (spheres_[id].radius > 0) unlink(id);
  spheres_[id] = sphere;
  Level& level = level_for(sphere.radius);
  link(level, id);
  level.largest = std::max(level.largest, sphere.radius);
  ++level.count;
  ++level.placements;
  if (level.count > 2 * level.planned_count + 8 || level.placements > 16 * level.planned_count + 256) replan(level);
}

/// Shapes the table after the spheres as they are now. It happens seldom enough to cost a constant per placement.
void SphereGrid::replan(Level& level) {
  std::vector<Index> members;
  members.reserve(level.count);
  for (const Index head : level.heads) {
    for (Index id = head; id != none; id = next_[id]) members.push_back(id);
  }
  std::vector<Vec> sample;
  for (std::size_t i = 0; i < members.size(); i += members.size() / Cells::sample_size + 1) {
    sample.push_back(spheres_[members[i]].centre);
  }
  level.cells = Cells(box_, 2 * level.largest, sample, members.size());
  level.heads.assign(level.cells.size(), none);
  for (const Index id : members) link(level, id);
  level.planned_count = members.size();
  level.placements = 0;
}

}  // namespace carom
