#include "world/saving.hpp"

#include <algorithm>

namespace carom {
namespace {

/// Bodies are poured in order, so those that wait are the last of their fill.
bool has_orderly_queues(const World& world, const std::vector<Presence>& presence) {
  std::ptrdiff_t in_queues = 0;
  for (const Pour& pour : world.pours) {
    Index body = pour.first + pour.count;
    for (; body > pour.first && body <= presence.size() && presence[body - 1] == Presence::waiting; --body) ++in_queues;
  }
  return in_queues == std::count(presence.begin(), presence.end(), Presence::waiting);
}

void transfer_frame(Archive& archive, const World& world, Frame& frame) {
  const auto column = [&](std::vector<Vec>& vectors) {
    vectors.resize(archive.count(vectors.size(), sizeof(Vec)));
    archive.rows(vectors.size(), [&](std::size_t k) { archive.finite(vectors[k]); });
  };
  for (std::vector<Vec>* vectors : {&frame.position, &frame.velocity, &frame.spin, &frame.spring_span})
    column(*vectors);
  archive.list(frame.presence, 1, [&](Presence& presence) { archive.choice(presence, Presence::gone); });

  archive.require(frame.position.size() == world.size() && frame.velocity.size() == world.size());
  archive.require(frame.spin.size() <= world.size() && frame.spring_span.size() == world.springs.size());
  archive.require(frame.presence.size() == (world.has_traffic() ? world.size() : 0));
  archive.require(has_orderly_queues(world, frame.presence));
}

}  // namespace

void transfer_motion(Archive& archive, const World& world, Observation& state) {
  archive.section({"MOVE", 1}, [&] {
    transfer_frame(archive, world, state.frame);
    transfer(archive, world, state.ledger);
    archive(state.steps, state.guarded);
  });
}

void transfer(Archive& archive, const World& world, Ledger& ledger) {
  archive(ledger.dissipated, ledger.work, ledger.external, ledger.virial, ledger.wrapped_moment);
  archive(ledger.collisions, ledger.wall_collisions, ledger.max_overlap, ledger.removed, ledger.removed_mass);
  archive(ledger.energy_scale, ledger.momentum_scale, ledger.external_size);
  archive.list(ledger.walls, 64, [&](WallAccount& wall) { archive(wall.impulse, wall.angular_impulse); });
  archive.require(ledger.walls.size() == world.walls.size());
}

void transfer(Archive& archive, const World& world, Event& event) {
  archive.finite(event.time);
  archive(event.a, event.b, event.with_wall, event.impulse, event.duration, event.overlap, event.normal);
  for (Event::Side* side : {&event.side_a, &event.side_b}) archive(side->mass, side->before, side->after);
  archive(event.loss);
  archive.list(event.search, 16, [&](Event::Probe& probe) { archive(probe.time, probe.gap); });
  archive.require(event.a < world.size() && event.b < (event.with_wall ? world.walls.size() : world.size()));
}

void transfer(Archive& archive, const World& world, std::vector<Event>& events) {
  archive.list(events, event_bytes, [&](Event& event) { transfer(archive, world, event); });
}

}  // namespace carom
