#pragma once

#include <vector>

#include "base/communicator.hpp"
#include "soft/bodies/particles.hpp"
#include "world/pager.hpp"

namespace carom::soft {

/// A copy of the motion of one rank's bodies, in order of number. The snapshots of all ranks make a frame.
class LocalSnapshot {
 public:
  /// `absent` has rows for some of the bodies that no rank has a slot for.
  LocalSnapshot(const Particles& particles, const Frame& absent);

  /// The particles must have the same bodies as they had.
  void exchange_with(Particles& particles);

  /// Its pages are filled in for the leader alone, but every rank must ask for them.
  [[nodiscard]] Pager into_pager(const Communicator& comm, Index bodies) &&;

 private:
  [[nodiscard]] Frame page(const Communicator& comm, Index first, Index end) const;

  bool spins_;
  bool has_angles_;
  std::vector<Index> bodies_;
  Frame rows_;  ///< one for each of those
};

}  // namespace carom::soft
