#include "soft/clumps/sphere_kernels.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/clumps/sphere_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "soft/clumps/rotation-inl.hpp"
#include "soft/law/tally-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {
namespace {

/// What is kept of a batch between kernels. The yields are M^-1 J, part by part.
enum class Kept : std::uint8_t { arm_i, arm_j, centres, velocity, yield, yield_i, yield_j, least_mobility };

HWY_INLINE double* column_of(StandIns& stand_ins, std::size_t first, Kept what) {
  return stand_ins.kept.front().lane.data() + first * StandIns::kept_each + 3 * lanes * static_cast<std::size_t>(what);
}

HWY_INLINE void set_aside(const Triple& v, double* column) {
  hn::Store(v.x, tag, column);
  hn::Store(v.y, tag, column + lanes);
  hn::Store(v.z, tag, column + 2 * lanes);
}

HWY_INLINE Triple taken_up(const double* column) {
  return {hn::Load(tag, column), hn::Load(tag, column + lanes), hn::Load(tag, column + 2 * lanes)};
}

HWY_INLINE Triple on_grid(const Triple& v, double rounder) {
  const Triple shift = all(Vec{rounder, rounder, rounder});
  return (v + shift) - shift;
}

template <Index Pair::* End, class Record>
HWY_INLINE Records load_parent(const Record* records, const SpherePair* pairs) {
  return load_records([=](std::size_t lane) { return reinterpret_cast<const double*>(records + pairs[lane].*End); });
}

/// One side of a batch of pairs.
struct Member {
  Records axes;
  LaneBuild build;
  Triple own_arm;  ///< from the parent's centre, in its principal axes
  Triple arm;
  Real radius;
};

template <Index Pair::* End, std::uint16_t SpherePair::* Sphere>
HWY_INLINE Member load_member(const Particles& particles, const SpherePair* pairs) {
  const Records sphere = load_records(
      [&](std::size_t lane) { return &particles.form[pairs[lane].*End]->spheres[pairs[lane].*Sphere].position.x; });
  const Records axes = load_parent<End>(particles.axes.data(), pairs);
  const LaneBuild build = LaneBuild::of(load_parent<End>(particles.build.data(), pairs));
  const Triple own_arm = build.scale * sphere.vector;
  return {axes, build, own_arm, rotate(own_arm, axes), build.scale * sphere.scalar};
}

struct Meeting {
  Member i;
  Member j;
  Triple centres;  ///< from parent i to parent j
  Triple apart;
  Real distance_squared;
  Mask overlaps;
};

/// Its bits do not depend on which side is i, but for their signs.
HWY_INLINE Meeting meeting_of(const Particles& particles, const Periods& periods, const SpherePair* pairs) {
  const Member i = load_member<&Pair::i, &SpherePair::sphere_i>(particles, pairs);
  const Member j = load_member<&Pair::j, &SpherePair::sphere_j>(particles, pairs);
  const Records place_i = load_parent<&Pair::i>(particles.place.data(), pairs);
  const Records place_j = load_parent<&Pair::j>(particles.place.data(), pairs);
  Triple centres = place_j.vector - place_i.vector;
  fold(periods, centres);
  const Triple apart = centres + (j.arm - i.arm);
  const Real distance_squared = dot(apart, apart);
  const Real radii = i.radius + j.radius;
  const Mask are_here = place_i.scalar + place_j.scalar > all(0);
  return {i, j, centres, apart, distance_squared, hn::And(are_here, distance_squared < radii * radii)};
}

HWY_FLATTEN std::size_t find_touching_spheres(const Particles& particles, const Periods& periods,
                                              std::span<const SpherePair> pairs, Index* found) {
  const Batches<SpherePair> batches(pairs);
  Index* end = found;
  for (std::size_t k = 0; k < pairs.size(); k += lanes)
    end = list_lanes(hn::And(batches.valid_from(k), meeting_of(particles, periods, batches.from(k)).overlaps), k, end);
  return end - found;
}

/// What a spin adds to the velocity of a sphere half a step ago, when its arm was a little behind.
HWY_INLINE Triple swing_of(const Triple& spin, const Triple& arm, Real half_step) {
  return cross(spin, arm - half_step * cross(spin, arm));
}

/// Three records for each contact of a batch.
using Terms = std::array<std::array<Force, lanes>, 3>;

/// Fills in all but the masses of the stand-ins from number `k` on, and writes the terms of their manifolds' sums.
HWY_INLINE void place_batch(const Particles& particles, const Meeting& meeting, const SpherePair* pairs, std::size_t k,
                            Mask is_known, double last_step, StandIns& stand_ins, Terms& terms) {
  const auto& [i, j, centres, apart, distance_squared, overlaps] = meeting;
  Particles& slots = stand_ins.slots;
  store_run({all(Vec{}), i.radius}, &slots.place[k]);
  store_run({apart, j.radius}, &slots.place[stand_ins.stride + k]);
  set_aside(i.arm, column_of(stand_ins, k, Kept::arm_i));
  set_aside(j.arm, column_of(stand_ins, k, Kept::arm_j));
  set_aside(centres, column_of(stand_ins, k, Kept::centres));

  const Records spin_i = load_parent<&Pair::i>(particles.spin.data(), pairs);
  const Records spin_j = load_parent<&Pair::j>(particles.spin.data(), pairs);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    slots.spin[k + lane] = particles.spin[pairs[lane].i];
    slots.spin[stand_ins.stride + k + lane] = particles.spin[pairs[lane].j];
  }
  const Records motion_i = load_parent<&Pair::i>(particles.motion.data(), pairs);
  const Records motion_j = load_parent<&Pair::j>(particles.motion.data(), pairs);
  const Real half_step = all(last_step / 2);
  const Triple swing = swing_of(spin_j.vector, j.arm, half_step) - swing_of(spin_i.vector, i.arm, half_step);
  set_aside((motion_j.vector - motion_i.vector) + swing, column_of(stand_ins, k, Kept::velocity));

  const Mask presses = hn::And(overlaps, distance_squared > all(0));
  const Triple normal = hn::IfThenElseZero(presses, all(1) / hn::Sqrt(distance_squared)) * apart;
  const Triple moment_i = cross(i.own_arm, rotate_back(normal, i.axes));
  const Triple moment_j = cross(j.own_arm, rotate_back(normal, j.axes));
  const Real inverse_mass = motion_i.scalar + motion_j.scalar;
  hn::Store(inverse_mass, tag, column_of(stand_ins, k, Kept::least_mobility));
  set_aside(inverse_mass * normal, column_of(stand_ins, k, Kept::yield));
  set_aside(i.build.spin_of(moment_i, spin_i.scalar), column_of(stand_ins, k, Kept::yield_i));
  set_aside(j.build.spin_of(moment_j, spin_j.scalar), column_of(stand_ins, k, Kept::yield_j));

  // These leave room for thousands of contacts, and keep 2^-39 of the largest moment.
  constexpr double normal_rounder = 0x1.8p13;
  const double moment_rounder = stand_ins.moment_rounder;
  store_run({on_grid(normal, normal_rounder), all(1)}, terms[0].data());
  store_run({on_grid(moment_i, moment_rounder), hn::IfThenElseZero(is_known, all(1))}, terms[1].data());
  store_run({on_grid(moment_j, moment_rounder), hn::IfThenElseZero(presses, all(1))}, terms[2].data());
}

HWY_INLINE void weigh_batch(const SpherePair* pairs, std::size_t k, StandIns& stand_ins) {
  const auto sums_of = [&](ManifoldSums::Part ManifoldSums::* part) {
    return load_records([&](std::size_t lane) { return &(stand_ins.manifolds[pairs[lane].manifold].*part).sum.x; });
  };
  const auto along = [&](const Triple& sum, Kept yield) { return dot(sum, taken_up(column_of(stand_ins, k, yield))); };
  const Triple normals = sums_of(&ManifoldSums::normal).vector;
  const Triple moments_i = sums_of(&ManifoldSums::moment_i).vector;
  const auto [moments_j, pressing] = sums_of(&ManifoldSums::moment_j);
  const Real mobility =
      along(normals, Kept::yield) + (along(moments_i, Kept::yield_i) + along(moments_j, Kept::yield_j));
  // Opposed contacts cancel in those sums, but share the mass all the same.
  const Real fewest_sharing = hn::Max(all(1), all(0.5) * (pressing - hn::Sqrt(dot(normals, normals))));
  const Real least = fewest_sharing * hn::Load(tag, column_of(stand_ins, k, Kept::least_mobility));
  store_run({taken_up(column_of(stand_ins, k, Kept::velocity)), hn::Max(mobility, least)},
            &stand_ins.slots.motion[stand_ins.stride + k]);
}

HWY_FLATTEN void stand_in(const Particles& particles, const Periods& periods, std::span<const SpherePair> contacts,
                          std::size_t known, double last_step, StandIns& stand_ins) {
  const Batches<SpherePair> batches(contacts);
  Terms terms;
  for (std::size_t k = 0; k < contacts.size(); k += lanes) {
    const SpherePair* pairs = batches.from(k);
    const Mask is_known = hn::FirstN(tag, known - std::min(known, k));
    place_batch(particles, meeting_of(particles, periods, pairs), pairs, k, is_known, last_step, stand_ins, terms);
    for (std::size_t lane = 0; lane < std::min(lanes, contacts.size() - k); ++lane) {
      ManifoldSums& sums = stand_ins.manifolds[pairs[lane].manifold];
      add_record<1>(sums.normal, terms[0][lane]);
      add_record<1>(sums.moment_i, terms[1][lane]);
      add_record<1>(sums.moment_j, terms[2][lane]);
    }
  }
  for (std::size_t k = 0; k < contacts.size(); k += lanes) weigh_batch(batches.from(k), k, stand_ins);
}

/// The vectors of a batch of records, which are left at zero.
HWY_INLINE Triple emptied(Force* records) {
  const Triple vector = load_run(records).vector;
  for (std::size_t part = 0; part < 4; ++part)
    hn::StoreU(all(0), tag, reinterpret_cast<double*>(records) + part * lanes);
  return vector;
}

template <bool Folded>
HWY_INLINE void push_parents(const Pair& pair, const Force& on_j, const Force& torque_on_i, const Force& torque_on_j,
                             PairResults& results) {
  Particles& particles = results.particles;
  if constexpr (Folded) {
    particles.add_force(pair.i, Force{} - on_j);
    particles.add_torque(pair.i, torque_on_i);
  } else {
    add_record<-1>(particles.force[pair.i], on_j);
    add_record<1>(particles.torque[pair.i], torque_on_i);
  }
  if (HWY_UNLIKELY(!results.claim.covers(pair.j))) {
    *results.held++ = {on_j.sum, torque_on_j.sum, pair.j};
  } else if constexpr (Folded) {
    particles.add_force(pair.j, on_j);
    particles.add_torque(pair.j, torque_on_j);
  } else {
    add_record<1>(particles.force[pair.j], on_j);
    add_record<1>(particles.torque[pair.j], torque_on_j);
  }
}

template <bool Folded>
HWY_INLINE void hand_over(std::span<const SpherePair> contacts, StandIns& stand_ins, PairResults& results,
                          ContactTally* tally) {
  const ForceGrids& grids = results.particles.grids;
  const double rounder = Folded ? 0 : grids.torque_rounder;
  Particles& slots = stand_ins.slots;
  OrderlessSum unwanted;
  ContactSum<Folded> virial(tally != nullptr ? tally->virial : unwanted, grids);
  Terms terms;
  for (std::size_t k = 0; k < contacts.size(); k += lanes) {
    std::copy_n(&slots.force[stand_ins.stride + k], lanes, terms[0].data());
    const Triple on_j = emptied(&slots.force[stand_ins.stride + k]);
    const Triple torque_on_i = emptied(&slots.torque[k]) - cross(taken_up(column_of(stand_ins, k, Kept::arm_i)), on_j);
    const Triple torque_on_j =
        emptied(&slots.torque[stand_ins.stride + k]) + cross(taken_up(column_of(stand_ins, k, Kept::arm_j)), on_j);
    store_run({on_grid(torque_on_i, rounder), all(0)}, terms[1].data());
    store_run({on_grid(torque_on_j, rounder), all(0)}, terms[2].data());
    if (tally != nullptr)
      virial.add(hn::FirstN(tag, contacts.size() - k), dot(on_j, taken_up(column_of(stand_ins, k, Kept::centres))));
    for (std::size_t lane = 0; lane < std::min(lanes, contacts.size() - k); ++lane)
      push_parents<Folded>(contacts[k + lane], terms[0][lane], terms[1][lane], terms[2][lane], results);
  }
  virial.finish();
}

HWY_FLATTEN void hand_to_parents(std::span<const SpherePair> contacts, StandIns& stand_ins, PairResults& results,
                                 ContactTally* tally) {
  if (results.particles.grids.is_folded()) {
    hand_over<true>(contacts, stand_ins, results, tally);
  } else {
    hand_over<false>(contacts, stand_ins, results, tally);
  }
}

}  // namespace
}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::soft {

HWY_EXPORT(find_touching_spheres);
HWY_EXPORT(stand_in);
HWY_EXPORT(hand_to_parents);

void StandIns::make_room(const ForceGrids& grids, std::size_t contacts, std::size_t manifold_count) {
  moment_rounder = rounder_for(0x1p11 * grids.largest_diameter);
  if (manifolds.size() < manifold_count) manifolds.resize(manifold_count);
  if (contacts + kernel_padding <= stride) return;
  // An odd number of batches keeps a contact's two slots out of one set of the cache.
  stride = static_cast<Index>((((contacts + contacts / 2) / kernel_padding + 2) | 1U) * kernel_padding);
  const auto renew = [&](auto&... columns) { (columns.assign(2 * std::size_t{stride}, {}), ...); };
  renew(slots.place, slots.motion, slots.force, slots.spin, slots.torque, slots.contact_class);
  kept.resize(stride * kept_each / most_lanes);
}

std::size_t find_touching_spheres(const Particles& particles, const Periods& periods, std::span<const SpherePair> pairs,
                                  Index* found) {
  return HWY_DYNAMIC_DISPATCH(find_touching_spheres)(particles, periods, pairs, found);
}

void stand_in(const Particles& particles, const Periods& periods, std::span<const SpherePair> contacts,
              std::size_t known, double last_step, StandIns& stand_ins) {
  HWY_DYNAMIC_DISPATCH(stand_in)(particles, periods, contacts, known, last_step, stand_ins);
}

void hand_to_parents(std::span<const SpherePair> contacts, StandIns& stand_ins, PairResults& results,
                     ContactTally* tally) {
  HWY_DYNAMIC_DISPATCH(hand_to_parents)(contacts, stand_ins, results, tally);
}

}  // namespace carom::soft
#endif
