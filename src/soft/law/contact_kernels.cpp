#include "soft/law/contact_kernels.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/law/contact_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "soft/box/pairs-inl.hpp"
#include "soft/law/group-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {
namespace {

/// The first stage of the narrow phase for pairs. It leaves the separation in the normal, and the radii in the arms.
template <class Model>
HWY_INLINE void locate(const Model& model, const Space& space, const OffsetPair* pairs, Batch& batch) {
  const Records i = load_end<&OffsetPair::i>(space.place, pairs);
  const Records j = load_end<&OffsetPair::j>(space.place, pairs);
  Triple apart = j.vector - i.vector;
  const Real distance_squared = fold(space.periods, apart);
  const Real reach = i.scalar + j.scalar;
  batch.rubbing.turning.normal = apart;
  batch.arm_i = i.scalar;
  batch.arm_j = j.scalar;
  batch.at.touching = distance_squared < reach * reach;
  batch.distance = hn::Sqrt(distance_squared);
  batch.per_distance = hn::IfThenElseZero(distance_squared > all(0), all(1) / batch.distance);
  if (model.needs_radius()) batch.at.radius = i.scalar * j.scalar / reach;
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

/// The second: how the surfaces meet and rub.
template <class Model>
HWY_INLINE void meet(const Model& model, const Space& space, const Interval& step, const OffsetPair* pairs, Batch& batch,
                     Twist& twist) {
  ContactKinematics& at = batch.at;
  Rubbing& rubbing = batch.rubbing;
  const Triple normal = rubbing.turning.normal = batch.per_distance * rubbing.turning.normal;
  at.overlap = hn::Max(batch.arm_i + batch.arm_j - batch.distance, all(no_overlap));
  batch.smaller_radius = hn::Min(batch.arm_i, batch.arm_j);
  if constexpr (!Model::is_plain) at.weight = all(1);
  if constexpr (!Model::needs_motion) return;

  auto [velocity, inverse_mass] = load_across(space.motion, pairs);
  if (!Model::is_plain && space.periods.slide)
    velocity = velocity + flow_over(space.periods.flow, offset_of_image(space, pairs));
  at.inverse_mass = inverse_mass;
  at.closing_speed = hn::Neg(dot(velocity, normal));
  const Triple sideways = velocity + at.closing_speed * normal;
  const Real tilt = step.length * batch.per_distance;  // of the normal, for each unit of that
  if constexpr (!Model::is_rough) {
    at.earlier_closing_speed = at.closing_speed + tilt * dot(sideways, sideways);
    return;
  }

  // Both bodies are rubbed at one point, so angular momentum is kept.
  const Triple spin_i = load_end<&OffsetPair::i>(space.spin, pairs).vector;
  const Triple spin_j = load_end<&OffsetPair::j>(space.spin, pairs).vector;
  batch.arm_i = batch.arm_i - all(0.5) * at.overlap;
  batch.arm_j = batch.arm_j - all(0.5) * at.overlap;
  Turning& turning = rubbing.turning;
  turning.midway = normal - (all(0.5) * tilt) * sideways;
  turning.twist = all(0.5) * step.length * dot(spin_i + spin_j, normal);
  rubbing.slip = sideways + cross(normal, turning.flatten(batch.arm_i * spin_i + batch.arm_j * spin_j));
  if (model.resists_rolling()) rubbing.roll = at.radius * turning.flatten(spin_j - spin_i);
  if (model.resists_twisting()) twist.rate = at.radius * dot(spin_j - spin_i, turning.midway);
}

template <bool Rough, bool AllClaimed>
HWY_INLINE void hand_out(std::span<const OffsetPair> pairs, const Pushes& pushes, PairResults& results) {
  Force* const force = results.particles.force.data();
  Force* const torque = results.particles.torque.data();
  const Claim claim = results.claim;
  const std::size_t count = pairs.size();
#pragma GCC unroll 4
  for (std::size_t k = 0; k < count; ++k) {
    const Offset i = pairs[k].i;
    const Offset j = pairs[k].j;
    const Force on_j = pushes.on_j[k];
    add_record<-1>(record_at(force, i), on_j);
    if constexpr (Rough) add_record<1>(record_at(torque, i), pushes.torque_on_i[k]);
    if (AllClaimed || claim.covers(j.slot())) {
      add_record<1>(record_at(force, j), on_j);
      if constexpr (Rough) add_record<1>(record_at(torque, j), pushes.torque_on_j[k]);
    } else {
      *results.held++ = {pushes.on_j[k].sum, Rough ? pushes.torque_on_j[k].sum : Vec{}, j.slot()};
    }
  }
}

/// The same for sums of several folds.
template <bool Rough>
HWY_NOINLINE void hand_out_folded(std::span<const Pair> pairs, const Pushes& pushes, PairResults& results) {
  Particles& particles = results.particles;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [i, j] = pairs[k];
    particles.add_force(i, Force{} - pushes.on_j[k]);
    if constexpr (Rough) particles.add_torque(i, pushes.torque_on_i[k]);
    if (HWY_UNLIKELY(!results.claim.covers(j))) {
      *results.held++ = {pushes.on_j[k].sum, Rough ? pushes.torque_on_j[k].sum : Vec{}, j};
      continue;
    }
    particles.add_force(j, pushes.on_j[k]);
    if constexpr (Rough) particles.add_torque(j, pushes.torque_on_j[k]);
  }
}

/// Brings the second body of each pair into the nearest cache, a stage before it is needed.
template <class Key, class... Record>
HWY_INLINE void fetch_partners(const Key* pairs, const Record*... columns) {
  for (std::size_t lane = 0; lane < lanes; ++lane) (__builtin_prefetch(&record_at(columns, pairs[lane].j)), ...);
}

/// Fills up the last batch with copies of a pair. Returns the last slot of any.
template <std::size_t Most>
HWY_INLINE Index find_offsets(std::span<const Pair> pairs, std::array<OffsetPair, Most>& offsets) {
  Index last = 0;
  const auto convert = [&](std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
      offsets[k] = OffsetPair::of(pairs[k]);
      last = std::max(last, pairs[k].j);
    }
  };
  if (pairs.size() == Most) {
    convert(Most);  // which unrolls
  } else {
    convert(pairs.size());
    for (std::size_t k = pairs.size(); k % lanes != 0; ++k) offsets[k] = offsets[k - 1];
  }
  return last;
}

template <class Model>
HWY_NOINLINE void push_pairs_under(const Space& shared_space, const ForceRule& rule, ContactList<Pair>& contacts,
                                   PairResults& results, ContactTally& tally) {
  thread_local std::array<std::array<Force, largest_group>, 3> room;  // kept, which spares clearing it
  const Pushes pushes{room[0].data(), room[1].data(), room[2].data()};
  const Space space = shared_space;  // a copy cannot alias what is stored
  const Model model{rule.laws, rule.sums_energy, false, space.periods.has_volume};
  Group<Model> group(model, rule, tally);
  std::array<OffsetPair, Group<Model>::size> offsets;
  const Force* const force = results.particles.force.data();
  const Force* const torque = results.particles.torque.data();

  for (std::size_t first = 0; first < contacts.size(); first += group.size) {
    const std::span<const Pair> pairs(&contacts[first], std::min(group.size, contacts.size() - first));
    const Index last_slot = find_offsets(pairs, offsets);
    group.open(contacts, first, pairs.size());
    const std::size_t count = group.batch_count();
    std::uint64_t lasting = 0;
    for (std::size_t index = 0; index < count; ++index) {
      results.fetcher.go_on();
      if constexpr (Model::is_rough) fetch_partners(&offsets[index * lanes], space.motion, space.spin);
      locate(model, space, &offsets[index * lanes], group.batches[index]);
      if constexpr (!Model::is_full) lasting |= std::uint64_t{bits_of(group.batches[index].at.touching)} << index * lanes;
    }
    for (std::size_t index = 0; index < count; ++index) {
      const OffsetPair* some = &offsets[index * lanes];
      if (model.has_several_laws()) {
        group.take_laws(index, [&](std::size_t lane) -> const ContactLaw& {
          return rule.laws.between(space.contact_class[some[lane].i.slot()], space.contact_class[some[lane].j.slot()]);
        });
      }
      if constexpr (Model::is_full) measure_gap(model, group.batches[index], group.pulls[index]);
      meet(model, space, group.step(), some, group.batches[index], group.twist_of(index));
      group.weigh(index);
      if constexpr (Model::is_rough) fetch_partners(some, force, torque);
    }
    group.resolve(pushes, results.reports != nullptr ? results.reports + first : nullptr, results.fetcher);
    for (std::size_t index = 0; Model::is_full && index < count; ++index)
      lasting |= std::uint64_t{bits_of(group.pulls[index].lasts)} << index * lanes;
    results.ended = list_bits(~lasting & first_bits(pairs.size()), first, results.ended);
    if (!Model::is_plain && results.box != nullptr) tally_pairs(shared_space, Batches(pairs), pushes.on_j, *results.box);
    if (!Model::is_plain && rule.grids.is_folded()) {
      hand_out_folded<Model::is_rough>(pairs, pushes, results);
    } else if (last_slot < results.claim.end) {
      hand_out<Model::is_rough, true>({offsets.data(), pairs.size()}, pushes, results);
    } else {
      hand_out<Model::is_rough, false>({offsets.data(), pairs.size()}, pushes, results);
    }
  }
  group.close();
}

template <Needs Needed>
HWY_INLINE auto* pair_kernel(bool is_plain) {
  return is_plain ? &push_pairs_under<Model<Needed, Scope::plain>> : &push_pairs_under<Model<Needed, Scope::general>>;
}

void push_pairs(const Space& space, const ForceRule& rule, ContactList<Pair>& contacts, PairResults& results,
                ContactTally& tally) {
  const Laws& laws = rule.laws;
  if (laws.pulls() || laws.resists_twisting) {
    const auto full = laws.is_rough ? &push_pairs_under<Model<Needs::spin, Scope::full>>
                                    : &push_pairs_under<Model<Needs::motion, Scope::full>>;
    full(space, rule, contacts, results, tally);
    return;
  }
  const bool reports = results.reports != nullptr;
  const bool is_plain = are_plain(laws) && !reports && !rule.grids.is_folded() && results.box == nullptr;
  const auto kernel = laws.is_rough               ? pair_kernel<Needs::spin>(is_plain)
                      : laws.is_damped || reports ? pair_kernel<Needs::motion>(is_plain)
                                                  : pair_kernel<Needs::place>(is_plain);
  kernel(space, rule, contacts, results, tally);
}

template <class Model>
HWY_INLINE void meet_wall(const Model& model, const Interval& step, const WallKinematics* kinematics, std::size_t count,
                          Batch& batch, Pull& pull, Twist& twist) {
  const auto load = [&](Vec WallKinematics::* record) {
    return load_records([&](std::size_t lane) { return &(kinematics[std::min(lane, count - 1)].*record).x; });
  };
  const auto [normal, overlap] = load(&WallKinematics::normal);
  const auto [velocity, inverse_mass] = load(&WallKinematics::velocity);
  const auto [tilt, weight] = load(&WallKinematics::tilt);
  const auto [body_spin, radius] = load(&WallKinematics::body_spin);
  const Real closing_speed = hn::Neg(dot(velocity, normal));
  batch.at = {overlap > all(0), hn::Max(overlap, all(no_overlap)),  radius, weight, inverse_mass,
              closing_speed,    closing_speed + dot(velocity, tilt)};
  batch.smaller_radius = radius;
  batch.rubbing.turning.normal = normal;
  if constexpr (Model::is_full) {
    pull.depth = overlap;
    pull.per_radii = all(0);
    pull.is_cut = load(&WallKinematics::wall_spin).scalar > all(0);
    batch.at.touching = hn::AndNot(pull.is_cut, batch.at.touching);
  }
  if constexpr (!Model::is_rough) return;

  const Triple wall_spin = load(&WallKinematics::wall_spin).vector;
  batch.arm_i = radius - batch.at.overlap;
  batch.arm_j = all(0);
  const Turning& turning =
      batch.rubbing.turning = {normal, normal - all(0.5) * tilt, all(0.5) * step.length * dot(body_spin + wall_spin, normal)};
  batch.rubbing.slip = velocity + closing_speed * normal + cross(normal, turning.flatten(batch.arm_i * body_spin));
  if (model.resists_rolling()) batch.rubbing.roll = radius * turning.flatten(wall_spin - body_spin);
  if (model.resists_twisting()) twist.rate = radius * dot(wall_spin - body_spin, turning.midway);
}

template <class Model>
HWY_NOINLINE void push_off_walls_under(const WallKinematics* kinematics, const ForceRule& rule,
                                       ContactList<WallContact>& contacts, const Pushes& pushes, ContactReport* reports,
                                       ContactTally& tally) {
  const Model model{rule.laws, rule.sums_energy, true};
  Fetcher idle;
  Group<Model> group(model, rule, tally);
  for (std::size_t first = 0; first < contacts.size(); first += group.size) {
    const std::size_t count = std::min(group.size, contacts.size() - first);
    group.open(contacts, first, count);
    for (std::size_t k = 0; k < count; k += lanes) {
      const WallKinematics* some = kinematics + first + k;
      if (model.has_several_laws()) {
        group.take_laws(
            k / lanes, [&](std::size_t lane) -> const ContactLaw& { return *some[std::min(lane, count - k - 1)].law; });
      }
      meet_wall(model, group.step(), some, count - k, group.batches[k / lanes], group.pull_of(k / lanes),
                group.twist_of(k / lanes));
      group.weigh(k / lanes);
    }
    group.resolve({pushes.on_j + first, pushes.torque_on_i + first, pushes.torque_on_j + first},
                  reports != nullptr ? reports + first : nullptr, idle);
  }
  group.close();
}

template <Needs Needed>
HWY_INLINE auto* wall_kernel(const Laws& laws) {
  return laws.pulls() || laws.resists_twisting ? &push_off_walls_under<Model<Needed, Scope::full>>
                                               : &push_off_walls_under<Model<Needed, Scope::general>>;
}

void push_off_walls(const WallKinematics* kinematics, const ForceRule& rule, ContactList<WallContact>& contacts,
                    const Pushes& pushes, ContactReport* reports, ContactTally& tally) {
  const auto kernel = rule.laws.is_rough ? wall_kernel<Needs::spin>(rule.laws) : wall_kernel<Needs::motion>(rule.laws);
  kernel(kinematics, rule, contacts, pushes, reports, tally);
}

}  // namespace
}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::soft {

HWY_EXPORT(push_pairs);
HWY_EXPORT(push_off_walls);

void push_pairs(const Space& space, const ForceRule& rule, ContactList<Pair>& contacts, PairResults& results,
                ContactTally& tally) {
  HWY_DYNAMIC_DISPATCH(push_pairs)(space, rule, contacts, results, tally);
}

void push_off_walls(const WallKinematics* kinematics, const ForceRule& rule, ContactList<WallContact>& contacts,
                    const Pushes& pushes, ContactReport* reports, ContactTally& tally) {
  HWY_DYNAMIC_DISPATCH(push_off_walls)(kinematics, rule, contacts, pushes, reports, tally);
}

}  // namespace carom::soft
#endif
