// How the pushes of a group of pairs reach their bodies. Highway includes this once for each instruction set.
#if defined(CAROM_SOFT_HAND_OUT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_HAND_OUT_INL
#undef CAROM_SOFT_HAND_OUT_INL
#else
#define CAROM_SOFT_HAND_OUT_INL
#endif

#include "soft/law/group-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

/// A group's pairs. The last batch is filled up with copies of one.
template <std::size_t Most>
class GroupPairs {
 public:
  template <class Key>
  HWY_INLINE void take(std::span<const Key> keys) {
    Index last_slot = 0;
    const auto convert = [&](std::size_t count) {
      for (std::size_t k = 0; k < count; ++k) {
        pairs_[k] = OffsetPair::of(keys[k]);
        last_slot = std::max(last_slot, keys[k].j);
      }
    };
    if (keys.size() == Most) {
      convert(Most);  // which unrolls
    } else {
      convert(keys.size());
      for (std::size_t k = keys.size(); k % lanes != 0; ++k) pairs_[k] = pairs_[k - 1];
    }
    size_ = keys.size();
    last_slot_ = last_slot;
  }

  [[nodiscard]] HWY_INLINE const OffsetPair* batch(std::size_t index) const { return &pairs_[index * lanes]; }
  [[nodiscard]] HWY_INLINE std::span<const OffsetPair> all() const { return {pairs_.data(), size_}; }
  [[nodiscard]] HWY_INLINE Index last_slot() const { return last_slot_; }

 private:
  std::array<OffsetPair, Most> pairs_;
  std::size_t size_ = 0;
  Index last_slot_ = 0;
};

/// Room for a group's pushes. It is kept, which spares clearing it.
HWY_INLINE Pushes room_for_pushes() {
  thread_local std::array<std::array<Force, largest_group>, 3> room;
  return {room[0].data(), room[1].data(), room[2].data()};
}

/// Brings the second body of each pair into the nearest cache, a stage before it is needed.
template <class... Record>
HWY_INLINE void fetch_partners(const OffsetPair* pairs, const Record*... columns) {
  for (std::size_t lane = 0; lane < lanes; ++lane) (__builtin_prefetch(&record_at(columns, pairs[lane].j)), ...);
}

template <bool Turns, bool AllClaimed>
HWY_INLINE void hand_out_plainly(std::span<const OffsetPair> pairs, const Pushes& pushes, PairResults& results) {
  Force* const force = results.particles.force.data();
  Force* const torque = results.particles.torque.data();
  const Claim claim = results.claim;
  const std::size_t count = pairs.size();
#pragma GCC unroll 4
  for (std::size_t k = 0; k < count; ++k) {
    const Offset i = pairs[k].i;
    const Offset j = pairs[k].j;
    const Force on_j = pushes.on_j[k];
    add_record<-1>(record_at(force, i), on_j);
    if constexpr (Turns) add_record<1>(record_at(torque, i), pushes.torque_on_i[k]);
    if (AllClaimed || claim.covers(j.slot())) {
      add_record<1>(record_at(force, j), on_j);
      if constexpr (Turns) add_record<1>(record_at(torque, j), pushes.torque_on_j[k]);
    } else {
      *results.held++ = {pushes.on_j[k].sum, Turns ? pushes.torque_on_j[k].sum : Vec{}, j.slot()};
    }
  }
}

/// The same for sums of several folds.
template <bool Turns>
HWY_NOINLINE void hand_out_folded(std::span<const OffsetPair> pairs, const Pushes& pushes, PairResults& results) {
  Particles& particles = results.particles;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const Index i = pairs[k].i.slot();
    const Index j = pairs[k].j.slot();
    particles.add_force(i, Force{} - pushes.on_j[k]);
    if constexpr (Turns) particles.add_torque(i, pushes.torque_on_i[k]);
    if (HWY_UNLIKELY(!results.claim.covers(j))) {
      *results.held++ = {pushes.on_j[k].sum, Turns ? pushes.torque_on_j[k].sum : Vec{}, j};
      continue;
    }
    particles.add_force(j, pushes.on_j[k]);
    if constexpr (Turns) particles.add_torque(j, pushes.torque_on_j[k]);
  }
}

template <bool Turns, std::size_t Most>
HWY_INLINE void hand_out(const GroupPairs<Most>& pairs, const Pushes& pushes, PairResults& results) {
  if (results.particles.grids.is_folded()) {
    hand_out_folded<Turns>(pairs.all(), pushes, results);
  } else if (pairs.last_slot() < results.claim.end) {
    hand_out_plainly<Turns, true>(pairs.all(), pushes, results);
  } else {
    hand_out_plainly<Turns, false>(pairs.all(), pushes, results);
  }
}

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
