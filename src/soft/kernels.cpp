#include "soft/kernels.hpp"

#include <array>

#include "math/constants.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "soft/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

HWY_FLATTEN std::size_t select_pairs(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept) {
  const hn::RebindToUnsigned<Tag> whole_pairs;
  const Place* place = space.place;
  const Images images(space.period);
  std::size_t count = 0;
  for_batches(pairs, [&](const Pair* batch, std::size_t /*first*/, Mask valid) {
    Ends ends = load_ends(place, batch);
    const Real reach = ends.i + ends.j + all(margin);
    const Mask near = hn::And(valid, images.fold(ends.difference) < reach * reach);
    count += hn::CompressStore(hn::LoadU(whole_pairs, reinterpret_cast<const std::uint64_t*>(batch)),
                               hn::RebindMask(whole_pairs, near), whole_pairs,
                               reinterpret_cast<std::uint64_t*>(kept + count));
  });
  return count;
}

template <bool Damped>
HWY_INLINE void forces_under(const Space& space, const ForceRule& rule, std::span<const Pair> pairs,
                             const PairForces& forces, ContactTally& tally) {
  const Images images(space.period);
  LaneSum energy(tally.energy);
  LaneSum virial(tally.virial);
  LaneSum loss(tally.loss);
  Real deepest = all(tally.deepest);
  Real deepest_share = all(tally.deepest_share);
  Real strongest = all(tally.strongest);

  for_batches(pairs, [&](const Pair* batch, std::size_t first, Mask valid) {
    Ends places = load_ends(space.place, batch);
    const Triple& apart = places.difference;
    const Real distance = hn::Sqrt(images.fold(places.difference));
    const Real per_distance = hn::IfThenElseZero(distance > all(0), all(1) / distance);
    const Real overlap = hn::Max(places.i + places.j - distance, all(0x1p-1000));
    const Real spring = all(rule.law.stiffness) * overlap;

    Real force = spring;
    if constexpr (Damped) {
      // ContactLaw::force, in lanes.
      const Ends motions = load_ends(space.motion, batch);
      const Real closing_speed = hn::Neg(dot(motions.difference, apart)) * per_distance;
      const Real gamma =
          all(rule.law.damping_per_root_mass) / hn::Sqrt(motions.i + motions.j) + all(rule.law.damping_offset);
      force = hn::Max(spring + gamma * hn::Min(closing_speed, overlap * all(rule.rate_limit)), all(0));
      hn::StoreU(force - spring, tag, forces.damping + first);
      loss.add(valid, (force - spring) * closing_speed);
    }

    const Real per_length = force * per_distance;
    const Real rounder = all(rule.rounder);
    hn::StoreU((per_length * apart.x + rounder) - rounder, tag, forces.x + first);
    hn::StoreU((per_length * apart.y + rounder) - rounder, tag, forces.y + first);
    hn::StoreU((per_length * apart.z + rounder) - rounder, tag, forces.z + first);

    energy.add(valid, all(0.5) * spring * overlap);
    virial.add(valid, force * distance);
    deepest = hn::Max(deepest, overlap);
    deepest_share = hn::Max(deepest_share, overlap / hn::Min(places.i, places.j));
    strongest = hn::Max(strongest, force);
  });

  energy.finish();
  virial.finish();
  loss.finish();
  tally.deepest = largest_lane(deepest);
  tally.deepest_share = largest_lane(deepest_share);
  tally.strongest = largest_lane(strongest);
}

HWY_FLATTEN void contact_forces(const Space& space, const ForceRule& rule, std::span<const Pair> pairs,
                                const PairForces& forces, ContactTally& tally) {
  if (rule.law.is_damped()) {
    forces_under<true>(space, rule, pairs, forces, tally);
  } else {
    forces_under<false>(space, rule, pairs, forces, tally);
  }
}

HWY_FLATTEN std::size_t follow_contacts(const Space& space, std::span<const Pair> pairs, const double* damping,
                                        double step, OrderlessSum& total_loss) {
  const Images images(space.period);
  LaneSum loss(total_loss);
  std::size_t touching = 0;
  for_batches(pairs, [&](const Pair* batch, std::size_t first, Mask valid) {
    Ends places = load_ends(space.place, batch);
    const Real reach = places.i + places.j;
    touching += hn::CountTrue(tag, hn::And(valid, images.fold(places.difference) < reach * reach));
    if (damping == nullptr) return;

    // The force acted along the normal that the pair had before it drifted.
    const Triple v = load_ends(space.motion, batch).difference;
    const Triple& now = places.difference;
    const Triple before{now.x - all(step) * v.x, now.y - all(step) * v.y, now.z - all(step) * v.z};
    const Real distance = hn::Sqrt(dot(before, before));
    loss.add(hn::And(valid, distance > all(0)), hn::LoadU(tag, damping + first) * hn::Neg(dot(v, before)) / distance);
  });
  loss.finish();
  return touching;
}

HWY_FLATTEN void tally_motion(std::span<const Motion> motions, bool in_full, MotionTally& tally) {
  LaneSum twice_kinetic(tally.twice_kinetic);
  std::array<LaneSum, 5> others{LaneSum(tally.momentum_size), LaneSum(tally.speed_squared), LaneSum(tally.velocity.x),
                                LaneSum(tally.velocity.y), LaneSum(tally.velocity.z)};
  for_batches(motions, [&](const Motion* batch, std::size_t /*first*/, Mask valid) {
    const Records motion =
        load_records([=](std::size_t lane) { return reinterpret_cast<const double*>(batch + lane); });
    const Mask moving = hn::And(valid, motion.scalar > all(0));
    const Real speed_squared = dot(motion.vector, motion.vector);
    twice_kinetic.add(moving, speed_squared / motion.scalar);
    if (!in_full) return;
    others[0].add(moving, hn::Sqrt(speed_squared) / motion.scalar);
    others[1].add(moving, speed_squared);
    others[2].add(moving, motion.vector.x);
    others[3].add(moving, motion.vector.y);
    others[4].add(moving, motion.vector.z);
  });
  twice_kinetic.finish();
  for (LaneSum& sum : others) sum.finish();
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::soft {

HWY_EXPORT(select_pairs);
HWY_EXPORT(contact_forces);
HWY_EXPORT(follow_contacts);
HWY_EXPORT(tally_motion);
HWY_EXPORT(target_name);

std::size_t select_pairs(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept) {
  return HWY_DYNAMIC_DISPATCH(select_pairs)(space, pairs, margin, kept);
}

void contact_forces(const Space& space, const ForceRule& rule, std::span<const Pair> pairs, const PairForces& forces,
                    ContactTally& tally) {
  HWY_DYNAMIC_DISPATCH(contact_forces)(space, rule, pairs, forces, tally);
}

std::size_t follow_contacts(const Space& space, std::span<const Pair> pairs, const double* damping, double step,
                            OrderlessSum& loss) {
  return HWY_DYNAMIC_DISPATCH(follow_contacts)(space, pairs, damping, step, loss);
}

void tally_motion(std::span<const Motion> motions, bool in_full, MotionTally& tally) {
  HWY_DYNAMIC_DISPATCH(tally_motion)(motions, in_full, tally);
}

std::string instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace carom::soft
#endif
