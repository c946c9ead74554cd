// What a periodic box needs of pairs, in lanes. Highway includes this once for each instruction set.
#if defined(CAROM_SOFT_BOX_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_BOX_PAIRS_INL
#undef CAROM_SOFT_BOX_PAIRS_INL
#else
#define CAROM_SOFT_BOX_PAIRS_INL
#endif

#include "soft/bodies/lanes-inl.hpp"
#include "soft/box/box_tally.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

/// See Flow::over.
HWY_INLINE Triple flow_over(const Flow& flow, const Triple& r) {
  return {all(flow.stretch.x) * r.x + all(flow.shear) * r.y, all(flow.stretch.y) * r.y, all(flow.stretch.z) * r.z};
}

/// From body j of each pair to its image that is nearest to i.
HWY_INLINE Triple offset_of_image(const Space& space, const OffsetPair* pairs) {
  const Triple plain = load_across(space.place, pairs).vector;
  Triple apart = plain;
  fold(space.periods, apart);
  return apart - plain;
}

/// An OrderlessDyad, in lanes.
class LaneDyad {
 public:
  explicit HWY_INLINE LaneDyad(OrderlessDyad& total)
      : sums_{LaneSum(total.parts[0]), LaneSum(total.parts[1]), LaneSum(total.parts[2]),
              LaneSum(total.parts[3]), LaneSum(total.parts[4]), LaneSum(total.parts[5])} {}

  /// See Dyad::product.
  HWY_INLINE void add_product(Mask valid, const Triple& a, const Triple& b) {
    sums_[0].add(valid, a.x * b.x);
    sums_[1].add(valid, a.y * b.y);
    sums_[2].add(valid, a.z * b.z);
    sums_[3].add(valid, all(0.5) * (a.x * b.y + a.y * b.x));
    sums_[4].add(valid, all(0.5) * (a.x * b.z + a.z * b.x));
    sums_[5].add(valid, all(0.5) * (a.y * b.z + a.z * b.y));
  }

  HWY_INLINE void finish() {
    for (LaneSum& sum : sums_) sum.finish();
  }

 private:
  std::array<LaneSum, 6> sums_;
};

/// Takes in pairs, whose forces are known. Their last batch must be filled up.
HWY_NOINLINE inline void tally_pairs(const Space& space, std::span<const OffsetPair> pairs, const Force* on_j,
                                     BoxTally& tally) {
  const auto valid_from = [&](std::size_t k) HWY_ATTR { return hn::FirstN(tag, pairs.size() - k); };
  if (tally.has_flow) {
    LaneSum work(tally.flow.side_work);
    for (std::size_t k = 0; k < pairs.size(); k += lanes) {
      const Triple slide = flow_over(space.periods.swept, offset_of_image(space, &pairs[k]));
      work.add(valid_from(k), hn::Neg(dot(load_run(on_j + k).vector, slide)));
    }
    work.finish();
  }
  if (!tally.has_stress) return;
  LaneDyad virial(tally.stress.virial);
  LaneSum spans(tally.stress.spans);
  for (std::size_t k = 0; k < pairs.size(); k += lanes) {
    Triple apart = load_across(space.place, &pairs[k]).vector;
    spans.add(valid_from(k), fold(space.periods, apart));
    virial.add_product(valid_from(k), apart, load_run(on_j + k).vector);
  }
  virial.finish();
  spans.finish();
}

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
