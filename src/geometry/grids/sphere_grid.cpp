#include "geometry/grids/sphere_grid.hpp"

#include <array>
#include <cmath>

#include "base/archive.hpp"
#include "geometry/grids/overlapping.hpp"

namespace carom {

std::size_t SphereGrid::level_number_for(double radius) const {
  return radius <= usual_radius_ ? 0 : std::ilogb(radius / usual_radius_) + 1;
}

SphereGrid::Level& SphereGrid::level_for(double radius) {
  const std::size_t index = level_number_for(radius);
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

[[gnu::flatten]] bool SphereGrid::find_overlapping(const Sphere& probe, std::size_t most,
                                                   std::vector<Index>& found) const {
  // The lists of many cells are walked side by side and without branches, so that their trips to memory overlap. The
  // list of spheres met is itself the queue of those whose successors are yet to be looked up.
  constexpr std::size_t enough = 256;
  std::array<Index, 2 * enough + 1> met;
  std::size_t count = 0;
  found.clear();
  const auto walk = [&] {
    while (count > 0 && found.size() <= most) {
      std::size_t done = 0;
      for (; done < count && done < enough; ++done) {
        fetch_early(&spheres_[met[done]]);
        met[count] = next_[met[done]];
        count += static_cast<std::size_t>(met[count] != none);
      }
      const std::size_t kept = keep_overlapping(spheres_.data(), probe, box_.period, {met.data(), done});
      found.insert(found.end(), met.begin(), met.begin() + kept);
      count = std::copy(met.begin() + done, met.begin() + count, met.begin()) - met.begin();
    }
    count = 0;
  };
  for (const Level& level : levels_) {
    if (level.count == 0) continue;
    level.cells.for_runs_near(probe.centre, probe.radius + level.largest, [&](Index first, Index end) {
      for (Index entry = first; entry < end && found.size() <= most; ++entry) {
        met[count] = level.heads[entry];
        count += static_cast<std::size_t>(level.heads[entry] != none);
        if (count == enough) walk();
      }
    });
  }
  walk();
  return found.size() <= most;
}

std::vector<Index> SphereGrid::members_of(const Level& level) const {
  std::vector<Index> members;
  members.reserve(level.count);
  for (const Index head : level.heads) {
    for (Index id = head; id != none; id = next_[id]) members.push_back(id);
  }
  return members;
}

/// Shapes the table after the spheres as they are now. It happens seldom enough to cost a constant per placement.
void SphereGrid::replan(Level& level) {
  const std::vector<Index> members = members_of(level);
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

// The order in which a grid finds spheres follows from its history, and the last bits of a hard run follow from that.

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
