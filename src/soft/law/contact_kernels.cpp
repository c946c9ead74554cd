#include "soft/law/contact_kernels.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/law/contact_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "soft/law/contact-inl.hpp"
#include "soft/law/tally-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {
namespace {

/// Stands in for an overlap of 0 or less. It is far from the range in which arithmetic slows down.
constexpr double no_overlap = 0x1p-200;

constexpr std::size_t largest_group = 8 * most_lanes;

/// Stores vectors rounded so that their sums are exact. A rounder of 0 leaves that to Particles.
HWY_INLINE void store_rounded(const Triple& v, double rounder, Force* to) {
  const Triple shift = all(Vec{rounder, rounder, rounder});
  store_run({(v + shift) - shift, all(0)}, to);
}

HWY_NOINLINE void report(const Triple& normal, const ContactKinematics& at, Real force, Real loss,
                         const Triple& friction, ContactReport* reports) {
  std::array<std::array<double, lanes>, 10> columns{};
  std::size_t next = 0;
  for (const Real values :
       {normal.x, normal.y, normal.z, at.overlap, at.closing_speed, force, loss, friction.x, friction.y, friction.z}) {
    hn::StoreU(values, tag, columns[next++].data());
  }
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const auto of = [&](std::size_t column) { return columns[column][lane]; };
    reports[lane] = {{of(0), of(1), of(2)}, of(3), of(4), of(5), of(6), ((bits_of(at.touching) >> lane) & 1U) != 0};
    reports[lane].friction = {of(7), of(8), of(9)};
    reports[lane].push = reports[lane].friction - of(5) * reports[lane].normal;
  }
}

/// total += sign x term, as one vector where that fits.
template <int Sign>
HWY_INLINE void add_to(Force& total, const Force& term) {
  const hn::CappedTag<double, 4> record;
  auto* const sum = reinterpret_cast<double*>(&total);
  for (std::size_t part = 0; part < 4; part += hn::Lanes(record)) {
    const auto old = hn::Load(record, sum + part);
    const auto more = hn::Load(record, reinterpret_cast<const double*>(&term) + part);
    hn::Store(Sign > 0 ? old + more : old - more, record, sum + part);
  }
}

/// Takes a few batches of contacts, which stay in the nearest cache, through the stages that contacts with bodies and
/// with walls have in common. Each stage is a short loop that ends in its roots and divisions, so the processor can get
/// on with the next batch while it waits for them.
template <class Model>
class Group {
 public:
  static constexpr std::size_t size = Model::is_rough ? 4 * most_lanes : largest_group;

  std::array<Batch, size / lanes> batches;
  std::array<LaneLaw, Model::is_plain ? 1 : size / lanes> own_laws;  ///< if there are several

  HWY_INLINE Group(const Model& model, const ForceRule& rule, ContactTally& tally)
      : model_(model),
        rule_(rule),
        step_{all(rule.last_step), all(1 / rule.last_step)},
        only_law_(same_in_all_lanes(rule.laws.table[0])),
        energy_share_(rule.sums_energy ? rule.laws.normal->energy_share() : 0),
        force_rounder_(rule.grids.is_folded() ? 0 : rule.grids.force_rounder),
        torque_rounder_(rule.grids.is_folded() ? 0 : rule.grids.torque_rounder),
        tally_(tally, rule.grids) {}

  [[nodiscard]] HWY_INLINE const Interval& step() const { return step_; }

  /// Completes a batch whose kinematics are known.
  HWY_INLINE void weigh(std::size_t index) {
    batches[index].coefficients = coefficients_of(model_, law_of(index), batches[index].at);
  }

  /// Takes the batches to be `count` contacts, from number `first` on, and finds their pushes.
  template <class Key>
  HWY_INLINE void resolve(ContactList<Key>& contacts, std::size_t first, std::size_t count, const Pushes& pushes,
                          ContactReport* reports, Fetcher& fetcher) {
    if constexpr (Model::needs_motion) {
      for (std::size_t k = 0; k < count; k += lanes) histories_[k / lanes] = contacts.history_of(first + k);
    }
    if constexpr (Model::is_rough) {
      rub(count, pushes, reports, fetcher);
    } else {
      press(count, pushes, reports);
    }
  }

  HWY_INLINE void add_virial(std::size_t count) {
    for (std::size_t k = 0; k < count; k += lanes) {
      tally_.add_virial(hn::FirstN(tag, count - k), batches[k / lanes].pressing.size * batches[k / lanes].distance);
    }
  }

  HWY_INLINE void close() { tally_.finish(); }

 private:
  [[nodiscard]] HWY_INLINE const LaneLaw& law_of(std::size_t index) const {
    return model_.has_several_laws() ? own_laws[index] : only_law_;
  }

  HWY_INLINE void find_pressing(std::size_t index) {
    Batch& batch = batches[index];
    batch.pressing = normal_force(model_, law_of(index), batch.at, batch.coefficients, step_);
  }

  /// `k` is the number of the batch's first contact, out of `count`.
  HWY_INLINE void book(std::size_t k, std::size_t count, const Energies& energies, ContactReport* reports) {
    const Batch& batch = batches[k / lanes];
    const ContactKinematics& at = batch.at;
    const Mask valid = hn::FirstN(tag, count - k);
    if (rule_.sums_energy) {
      tally_.add_energy(valid, all(energy_share_) * batch.pressing.spring * at.overlap + energies.stored);
    }
    if (Model::is_rough || model_.is_damped()) tally_.add_loss(valid, energies.loss);
    tally_.note_extremes(valid, hn::IfThenElseZero(at.touching, at.overlap), batch.smaller_radius, batch.pressing.size);
    if (Model::needs_motion && !Model::is_plain && reports != nullptr) {
      report(batch.rubbing.turning.normal, at, batch.pressing.size, energies.loss,
             Model::is_rough ? batch.friction : all(Vec{}), reports + k);
    }
  }

  HWY_INLINE void press(std::size_t count, const Pushes& pushes, ContactReport* reports) {
    for (std::size_t k = 0; k < count; k += lanes) {
      const Batch& batch = batches[k / lanes];
      find_pressing(k / lanes);
      const Real loss = model_.is_damped()
                            ? normal_loss(batch.at, batch.pressing, step_, LaneHistory(histories_[k / lanes]))
                            : all(0);
      store_rounded(batch.pressing.size * batch.rubbing.turning.normal, force_rounder_, pushes.on_j + k);
      book(k, count, {all(0), loss}, reports);
    }
  }

  HWY_NOINLINE void rub(std::size_t count, const Pushes& pushes, ContactReport* reports, Fetcher& fetcher) {
    for (std::size_t index = 0; index * lanes < count; ++index) {
      fetcher.go_on();
      find_pressing(index);
      drive_friction(model_, law_of(index), step_, LaneHistory(histories_[index]), batches[index]);
    }
    for (std::size_t k = 0; k < count; k += lanes) {
      book(k, count, settle_friction(model_, step_, LaneHistory(histories_[k / lanes]), batches[k / lanes]), reports);
    }
    for (std::size_t k = 0; k < count; k += lanes) {
      const Batch& batch = batches[k / lanes];
      const Triple& normal = batch.rubbing.turning.normal;
      fetcher.go_on();
      const Triple lever = cross(normal, batch.friction);
      Triple on_i = batch.arm_i * lever;
      Triple on_j = batch.arm_j * lever;
      if (model_.resists_rolling()) {
        on_i = on_i + batch.rolling_torque;
        on_j = on_j - batch.rolling_torque;
      }
      store_rounded(batch.pressing.size * normal - batch.friction, force_rounder_, pushes.on_j + k);
      store_rounded(on_i, torque_rounder_, pushes.torque_on_i + k);
      store_rounded(on_j, torque_rounder_, pushes.torque_on_j + k);
    }
  }

  Model model_;
  const ForceRule& rule_;
  Interval step_;
  LaneLaw only_law_;
  double energy_share_;
  double force_rounder_;
  double torque_rounder_;
  LaneTally<!Model::is_plain> tally_;
  std::array<double*, size / lanes> histories_;
};

/// The first stage of the narrow phase for pairs. It leaves the separation in the normal, and the radii in the arms.
template <class Model>
HWY_INLINE void locate(const Model& model, const Space& space, const Pair* pairs, Batch& batch) {
  const Records i = load_end<&Pair::i>(space.place, pairs);
  const Records j = load_end<&Pair::j>(space.place, pairs);
  Triple apart = j.vector - i.vector;
  const Real distance_squared = fold(space.periods, apart);
  const Real reach = i.scalar + j.scalar;
  batch.rubbing.turning.normal = apart;
  batch.arm_i = i.scalar;
  batch.arm_j = j.scalar;
  batch.at.touching = lives_on(distance_squared, reach);
  batch.distance = hn::Sqrt(distance_squared);
  batch.per_distance = hn::IfThenElseZero(distance_squared > all(0), all(1) / batch.distance);
  if (model.needs_radius()) batch.at.radius = i.scalar * j.scalar / reach;
}

/// The second: how the surfaces meet and rub.
template <class Model>
HWY_INLINE void meet(const Model& model, const Space& space, const Interval& step, const Pair* pairs, Batch& batch) {
  ContactKinematics& at = batch.at;
  Rubbing& rubbing = batch.rubbing;
  const Triple normal = rubbing.turning.normal = batch.per_distance * rubbing.turning.normal;
  at.overlap = hn::Max(batch.arm_i + batch.arm_j - batch.distance, all(no_overlap));
  batch.smaller_radius = hn::Min(batch.arm_i, batch.arm_j);
  if constexpr (!Model::is_plain) at.weight = all(1);
  if constexpr (!Model::needs_motion) return;

  const auto [velocity, inverse_mass] = load_across(space.motion, pairs);
  at.inverse_mass = inverse_mass;
  at.closing_speed = hn::Neg(dot(velocity, normal));
  const Triple sideways = velocity + at.closing_speed * normal;
  const Triple tilt = (step.length * batch.per_distance) * sideways;
  if constexpr (!Model::is_rough) {
    at.earlier_closing_speed = at.closing_speed + dot(sideways, tilt);
    return;
  }

  // Both bodies are rubbed at one point, so angular momentum is kept.
  const Triple spin_i = load_end<&Pair::i>(space.spin, pairs).vector;
  const Triple spin_j = load_end<&Pair::j>(space.spin, pairs).vector;
  batch.arm_i = batch.arm_i - all(0.5) * at.overlap;
  batch.arm_j = batch.arm_j - all(0.5) * at.overlap;
  rubbing.turning.tilt = tilt;
  rubbing.turning.twist = all(0.5) * step.length * dot(spin_i + spin_j, normal);
  rubbing.slip = sideways + cross(normal, rubbing.turning.midway(batch.arm_i * spin_i + batch.arm_j * spin_j));
  if (model.resists_rolling()) rubbing.roll = at.radius * across(normal, rubbing.turning.midway(spin_j - spin_i));
}

template <bool Rough>
HWY_INLINE void hand_out(std::span<const Pair> pairs, const Pushes& pushes, PairResults& results) {
  Force* const force = results.particles.force.data();
  Force* const torque = results.particles.torque.data();
  const Claim claim = results.claim;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [i, j] = pairs[k];
    add_to<-1>(force[i], pushes.on_j[k]);
    if constexpr (Rough) add_to<1>(torque[i], pushes.torque_on_i[k]);
    if (HWY_UNLIKELY(!claim.covers(j))) {
      *results.held++ = {pushes.on_j[k].sum, Rough ? pushes.torque_on_j[k].sum : Vec{}, j};
      continue;
    }
    add_to<1>(force[j], pushes.on_j[k]);
    if constexpr (Rough) add_to<1>(torque[j], pushes.torque_on_j[k]);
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

template <class Model>
HWY_NOINLINE void push_pairs_under(const Space& space, const ForceRule& rule, ContactList<Pair>& contacts,
                                   PairResults& results, ContactTally& tally) {
  thread_local std::array<std::array<Force, largest_group>, 3> room;  // kept, which spares clearing it
  const Pushes pushes{room[0].data(), room[1].data(), room[2].data()};
  const Model model{rule.laws};
  Group<Model> group(model, rule, tally);

  for (std::size_t first = 0; first < contacts.size(); first += group.size) {
    const Batches<Pair> pairs({&contacts[first], std::min(group.size, contacts.size() - first)});
    for (std::size_t k = 0; k < pairs.size(); k += lanes) {
      Batch& batch = group.batches[k / lanes];
      if (Model::needs_motion && k % most_lanes == 0) contacts.fetch_history(first + k);  // for the later stages
      if (!Model::is_rough) results.fetcher.go_on();
      locate(model, space, pairs.from(k), batch);
      results.ended = list_lanes(hn::AndNot(batch.at.touching, pairs.valid_from(k)), first + k, results.ended);
    }
    for (std::size_t k = 0; k < pairs.size(); k += lanes) {
      const Pair* some = pairs.from(k);
      if (model.has_several_laws()) {
        group.own_laws[k / lanes] = load_laws([&](std::size_t lane) -> const ContactLaw& {
          return rule.laws.between(space.contact_class[some[lane].i], space.contact_class[some[lane].j]);
        });
      }
      meet(model, space, group.step(), some, group.batches[k / lanes]);
      group.weigh(k / lanes);
    }
    group.resolve(contacts, first, pairs.size(), pushes, results.reports != nullptr ? results.reports + first : nullptr,
                  results.fetcher);
    if (space.periods.length.x > 0) group.add_virial(pairs.size());
    if (!Model::is_plain && rule.grids.is_folded()) {
      hand_out_folded<Model::is_rough>({&contacts[first], pairs.size()}, pushes, results);
    } else {
      hand_out<Model::is_rough>({&contacts[first], pairs.size()}, pushes, results);
    }
  }
  group.close();
}

template <Needs Needed>
HWY_INLINE auto* pair_kernel(bool is_plain) {
  return is_plain ? &push_pairs_under<Model<Needed, true>> : &push_pairs_under<Model<Needed, false>>;
}

void push_pairs(const Space& space, const ForceRule& rule, ContactList<Pair>& contacts, PairResults& results,
                ContactTally& tally) {
  const Laws& laws = rule.laws;
  const bool reports = results.reports != nullptr;
  const bool is_plain = are_plain(laws) && !reports && !rule.grids.is_folded();
  const auto kernel = laws.is_rough               ? pair_kernel<Needs::spin>(is_plain)
                      : laws.is_damped || reports ? pair_kernel<Needs::motion>(is_plain)
                                                  : pair_kernel<Needs::place>(is_plain);
  kernel(space, rule, contacts, results, tally);
}

template <class Model>
HWY_INLINE void meet_wall(const Model& model, const Interval& step, const WallKinematics* kinematics, std::size_t count,
                          Batch& batch) {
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
  if constexpr (!Model::is_rough) return;

  const Triple wall_spin = load(&WallKinematics::wall_spin).vector;
  batch.arm_i = radius - batch.at.overlap;
  batch.arm_j = all(0);
  const Turning& turning =
      batch.rubbing.turning = {normal, tilt, all(0.5) * step.length * dot(body_spin + wall_spin, normal)};
  batch.rubbing.slip = velocity + closing_speed * normal + cross(normal, turning.midway(batch.arm_i * body_spin));
  if (model.resists_rolling()) batch.rubbing.roll = radius * across(normal, turning.midway(wall_spin - body_spin));
}

template <class Model>
HWY_NOINLINE void push_off_walls_under(const WallKinematics* kinematics, const ForceRule& rule,
                                       ContactList<WallContact>& contacts, const Pushes& pushes, ContactReport* reports,
                                       ContactTally& tally) {
  const Model model{rule.laws, true};
  Fetcher idle;
  Group<Model> group(model, rule, tally);
  for (std::size_t first = 0; first < contacts.size(); first += group.size) {
    const std::size_t count = std::min(group.size, contacts.size() - first);
    for (std::size_t k = 0; k < count; k += lanes) {
      const WallKinematics* some = kinematics + first + k;
      if (model.has_several_laws()) {
        group.own_laws[k / lanes] =
            load_laws([&](std::size_t lane) -> const ContactLaw& { return *some[std::min(lane, count - k - 1)].law; });
      }
      meet_wall(model, group.step(), some, count - k, group.batches[k / lanes]);
      group.weigh(k / lanes);
    }
    group.resolve(contacts, first, count, {pushes.on_j + first, pushes.torque_on_i + first, pushes.torque_on_j + first},
                  reports != nullptr ? reports + first : nullptr, idle);
  }
  group.close();
}

void push_off_walls(const WallKinematics* kinematics, const ForceRule& rule, ContactList<WallContact>& contacts,
                    const Pushes& pushes, ContactReport* reports, ContactTally& tally) {
  const auto kernel = rule.laws.is_rough ? &push_off_walls_under<Model<Needs::spin, false>>
                                         : &push_off_walls_under<Model<Needs::motion, false>>;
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
