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
namespace {

HWY_FLATTEN std::size_t select_pairs(const Space& space, std::span<const Pair> pairs, double margin, Pair* kept) {
  const Place* place = space.place;
  const Images images(space.period);
  std::size_t count = 0;
  for_batches(pairs, [&](const Pair* batch, std::size_t /*first*/, Mask valid) {
    Ends ends = load_ends(place, batch);
    const Real reach = ends.i + ends.j + all(margin);
    const Mask near = hn::And(valid, images.fold(ends.difference) < reach * reach);
    // Highway 1.0's CompressStore copies its table on every call, which costs more than all the rest.
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, near, bits.data());
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      kept[count] = batch[lane];
      count += (static_cast<unsigned>(bits[0]) >> lane) & 1U;
    }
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

    Real force = spring;  // NOLINT(misc-const-correctness): it is not when damped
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

HWY_NOINLINE void wrap(const Box& box, std::span<Place> places, const Motion* motions, OrderlessVec& wrapped_moment) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (motions[i].inverse_mass == 0) continue;
    const Vec excess = box.excess(places[i].position);
    places[i].position -= excess;
    wrapped_moment.add(excess / motions[i].inverse_mass);
  }
}

template <bool HasDrag>
HWY_INLINE double move_under(const MoveRule& shared_rule, const Bodies& bodies, OrderlessVec& wrapped_moment) {
  const MoveRule rule = shared_rule;  // a copy cannot alias the bodies, so it stays in registers
  const double kick = (rule.last_step + rule.step) / 2;
  Vec low{-infinity, -infinity, -infinity};
  Vec high{infinity, infinity, infinity};
  for (int axis = 0; axis < 3; ++axis) {
    if (rule.box.period[axis] == 0) continue;
    low[axis] = rule.box.low[axis];
    high[axis] = rule.box.high[axis];
  }

  Real top_speed_squared = all(0);
  const auto move = [&](Place* places, Motion* motions, Force* forces) {
    Records place = load_run(places);
    Records motion = load_run(motions);
    const Triple force = load_run(forces).vector;
    const Mask moving = motion.scalar > all(0);
    const Real kick_per_mass = all(kick) * motion.scalar;
    const Real half_drag_rate = all(rule.drag / 2) * motion.scalar;

    Mask outside = hn::FirstN(tag, 0);
    const auto along = [&](int axis, Real f, Real& v, Real& x) {
      const Real gain = kick_per_mass * f + hn::IfThenElseZero(moving, all(kick * rule.gravity[axis]));
      if constexpr (HasDrag) {
        v = ((all(1) - half_drag_rate * all(rule.last_step)) * v + gain) / (all(1) + half_drag_rate * all(rule.step));
      } else {
        v = v + gain;
      }
      x = x + all(rule.step) * v;
      outside = hn::Or(outside, hn::Or(x<all(low[axis]), x> all(high[axis])));
    };
    along(0, force.x, motion.vector.x, place.vector.x);
    along(1, force.y, motion.vector.y, place.vector.y);
    along(2, force.z, motion.vector.z, place.vector.z);
    top_speed_squared = hn::Max(top_speed_squared, dot(motion.vector, motion.vector));

    store_run(place, places);
    store_run(motion, motions);
    for (std::size_t part = 0; part < 4; ++part)
      hn::StoreU(all(0), tag, reinterpret_cast<double*>(forces) + part * lanes);
    if (HWY_UNLIKELY(!hn::AllFalse(tag, outside))) wrap(rule.box, {places, lanes}, motions, wrapped_moment);
  };
  const std::size_t count = bodies.count;
  Place* const places = bodies.place;
  Motion* const motions = bodies.motion;
  Force* const forces = bodies.force;
  for (std::size_t first = 0; first < count; first += lanes) move(places + first, motions + first, forces + first);
  return largest_lane(top_speed_squared);
}

HWY_FLATTEN double kick_and_drift(const MoveRule& rule, const Bodies& bodies, OrderlessVec& wrapped_moment) {
  return rule.drag > 0 ? move_under<true>(rule, bodies, wrapped_moment)
                       : move_under<false>(rule, bodies, wrapped_moment);
}

HWY_FLATTEN void tally_motion(std::span<const Motion> motions, bool in_full, MotionTally& tally) {
  LaneSum twice_kinetic(tally.twice_kinetic);
  std::array<LaneSum, 5> others{LaneSum(tally.momentum_size), LaneSum(tally.speed_squared), LaneSum(tally.velocity.x),
                                LaneSum(tally.velocity.y), LaneSum(tally.velocity.z)};
  for_batches(motions, [&](const Motion* batch, std::size_t /*first*/, Mask valid) {
    const Records motion = load_run(batch);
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

}  // namespace
}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::soft {

HWY_EXPORT(select_pairs);
HWY_EXPORT(contact_forces);
HWY_EXPORT(follow_contacts);
HWY_EXPORT(kick_and_drift);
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

double kick_and_drift(const MoveRule& rule, const Bodies& bodies, OrderlessVec& wrapped_moment) {
  return HWY_DYNAMIC_DISPATCH(kick_and_drift)(rule, bodies, wrapped_moment);
}

void tally_motion(std::span<const Motion> motions, bool in_full, MotionTally& tally) {
  HWY_DYNAMIC_DISPATCH(tally_motion)(motions, in_full, tally);
}

std::string instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace carom::soft
#endif
