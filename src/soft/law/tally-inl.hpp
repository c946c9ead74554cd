// What the contact kernels add up, in lanes. Highway includes this once for each instruction set.
#if defined(CAROM_SOFT_TALLY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_TALLY_INL
#undef CAROM_SOFT_TALLY_INL
#else
#define CAROM_SOFT_TALLY_INL
#endif

#include "soft/bodies/lanes-inl.hpp"
#include "soft/law/contact_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

/// An OrderlessSum in lanes, with all its folds if the forces need more than one.
template <bool MayBeFolded>
class ContactSum {
 public:
  HWY_INLINE ContactSum(OrderlessSum& total, const ForceGrids& grids)
      : upper_(total), lower_(total, true), is_folded_(grids.is_folded()) {}

  HWY_INLINE void add(Mask valid, Real term) {
    const Real rest = upper_.add(valid, term);
    if (MayBeFolded && is_folded_) lower_.add(valid, rest);
  }

  HWY_INLINE void finish() {
    upper_.finish();
    if (MayBeFolded && is_folded_) lower_.finish();
  }

 private:
  LaneSum upper_;
  LaneSum lower_;
  bool is_folded_;
};

/// ContactTally, in lanes.
template <bool MayBeFolded>
class LaneTally {
 public:
  HWY_INLINE LaneTally(ContactTally& tally, const ForceGrids& grids)
      : tally_(tally),
        energy_(tally.energy, grids),
        virial_(tally.virial, grids),
        loss_(tally.loss, grids),
        deepest_(all(tally.deepest)),
        deepest_share_(all(tally.deepest_share)),
        strongest_(all(tally.strongest)) {}

  HWY_INLINE void add_energy(Mask valid, Real term) { energy_.add(valid, term); }
  HWY_INLINE void add_loss(Mask valid, Real term) { loss_.add(valid, term); }
  HWY_INLINE void add_virial(Mask valid, Real term) { virial_.add(valid, term); }

  /// What necks and bridges lose as they form and break. That is rare, so these sums are not kept at hand.
  HWY_INLINE void add_snaps(Mask valid, Real of_necks, Real of_bridges, const ForceGrids& grids) {
    if (HWY_LIKELY(hn::AllFalse(tag, hn::Abs(of_necks) + hn::Abs(of_bridges) > all(0)))) return;
    ContactSum<MayBeFolded> necks(tally_.neck_loss, grids);
    ContactSum<MayBeFolded> bridges(tally_.bridge_loss, grids);
    necks.add(valid, of_necks);
    bridges.add(valid, of_bridges);
    necks.finish();
    bridges.finish();
  }

  HWY_INLINE void note_extremes(Real overlap, Real radius, Real force) {
    deepest_ = hn::Max(deepest_, overlap);
    strongest_ = hn::Max(strongest_, force);
    // Records are rare, and so the division can be.
    if (HWY_UNLIKELY(!hn::AllFalse(tag, overlap > all(0.999) * deepest_share_ * radius))) {
      deepest_share_ = hn::Max(deepest_share_, overlap / radius);
    }
  }

  HWY_INLINE void finish() {
    energy_.finish();
    virial_.finish();
    loss_.finish();
    tally_.deepest = largest_lane(deepest_);
    tally_.deepest_share = largest_lane(deepest_share_);
    tally_.strongest = largest_lane(strongest_);
  }

 private:
  ContactTally& tally_;
  ContactSum<MayBeFolded> energy_;
  ContactSum<MayBeFolded> virial_;
  ContactSum<MayBeFolded> loss_;
  Real deepest_;
  Real deepest_share_;
  Real strongest_;
};

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
