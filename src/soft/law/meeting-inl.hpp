// The narrow phase of two spheres, in lanes. Highway includes this once for each instruction set.
#if defined(CAROM_SOFT_MEETING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_MEETING_INL
#undef CAROM_SOFT_MEETING_INL
#else
#define CAROM_SOFT_MEETING_INL
#endif

#include "soft/law/group-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

/// Where the second sphere is, from the first.
struct Separation {
  Triple apart;
  Real radius_i;
  Real radius_j;
  Real distance;
  Real per_distance;  ///< 0 if they are at one point
  Mask overlaps;
};

HWY_INLINE Separation separation_of(const Triple& apart, Real distance_squared, Real radius_i, Real radius_j) {
  const Real reach = radius_i + radius_j;
  const Real distance = hn::Sqrt(distance_squared);
  return {apart,
          radius_i,
          radius_j,
          distance,
          hn::IfThenElseZero(distance_squared > all(0), all(1) / distance),
          distance_squared < reach * reach};
}

/// The first stage. It leaves the separation in the normal, and the radii in the arms.
template <class Model>
HWY_INLINE void locate(const Model& model, const Separation& spheres, Batch& batch) {
  batch.rubbing.turning.normal = spheres.apart;
  batch.arm_i = spheres.radius_i;
  batch.arm_j = spheres.radius_j;
  batch.at.touching = spheres.overlaps;
  batch.distance = spheres.distance;
  batch.per_distance = spheres.per_distance;
  if (model.needs_radius())
    batch.at.radius = spheres.radius_i * spheres.radius_j / (spheres.radius_i + spheres.radius_j);
}

/// What the pulls need of it.
template <class Model>
HWY_INLINE void measure_gap(const Model& model, const Batch& batch, Pull& pull) {
  const Real reach = batch.arm_i + batch.arm_j;
  const Real depth = reach - batch.distance;
  pull.depth = hn::IfThenElse(batch.at.touching, hn::Max(depth, all(no_overlap)), hn::Min(depth, all(0)));
  pull.is_cut = hn::FirstN(tag, 0);
  if (model.laws.pulls_by_overlap) pull.per_radii = all(1) / reach;
}

/// The second: how the surfaces meet and rub. `sides` gives the spheres' motion, and is asked only for what is needed.
template <class Model, class Sides>
HWY_INLINE void meet(const Model& model, const Interval& step, const Sides& sides, Batch& batch, Twist& twist) {
  ContactKinematics& at = batch.at;
  Rubbing& rubbing = batch.rubbing;
  const Triple normal = rubbing.turning.normal = batch.per_distance * rubbing.turning.normal;
  at.overlap = hn::Max(batch.arm_i + batch.arm_j - batch.distance, all(no_overlap));
  batch.smaller_radius = hn::Min(batch.arm_i, batch.arm_j);
  if constexpr (!Model::is_plain) at.weight = all(1);
  if constexpr (!Model::needs_motion) return;

  const auto [velocity, inverse_mass] = sides.motion();
  at.inverse_mass = inverse_mass;
  at.closing_speed = hn::Neg(dot(velocity, normal));
  const Triple sideways = velocity + at.closing_speed * normal;
  const Real tilt = step.length * batch.per_distance;  // of the normal, for each unit of that
  if constexpr (!Model::is_rough) {
    at.earlier_closing_speed = at.closing_speed + tilt * dot(sideways, sideways);
    return;
  }

  // Both bodies are rubbed at one point, so angular momentum is kept.
  const Triple spin_i = sides.spin_i();
  const Triple spin_j = sides.spin_j();
  batch.arm_i = batch.arm_i - all(0.5) * at.overlap;
  batch.arm_j = batch.arm_j - all(0.5) * at.overlap;
  Turning& turning = rubbing.turning;
  turning.midway = normal - (all(0.5) * tilt) * sideways;
  turning.twist = all(0.5) * step.length * dot(spin_i + spin_j, normal);
  rubbing.slip = sideways + cross(normal, turning.flatten(batch.arm_i * spin_i + batch.arm_j * spin_j));
  if (model.resists_rolling()) rubbing.roll = at.radius * turning.flatten(spin_j - spin_i);
  if (model.resists_twisting()) twist.rate = at.radius * dot(spin_j - spin_i, turning.midway);
}

/// Takes a batch that is located as far as its Group can take it alone.
template <class Model, class Sides>
HWY_INLINE void prepare(Group<Model>& group, std::size_t index, const Space& space, const OffsetPair* pairs,
                        const Sides& sides) {
  const Model& model = group.model();
  if (model.has_several_laws()) {
    group.take_laws(index, [&](std::size_t lane) -> const ContactLaw& {
      return model.laws.between(space.contact_class[pairs[lane].i.slot()], space.contact_class[pairs[lane].j.slot()]);
    });
  }
  if constexpr (Model::is_full) measure_gap(model, group.batches[index], group.pulls[index]);
  meet(model, group.step(), sides, group.batches[index], group.twist_of(index));
  group.weigh(index);
}

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
