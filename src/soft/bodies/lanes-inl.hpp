// How the soft kernels load pairs. Highway includes this once for each instruction set, hence the toggle.
#if defined(CAROM_SOFT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_LANES_INL
#undef CAROM_SOFT_LANES_INL
#else
#define CAROM_SOFT_LANES_INL
#endif

#include "math/lanes-inl.hpp"
#include "soft/bodies/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

using namespace carom::HWY_NAMESPACE;

/// A slot, counted in doubles. An instruction can scale that by itself, as it cannot a count of records.
struct Offset {
  Index doubles;

  [[nodiscard]] HWY_INLINE Index slot() const { return doubles / 4; }
};

/// A Pair that several stages will look up.
struct OffsetPair {
  Offset i;
  Offset j;

  static HWY_INLINE OffsetPair of(const Pair& pair) { return {{4 * pair.i}, {4 * pair.j}}; }
};

template <class Record>
HWY_INLINE Record& record_at(Record* records, Index slot) {
  return records[slot];
}

template <class Record>
HWY_INLINE Record& record_at(Record* records, Offset offset) {
  using Number = std::conditional_t<std::is_const_v<Record>, const double, double>;
  return *reinterpret_cast<Record*>(reinterpret_cast<Number*>(records) + offset.doubles);
}

/// Gives the address of one end of the pair in a lane.
template <auto End, class Record, class Key>
HWY_INLINE auto addresses_of(const Record* records, const Key* pairs) {
  return [=](std::size_t lane)
             HWY_ATTR { return reinterpret_cast<const double*>(&record_at(records, pairs[lane].*End)); };
}

template <auto End, class Record, class Key>
HWY_INLINE Records load_end(const Record* records, const Key* pairs) {
  return load_records(addresses_of<End>(records, pairs));
}

/// For a batch of pairs, j's vector less i's, and the sum of their scalars. Joining the ends first spares a transpose.
template <class Record, class Key>
HWY_INLINE Records load_across(const Record* records, const Key* pairs) {
  alignas(32) static constexpr std::array<double, 4> signs{-1, -1, -1, 1};
  const auto at_i = addresses_of<&Key::i>(records, pairs);
  const auto at_j = addresses_of<&Key::j>(records, pairs);
  // The product is exact, so it does not matter whether it is fused.
#if HWY_TARGET == HWY_AVX2
  const Real sign = hn::Load(tag, signs.data());
  const auto joined = [&](int lane) { return hn::MulAdd(sign, hn::Load(tag, at_i(lane)), hn::Load(tag, at_j(lane))); };
  const Rows columns = square_transposed({joined(0), joined(1), joined(2), joined(3)});
  return {{columns[0], columns[1], columns[2]}, columns[3]};
#else
  const Rows sign = load_rows([](std::size_t) { return signs.data(); });
  const Rows i = load_rows(at_i);
  const Rows j = load_rows(at_j);
  const auto joined = [&](int row) { return hn::MulAdd(sign[row], i[row], j[row]); };
  return transposed({joined(0), joined(1), joined(2), joined(3)});
#endif
}

/// total += sign x term, as one vector where that fits.
template <int Sign, class Record, class Term>
HWY_INLINE void add_record(Record& total, const Term& term) {
  const hn::CappedTag<double, 4> record;
  auto* const sum = reinterpret_cast<double*>(&total);
  for (std::size_t part = 0; part < 4; part += hn::Lanes(record)) {
    const auto old = hn::Load(record, sum + part);
    const auto more = hn::Load(record, reinterpret_cast<const double*>(&term) + part);
    hn::Store(Sign > 0 ? old + more : old - more, record, sum + part);
  }
}

/// Takes separations to their nearest periodic image, and returns their squares. Few batches cross a side, and folding
/// changes nothing in the rest.
HWY_INLINE Real fold(const Periods& periods, Triple& apart) {
  const Real distance_squared = dot(apart, apart);
  if (HWY_LIKELY(hn::AllFalse(tag, distance_squared > all(periods.nearest_for_sure)))) return distance_squared;
  const Real rows = hn::Round(apart.y * all(periods.inverse.y));
  apart.y = apart.y - all(periods.length.y) * rows;
  apart.x = apart.x - all(periods.shift) * rows;
  apart.x = apart.x - all(periods.length.x) * hn::Round(apart.x * all(periods.inverse.x));
  apart.z = apart.z - all(periods.length.z) * hn::Round(apart.z * all(periods.inverse.z));
  return dot(apart, apart);
}

/// Writes the chosen pairs of a batch, and perhaps others after them. Returns the end of the chosen. Highway 1.0's
/// CompressStore copies its table on every call, which costs more than all the rest of a filter.
HWY_INLINE Pair* keep(Mask chosen, const Pair* batch, Pair* kept) {
  const unsigned bits = bits_of(chosen);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  _mm512_storeu_si512(kept, _mm512_maskz_compress_epi64(chosen.raw, _mm512_loadu_si512(batch)));
#elif HWY_TARGET == HWY_AVX2
  alignas(32) static constexpr auto orders = [] {
    std::array<std::array<std::int32_t, 8>, 16> table{};
    for (int mask = 0; mask < 16; ++mask) {
      for (int from = 0, to = 0; from < 8; ++from) {
        if ((mask >> (from / 2) & 1) != 0) table[mask][to++] = from;
      }
    }
    return table;
  }();
  const hn::Repartition<Index, Tag> words;
  const auto slots = hn::LoadU(words, &batch->i);
  hn::StoreU(hn::TableLookupLanes(slots, hn::SetTableIndices(words, orders[bits].data())), words, &kept->i);
#else
  for (std::size_t lane = 0, count = 0; lane < lanes; count += (bits >> lane++) & 1U) kept[count] = batch[lane];
#endif
  return kept + __builtin_popcount(bits);
}

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
