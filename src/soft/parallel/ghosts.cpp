#include "soft/parallel/ghosts.hpp"

#include <algorithm>
#include <cmath>

namespace carom::soft {
namespace {

/// The forces on the ghost at a place in its link.
struct ReturnedPush {
  std::size_t place = 0;
  Vec force;
};

}  // namespace

void Ghosts::Links::add(int rank, Index slot) {
  if (static_cast<std::size_t>(rank) >= slots.size()) slots.resize(rank + 1);
  if (slots[rank].empty()) messages.push_back({rank});
  slots[rank].push_back(slot);
}

Ghosts::Ghosts(Communicator comm, const World& world) : comm_(comm) {
  if (!comm_.is_divided()) return;
  for (Index body = 0; body < world.size(); ++body) largest_radius_ = std::max(largest_radius_, world.reach(body));
  const auto mark = [&](Index body) {
    if (body == none) return;
    if (body >= is_everywhere_.size()) is_everywhere_.resize(body + 1);
    is_everywhere_[body] = true;
  };
  const auto mark_ends = [&](const auto& element) {
    mark(element.from);
    mark(element.to);
  };
  std::for_each(world.springs.begin(), world.springs.end(), mark_ends);
  std::for_each(world.joints.begin(), world.joints.end(), mark_ends);
  for (const Load& load : world.loads) mark(load.body);
}

OwnerPriority Ghosts::priority_of(const Particles& particles, Index slot) const {
  return {particles.size_class_of(slot), slot < particles.size() ? comm_.rank() : owners_[slot - first_]};
}

bool Ghosts::has_pair(const Particles& particles, Index a, Index b) const {
  return std::min(priority_of(particles, a), priority_of(particles, b)).rank == comm_.rank();
}

void Ghosts::ask_for(const std::vector<Index>& bodies, const Particles& particles) {
  requests_.clear();
  for (const Index body : bodies) requests_.push_back({body, comm_.rank()});
  requests_ = comm_.share(std::move(requests_));
  std::erase_if(requests_, [&](const Request& request) { return !particles.owns(request.body); });
  std::sort(requests_.begin(), requests_.end());
}

void Ghosts::banish(Particles& particles) {
  for (Index slot = first(); slot < end(); ++slot) particles.clear(slot);
  owners_.clear();
  lent_ = borrowed_ = {};
}

bool Ghosts::is_needed(const Domains& domains, const Particles& particles, const BodyRecord& record, double radius,
                       int owner, int rank, double margin) const {
  if (record.body < is_everywhere_.size() && is_everywhere_[record.body]) return true;
  if (std::binary_search(requests_.begin(), requests_.end(), Request{record.body, rank})) return true;
  const auto classes_below = static_cast<int>(particles.size_class_for(radius)) + (rank < owner ? 1 : 0);
  if (classes_below == 0) return false;
  const double partner = std::min(largest_radius_, std::ldexp(particles.smallest_radius, classes_below));
  return domains.is_near(rank, record.position, radius + partner + margin + stray_);
}

Index Ghosts::add_ghost(const World& world, Particles& particles, const BodyRecord& record, int owner) {
  const Index slot = end();
  particles.put(slot, world, record);
  owners_.push_back(owner);
  borrowed_.add(owner, slot);
  return slot;
}

void Ghosts::summon(const World& world, const Domains& domains, Particles& particles, double margin, Index newcomers) {
  const int here = comm_.rank();
  std::vector<double> depth(particles.size());
  double least_depth = 0;
  for (Index slot = 0; slot < particles.size(); ++slot) {
    depth[slot] = domains.depth_in(here, particles.place[slot].position);
    least_depth = std::min(least_depth, depth[slot]);
  }
  stray_ = comm_.most(-2 * least_depth);

  for (const Request& request : requests_) {
    if (particles.owns(request.body)) depth[particles.slot[request.body]] = 0;  // as if at the border
  }

  std::vector<Bytes> outgoing(comm_.count());
  for (Index slot = 0; slot < particles.size(); ++slot) {
    const double radius = particles.place[slot].radius;
    const bool is_inland = depth[slot] > 3 * radius + margin + stray_;
    if (is_inland && particles.body[slot] >= is_everywhere_.size()) continue;
    const BodyRecord record = particles.record_of(slot);
    for (int rank = 0; rank < comm_.count(); ++rank) {
      if (rank == here || !is_needed(domains, particles, record, radius, here, rank, margin)) continue;
      pack_body(outgoing[rank], record, world);
      lent_.add(rank, slot);
    }
  }

  const std::vector<Bytes> incoming = comm_.swap(std::move(outgoing));
  // Ghosts begin a block, so that none belongs to the rank's own.
  first_ = (particles.size() + newcomers + kernel_padding + Block::size) / Block::size * Block::size;
  std::size_t slots = first_ + newcomers;
  for (const Bytes& bytes : incoming) slots += bytes.size() / packed_size_in(world);
  particles.make_room(slots);
  for (int rank = 0; rank < comm_.count(); ++rank) {
    for (Unpacker from(incoming[rank]); !from.is_done();)
      add_ghost(world, particles, from.take<BodyRecord>(packed_size_in(world)), rank);
  }
}

void Ghosts::mark_lent(std::vector<Block>& blocks) const {
  for (Block& block : blocks) block.is_lent = false;
  for (const std::vector<Index>& slots : lent_.slots) {
    for (const Index slot : slots) blocks[slot / Block::size].is_lent = true;
  }
}

Index Ghosts::welcome(const World& world, const Domains& domains, Particles& particles, const BodyRecord& newcomer,
                      double margin) {
  const int owner = domains.owner_of(newcomer.position);
  const auto is_needed_by = [&](int rank) {
    return rank != owner && is_needed(domains, particles, newcomer, world.reach(newcomer.body), owner, rank, margin);
  };
  if (owner != comm_.rank()) {
    return is_needed_by(comm_.rank()) ? add_ghost(world, particles, newcomer, owner) : none;
  }
  const Index slot = particles.add(world, newcomer);
  for (int rank = 0; rank < comm_.count(); ++rank) {
    if (is_needed_by(rank)) lent_.add(rank, slot);
  }
  return slot;
}

void Ghosts::refresh(Particles& particles, bool with_motion) {
  const bool with_spin = with_motion && !particles.spin.empty();
  const bool with_angle = !particles.attitude.empty();
  const auto for_each_vector = [&](const std::vector<Index>& slots, const auto& visit) {
    for (const Index slot : slots) visit(particles.place[slot].position);
    for (std::size_t k = 0; with_motion && k < slots.size(); ++k) visit(particles.motion[slots[k]].velocity);
    for (std::size_t k = 0; with_spin && k < slots.size(); ++k) visit(particles.spin[slots[k]].velocity);
  };

  for (auto& [rank, bytes] : lent_.messages) {
    bytes.resize(lent_.slots[rank].size() * (1 + (with_motion ? 1 : 0) + (with_spin ? 1 : 0)) * sizeof(Vec));
    char* next = bytes.data();
    for_each_vector(lent_.slots[rank], [&](const Vec& vector) {
      std::memcpy(next, &vector, sizeof vector);
      next += sizeof vector;
    });
    for (std::size_t k = 0; with_angle && k < lent_.slots[rank].size(); ++k)
      pack(bytes, particles.angle_of(lent_.slots[rank][k]));
    for (std::size_t k = 0; particles.has_clumps() && k < lent_.slots[rank].size(); ++k)
      pack(bytes, particles.orientation_of(lent_.slots[rank][k]));
  }
  comm_.ranks().exchange(lent_.messages, borrowed_.messages);
  for (const Ranks::Message& message : borrowed_.messages) {
    Unpacker from(message.bytes);
    for_each_vector(borrowed_.slots[message.rank], [&](Vec& vector) { vector = from.take<Vec>(); });
    for (std::size_t k = 0; with_angle && k < borrowed_.slots[message.rank].size(); ++k)
      particles.set_angle(borrowed_.slots[message.rank][k], from.take<double>());
    for (std::size_t k = 0; particles.has_clumps() && k < borrowed_.slots[message.rank].size(); ++k)
      particles.set_orientation(borrowed_.slots[message.rank][k], from.take<Quaternion>());
  }
  if (is_everywhere_.empty()) return;
  std::fill(particles.force.begin() + first(), particles.force.begin() + end(), Force{});
  if (particles.turns()) std::fill(particles.torque.begin() + first(), particles.torque.begin() + end(), Force{});
}

void Ghosts::return_forces(Particles& particles) {
  const bool with_torque = particles.turns();
  const auto size_of = [](const Force& force) {
    return std::abs(force.sum.x) + std::abs(force.sum.y) + std::abs(force.sum.z);
  };
  for (auto& [rank, bytes] : borrowed_.messages) {
    // Most ghosts touch nothing here, and no branch could tell which.
    const std::vector<Index>& slots = borrowed_.slots[rank];
    pushed_.resize(slots.size());
    std::size_t count = 0;
    for (Index place = 0; place < slots.size(); ++place) {
      const Index slot = slots[place];
      double size = size_of(particles.force[slot]);
      if (with_torque) size += size_of(particles.torque[slot]);
      for (const Force& fold : particles.finer_of(slot)) size += size_of(fold);
      pushed_[count] = place;
      count += size == 0 ? 0 : 1;
    }
    bytes.clear();
    for (const Index place : std::span(pushed_).first(count)) {
      const Index slot = slots[place];
      pack(bytes, ReturnedPush{place, std::exchange(particles.force[slot].sum, {})});
      if (with_torque) pack(bytes, std::exchange(particles.torque[slot].sum, {}));
      for (Force& fold : particles.finer_of(slot)) pack(bytes, std::exchange(fold.sum, {}));
    }
  }
  comm_.ranks().exchange(borrowed_.messages, lent_.messages);
  for (const Ranks::Message& message : lent_.messages) {
    for (Unpacker from(message.bytes); !from.is_done();) {
      const auto push = from.take<ReturnedPush>();
      const Index slot = lent_.slots[message.rank][push.place];
      particles.force[slot].sum += push.force;
      if (with_torque) particles.torque[slot].sum += from.take<Vec>();
      for (Force& fold : particles.finer_of(slot)) fold.sum += from.take<Vec>();
    }
  }
}

}  // namespace carom::soft
