#include "soft/step/probe_watch.hpp"

namespace carom::soft {
namespace {

/// A list is made to last for about so many steps.
constexpr double steps_per_probe_list = 16;

/// The box that the bodies are in once they have moved.
const Box& box_after(const StepPlan& plan) { return plan.box_step.moves ? plan.box_step.next : plan.box; }

/// The most that the flow of a box carries a body in this step, and brings a side to meet it.
double stride_of_flow(const BoxStep& box) {
  return box.moves ? box.step * box.ahead.size() * norm(box.next.period) : 0;
}

/// How far a body at `position` can go without entering or leaving a probe that takes it.
double room_from_probes(const StepPlan& plan, Index slot, const Vec& position) {
  const World& world = plan.world;
  double room = infinity;
  for (const ProbeElement& probe : world.probes) {
    if (!probe.material.empty() && !probe.takes(world.kind[plan.particles.body[slot]])) continue;
    room = std::min({room, std::abs(probe.region.depth_of(position)), probe.region.room_by_sides(position, plan.box)});
  }
  return room;
}

/// A body drifts in a straight line. `start` is where it was, which may be across a periodic side from that line.
void tally_drift(const StepPlan& plan, Index slot, const Vec& start, StepTally& tally) {
  const World& world = plan.world;
  const Index body = plan.particles.body[slot];
  const Vec& end = plan.particles.place[slot].position;
  const Vec way = plan.moving.step * plan.particles.motion[slot].velocity;
  if (plan.particles.is_vacant(slot) || way == Vec{}) return;
  Path path;
  for (int axis = 0; axis < world.dimensions; ++axis) path[axis] = {{end[axis] - way[axis], way[axis]}, 2};
  for (std::size_t index = 0; index < world.probes.size(); ++index) {
    const ProbeRegion& region = world.probes[index].region;
    if (!world.probes[index].takes(world.kind[body])) continue;
    Passage passage(region, region.holds(start));
    if (std::min(std::abs(region.depth_of(end)), region.room_by_sides(end, box_after(plan))) <= norm(way))
      passage.follow(path, 1, box_after(plan));
    passage.arrive_at(end);
    tally.probes[index].entered.add(passage.entries() * world.mass[body]);
    tally.probes[index].left.add(passage.exits() * world.mass[body]);
  }
}

/// For a step so long that the list did not cover it. These bodies started well clear of every surface, so it will do
/// to work out where that was.
void tally_unlisted(const StepPlan& plan, const Block& block, StepTally& tally) {
  auto listed = block.near_probes.bodies.begin();
  for (Index slot = block.first; slot < block.end; ++slot) {
    if (listed != block.near_probes.bodies.end() && listed->slot == slot) {
      ++listed;
      continue;
    }
    const Vec start = plan.particles.place[slot].position - plan.moving.step * plan.particles.motion[slot].velocity;
    tally_drift(plan, slot, start - plan.box.excess(start), tally);
  }
}

}  // namespace

void watch_probes(const StepPlan& plan, Block& block) {
  const Particles& particles = plan.particles;
  NearProbes& near = block.near_probes;
  if (!(near.room > near.stride + particles.smallest_radius / 16)) {
    near.room = std::max(particles.smallest_radius / 2, steps_per_probe_list * near.stride);
    near.bodies.clear();
    for (Index slot = block.first; slot < block.end; ++slot) {
      if (particles.motion[slot].inverse_mass == 0) continue;
      const double room = room_from_probes(plan, slot, particles.place[slot].position);
      if (room < near.room) near.bodies.push_back({{}, room, slot});
    }
  }
  for (NearProbes::Body& body : near.bodies) body.start = particles.place[body.slot].position;
}

void tally_crossings(const StepPlan& plan, double stride, Block& block, StepTally& tally) {
  NearProbes& near = block.near_probes;
  stride += stride_of_flow(plan.box_step);
  // Rounding must not carry a body over a surface unseen. Each room also holds at the start, to which a trial goes
  // back.
  const double slack = 0x1p-20 * plan.particles.smallest_radius;
  for (NearProbes::Body& body : near.bodies) {
    body.room -= stride;
    if (body.room > slack) continue;
    const double room = room_from_probes(plan, body.slot, body.start);
    body.room = room - stride;
    const double way = plan.moving.step * norm(plan.particles.motion[body.slot].velocity);
    if (room <= slack + (plan.box_step.moves ? stride : way)) tally_drift(plan, body.slot, body.start, tally);
  }
  near.stride = stride;
  near.room -= stride;
  if (near.room <= slack) tally_unlisted(plan, block, tally);
}

}  // namespace carom::soft
