#pragma once

#include <algorithm>
#include <span>

#include "soft/bodies/particles.hpp"

namespace carom::soft {

/// Brings a range of slots into the cache, a little at each turn of the kernels' loops. Pairs visit bodies in no order
/// that the processor can foresee, and would wait for each; asking for them all at once would make it wait too.
class Fetcher {
 public:
  Fetcher() = default;
  Fetcher(const Particles& particles, Index first, Index end)
      : place_(particles.place.data()),
        motion_(particles.motion.data()),
        force_(particles.force.data()),
        spin_(particles.spin.data()),
        torque_(particles.torque.data()),
        next_(first),
        end_(std::min(end, particles.size())) {}

  /// Asks for one cache line of each column.
  [[gnu::always_inline]] void go_on() {
    if (next_ >= end_) return;
    fetch(place_ + next_);
    fetch(motion_ + next_);
    fetch(force_ + next_);
    if (torque_ != nullptr) {
      fetch(spin_ + next_);
      fetch(torque_ + next_);
    }
    next_ += 64 / sizeof(Place);
  }

  /// Asks for the second body of each pair, which turns, right into the nearest cache.
  [[gnu::always_inline]] void fetch_partners(std::span<const Pair> pairs) const {
    if (torque_ == nullptr) return;
    for (const Pair& pair : pairs) {
      __builtin_prefetch(place_ + pair.j);
      __builtin_prefetch(motion_ + pair.j);
      __builtin_prefetch(spin_ + pair.j);
      __builtin_prefetch(force_ + pair.j);
      __builtin_prefetch(torque_ + pair.j);
    }
  }

 private:
  [[gnu::always_inline]] static void fetch(const void* address) { __builtin_prefetch(address, 0, 2); }

  const Place* place_ = nullptr;
  const Motion* motion_ = nullptr;
  const Force* force_ = nullptr;
  const Motion* spin_ = nullptr;
  const Force* torque_ = nullptr;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

}  // namespace carom::soft
