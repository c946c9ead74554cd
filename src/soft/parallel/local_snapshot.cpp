#include "soft/parallel/local_snapshot.hpp"

#include <algorithm>
#include <memory>

namespace carom::soft {

LocalSnapshot::LocalSnapshot(const Particles& particles, const Frame& absent)
    : spins_(!particles.spin.empty()), has_angles_(!particles.attitude.empty()) {
  bodies_.reserve(particles.size());
  for (Index body = 0; body < particles.slot.size(); ++body) {
    const bool is_kept_absent = !absent.has(body) && body >= absent.first && body < absent.end();
    if (particles.owns(body) || is_kept_absent) bodies_.push_back(body);
  }
  rows_.position.resize(bodies_.size());
  rows_.velocity.resize(bodies_.size());
  rows_.spin.resize(spins_ ? bodies_.size() : 0);
  rows_.angle.resize(has_angles_ ? bodies_.size() : 0);
  for (std::size_t row = 0; row < bodies_.size(); ++row) {
    const Index body = bodies_[row];
    const BodyRecord record =
        particles.owns(body)
            ? particles.record_of(particles.slot[body])
            : BodyRecord{body, absent.position_of(body), absent.velocity_of(body), {}, absent.angle_of(body)};
    rows_.position[row] = record.position;
    rows_.velocity[row] = record.velocity;
    if (spins_) rows_.spin[row] = record.spin;
    if (has_angles_) rows_.angle[row] = record.angle;
  }
}

void LocalSnapshot::exchange_with(Particles& particles) {
  for (Index row = 0; row < bodies_.size(); ++row) {
    if (particles.owns(bodies_[row])) particles.exchange(particles.slot[bodies_[row]], rows_, row);
  }
}

Frame LocalSnapshot::page(const Communicator& comm, Index first, Index end) const {
  std::vector<BodyRecord> records;
  auto row = static_cast<Index>(std::lower_bound(bodies_.begin(), bodies_.end(), first) - bodies_.begin());
  for (; row < bodies_.size() && bodies_[row] < end; ++row) {
    records.push_back(
        {bodies_[row], rows_.position[row], rows_.velocity[row], rows_.spin_of(row), rows_.angle_of(row)});
  }

  Frame page{.first = first};
  page.position.resize(end - first);
  page.velocity.resize(end - first);
  page.spin.resize(spins_ ? end - first : 0);
  page.angle.resize(has_angles_ ? end - first : 0);
  for (const BodyRecord& record : comm.gather(std::move(records))) {
    page.position[record.body - first] = record.position;
    page.velocity[record.body - first] = record.velocity;
    if (spins_) page.spin[record.body - first] = record.spin;
    if (has_angles_) page.angle[record.body - first] = record.angle;
  }
  return page;
}

Pager LocalSnapshot::into_pager(const Communicator& comm, Index bodies) && {
  return {bodies, [comm, kept = std::make_shared<const LocalSnapshot>(std::move(*this))](Index first, Index end) {
            return kept->page(comm, first, end);
          }};
}

}  // namespace carom::soft
