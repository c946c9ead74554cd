#include "soft/clumps/tumbling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/clumps/tumbling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "soft/clumps/rotation-inl.hpp"

// A free body's energy of spin is split as
//
//     L^2 / 2 I2  +  (1/I1 - 1/I2) L1^2 / 2  +  (1/I3 - 1/I2) L3^2 / 2
//
// Each term alone turns it steadily: about L, about its first axis, and about its third. The first commutes with the
// others, which take a half, a whole and a half step. That is symplectic, leaves L in the world's axes untouched, and
// is exact for a body with two like moments.

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {
namespace {

/// tan(angle / 2) / angle, by its series.
HWY_INLINE Real half_tangent_share(Real angle_squared) {
  return all(0.5) + angle_squared * (all(1.0 / 24) + angle_squared * all(1.0 / 240));
}

HWY_INLINE Real half_tangent(Real angle) { return angle * half_tangent_share(angle * angle); }

/// 2 asin(sine) / sine, likewise.
HWY_INLINE Real angle_share(Real sine_squared) {
  return all(2) + sine_squared * (all(1.0 / 3) + sine_squared * (all(3.0 / 20) + sine_squared * all(5.0 / 56)));
}

struct LaneAngle {
  Real cosine;
  Real sine;
};

HWY_INLINE LaneAngle angle_of_half_tangent(Real tangent) {
  const Real share = all(2) / (all(1) + tangent * tangent);
  return {share - all(1), share * tangent};
}

/// The turn by the last two terms, in the principal axes, in which `own` is the angular momentum. It is not of unit
/// length.
HWY_INLINE Records wobble(const Triple& own, const LaneBuild& build, Real step_over_inertia) {
  const Real first_rate = all(0.5) * step_over_inertia * (all(1) - build.second_share);
  const Real third_rate = step_over_inertia * (build.third_share - build.second_share);
  const Real before = half_tangent(first_rate * own.x);
  const LaneAngle about_first = angle_of_half_tangent(before);
  const Real y = about_first.cosine * own.y + about_first.sine * own.z;
  const Real z = about_first.cosine * own.z - about_first.sine * own.y;
  const Real between = half_tangent(third_rate * z);
  const LaneAngle about_third = angle_of_half_tangent(between);
  const Real after = half_tangent(first_rate * (about_third.cosine * own.x + about_third.sine * y));
  return {{before + after, between * (after - before), between * (all(1) + before * after)}, all(1) - before * after};
}

/// Turns a batch of slots by `turn`, which need not be of unit length. Returns the vector part of it that is.
HWY_INLINE Triple reorient(Particles& particles, Index first, Index end, const Records& turn) {
  const Records turned = compose(turn, load_run(&particles.orientation[first]));
  const Real length = hn::Sqrt(dot(turned.vector, turned.vector) + turned.scalar * turned.scalar);
  const Real shrink = hn::IfThenElse(dot(turn.vector, turn.vector) > all(0), all(1) / length, all(1));
  const Records orientation{shrink * turned.vector, shrink * turned.scalar};
  const Records principal_axes = load_records([&](std::size_t lane) {
    return &particles.form[std::min<std::size_t>(first + lane, end - 1)]->principal_axes.vector.x;
  });
  store_run(orientation, &particles.orientation[first]);
  store_run(compose(orientation, principal_axes), &particles.axes[first]);
  return shrink * turn.vector;
}

HWY_FLATTEN Tumble kick_and_turn(Particles& particles, Index first, Index end, double kick, double step,
                                 OrderlessSum* twice_kinetic) {
  OrderlessSum unwanted;
  LaneSum energy(twice_kinetic != nullptr ? *twice_kinetic : unwanted);
  Real top_spin = all(0);
  Real top_sweep = all(0);
  for (Index at = first; at < end; at += lanes) {
    const auto [old_spin, inverse_inertia] = load_run(&particles.spin[at]);
    const Mask is_free = inverse_inertia > all(0);
    const Triple old_momentum = load_run(&particles.momentum[at]).vector;
    if (twice_kinetic != nullptr) energy.add(is_free, dot(old_spin, old_momentum));
    const Triple impulse = hn::IfThenElseZero(is_free, all(kick)) * load_run(&particles.torque[at]).vector;
    const Triple momentum = old_momentum + impulse;
    store_run({momentum, all(0)}, &particles.momentum[at]);
    for (std::size_t part = 0; part < 4; ++part)
      hn::StoreU(all(0), tag, reinterpret_cast<double*>(&particles.torque[at]) + part * lanes);

    const Records axes = load_run(&particles.axes[at]);
    const LaneBuild build = LaneBuild::of(load_run(&particles.build[at]));
    const Triple own = rotate_back(momentum, axes);
    // A ball's spin needs no axes, and may be far too quick to be told from its turn.
    const Mask tumbles = hn::And(is_free, build.third_share < all(1));
    Triple spin = old_spin + inverse_inertia * impulse;
    if (step == 0) {
      spin = either(tumbles, rotate(build.spin_of(own, inverse_inertia), axes), spin);
    } else {
      const Triple steady = all(step) * either(tumbles, (inverse_inertia * build.second_share) * momentum, spin);
      const Records wobbling = wobble(own, build, all(step) * inverse_inertia);
      const Triple sine = reorient(particles, at, end,
                                   compose({half_tangent_share(dot(steady, steady)) * steady, all(1)},
                                           {rotate(wobbling.vector, axes), wobbling.scalar}));
      const Real sine_squared = dot(sine, sine);
      spin = either(tumbles, (angle_share(sine_squared) * all(1 / step)) * sine, spin);
      top_sweep = hn::Max(top_sweep, all(4) * sine_squared * build.lever * build.lever);
    }
    store_run({spin, inverse_inertia}, &particles.spin[at]);
    const Real spin_squared = dot(spin, spin);
    top_spin = hn::Max(top_spin, hn::IfThenElse(hn::IsNaN(spin_squared), all(infinity), spin_squared));
  }
  energy.finish();
  return {largest_lane(top_spin), largest_lane(top_sweep)};
}

}  // namespace
}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::soft {

HWY_EXPORT(kick_and_turn);

Tumble kick_and_turn(Particles& particles, Index first, Index end, double kick, double step,
                     OrderlessSum* twice_kinetic) {
  return HWY_DYNAMIC_DISPATCH(kick_and_turn)(particles, first, end, kick, step, twice_kinetic);
}

}  // namespace carom::soft
#endif
