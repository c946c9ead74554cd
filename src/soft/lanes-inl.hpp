// Vector building blocks for kernels.cpp. Highway includes this once for each instruction set, hence the toggle.
#if defined(CAROM_SOFT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_LANES_INL
#undef CAROM_SOFT_LANES_INL
#else
#define CAROM_SOFT_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "math/constants.hpp"
#include "soft/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kernel_padding>;
using Real = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr Tag tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);

HWY_INLINE Real all(double value) { return hn::Set(tag, value); }

struct Triple {
  Real x;
  Real y;
  Real z;
};

HWY_INLINE Real dot(const Triple& a, const Triple& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/// A Place, a Motion or a Force in each lane.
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

/// Loads the record at address(lane) into each lane. Whole loads and a transpose beat gather instructions.
template <class Address>
HWY_INLINE Records load_records(const Address& address) {
#if HWY_TARGET == HWY_SCALAR
  const double* record = address(0);
  return {{all(record[0]), all(record[1]), all(record[2])}, all(record[3])};
#else
  const Real even_front = load_halves(tag, address, 0, 0);
  const Real odd_front = load_halves(tag, address, 1, 0);
  const Real even_back = load_halves(tag, address, 0, 2);
  const Real odd_back = load_halves(tag, address, 1, 2);
  return {{hn::InterleaveLower(tag, even_front, odd_front), hn::InterleaveUpper(tag, even_front, odd_front),
           hn::InterleaveLower(tag, even_back, odd_back)},
          hn::InterleaveUpper(tag, even_back, odd_back)};
#endif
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
#else
  store_halves(tag, hn::InterleaveLower(tag, vector.x, vector.y), first);
  store_halves(tag, hn::InterleaveLower(tag, vector.z, values.scalar), first + 2);
  store_halves(tag, hn::InterleaveUpper(tag, vector.x, vector.y), first + 4);
  store_halves(tag, hn::InterleaveUpper(tag, vector.z, values.scalar), first + 6);
#endif
}

/// The two ends of a batch of pairs: j's vector less i's, and each one's scalar.
struct Ends {
  Triple difference;
  Real i;
  Real j;
};

template <class Record>
HWY_INLINE Ends load_ends(const Record* records, const Pair* pairs) {
  const auto address = [=](Index slot) { return reinterpret_cast<const double*>(records + slot); };
  const Records i = load_records([=](std::size_t lane) { return address(pairs[lane].i); });
  const Records j = load_records([=](std::size_t lane) { return address(pairs[lane].j); });
  return {{j.vector.x - i.vector.x, j.vector.y - i.vector.y, j.vector.z - i.vector.z}, i.scalar, j.scalar};
}

/// Takes separations to their nearest periodic image.
class Images {
 public:
  explicit HWY_INLINE Images(const Vec& period) : period_(period) {
    for (int axis = 0; axis < 3; ++axis) {
      if (period[axis] == 0) continue;
      inverse_[axis] = 1 / period[axis];
      nearest_for_sure_ = std::min(nearest_for_sure_, squared(0.49 * period[axis]));
    }
  }

  /// Returns the squared distance. Few batches cross a side, and folding changes nothing in the rest.
  HWY_INLINE Real fold(Triple& apart) const {
    const Real distance_squared = dot(apart, apart);
    if (HWY_LIKELY(hn::AllFalse(tag, distance_squared > all(nearest_for_sure_)))) return distance_squared;
    apart.x = apart.x - all(period_.x) * hn::Round(apart.x * all(inverse_.x));
    apart.y = apart.y - all(period_.y) * hn::Round(apart.y * all(inverse_.y));
    apart.z = apart.z - all(period_.z) * hn::Round(apart.z * all(inverse_.z));
    return dot(apart, apart);
  }

 private:
  Vec period_;
  Vec inverse_;
  double nearest_for_sure_ = infinity;
};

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

/// An OrderlessSum in each lane.
class LaneSum {
 public:
  explicit HWY_INLINE LaneSum(OrderlessSum& total) : total_(total), coarse_(all(0)), fine_(all(0)) {}

  HWY_INLINE void add(Mask valid, Real term) {
    term = hn::IfThenElseZero(valid, term);
    const Real rounded = (term + all(total_.coarse_rounder)) - all(total_.coarse_rounder);
    coarse_ = coarse_ + rounded;
    fine_ = fine_ + (((term - rounded) + all(total_.fine_rounder)) - all(total_.fine_rounder));
  }

  HWY_INLINE void finish() {
    total_.coarse += hn::GetLane(hn::SumOfLanes(tag, coarse_));
    total_.fine += hn::GetLane(hn::SumOfLanes(tag, fine_));
  }

 private:
  OrderlessSum& total_;
  Real coarse_;
  Real fine_;
};

HWY_INLINE double largest_lane(Real values) { return hn::GetLane(hn::MaxOfLanes(tag, values)); }

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
