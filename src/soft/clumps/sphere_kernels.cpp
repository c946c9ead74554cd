#include "soft/clumps/sphere_kernels.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/clumps/sphere_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "soft/box/pairs-inl.hpp"
#include "soft/clumps/rotation-inl.hpp"
#include "soft/law/hand_out-inl.hpp"
#include "soft/law/meeting-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {
namespace {

/// One side of a batch of pairs.
struct Member {
  Records axes;
  LaneBuild build;
  Triple own_arm;  ///< from the parent's centre, in its principal axes
  Triple arm;
  Real radius;
};

template <auto End, std::uint16_t SpherePair::* Sphere>
HWY_INLINE void load_member(const Particles& particles, const SpherePair* pairs, Member& member) {
  const auto [centre, radius] = load_records(
      [&](std::size_t lane) { return &particles.form[pairs[lane].*End]->spheres[pairs[lane].*Sphere].position.x; });
  member.axes = load_end<End>(particles.axes.data(), pairs);
  member.build = LaneBuild::of(load_end<End>(particles.build.data(), pairs));
  member.own_arm = member.build.scale * centre;
  member.radius = member.build.scale * radius;
  member.arm = rotate(member.own_arm, member.axes);
}

struct Members {
  Member i;
  Member j;
  Triple centres;  ///< from parent i to parent j
  Triple apart;
  Mask are_here;

  /// Its bits do not depend on which side is i, but for their signs.
  HWY_INLINE void load(const Particles& particles, const Periods& periods, const SpherePair* pairs) {
    load_member<&Pair::i, &SpherePair::sphere_i>(particles, pairs, i);
    load_member<&Pair::j, &SpherePair::sphere_j>(particles, pairs, j);
    auto [between, reach] = load_across(particles.place.data(), pairs);
    fold(periods, between);
    centres = between;
    apart = between + (j.arm - i.arm);
    are_here = reach > all(0);
  }
};

HWY_FLATTEN std::size_t find_touching_spheres(const Particles& particles, const Periods& periods,
                                              std::span<const SpherePair> pairs, Index* found) {
  const Batches<SpherePair> batches(pairs);
  Index* end = found;
  for (std::size_t k = 0; k < pairs.size(); k += lanes) {
    Members members;
    members.load(particles, periods, batches.from(k));
    const Real radii = members.i.radius + members.j.radius;
    const Mask overlaps = hn::And(members.are_here, dot(members.apart, members.apart) < radii * radii);
    end = list_lanes(hn::And(batches.valid_from(k), overlaps), k, end);
  }
  return end - found;
}

/// A batch of contacts, as the first pass leaves it. The yields are M^-1 J, part by part.
struct SphereBatch {
  Separation spheres;
  Triple arm_i;
  Triple arm_j;
  Triple centres;
  Triple velocity;  ///< of the second sphere, less the first's
  Triple first_spin;
  Triple second_spin;
  Triple yield;
  Triple yield_i;
  Triple yield_j;
  Real least_mobility;
  Real mobility;  ///< the second pass finds this

  [[nodiscard]] HWY_INLINE Records motion() const { return {velocity, mobility}; }
  [[nodiscard]] HWY_INLINE Triple spin_i() const { return first_spin; }
  [[nodiscard]] HWY_INLINE Triple spin_j() const { return second_spin; }
};

/// What a spin adds to the velocity of a sphere half a step ago, when its arm was a little behind.
HWY_INLINE Triple swing_of(const Triple& spin, const Triple& arm, Real half_step) {
  return cross(spin, arm - half_step * cross(spin, arm));
}

/// Adds a batch's rows to the sums of their manifolds, on a grid.
HWY_INLINE void add_rows(const Triple& row, Mask counts, double rounder, std::span<const SpherePair> pairs,
                         ManifoldSums::Part ManifoldSums::* part, ManifoldSums* manifolds) {
  const Triple shift = all(Vec{rounder, rounder, rounder});
  alignas(64) std::array<std::array<double, 4>, lanes> terms;
  store_run({(row + shift) - shift, hn::IfThenElseZero(counts, all(1))}, terms.data());
  for (std::size_t lane = 0; lane < lanes && lane < pairs.size(); ++lane)
    add_record<1>(manifolds[pairs[lane].manifold].*part, terms[lane]);
}

/// The first pass finds how the spheres lie and move, and adds up the manifolds.
HWY_FLATTEN HWY_NOINLINE void place_spheres(const Particles& particles, const Space& space, const ForceRule& rule,
                                            std::span<const SpherePair> contacts, std::size_t known,
                                            ManifoldSums* manifolds, SphereBatch* batches) {
  // These leave room for thousands of contacts, and keep 2^-39 of the largest moment.
  constexpr double normal_rounder = 0x1.8p13;
  const double moment_rounder = rounder_for(0x1p11 * rule.grids.largest_diameter);
  const Real half_step = all(rule.last_step / 2);
  const Batches<SpherePair> keys(contacts);
  for (std::size_t k = 0; k < contacts.size(); k += lanes) {
    const SpherePair* pairs = keys.from(k);
    SphereBatch& batch = batches[k / lanes];
    Members members;
    members.load(particles, space.periods, pairs);
    const auto& [i, j, centres, apart, are_here] = members;
    batch.spheres = separation_of(apart, dot(apart, apart), i.radius, j.radius);
    batch.arm_i = i.arm;
    batch.arm_j = j.arm;
    batch.centres = centres;

    const auto [spin_i, inverse_inertia_i] = load_end<&Pair::i>(space.spin, pairs);
    const Triple swing_i = swing_of(batch.first_spin = spin_i, i.arm, half_step);
    const auto [spin_j, inverse_inertia_j] = load_end<&Pair::j>(space.spin, pairs);
    const Triple swing = swing_of(batch.second_spin = spin_j, j.arm, half_step) - swing_i;
    const auto [velocity, inverse_mass] = load_across(space.motion, pairs);
    batch.velocity = velocity + swing;
    batch.least_mobility = inverse_mass;

    const Mask presses = hn::And(batch.spheres.overlaps, batch.spheres.distance > all(0));
    const Triple normal = hn::IfThenElseZero(presses, batch.spheres.per_distance) * apart;
    const std::span<const SpherePair> rest = contacts.subspan(k);
    batch.yield = inverse_mass * normal;
    add_rows(normal, hn::FirstN(tag, lanes), normal_rounder, rest, &ManifoldSums::normal, manifolds);
    const Triple moment_i = cross(i.own_arm, rotate_back(normal, i.axes));
    batch.yield_i = i.build.spin_of(moment_i, inverse_inertia_i);
    add_rows(moment_i, hn::FirstN(tag, known - std::min(known, k)), moment_rounder, rest, &ManifoldSums::moment_i,
             manifolds);
    const Triple moment_j = cross(j.own_arm, rotate_back(normal, j.axes));
    batch.yield_j = j.build.spin_of(moment_j, inverse_inertia_j);
    add_rows(moment_j, presses, moment_rounder, rest, &ManifoldSums::moment_j, manifolds);
  }
}

HWY_INLINE Real mobility_of(const SphereBatch& batch, const SpherePair* pairs, const ManifoldSums* manifolds) {
  const auto sums_of = [&](ManifoldSums::Part ManifoldSums::* part) HWY_ATTR {
    return load_records([&](std::size_t lane) { return &(manifolds[pairs[lane].manifold].*part).sum.x; });
  };
  const Triple normals = sums_of(&ManifoldSums::normal).vector;
  const Triple moments_i = sums_of(&ManifoldSums::moment_i).vector;
  const auto [moments_j, pressing] = sums_of(&ManifoldSums::moment_j);
  const Real mobility = dot(normals, batch.yield) + (dot(moments_i, batch.yield_i) + dot(moments_j, batch.yield_j));
  // Opposed contacts cancel in those sums, but share the mass all the same.
  const Real fewest_sharing = hn::Max(all(1), all(0.5) * (pressing - hn::Sqrt(dot(normals, normals))));
  return hn::Max(mobility, fewest_sharing * batch.least_mobility);
}

/// Moves a batch's torques from the spheres' centres to their parents'. Returns the force on the second.
template <bool Rough>
HWY_INLINE Triple move_to_parents(const SphereBatch& batch, const Pushes& pushes, Real rounder) {
  const Triple on_j = load_run(pushes.on_j).vector;
  const auto own = [](const Force* torques) HWY_ATTR { return Rough ? load_run(torques).vector : all(Vec{}); };
  store_rounded(own(pushes.torque_on_i) - cross(batch.arm_i, on_j), rounder, pushes.torque_on_i);
  store_rounded(own(pushes.torque_on_j) + cross(batch.arm_j, on_j), rounder, pushes.torque_on_j);
  return on_j;
}

/// The second pass.
template <class Model>
HWY_NOINLINE void push_spheres_under(const Space& space, const ForceRule& rule, ContactList<SpherePair>& contacts,
                                     const ManifoldSums* manifolds, SphereBatch* placed, PairResults& results,
                                     ContactTally& tally) {
  const Pushes pushes = room_for_pushes();
  const Real rounder = all(rule.grids.is_folded() ? 0 : rule.grids.torque_rounder);
  const Batches<SpherePair> keys(contacts.keys());
  Group<Model> group({rule.laws, rule.sums_energy}, rule, tally);
  GroupPairs<Group<Model>::size> pairs;
  ContactSum<!Model::is_plain> virial(tally.virial, rule.grids);

  for (std::size_t first = 0; first < contacts.size(); first += group.size) {
    const std::size_t batches = group.open(contacts, first);
    pairs.take(std::span(&contacts[first], group.count()));
    SphereBatch* const some = placed + first / lanes;
    for (std::size_t index = 0; index < batches; ++index) {
      SphereBatch& batch = some[index];
      results.fetcher.go_on();
      batch.mobility = mobility_of(batch, keys.from(first + index * lanes), manifolds);
      if (space.periods.slide)
        batch.velocity = batch.velocity + flow_over(space.periods.flow, offset_of_image(space, pairs.batch(index)));
      locate(group.model(), batch.spheres, group.batches[index]);
    }
    for (std::size_t index = 0; index < batches; ++index) prepare(group, index, space, pairs.batch(index), some[index]);
    group.resolve(pushes, results.reports != nullptr ? results.reports + first : nullptr, results.fetcher);
    results.ended = list_bits(group.ended(), first, results.ended);
    for (std::size_t index = 0; index < batches; ++index) {
      const Triple on_j = move_to_parents<Model::is_rough>(some[index], pushes.from(index * lanes), rounder);
      if (space.periods.has_volume) virial.add(group.batches[index].valid, dot(on_j, some[index].centres));
    }
    if (results.box != nullptr) tally_pairs(space, pairs.all(), pushes.on_j, *results.box);
    hand_out<true>(pairs, pushes, results);
  }
  group.close();
  virial.finish();
}

template <Needs Needed>
HWY_INLINE auto* sphere_kernel(const Laws& laws) {
  return are_full(laws) ? &push_spheres_under<Model<Needed, Scope::full>>
                        : &push_spheres_under<Model<Needed, Scope::general>>;
}

void push_spheres(const Space& space, const ForceRule& rule, ContactList<SpherePair>& contacts, std::size_t known,
                  SphereRoom& room, PairResults& results, ContactTally& tally) {
  make_room(room.kept, (contacts.size() / lanes + 1) * sizeof(SphereBatch) / sizeof(HistoryLanes));
  auto* const placed = reinterpret_cast<SphereBatch*>(room.kept.data());
  place_spheres(results.particles, space, rule, contacts.keys(), known, room.manifolds.data(), placed);
  const Laws& laws = rule.laws;
  const auto kernel = !laws.is_rough             ? sphere_kernel<Needs::motion>(laws)
                      : are_plain(rule, results) ? &push_spheres_under<Model<Needs::spin, Scope::plain>>
                                                 : sphere_kernel<Needs::spin>(laws);
  kernel(space, rule, contacts, room.manifolds.data(), placed, results, tally);
}

}  // namespace
}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::soft {

HWY_EXPORT(find_touching_spheres);
HWY_EXPORT(push_spheres);

std::size_t find_touching_spheres(const Particles& particles, const Periods& periods, std::span<const SpherePair> pairs,
                                  Index* found) {
  return HWY_DYNAMIC_DISPATCH(find_touching_spheres)(particles, periods, pairs, found);
}

void push_spheres(const Space& space, const ForceRule& rule, ContactList<SpherePair>& contacts, std::size_t known,
                  SphereRoom& room, PairResults& results, ContactTally& tally) {
  HWY_DYNAMIC_DISPATCH(push_spheres)(space, rule, contacts, known, room, results, tally);
}

}  // namespace carom::soft
#endif
