#include "hard/motion/probe_watch.hpp"

#include "base/archive.hpp"
#include "hard/motion/trajectories.hpp"

namespace carom::hard {

ProbeWatch::ProbeWatch(const World& world, const Frame& frame)
    : world_(&world), is_periodic_(world.box.any_periodic()) {
  for (Index body = 0; body < world.size() && !world.probes.empty(); ++body) {
    for (const ProbeElement& probe : world.probes)
      is_inside_.push_back(probe.region.holds(frame.position[body]) ? 1 : 0);
  }
}

template <class MakePath>
void ProbeWatch::book(Index body, Vec end, double reach, const MakePath& make_path, Ledger& ledger) {
  const World& world = *world_;
  if (is_periodic_) end -= world.box.excess(end);
  std::uint8_t* was_inside = &is_inside_[body * world.probes.size()];
  for (std::size_t index = 0; index < world.probes.size(); ++index) {
    const ProbeElement& probe = world.probes[index];
    const double depth = probe.region.depth_of(end);
    const bool stays_put = (was_inside[index] != 0 ? depth : -depth) > reach &&
                           (!is_periodic_ || probe.region.room_by_sides(end, world.box) > reach);
    if (stays_put || !probe.takes(world.kind[body])) continue;

    Passage passage(probe.region, was_inside[index] != 0);
    passage.follow(make_path(), 1, world.box);
    passage.arrive_at(end);
    was_inside[index] = passage.is_inside() ? 1 : 0;
    ledger.probes[index].entered += passage.entries() * world.mass[body];
    ledger.probes[index].left += passage.exits() * world.mass[body];
  }
}

void ProbeWatch::book_flight(Index body, const Flight& flight, const Precise& time, Ledger& ledger) {
  const double t = time - flight.since;
  const Vec gained = t * world_->gravity;
  const auto parabola = [&] {
    Path path;
    for (int axis = 0; axis < world_->dimensions; ++axis) {
      path[axis] = {{flight.position[axis], t * flight.velocity[axis], t * gained[axis] / 2}};
      path[axis].keep(3);
    }
    return path;
  };
  // The mean velocity from any moment to the end lies between these two.
  const Vec mean = flight.velocity + 0.5 * gained;
  const double top_speed = std::sqrt(std::max(squared(mean), squared(flight.velocity + gained)));
  book(body, flight.position + t * mean, std::abs(t) * top_speed, parabola, ledger);
}

void ProbeWatch::book_path(const Trajectories& trajectories, Index body, const Precise& time, Ledger& ledger) {
  const Precise start = trajectories.since(body);
  Path path;
  Vec swing;
  for (int axis = 0; axis < world_->dimensions; ++axis) {
    path[axis] = trajectories.coordinate(body, axis, start, time - start);
    swing[axis] = path[axis].swing_to(1);
  }
  book(body, trajectories.kinematics(body, time).position, norm(swing), [&] { return path; }, ledger);
}

void ProbeWatch::transfer(Archive& archive) {
  archive.rows(is_inside_.size(), [&](std::size_t row) { archive.choice(is_inside_[row], std::uint8_t{1}); });
}

}  // namespace carom::hard
