#include "soft/bodies/kernels.hpp"

#include <array>
#include <cstring>

#include "math/constants.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/bodies/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "soft/bodies/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void unpack(const PackedPairs& packed, Index first, Pair* HWY_RESTRICT pairs) {
  const std::uint8_t* const i = packed.i.data();
  const Index* const j = packed.j.data();
  for (std::size_t k = 0, count = packed.size(); k < count; ++k) pairs[k] = {first + i[k], j[k]};
}

HWY_FLATTEN void unpack_runs(std::span<const PairRun> runs, Pair* HWY_RESTRICT pairs) {
  const auto word_of = [](const Pair& pair) {
    std::uint64_t word = 0;
    std::memcpy(&word, &pair, sizeof word);
    return word;
  };
  const hn::RebindToUnsigned<Tag> words;
  const auto step = hn::Set(words, word_of({0, lanes}));
  std::array<std::uint64_t, lanes> ahead{};
  for (Index lane = 0; lane < lanes; ++lane) ahead[lane] = word_of({0, lane});
  for (const PairRun& run : runs) {
    auto batch = hn::Set(words, word_of({run.i, run.first})) + hn::LoadU(words, ahead.data());
    // Writing more than most runs need spares a mispredicted branch.
    Pair* next = pairs;
    pairs += run.end - run.first;
    do {
      for (std::size_t k = 0; k < PairRun::excess / lanes; ++k, next += lanes, batch = batch + step)
        std::memcpy(next, &batch, lanes * sizeof(Pair));
    } while (next < pairs);
  }
}

template <bool OnlyApart>
HWY_INLINE std::size_t select(const Space& shared_space, std::span<const Pair> pairs, double margin, Pair* kept) {
  const Space space = shared_space;  // a copy cannot alias the list, so it stays in registers
  Pair* end = kept;
  for_batches(pairs, [&](const Pair* batch, std::size_t /*first*/, Mask valid) {
    auto [apart, radii] = load_across(space.place, batch);
    const Real distance_squared = fold(space.periods, apart);
    const Real reach = radii + all(margin);
    const Mask near = hn::And(valid, distance_squared < reach * reach);
    end = keep(OnlyApart ? hn::AndNot(distance_squared < radii * radii, near) : near, batch, end);
  });
  return end - kept;
}

HWY_FLATTEN std::size_t select_pairs(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept) {
  return select<false>(space, pairs, margin, kept);
}

HWY_FLATTEN std::size_t select_pairs_apart(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept) {
  return select<true>(space, pairs, margin, kept);
}

HWY_FLATTEN std::size_t find_touching(const Space& shared_space, std::span<const Pair> pairs, Index* found,
                                      Fetcher& fetcher) {
  const Space space = shared_space;
  Index* end = found;
  // A word of answers at a time, since the processor cannot guess which batches have any.
  for (std::size_t word = 0; word < pairs.size(); word += 64) {
    std::uint64_t touching = 0;
    const std::span<const Pair> some = pairs.subspan(word, std::min<std::size_t>(64, pairs.size() - word));
    for_batches(some, [&](const Pair* batch, std::size_t first, Mask /*valid*/) {
      auto [apart, radii] = load_across(space.place, batch);
      touching |= std::uint64_t{bits_of(fold(space.periods, apart) < radii * radii)} << first;
      if (first % 8 == 0) fetcher.go_on();
    });
    end = list_bits(touching & first_bits(some.size()), word, end);
  }
  return end - found;
}

// Moving bodies treats every axis alike, so it works on their records as they lie, a slice at a time.

/// A slice is a vector, or a whole record if vectors are shorter than that.
constexpr std::size_t parts = std::max<std::size_t>(4 / lanes, 1);
constexpr std::size_t bodies_per_slice = parts * lanes / 4;

HWY_INLINE std::array<Real, parts> slice_of(const MoveRule::Repeated& record) {
  std::array<Real, parts> slice;
  for (std::size_t part = 0; part < parts; ++part) slice[part] = hn::Load(tag, &record.lane[part * lanes]);
  return slice;
}

/// The inverse mass of the body that each lane of a slice belongs to.
HWY_INLINE Real inverse_masses(const Motion* slice) {
  if constexpr (bodies_per_slice == 1) return all(slice->inverse_mass);
  static constexpr std::array<std::int64_t, 8> last_of_each{3, 3, 3, 3, 7, 7, 7, 7};
  return hn::TableLookupLanes(hn::LoadU(tag, &slice->velocity.x), hn::SetTableIndices(tag, last_of_each.data()));
}

template <class Record>
HWY_INLINE double* part_of(Record* slice, std::size_t part) {
  return reinterpret_cast<double*>(slice) + part * lanes;
}

/// The bodies that are moved together: whole slices, and whole batches.
constexpr std::size_t bodies_per_turn = std::max<std::size_t>(4, lanes);
static_assert(kernel_padding % bodies_per_turn == 0);

class TopSpeed {
 public:
  HWY_INLINE TopSpeed() : top_(all(0)), sum_(all(0)) {}

  HWY_INLINE void include_turn(const Motion* motions) {
    for (std::size_t first = 0; first < bodies_per_turn; first += lanes) {
      const Triple velocity = load_run(motions + first).vector;
      const Real speed_squared = dot(velocity, velocity);
      top_ = greater(top_, speed_squared);
      sum_ = sum_ + speed_squared;
    }
  }

  /// It is infinite if any speed is not a number, which a maximum alone would pass over.
  [[nodiscard]] HWY_INLINE double squared() const {
    return hn::AllFalse(tag, hn::IsNaN(sum_)) ? largest_lane(top_) : infinity;
  }

 private:
  Real top_;
  Real sum_;
};

HWY_INLINE void add_twice_kinetic(const Motion* turn, LaneSum& sum) {
  for (std::size_t first = 0; first < bodies_per_turn; first += lanes) {
    const auto [velocity, inverse_mass] = load_run(turn + first);
    sum.add(inverse_mass > all(0), dot(velocity, velocity) / inverse_mass);
  }
}

HWY_NOINLINE void wrap(const Box& box, std::span<Place> places, const Motion* motions, OrderlessVec& wrapped_moment) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Vec excess = box.excess(places[i].position);
    if (excess == Vec{} || motions[i].inverse_mass == 0) continue;
    places[i].position -= excess;
    wrapped_moment.add(excess / motions[i].inverse_mass);
  }
}

template <bool HasGravity, bool HasDrag>
HWY_INLINE double move_under(const MoveRule& rule, const Bodies bodies, OrderlessVec& wrapped_moment,
                             OrderlessSum* twice_kinetic, Fetcher& fetcher) {
  const Real duration = all((rule.last_step + rule.step) / 2);
  const auto fall = slice_of(rule.fall);
  const auto step = slice_of(rule.drift);
  const auto drag_behind = slice_of(rule.drag_behind);
  const auto drag_ahead = slice_of(rule.drag_ahead);
  const auto low = slice_of(rule.wraps_below);
  const auto high = slice_of(rule.wraps_above);

  auto lowest = low;
  auto highest = high;
  const auto move_slice = [&](std::size_t first) {
    const Real inverse_mass = inverse_masses(bodies.motion + first);
    for (std::size_t part = 0; part < parts; ++part) {
      double* const position = part_of(bodies.place + first, part);
      double* const velocity = part_of(bodies.motion + first, part);
      double* const force = part_of(bodies.force + first, part);
      const Real pushed = duration * inverse_mass * hn::LoadU(tag, force);
      const Real gain = HasGravity ? pushed + hn::IfThenElseZero(inverse_mass > all(0), fall[part]) : pushed;
      Real v = hn::LoadU(tag, velocity);
      if constexpr (HasDrag) {
        v = ((all(1) - drag_behind[part] * inverse_mass) * v + gain) / (all(1) + drag_ahead[part] * inverse_mass);
      } else {
        v = v + gain;
      }
      const Real x = hn::LoadU(tag, position) + step[part] * v;
      lowest[part] = lesser(lowest[part], x);
      highest[part] = greater(highest[part], x);
      hn::StoreU(x, tag, position);
      hn::StoreU(v, tag, velocity);
      hn::StoreU(all(0), tag, force);
    }
  };

  OrderlessSum unwanted;
  LaneSum energy(twice_kinetic != nullptr ? *twice_kinetic : unwanted);
  TopSpeed top;
  for (std::size_t first = 0; first < bodies.count; first += bodies_per_turn) {
    fetcher.go_on();
    fetcher.go_on();  // where contacts are few, this loop must ask for most of the next block
    if (twice_kinetic != nullptr) add_twice_kinetic(bodies.motion + first, energy);
    for (std::size_t more = 0; more < bodies_per_turn; more += bodies_per_slice) move_slice(first + more);
    top.include_turn(bodies.motion + first);
  }
  energy.finish();

  Mask outside = hn::FirstN(tag, 0);
  for (std::size_t part = 0; part < parts; ++part)
    outside = hn::Or(outside, hn::Or(hn::Lt(lowest[part], low[part]), hn::Gt(highest[part], high[part])));
  if (!hn::AllFalse(tag, outside)) wrap(rule.world->box, {bodies.place, bodies.count}, bodies.motion, wrapped_moment);
  return top.squared();
}

HWY_FLATTEN double kick_and_drift(const MoveRule& rule, const Bodies& bodies, OrderlessVec& wrapped_moment,
                                  OrderlessSum* twice_kinetic, Fetcher& fetcher) {
  if (rule.world->drag > 0) return move_under<true, true>(rule, bodies, wrapped_moment, twice_kinetic, fetcher);
  return rule.world->gravity == Vec{} ? move_under<false, false>(rule, bodies, wrapped_moment, twice_kinetic, fetcher)
                                      : move_under<true, false>(rule, bodies, wrapped_moment, twice_kinetic, fetcher);
}

HWY_FLATTEN double kick_spins(std::span<Motion> spins, Force* torques, double kick, Fetcher& fetcher) {
  const auto kick_slice = [=](std::size_t first) {
    const Real inverse_inertia = inverse_masses(spins.data() + first);
    for (std::size_t part = 0; part < parts; ++part) {
      double* const spin = part_of(spins.data() + first, part);
      double* const torque = part_of(torques + first, part);
      hn::StoreU(hn::LoadU(tag, spin) + all(kick) * inverse_inertia * hn::LoadU(tag, torque), tag, spin);
      hn::StoreU(all(0), tag, torque);
    }
  };
  TopSpeed top;
  for (std::size_t first = 0; first < spins.size(); first += bodies_per_turn) {
    fetcher.go_on();
    for (std::size_t more = 0; more < bodies_per_turn; more += bodies_per_slice) kick_slice(first + more);
    top.include_turn(spins.data() + first);
  }
  return top.squared();
}

HWY_FLATTEN void tally_twice_kinetic(std::span<const Motion> motions, OrderlessSum& twice_kinetic) {
  LaneSum sum(twice_kinetic);
  for (std::size_t first = 0; first < motions.size(); first += bodies_per_turn) add_twice_kinetic(&motions[first], sum);
  sum.finish();
}

HWY_FLATTEN void tally_velocities(std::span<const Motion> motions, MotionTally& tally) {
  std::array<LaneSum, 5> sums{LaneSum(tally.momentum_size), LaneSum(tally.speed_squared), LaneSum(tally.velocity.x),
                              LaneSum(tally.velocity.y), LaneSum(tally.velocity.z)};
  for_batches(motions, [&](const Motion* batch, std::size_t /*first*/, Mask valid) {
    const auto [velocity, inverse_mass] = load_run(batch);
    const Mask moving = hn::And(valid, inverse_mass > all(0));
    const Real speed_squared = dot(velocity, velocity);
    sums[0].add(moving, hn::Sqrt(speed_squared) / inverse_mass);
    sums[1].add(moving, speed_squared);
    sums[2].add(moving, velocity.x);
    sums[3].add(moving, velocity.y);
    sums[4].add(moving, velocity.z);
  });
  for (LaneSum& sum : sums) sum.finish();
}

HWY_FLATTEN void tally_swirl(const Bodies& bodies, OrderlessVec& swirl) {
  std::array<LaneSum, 3> sums{LaneSum(swirl.x), LaneSum(swirl.y), LaneSum(swirl.z)};
  for (std::size_t first = 0; first < bodies.count; first += lanes) {
    const Records motion = load_run(bodies.motion + first);
    const Mask moving = hn::And(hn::FirstN(tag, bodies.count - first), motion.scalar > all(0));
    const Triple moment = cross(load_run(bodies.place + first).vector, motion.vector);
    sums[0].add(moving, moment.x);
    sums[1].add(moving, moment.y);
    sums[2].add(moving, moment.z);
  }
  for (LaneSum& sum : sums) sum.finish();
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::soft {

HWY_EXPORT(unpack);
HWY_EXPORT(unpack_runs);
HWY_EXPORT(select_pairs);
HWY_EXPORT(select_pairs_apart);
HWY_EXPORT(find_touching);
HWY_EXPORT(kick_spins);
HWY_EXPORT(kick_and_drift);
HWY_EXPORT(tally_twice_kinetic);
HWY_EXPORT(tally_velocities);
HWY_EXPORT(tally_swirl);
HWY_EXPORT(target_name);

MoveRule::Repeated::Repeated(const Vec& vector, double fourth) {
  for (std::size_t k = 0; k < lane.size(); ++k) lane[k] = k % 4 < 3 ? vector[static_cast<int>(k % 4)] : fourth;
}

MoveRule::MoveRule(const World& its_world, double its_last_step, double its_step)
    : world(&its_world), last_step(its_last_step), step(its_step) {
  const Vec ones{1, 1, 1};
  fall = {(last_step + step) / 2 * world->gravity, 0};
  drift = {step * ones, 0};
  drag_behind = {world->drag * last_step / 2 * ones, 0};
  drag_ahead = {world->drag * step / 2 * ones, 0};
  Vec low = -infinity * ones;
  Vec high = infinity * ones;
  for (int axis = 0; axis < 3; ++axis) {
    if (world->box.period[axis] == 0 || world->deformation.moves()) continue;  // see add_flow
    low[axis] = world->box.low[axis];
    high[axis] = world->box.high[axis];
  }
  wraps_below = {low, -infinity};
  wraps_above = {high, infinity};
}

void unpack(const PackedPairs& packed, Index first, Pair* pairs) { HWY_DYNAMIC_DISPATCH(unpack)(packed, first, pairs); }

void unpack(std::span<const PairRun> runs, Pair* pairs) { HWY_DYNAMIC_DISPATCH(unpack_runs)(runs, pairs); }

std::size_t select_pairs(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept) {
  return HWY_DYNAMIC_DISPATCH(select_pairs)(space, pairs, margin, kept);
}

std::size_t select_pairs_apart(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept) {
  return HWY_DYNAMIC_DISPATCH(select_pairs_apart)(space, pairs, margin, kept);
}

std::size_t find_touching(const Space& space, std::span<const Pair> pairs, Index* found, Fetcher& fetcher) {
  return HWY_DYNAMIC_DISPATCH(find_touching)(space, pairs, found, fetcher);
}

double kick_spins(std::span<Motion> spins, Force* torques, double kick, Fetcher& fetcher) {
  return HWY_DYNAMIC_DISPATCH(kick_spins)(spins, torques, kick, fetcher);
}

double kick_and_drift(const MoveRule& rule, const Bodies& bodies, OrderlessVec& wrapped_moment,
                      OrderlessSum* twice_kinetic, Fetcher& fetcher) {
  return HWY_DYNAMIC_DISPATCH(kick_and_drift)(rule, bodies, wrapped_moment, twice_kinetic, fetcher);
}

void tally_twice_kinetic(std::span<const Motion> motions, OrderlessSum& twice_kinetic) {
  HWY_DYNAMIC_DISPATCH(tally_twice_kinetic)(motions, twice_kinetic);
}

void tally_velocities(std::span<const Motion> motions, MotionTally& tally) {
  HWY_DYNAMIC_DISPATCH(tally_velocities)(motions, tally);
}

void tally_swirl(const Bodies& bodies, OrderlessVec& swirl) { HWY_DYNAMIC_DISPATCH(tally_swirl)(bodies, swirl); }

std::string instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace carom::soft
#endif
