// Vector building blocks for kernels. Highway includes this once for each instruction set, hence the toggle.
#if defined(CAROM_MATH_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_MATH_LANES_INL
#undef CAROM_MATH_LANES_INL
#else
#define CAROM_MATH_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <span>

#include "math/constants.hpp"
#include "math/orderless_sum.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, most_lanes>;
using Real = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr Tag tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

HWY_INLINE Real all(double value) { return hn::Set(tag, value); }

/// As Min and Max, where neither is NaN or it does not matter which is taken. Highway's emulated vectors, which a
/// browser gets, branch on that in each lane.
#if HWY_TARGET == HWY_EMU128
HWY_INLINE Real lesser(Real a, Real b) { return hn::IfThenElse(b < a, b, a); }
HWY_INLINE Real greater(Real a, Real b) { return hn::IfThenElse(a < b, b, a); }
#else
HWY_INLINE Real lesser(Real a, Real b) { return hn::Min(a, b); }
HWY_INLINE Real greater(Real a, Real b) { return hn::Max(a, b); }
#endif

struct Triple {
  Real x;
  Real y;
  Real z;
};

HWY_INLINE Real dot(const Triple& a, const Triple& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Triple operator+(const Triple& a, const Triple& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Triple operator-(const Triple& a, const Triple& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Triple operator*(Real scale, const Triple& a) { return {scale * a.x, scale * a.y, scale * a.z}; }
HWY_INLINE Triple cross(const Triple& a, const Triple& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Triple all(const Vec& v) { return {all(v.x), all(v.y), all(v.z)}; }

/// A record of four doubles in each lane.
struct Records {
  Triple vector;
  Real scalar;
};

#if HWY_TARGET != HWY_SCALAR
/// Two doubles, from `offset` on, of the records of every other lane from `lane` on.
template <class D, class Address>
HWY_INLINE hn::Vec<D> load_halves(D d, const Address& address, std::size_t lane, std::size_t offset) {
  if constexpr (hn::MaxLanes(D()) == 2) {
    return hn::Load(d, address(lane) + offset);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_halves(half, address, lane + hn::MaxLanes(half), offset),
                       load_halves(half, address, lane, offset));
  }
}
#endif

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
/// Two quarters of `low`, then two of `high`. Each two bits of `Which` choose one. Highway 1.0 has no name for this.
template <int Which>
HWY_INLINE Real quarters(Real low, Real high) {
  return Real{_mm512_maskz_shuffle_f64x2(0xFF, low.raw, high.raw, Which)};
}
#endif

/// A record for each lane, as they are loaded. Each vector holds whole records or halves of them.
using Rows = std::array<Real, 4>;

template <class Address>
HWY_INLINE Rows load_rows(const Address& address) {
#if HWY_TARGET == HWY_SCALAR
  const double* record = address(0);
  return {all(record[0]), all(record[1]), all(record[2]), all(record[3])};
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Two whole records fit a vector, which halves the loads.
  const hn::Half<Tag> half;
  const auto two = [&](std::size_t lane) {
    return hn::Combine(tag, hn::Load(half, address(lane + 2)), hn::Load(half, address(lane)));
  };
  return {two(0), two(1), two(4), two(5)};
#else
  return {load_halves(tag, address, 0, 0), load_halves(tag, address, 1, 0), load_halves(tag, address, 0, 2),
          load_halves(tag, address, 1, 2)};
#endif
}

HWY_INLINE Records transposed(const Rows& rows) {
#if HWY_TARGET == HWY_SCALAR
  return {{rows[0], rows[1], rows[2]}, rows[3]};
#else
  const Rows mixed{hn::InterleaveLower(tag, rows[0], rows[1]), hn::InterleaveUpper(tag, rows[0], rows[1]),
                   hn::InterleaveLower(tag, rows[2], rows[3]), hn::InterleaveUpper(tag, rows[2], rows[3])};
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {{quarters<0x88>(mixed[0], mixed[2]), quarters<0x88>(mixed[1], mixed[3]), quarters<0xDD>(mixed[0], mixed[2])},
          quarters<0xDD>(mixed[1], mixed[3])};
#else
  return {{mixed[0], mixed[1], mixed[2]}, mixed[3]};
#endif
#endif
}

#if HWY_TARGET == HWY_AVX2
/// Swaps rows and columns, where a vector is as long as a record.
HWY_INLINE Rows square_transposed(const Rows& rows) {
  const auto [vector, scalar] = transposed(rows);
  return {hn::ConcatLowerLower(tag, vector.z, vector.x), hn::ConcatLowerLower(tag, scalar, vector.y),
          hn::ConcatUpperUpper(tag, vector.z, vector.x), hn::ConcatUpperUpper(tag, scalar, vector.y)};
}
#endif

/// Loads the record at address(lane) into each lane. Whole loads and a transpose beat gather instructions.
template <class Address>
HWY_INLINE Records load_records(const Address& address) {
  return transposed(load_rows(address));
}

/// Loads one record after another.
template <class Record>
HWY_INLINE Records load_run(const Record* records) {
  return load_records([=](std::size_t lane) { return reinterpret_cast<const double*>(records + lane); });
}

#if HWY_TARGET != HWY_SCALAR
/// Undoes load_halves for records that follow each other.
template <class D>
HWY_INLINE void store_halves(D d, hn::Vec<D> halves, double* record) {
  if constexpr (hn::MaxLanes(D()) == 2) {
    hn::Store(halves, d, record);
  } else {
    const hn::Half<D> half;
    store_halves(half, hn::LowerHalf(half, halves), record);
    store_halves(half, hn::UpperHalf(half, halves), record + 4 * hn::MaxLanes(half));
  }
}
#endif

template <class Record>
HWY_INLINE void store_run(const Records& values, Record* records) {
  auto* first = reinterpret_cast<double*>(records);
  const Triple& vector = values.vector;
#if HWY_TARGET == HWY_SCALAR
  for (const Real value : {vector.x, vector.y, vector.z, values.scalar}) *first++ = hn::GetLane(value);
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const hn::Half<Tag> half;
  const auto store_four = [&](Real front, Real back, double* record) {
    const Real outer = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(back), front);
    const Real inner = hn::OddEvenBlocks(back, hn::SwapAdjacentBlocks(front));
    hn::Store(hn::LowerHalf(half, outer), half, record);
    hn::Store(hn::LowerHalf(half, inner), half, record + 8);
    hn::Store(hn::UpperHalf(half, outer), half, record + 16);
    hn::Store(hn::UpperHalf(half, inner), half, record + 24);
  };
  store_four(hn::InterleaveLower(tag, vector.x, vector.y), hn::InterleaveLower(tag, vector.z, values.scalar), first);
  store_four(hn::InterleaveUpper(tag, vector.x, vector.y), hn::InterleaveUpper(tag, vector.z, values.scalar),
             first + 4);
#elif HWY_TARGET == HWY_AVX2
  // A record that is stored in halves stalls a load of the whole that comes soon after.
  const Rows rows = square_transposed({vector.x, vector.y, vector.z, values.scalar});
  for (std::size_t lane = 0; lane < lanes; ++lane) hn::Store(rows[lane], tag, first + 4 * lane);
#else
  store_halves(tag, hn::InterleaveLower(tag, vector.x, vector.y), first);
  store_halves(tag, hn::InterleaveLower(tag, vector.z, values.scalar), first + 2);
  store_halves(tag, hn::InterleaveUpper(tag, vector.x, vector.y), first + 4);
  store_halves(tag, hn::InterleaveUpper(tag, vector.z, values.scalar), first + 6);
#endif
}

/// Calls work(items, first, valid) for each batch. The last is filled up with copies of an item, outside `valid`.
template <class Item, class Work>
HWY_INLINE void for_batches(std::span<const Item> items, const Work& work) {
  std::size_t first = 0;
  const Mask every_lane = hn::FirstN(tag, lanes);
  for (; first + lanes <= items.size(); first += lanes) work(items.data() + first, first, every_lane);
  if (first == items.size()) return;
  std::array<Item, lanes> rest;
  for (std::size_t lane = 0; lane < lanes; ++lane) rest[lane] = items[std::min(first + lane, items.size() - 1)];
  work(rest.data(), first, hn::FirstN(tag, items.size() - first));
}

/// The same batches, for work that is long or passes over them several times.
template <class Item>
class Batches {
 public:
  explicit HWY_INLINE Batches(std::span<const Item> items) : items_(items), whole_(items.size() / lanes * lanes) {
    if (whole_ == items.size()) return;
    for (std::size_t lane = 0; lane < lanes; ++lane) rest_[lane] = items[std::min(whole_ + lane, items.size() - 1)];
  }

  [[nodiscard]] HWY_INLINE std::size_t size() const { return items_.size(); }
  [[nodiscard]] HWY_INLINE const Item* from(std::size_t first) const {
    return first < whole_ ? &items_[first] : rest_.data();
  }
  [[nodiscard]] HWY_INLINE Mask valid_from(std::size_t first) const { return hn::FirstN(tag, size() - first); }

 private:
  std::span<const Item> items_;
  std::size_t whole_;
  std::array<Item, lanes> rest_;
};

/// A bit for each lane.
HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(tag, mask, bits.data());
  return bits[0];
}

/// `count` is from 1 to 64.
HWY_INLINE std::uint64_t first_bits(std::size_t count) { return ~std::uint64_t{0} >> (64 - count); }

/// Writes `first` + the number of each bit that is set. Returns the end of the list.
template <class Number>
HWY_INLINE Number* list_bits(std::uint64_t bits, std::size_t first, Number* list) {
  for (; HWY_UNLIKELY(bits != 0); bits &= bits - 1) *list++ = static_cast<Number>(first + __builtin_ctzll(bits));
  return list;
}

/// The same for lanes, where masks seldom choose any.
template <class Number>
HWY_INLINE Number* list_lanes(Mask chosen, std::size_t first, Number* list) {
  return list_bits(bits_of(chosen), first, list);
}

/// Two folds of an OrderlessSum, in each lane. The first two keep a term to 2^-75 of the bound, which is mostly enough.
class LaneSum {
 public:
  explicit HWY_INLINE LaneSum(OrderlessSum& total, bool is_lower_half = false)
      : folds_(&total.folds[is_lower_half ? 2 : 0]),
        coarse_rounder_(all(total.rounder * (is_lower_half ? squared(fold_ratio) : 1))),
        fine_rounder_(coarse_rounder_ * all(fold_ratio)),
        coarse_(all(0)),
        fine_(all(0)) {}

  /// Returns what is left of the term.
  HWY_INLINE Real add(Mask valid, Real term) {
    term = hn::IfThenElseZero(valid, term);
    const Real coarse = (term + coarse_rounder_) - coarse_rounder_;
    const Real fine = ((term - coarse) + fine_rounder_) - fine_rounder_;
    coarse_ = coarse_ + coarse;
    fine_ = fine_ + fine;
    return (term - coarse) - fine;
  }

  HWY_INLINE void finish() {
    folds_[0] += hn::GetLane(hn::SumOfLanes(tag, coarse_));
    folds_[1] += hn::GetLane(hn::SumOfLanes(tag, fine_));
  }

 private:
  double* folds_;
  Real coarse_rounder_;
  Real fine_rounder_;
  Real coarse_;
  Real fine_;
};

HWY_INLINE double largest_lane(Real values) { return hn::GetLane(hn::MaxOfLanes(tag, values)); }

}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
