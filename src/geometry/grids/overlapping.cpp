#include "geometry/grids/overlapping.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/grids/overlapping.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "math/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::HWY_NAMESPACE {
namespace {

/// A side of 0 leaves the distance as it is.
HWY_INLINE Real nearest(Real apart, Real side) { return hn::Min(hn::Abs(apart), hn::Abs(side - hn::Abs(apart))); }

HWY_FLATTEN std::size_t keep_overlapping(const SphereGrid::Sphere* spheres, const SphereGrid::Sphere& probe,
                                         const Vec& period, std::span<Index> ids) {
  const Triple from = all(probe.centre);
  const Triple sides = all(period);
  const Real own_radius = all(probe.radius);
  std::size_t kept = 0;
  for (std::size_t word = 0; word < ids.size(); word += 64) {
    const std::span<const Index> some = ids.subspan(word, std::min<std::size_t>(64, ids.size() - word));
    std::uint64_t bits = 0;
    for_batches(some, [&](const Index* batch, std::size_t first, Mask /*valid*/) {
      const auto [centre, radius] = load_records([&](std::size_t lane) { return &spheres[batch[lane]].centre.x; });
      const Triple apart = centre - from;
      const Triple least{nearest(apart.x, sides.x), nearest(apart.y, sides.y), nearest(apart.z, sides.z)};
      const Real reach = (radius + own_radius) * all(1 + 1e-9);
      bits |= std::uint64_t{bits_of(dot(least, least) < reach * reach)} << first;
    });
    for (bits &= first_bits(some.size()); bits != 0; bits &= bits - 1) ids[kept++] = some[__builtin_ctzll(bits)];
  }
  return kept;
}

}  // namespace
}  // namespace carom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom {

HWY_EXPORT(keep_overlapping);

std::size_t keep_overlapping(const SphereGrid::Sphere* spheres, const SphereGrid::Sphere& probe, const Vec& period,
                             std::span<Index> ids) {
  return HWY_DYNAMIC_DISPATCH(keep_overlapping)(spheres, probe, period, ids);
}

}  // namespace carom
#endif
