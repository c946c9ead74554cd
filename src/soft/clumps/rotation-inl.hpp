// Quaternions in lanes. Highway includes this once for each instruction set, hence the toggle.
#if defined(CAROM_SOFT_ROTATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_ROTATION_INL
#undef CAROM_SOFT_ROTATION_INL
#else
#define CAROM_SOFT_ROTATION_INL
#endif

#include "soft/bodies/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

/// `b` first, and then `a`. It has the bits of Quaternion's product.
HWY_INLINE Records compose(const Records& a, const Records& b) {
  const Triple& u = a.vector;
  const Triple& v = b.vector;
  return {
      {a.scalar * v.x + u.x * b.scalar + u.y * v.z - u.z * v.y, a.scalar * v.y - u.x * v.z + u.y * b.scalar + u.z * v.x,
       a.scalar * v.z + u.x * v.y - u.y * v.x + u.z * b.scalar},
      a.scalar * b.scalar - u.x * v.x - u.y * v.y - u.z * v.z};
}

HWY_INLINE Triple rotate(const Triple& v, const Records& by) {
  const Triple twice = cross(by.vector, v + v);
  return v + by.scalar * twice + cross(by.vector, twice);
}

HWY_INLINE Triple rotate_back(const Triple& v, const Records& by) {
  const Triple twice = cross(by.vector, v + v);
  return v - by.scalar * twice + cross(by.vector, twice);
}

/// Build, in lanes.
struct LaneBuild {
  Real second_share;
  Real third_share;
  Real lever;
  Real scale;

  static HWY_INLINE LaneBuild of(const Records& build) {
    return {build.vector.x, build.vector.y, build.vector.z, build.scalar};
  }
  /// The spin that an angular momentum gives, both in the principal axes.
  [[nodiscard]] HWY_INLINE Triple spin_of(const Triple& momentum, Real inverse_inertia) const {
    return inverse_inertia * Triple{momentum.x, second_share * momentum.y, third_share * momentum.z};
  }
};

HWY_INLINE Triple either(Mask which, const Triple& yes, const Triple& no) {
  return {hn::IfThenElse(which, yes.x, no.x), hn::IfThenElse(which, yes.y, no.y), hn::IfThenElse(which, yes.z, no.z)};
}

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
