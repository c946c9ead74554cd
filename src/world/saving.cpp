#include "world/saving.hpp"

#include <algorithm>
#include <limits>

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

using Column = std::vector<Vec> Frame::*;

/// Returns how many rows there were.
std::size_t read_column(Archive& archive, std::pair<Index, Index> kept, std::vector<Vec>& vectors) {
  const std::size_t count = archive.count(0, sizeof(Vec));
  vectors.reserve(std::min<std::size_t>(count, kept.second - kept.first));
  for (std::size_t row = 0; row < count; ++row) {
    Vec vector;
    archive.finite(vector);
    if (row >= kept.first && row < kept.second) vectors.push_back(vector);
  }
  return count;
}

void write_column(Archive& archive, const World& world, const Observation& state, Column column) {
  const bool is_paged = state.pager && world.size() > 0 && !(state.rows_with(0).*column).empty();
  archive.rows(archive.count(is_paged ? world.size() : (state.frame.*column).size(), 1), [&](std::size_t body) {
    const Frame& rows = state.rows_with(static_cast<Index>(body));
    Vec vector = (rows.*column)[body - rows.first];
    archive.finite(vector);
  });
}

void transfer_frame(Archive& archive, const World& world, Observation& state, const Communicator& comm) {
  Frame& frame = state.frame;
  const auto part = comm.part_of(world.size());
  for (const Column column : {&Frame::position, &Frame::velocity, &Frame::spin}) {
    if (!archive.is_reading()) {
      write_column(archive, world, state, column);
      continue;
    }
    frame.first = part.first;
    const std::size_t count = read_column(archive, part, frame.*column);
    archive.require(count == world.size() || (count < world.size() && column == &Frame::spin));
  }
  archive.list(frame.spring_span, sizeof(Vec), [&](Vec& span) { archive.finite(span); });
  archive.list(frame.presence, 1, [&](Presence& presence) { archive.choice(presence, Presence::gone); });

  archive.require(frame.spring_span.size() == world.springs.size());
  archive.require(frame.presence.size() == (world.has_sources_or_sinks() ? world.size() : 0));
  archive.require(has_orderly_queues(world, frame.presence));
}

void transfer_angles(Archive& archive, const World& world, Observation& state, const Communicator& comm) {
  const auto part = comm.part_of(world.size());
  const std::size_t count = archive.count(world.has_angles ? world.size() : 0, sizeof(double));
  archive.require(count == (world.has_angles ? world.size() : 0));
  archive.rows(count, [&](std::size_t row) {
    const auto body = static_cast<Index>(row);
    double angle = archive.is_reading() ? 0 : state.rows_with(body).angle_of(body);
    archive.finite(angle);
    if (archive.is_reading() && body >= part.first && body < part.second) state.frame.angle.push_back(angle);
  });
}

void transfer_orientations(Archive& archive, const World& world, Observation& state, const Communicator& comm) {
  const auto part = comm.part_of(world.size());
  const std::size_t count = archive.count(world.has_clumps ? world.size() : 0, sizeof(Quaternion));
  archive.require(count == (world.has_clumps ? world.size() : 0));
  archive.rows(count, [&](std::size_t row) {
    const auto body = static_cast<Index>(row);
    Quaternion turn = archive.is_reading() ? Quaternion{} : state.rows_with(body).orientation_of(body);
    archive.finite(turn.w, turn.x, turn.y, turn.z);
    archive.require(std::abs(length_of(turn) - 1) < 1e-6);
    if (archive.is_reading() && body >= part.first && body < part.second) state.frame.orientation.push_back(turn);
  });
}

void transfer_bonds_and_losses(Archive& archive, const World& world, Observation& state) {
  archive.list(state.frame.bonds, 3 * sizeof(Vec), [&](BondElement& bond) {
    transfer(archive, bond);
    archive.require(bond.b < world.size() && bond.rule < world.bond_rules.size());
  });
  Ledger& ledger = state.ledger;
  archive(ledger.lost_in_necks, ledger.lost_in_bridges, ledger.lost_in_breakage, ledger.broken_bonds);
}

void transfer_state(Archive& archive, JointState& state) {
  archive.finite(state.arms.from, state.arms.to, state.span, state.twist, state.force);
  archive(state.piece);
}

void transfer_weld(Archive& archive, const World& world, Stuck& weld) {
  JointElement& joint = weld.joint;
  if (archive.is_reading()) joint.kind = JointKind::weld;
  archive(joint.from, joint.to, joint.wall, joint.until);
  archive.finite(joint.anchor);
  transfer_state(archive, weld.state);
  archive.require(joint.to < world.size() && joint.from != joint.to && joint.until >= 0);
  archive.require(joint.from == none ? joint.wall < world.walls.size()
                                     : joint.from < world.size() && joint.wall == none);
}

void transfer_fastenings(Archive& archive, const World& world, Frame& frame) {
  constexpr std::size_t state_bytes = 5 * sizeof(Vec) + sizeof(Index);
  archive.list(frame.spring_arms, sizeof(Arms), [&](Arms& arms) { archive.finite(arms.from, arms.to); });
  archive.list(frame.joints, state_bytes, [&](JointState& state) { transfer_state(archive, state); });
  archive.list(frame.stuck, state_bytes, [&](Stuck& weld) { transfer_weld(archive, world, weld); });
}

bool fits_fastenings(const World& world, const Frame& frame) {
  if (frame.joints.size() != world.joints.size()) return false;
  for (std::size_t i = 0; i < world.joints.size(); ++i) {
    const JointElement& joint = world.joints[i];
    const bool is_on_wire = joint.kind == JointKind::bead && world.walls[joint.wall].is_faceted();
    if (is_on_wire && frame.joints[i].piece >= world.walls[joint.wall].facets->size()) return false;
  }
  return frame.spring_arms.empty() || frame.spring_arms.size() == world.springs.size();
}

}  // namespace

void transfer_motion(Archive& archive, const World& world, Observation& state, const Communicator& comm) {
  archive.section({"MOVE", 4, 1}, [&] {
    transfer_frame(archive, world, state, comm);
    transfer(archive, world, state.ledger);
    archive(state.steps, state.guarded);
    if (archive.version() > 1) transfer_fastenings(archive, world, state.frame);
    if (archive.version() > 2) transfer_angles(archive, world, state, comm);
    if (archive.version() > 3) {
      transfer_orientations(archive, world, state, comm);
      transfer_bonds_and_losses(archive, world, state);
    }
    archive.require(fits_fastenings(world, state.frame));
  });
  transfer_slides(archive, world, state.frame);
  transfer_wall_accounts(archive, world, state.ledger);
  if (world.box.periodic_volume() > 0 || world.deformation.moves() || world.has_moved_box)
    archive.section({"sums", 1}, [&] { transfer(archive, state.ledger.box); });
  transfer_sink_accounts(archive, world, state.ledger.sunk);
}

void transfer(Archive& archive, Dyad& dyad) {
  for (double& part : dyad.parts) archive(part);
}

void transfer(Archive& archive, BoxAccount& account) {
  transfer(archive, account.moment);
  archive(account.twice_kinetic, account.bodies, account.strain.stretch, account.strain.shear, account.gaps);
}

void transfer_sides(Archive& archive, Box& box) {
  archive(box.low, box.high);
  archive.finite(box.period, box.shift);
  for (int axis = 0; axis < 3; ++axis) {
    const double side = box.period[axis];
    archive.require(side == 0 || (side > 1e-150 && std::abs(box.high[axis] - box.low[axis] - side) < side / 2));
  }
  archive.require(box.shift == 0 || (std::abs(box.shift) <= box.period.x && box.period.y > 0));
}

void transfer_sink_accounts(Archive& archive, const World& world, SinkAccounts& accounts) {
  if (world.sinks.empty()) return;
  archive.section({"sunk", 1}, [&] {
    std::vector<std::pair<SinkAccounts::key_type, Precise>> rows(accounts.begin(), accounts.end());
    archive.list(rows, 28, [&](auto& row) {
      archive(row.first.first, row.first.second);
      archive.finite(row.second);
      archive.require(row.first.first < world.sinks.size());
    });
    if (archive.is_reading()) accounts = {rows.begin(), rows.end()};
  });
}

std::vector<Vec> transfer_points(Archive& archive, const std::vector<Event>& events) {
  std::vector<Vec> points;
  if (!archive.is_reading() && events.empty()) return points;
  points.reserve(events.size());
  for (const Event& event : events) points.push_back(event.point);
  archive.section({"spot", 1}, [&] { archive.list(points, sizeof(Vec), [&](Vec& point) { archive(point); }); });
  return points;
}

void restore_points(std::vector<Vec>& points, std::vector<Event>& events) {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    const bool is_of_shape = event->side_a.arm != Vec{} || event->side_b.arm != Vec{};
    if (points.empty()) {
      if (!is_of_shape) event->point = {unknown, unknown, unknown};
      continue;
    }
    event->point = points.back();
    points.pop_back();
  }
}

void transfer(Archive& archive, const World& world, Ledger& ledger) {
  archive(ledger.dissipated, ledger.work, ledger.external, ledger.virial, ledger.wrapped_moment);
  archive(ledger.collisions, ledger.wall_collisions, ledger.max_overlap, ledger.removed, ledger.removed_mass);
  archive(ledger.energy_scale, ledger.momentum_scale, ledger.external_size);
  archive.list(ledger.walls, 64, [&](WallAccount& wall) { archive(wall.impulse, wall.angular_impulse); });
  archive.require(ledger.walls.size() == world.walls.size());
  ledger.probes.resize(world.probes.size());
  for (ProbeAccount& probe : ledger.probes) archive(probe.entered, probe.left);
  if (archive.version() > 2) archive(ledger.external_angular);
}

void transfer(Archive& archive, const World& world, Event& event) {
  archive.finite(event.time);
  archive(event.a, event.b, event.with_wall, event.impulse, event.duration, event.overlap, event.normal);
  for (Event::Side* side : {&event.side_a, &event.side_b}) archive(side->mass, side->before, side->after);
  archive(event.loss);
  archive.list(event.search, 16, [&](Event::Probe& probe) { archive(probe.time, probe.gap); });
  if (!world.bond_rules.empty()) archive.choice(event.breakage, Breakage::shear);
  if (world.has_outlines || world.has_clumps) {
    archive(event.point, event.friction_impulse);
    for (Event::Side* side : {&event.side_a, &event.side_b})
      archive(side->inertia, side->arm, side->spin_before, side->spin_after);
  }
  archive.require(event.a < world.size() && event.b < (event.with_wall ? world.walls.size() : world.size()));
}

void transfer(Archive& archive, const World& world, std::vector<Event>& events) {
  archive.list(events, event_bytes, [&](Event& event) { transfer(archive, world, event); });
}

}  // namespace carom
