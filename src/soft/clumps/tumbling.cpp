#include "soft/clumps/tumbling.hpp"

#include <array>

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

/// A batch of bodies in mid-step. Each stage of theirs is a long chain, so a stage is done for several batches in a
/// row, which the processor can overlap.
struct Tumbling {
  Mask tumbles;  ///< a ball's spin needs no axes, and may be far too quick to be told from its turn
  Real inverse_inertia;
  LaneBuild build;
  Triple own;     ///< the angular momentum, in the principal axes
  Triple spin;    ///< of a ball
  Triple steady;  ///< the spin of the first term
  Records turn;   ///< not of unit length
};

HWY_INLINE void kick(Particles& particles, Index at, double duration, LaneSum* twice_kinetic, Tumbling& batch) {
  const auto [old_spin, inverse_inertia] = load_run(&particles.spin[at]);
  const Mask is_free = inverse_inertia > all(0);
  const Triple old_momentum = load_run(&particles.momentum[at]).vector;
  if (twice_kinetic != nullptr) twice_kinetic->add(is_free, dot(old_spin, old_momentum));
  const Triple impulse = hn::IfThenElseZero(is_free, all(duration)) * load_run(&particles.torque[at]).vector;
  const Triple momentum = old_momentum + impulse;
  store_run({momentum, all(0)}, &particles.momentum[at]);
  for (std::size_t part = 0; part < 4; ++part)
    hn::StoreU(all(0), tag, reinterpret_cast<double*>(&particles.torque[at]) + part * lanes);

  batch.inverse_inertia = inverse_inertia;
  batch.build = LaneBuild::of(load_run(&particles.build[at]));
  batch.tumbles = hn::And(is_free, batch.build.third_share < all(1));
  batch.own = rotate_back(momentum, load_run(&particles.axes[at]));
  batch.spin = old_spin + inverse_inertia * impulse;
  batch.steady = either(batch.tumbles, (inverse_inertia * batch.build.second_share) * momentum, batch.spin);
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

HWY_FLATTEN Tumble kick_and_turn(Particles& particles, Index first, Index end, double duration, double step,
                                 OrderlessSum* twice_kinetic) {
  OrderlessSum unwanted;
  LaneSum energy(twice_kinetic != nullptr ? *twice_kinetic : unwanted);
  Real top_spin = all(0);
  Real top_sweep = all(0);
  const auto set_spin = [&](Index at, const Tumbling& batch, const Triple& tumbling) HWY_ATTR {
    const Triple spin = either(batch.tumbles, tumbling, batch.spin);
    store_run({spin, batch.inverse_inertia}, &particles.spin[at]);
    const Real spin_squared = dot(spin, spin);
    top_spin = hn::Max(top_spin, hn::IfThenElse(hn::IsNaN(spin_squared), all(infinity), spin_squared));
  };

  constexpr Index together = 64;
  std::array<Tumbling, together / lanes> batches;
  for (Index from = first; from < end; from += together) {
    const auto for_each = [&](const auto& stage) HWY_ATTR {
      for (Index k = 0; k < std::min(together, end - from); k += lanes) stage(from + k, batches[k / lanes]);
    };
    for_each([&](Index at, Tumbling& batch)
                 HWY_ATTR { kick(particles, at, duration, twice_kinetic != nullptr ? &energy : nullptr, batch); });
    if (step == 0) {
      for_each([&](Index at, const Tumbling& batch) HWY_ATTR {
        set_spin(at, batch,
                 rotate(batch.build.spin_of(batch.own, batch.inverse_inertia), load_run(&particles.axes[at])));
      });
      continue;
    }
    for_each([&](Index /*at*/, Tumbling& batch)
                 HWY_ATTR { batch.turn = wobble(batch.own, batch.build, all(step) * batch.inverse_inertia); });
    for_each([&](Index at, Tumbling& batch) HWY_ATTR {
      const Triple steady = all(step) * batch.steady;
      batch.turn = compose({half_tangent_share(dot(steady, steady)) * steady, all(1)},
                           {rotate(batch.turn.vector, load_run(&particles.axes[at])), batch.turn.scalar});
    });
    for_each([&](Index at, Tumbling& batch) HWY_ATTR { batch.turn.vector = reorient(particles, at, end, batch.turn); });
    for_each([&](Index at, const Tumbling& batch) HWY_ATTR {
      const Triple& sine = batch.turn.vector;
      const Real sine_squared = dot(sine, sine);
      set_spin(at, batch, (angle_share(sine_squared) * all(1 / step)) * sine);
      top_sweep = hn::Max(top_sweep, all(4) * sine_squared * batch.build.lever * batch.build.lever);
    });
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
