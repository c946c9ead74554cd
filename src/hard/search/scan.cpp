#include "hard/search/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hard/search/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "math/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::hard::HWY_NAMESPACE {
namespace {

using namespace carom::HWY_NAMESPACE;

template <bool HasGravity>
HWY_INLINE Outlook scan_under(const Trajectories& trajectories, const ImageShifts& shifts, Index body,
                              std::span<const Neighbour> others, const Precise& now) {
  const Flight* const flights = &trajectories.flight(0);
  const Kinematics own = trajectories.kinematics(body, now);
  const double radius = flights[body].radius;
  const double blur = epsilon * (largest_component(own.position) + radius);
  const double late = now - now.value();

  Real soonest = all(infinity);
  Real soonest_place = all(0);
  Mask is_not_flying = hn::FirstN(tag, 0);
  int close = 0;
  Real place_in_list = hn::Iota(tag, 0);
  const bool all_at_home = Neighbour::are_at_home(others);
  for_batches(others, [&](const Neighbour* batch, std::size_t /*first*/, Mask valid) {
    const auto flight = [&](std::size_t lane) { return &flights[batch[lane].index()].position.x; };
    const Records place = load_records(flight);
    const Records motion = load_records([&](std::size_t lane) { return flight(lane) + 4; });
    const Real t = (all(now.value()) - motion.scalar) + all(late);
    is_not_flying = hn::Or(is_not_flying, motion.scalar == all(infinity));

    Triple v = motion.vector;
    Triple r = place.vector;
    if constexpr (HasGravity) {
      const Triple gained = t * all(trajectories.world().gravity);
      r = r + t * (v + all(0.5) * gained);
      v = v + gained;
    } else {
      r = r + t * v;
    }
    r = r - all(own.position);
    v = v - all(own.velocity);
    if (!all_at_home) {
      r = r + load_records([&](std::size_t lane) { return &shifts.of_image[batch[lane].image()].by.x; }).vector;
    }

    const Real reach = place.scalar + all(radius);
    const Real closing = hn::Neg(dot(r, v));
    const Real raw_excess = dot(r, r) - reach * reach;
    const Real excess = hn::Max(raw_excess, reach * all(2 * blur));
    Real discriminant = closing * closing - dot(v, v) * excess;
    if (const Mask far = excess >= all(16) * reach * reach; HWY_UNLIKELY(!hn::AllFalse(tag, far))) {
      const Triple moment = cross(r, v);
      discriminant = hn::IfThenElse(far, dot(v, v) * reach * reach - dot(moment, moment), discriminant);
    }
    const Real delay = excess / (closing + hn::Sqrt(hn::Abs(discriminant)));
    const Mask sooner = hn::And(hn::And(closing > all(0), discriminant > all(0)), delay < soonest);

    soonest = hn::IfThenElse(sooner, delay, soonest);
    soonest_place = hn::IfThenElse(sooner, place_in_list, soonest_place);

    const Mask is_close = raw_excess < reach * (all(1e-8) * reach + all(1024 * blur));
    close += static_cast<int>(hn::CountTrue(tag, hn::And(is_close, valid)));
    place_in_list = place_in_list + all(lanes);
  });

  // Of equals, the first in the list wins, whichever lane it was in.
  const Real delay = hn::MinOfLanes(tag, soonest);
  const Real place = hn::MinOfLanes(tag, hn::IfThenElse(soonest == delay, soonest_place, all(infinity)));
  // Highway's emulated vectors take the least of infinities to be the largest finite number.
  const bool hits = hn::GetLane(delay) < hwy::HighestValue<double>();
  return {hn::AllFalse(tag, is_not_flying), hits ? hn::GetLane(delay) : infinity,
          others[hits ? static_cast<int>(hn::GetLane(place)) : 0], close};
}

HWY_FLATTEN Outlook scan(const Trajectories& trajectories, const ImageShifts& shifts, Index body,
                         std::span<const Neighbour> others, const Precise& now) {
  return trajectories.world().gravity == Vec{} ? scan_under<false>(trajectories, shifts, body, others, now)
                                               : scan_under<true>(trajectories, shifts, body, others, now);
}

}  // namespace
}  // namespace carom::hard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::hard {

HWY_EXPORT(scan);

ImageShifts::ImageShifts(const Box& box) {
  for (int image = 0; image < 27; ++image) {
    const Neighbour neighbour = Neighbour::body(0, image % 3 - 1, image / 3 % 3 - 1, image / 9 - 1);
    of_image[neighbour.image()].by = neighbour.shift(box);
  }
}

Outlook scan(const Trajectories& trajectories, const ImageShifts& shifts, Index body, std::span<const Neighbour> others,
             const Precise& now) {
  return others.empty() ? Outlook{true} : HWY_DYNAMIC_DISPATCH(scan)(trajectories, shifts, body, others, now);
}

}  // namespace carom::hard
#endif
