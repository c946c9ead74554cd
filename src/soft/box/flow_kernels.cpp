#include "soft/box/flow_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/box/flow_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "soft/box/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {
namespace {

/// An OrderlessVec, in lanes.
class LaneVector {
 public:
  explicit HWY_INLINE LaneVector(OrderlessVec& total) : x_(total.x), y_(total.y), z_(total.z) {}

  HWY_INLINE void add(Mask valid, const Triple& term) {
    x_.add(valid, term.x);
    y_.add(valid, term.y);
    z_.add(valid, term.z);
  }

  HWY_INLINE void finish() {
    x_.finish();
    y_.finish();
    z_.finish();
  }

 private:
  LaneSum x_;
  LaneSum y_;
  LaneSum z_;
};

HWY_INLINE Triple only(Mask chosen, const Triple& v) {
  return {hn::IfThenElseZero(chosen, v.x), hn::IfThenElseZero(chosen, v.y), hn::IfThenElseZero(chosen, v.z)};
}

HWY_FLATTEN void subtract_flow(const BoxStep& step, double drag, const Bodies& bodies, Force* carried,
                               FlowTally& tally) {
  // A steady shear changes no body's velocity.
  const bool does_work = step.ahead != step.behind || drag > 0;
  LaneSum work(tally.work);
  LaneVector impulse(tally.impulse);
  for (std::size_t first = 0; first < bodies.count; first += lanes) {
    const auto [velocity, inverse_mass] = load_run(bodies.motion + first);
    const Mask moving = hn::And(hn::FirstN(tag, bodies.count - first), inverse_mass > all(0));
    const Triple arm = only(moving, load_run(bodies.place + first).vector - all(step.centre));
    const Triple behind = flow_over(step.behind, arm);
    const Triple ahead = flow_over(step.ahead, arm);
    const Triple own = velocity - behind;
    store_run({own, inverse_mass}, bodies.motion + first);
    store_run({ahead, all(0)}, carried + first);
    if (!does_work) continue;

    // The change comes midway through the kick, when the force has acted for the half step behind.
    const Real mass = all(1) / inverse_mass;
    const Triple change = ahead - behind;
    const Triple momentum =
        mass * (velocity + all(0.5) * change) + all(step.last_step / 2) * load_run(bodies.force + first).vector;
    work.add(moving, dot(change, momentum) - all(step.last_step * drag) * dot(own, behind));
    impulse.add(moving, mass * change);
  }
  work.finish();
  impulse.finish();
}

/// A body that leaves is replaced by the image that enters.
HWY_NOINLINE void wrap_in_flow(const Box& box, Place& place, Motion& motion, OrderlessVec& wrapped_moment,
                               FlowTally& tally) {
  const Vec excess = box.excess(place.position);
  if (excess == Vec{} || motion.inverse_mass == 0) return;
  const Vec change = -box.flow.over(excess);
  wrapped_moment.add(excess / motion.inverse_mass);
  tally.work.add(dot(change, motion.velocity + change / 2) / motion.inverse_mass);
  tally.impulse.add(change / motion.inverse_mass);
  place.position -= excess;
  motion.velocity += change;
}

HWY_FLATTEN void add_flow(const BoxStep& step, const Bodies& bodies, const Force* carried, OrderlessVec& wrapped_moment,
                          FlowTally& tally) {
  const Box& box = step.next;
  const auto is_past = [&](Real x, int axis) {
    return box.period[axis] > 0 ? hn::Or(x<all(box.low[axis]), x> all(box.high[axis])) : hn::FirstN(tag, 0);
  };
  for (std::size_t first = 0; first < bodies.count; first += lanes) {
    const Triple flow = load_run(carried + first).vector;
    const auto [own, inverse_mass] = load_run(bodies.motion + first);
    const auto [drifted, radius] = load_run(bodies.place + first);
    const Triple position = drifted + all(step.step) * flow;
    store_run({own + flow, inverse_mass}, bodies.motion + first);
    store_run({position, radius}, bodies.place + first);
    if (hn::AllFalse(tag, hn::Or(hn::Or(is_past(position.x, 0), is_past(position.y, 1)), is_past(position.z, 2))))
      continue;
    for (std::size_t i = first; i < std::min(first + lanes, bodies.count); ++i)
      wrap_in_flow(box, bodies.place[i], bodies.motion[i], wrapped_moment, tally);
  }
}

HWY_FLATTEN void tally_flux(std::span<const Motion> motions, StressTally& tally) {
  LaneDyad flux(tally.flux);
  LaneVector momentum(tally.momentum);
  LaneSum mass(tally.mass);
  LaneSum bodies(tally.bodies);
  for_batches(motions, [&](const Motion* batch, std::size_t /*first*/, Mask valid) {
    const Records motion = load_run(batch);
    const Mask moving = hn::And(valid, motion.scalar > all(0));
    const Real own_mass = all(1) / motion.scalar;
    flux.add_product(moving, own_mass * motion.vector, motion.vector);
    momentum.add(moving, own_mass * motion.vector);
    mass.add(moving, own_mass);
    bodies.add(moving, all(1));
  });
  flux.finish();
  momentum.finish();
  mass.finish();
  bodies.finish();
}

}  // namespace
}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::soft {

HWY_EXPORT(subtract_flow);
HWY_EXPORT(add_flow);
HWY_EXPORT(tally_flux);

void subtract_flow(const BoxStep& step, double drag, const Bodies& bodies, Force* carried, FlowTally& tally) {
  HWY_DYNAMIC_DISPATCH(subtract_flow)(step, drag, bodies, carried, tally);
}

void add_flow(const BoxStep& step, const Bodies& bodies, const Force* carried, OrderlessVec& wrapped_moment,
              FlowTally& tally) {
  HWY_DYNAMIC_DISPATCH(add_flow)(step, bodies, carried, wrapped_moment, tally);
}

void tally_flux(std::span<const Motion> motions, StressTally& tally) {
  HWY_DYNAMIC_DISPATCH(tally_flux)(motions, tally);
}

}  // namespace carom::soft
#endif
