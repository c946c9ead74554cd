#include "soft/law/contact_kernels.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/law/contact_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "soft/box/pairs-inl.hpp"
#include "soft/law/hand_out-inl.hpp"
#include "soft/law/meeting-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {
namespace {

/// The motion of a batch of pairs of round bodies.
template <class Model>
struct BodySides {
  const Space& space;
  const OffsetPair* pairs;

  /// The second's velocity less the first's, and the sum of their inverse masses.
  [[nodiscard]] HWY_INLINE Records motion() const {
    const Records across = load_across(space.motion, pairs);
    if (Model::is_plain || !space.periods.slide) return across;
    return {across.vector + flow_over(space.periods.flow, offset_of_image(space, pairs)), across.scalar};
  }
  [[nodiscard]] HWY_INLINE Triple spin_i() const { return load_end<&OffsetPair::i>(space.spin, pairs).vector; }
  [[nodiscard]] HWY_INLINE Triple spin_j() const { return load_end<&OffsetPair::j>(space.spin, pairs).vector; }
};

HWY_INLINE Separation separation_of_bodies(const Space& space, const OffsetPair* pairs) {
  const Records i = load_end<&OffsetPair::i>(space.place, pairs);
  const Records j = load_end<&OffsetPair::j>(space.place, pairs);
  Triple apart = j.vector - i.vector;
  const Real distance_squared = fold(space.periods, apart);
  return separation_of(apart, distance_squared, i.scalar, j.scalar);
}

template <class Model>
HWY_NOINLINE void push_pairs_under(const Space& shared_space, const ForceRule& rule, ContactList<Pair>& contacts,
                                   PairResults& results, ContactTally& tally) {
  const Space space = shared_space;  // a copy cannot alias what is stored
  const Force* const force = results.particles.force.data();
  const Force* const torque = results.particles.torque.data();
  const Pushes pushes = room_for_pushes();
  Group<Model> group({rule.laws, rule.sums_energy, false, space.periods.has_volume}, rule, tally);
  GroupPairs<Group<Model>::size> pairs;

  for (std::size_t first = 0; first < contacts.size(); first += group.size) {
    const std::size_t batches = group.open(contacts, first);
    pairs.take(std::span(&contacts[first], group.count()));
    for (std::size_t index = 0; index < batches; ++index) {
      results.fetcher.go_on();
      if constexpr (Model::is_rough) fetch_partners(pairs.batch(index), space.motion, space.spin);
      locate(group.model(), separation_of_bodies(space, pairs.batch(index)), group.batches[index]);
    }
    for (std::size_t index = 0; index < batches; ++index) {
      prepare(group, index, space, pairs.batch(index), BodySides<Model>{space, pairs.batch(index)});
      if constexpr (Model::is_rough) fetch_partners(pairs.batch(index), force, torque);
    }
    group.resolve(pushes, results.reports != nullptr ? results.reports + first : nullptr, results.fetcher);
    results.ended = list_bits(group.ended(), first, results.ended);
    if (!Model::is_plain && results.box != nullptr) tally_pairs(shared_space, pairs.all(), pushes.on_j, *results.box);
    hand_out<Model::is_rough>(pairs, pushes, results);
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
  if (are_full(laws)) {
    const auto full = laws.is_rough ? &push_pairs_under<Model<Needs::spin, Scope::full>>
                                    : &push_pairs_under<Model<Needs::motion, Scope::full>>;
    full(space, rule, contacts, results, tally);
    return;
  }
  const bool is_plain = are_plain(rule, results);
  const auto kernel = laws.is_rough                                  ? pair_kernel<Needs::spin>(is_plain)
                      : laws.is_damped || results.reports != nullptr ? pair_kernel<Needs::motion>(is_plain)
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
  const Turning& turning = batch.rubbing.turning = {normal, normal - all(0.5) * tilt,
                                                    all(0.5) * step.length * dot(body_spin + wall_spin, normal)};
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
    group.open(contacts, first);
    const std::size_t count = group.count();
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
    group.resolve(pushes.from(first), reports != nullptr ? reports + first : nullptr, idle);
  }
  group.close();
}

template <Needs Needed>
HWY_INLINE auto* wall_kernel(const Laws& laws) {
  return are_full(laws) ? &push_off_walls_under<Model<Needed, Scope::full>>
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
