// From how surfaces meet to their pushes and books. Highway includes this once for each instruction set.
#if defined(CAROM_SOFT_GROUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_GROUP_INL
#undef CAROM_SOFT_GROUP_INL
#else
#define CAROM_SOFT_GROUP_INL
#endif

#include "soft/law/cohesion-inl.hpp"
#include "soft/law/friction-inl.hpp"
#include "soft/law/tally-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

constexpr std::size_t largest_group = 8 * most_lanes;

/// Stores vectors rounded so that their sums are exact. A rounder of 0 leaves that to Particles.
HWY_INLINE void store_rounded(const Triple& v, Real rounder, Force* to) {
  const Triple shift{rounder, rounder, rounder};
  store_run({(v + shift) - shift, all(0)}, to);
}

HWY_NOINLINE inline void report(const Triple& normal, const ContactKinematics& at, Real force, Real loss,
                                Triple friction, Mask grips, ContactReport* reports) {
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
    reports[lane].slides = ((bits_of(grips) >> lane) & 1U) == 0;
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
  std::array<Pull, Model::is_full ? size / lanes : 1> pulls;
  std::array<Twist, Model::is_full ? size / lanes : 1> twists;

  HWY_INLINE Group(const Model& model, const ForceRule& rule, ContactTally& tally)
      : model_(model),
        rule_(rule),
        step_{all(rule.last_step), all(1 / rule.last_step)},
        only_law_(same_in_all_lanes(usual_law())),
        energy_share_(rule.sums_energy ? rule.laws.normal->energy_share() : 0),
        force_rounder_(all(rule.grids.is_folded() ? 0 : rule.grids.force_rounder)),
        torque_rounder_(all(rule.grids.is_folded() ? 0 : rule.grids.torque_rounder)),
        tally_(tally, rule.grids) {
    if constexpr (Model::is_full)
      cohesion_[0] = load_cohesion([&](std::size_t) -> const ContactLaw& { return usual_law(); });
  }

  [[nodiscard]] HWY_INLINE const Model& model() const { return model_; }
  [[nodiscard]] HWY_INLINE const Interval& step() const { return step_; }
  // Only a full kernel uses these.
  [[nodiscard]] HWY_INLINE Pull& pull_of(std::size_t index) { return pulls[Model::is_full ? index : 0]; }
  [[nodiscard]] HWY_INLINE Twist& twist_of(std::size_t index) { return twists[Model::is_full ? index : 0]; }

  /// Takes up as many contacts as it can, from number `first` on. Returns how many batches they fill.
  template <class Key>
  HWY_INLINE std::size_t open(ContactList<Key>& contacts, std::size_t first) {
    layout_ = &contacts.layout();
    count_ = std::min(size, contacts.size() - first);
    const std::size_t filled = batch_count();
    for (std::size_t index = 0; index < filled; ++index) {
      batches[index].valid = hn::FirstN(tag, lanes);
      if constexpr (Model::needs_motion)
        batches[index].history = LaneHistory(contacts.history_of(first + index * lanes));
    }
    batches[filled - 1].valid = hn::FirstN(tag, count_ - (filled - 1) * lanes);
    return filled;
  }

  [[nodiscard]] HWY_INLINE std::size_t count() const { return count_; }

  /// Where there are several.
  template <class LawOf>
  HWY_INLINE void take_laws(std::size_t index, const LawOf& law_in_lane) {
    own_laws_[index] = load_laws(law_in_lane);
    if constexpr (Model::is_full) cohesion_[index] = load_cohesion(law_in_lane);
  }

  /// Completes a batch whose kinematics are known. Under cohesion that takes its history, and so waits for `resolve`.
  HWY_INLINE void weigh(std::size_t index) {
    if constexpr (Model::is_full) return;
    Batch& batch = batches[index];
    batch.coefficients = coefficients_of(model_, law_of(index), batch.at, patch_of(model_, batch.at));
  }

  /// Finds the pushes of the batches, whose kinematics are known.
  HWY_INLINE void resolve(const Pushes& pushes, ContactReport* reports, Fetcher& fetcher) {
    if constexpr (Model::is_full) find_pulls();
    if constexpr (Model::is_rough) {
      rub(pushes, reports, fetcher);
    } else {
      press(pushes, reports);
    }
  }

  /// Once they are resolved, a bit for each contact that is over.
  [[nodiscard]] HWY_INLINE std::uint64_t ended() const {
    std::uint64_t lasting = 0;
    for (std::size_t index = batch_count(); index-- > 0;)
      lasting = lasting << lanes | bits_of(Model::is_full ? pulls[index].lasts : batches[index].at.touching);
    return ~lasting & first_bits(count_);
  }

  HWY_INLINE void close() { tally_.finish(); }

 private:
  [[nodiscard]] HWY_INLINE std::size_t batch_count() const { return (count_ + lanes - 1) / lanes; }

  [[nodiscard]] HWY_INLINE const ContactLaw& usual_law() const {
    return model_.only_law != nullptr ? *model_.only_law : rule_.laws.table[0];
  }

  [[nodiscard]] HWY_INLINE const LaneLaw& law_of(std::size_t index) const {
    return model_.has_several_laws() ? own_laws_[index] : only_law_;
  }

  [[nodiscard]] HWY_INLINE const LaneCohesion& cohesion_of(std::size_t index) const {
    return cohesion_[model_.has_several_laws() ? index : 0];
  }

  HWY_NOINLINE void find_pulls() {
    for (std::size_t index = 0; index < batch_count(); ++index) {
      Batch& batch = batches[index];
      cohere(model_, law_of(index), cohesion_of(index), step_, batch.history, *layout_, batch.at, pulls[index]);
    }
    for (std::size_t index = 0; index < batch_count(); ++index)
      batches[index].coefficients = coefficients_of(model_, law_of(index), batches[index].at, pulls[index].patch);
  }

  HWY_INLINE void find_pressing(std::size_t index) {
    Batch& batch = batches[index];
    if constexpr (Model::is_full) {
      batch.pressing = cohesive_force(model_, batch.at, batch.coefficients, step_, pulls[index]);
    } else {
      batch.pressing = normal_force(model_, law_of(index), batch.at, batch.coefficients, step_);
    }
  }

  HWY_INLINE void pull_sliders(std::size_t index) {
    Batch& batch = batches[index];
    const LaneHistory history = batch.history;
    const Real load = Model::is_full ? pulls[index].load : batch.pressing.size;
    const Real closable = Model::is_full ? pulls[index].closable : batch.at.overlap;
    const Shear shear = shear_of(model_, law_of(index), batch.at, batch.coefficients, closable, step_, history);
    drive_friction(model_, law_of(index), shear, load, step_, history, batch);
    if (!model_.resists_twisting()) return;
    resist_twist(model_, shear, cohesion_of(index).twisting_friction * load, batch.at.touching, step_, history,
                 *layout_, twists[index]);
  }

  HWY_INLINE Grip settle_sliders(std::size_t index) {
    const Batch& batch = batches[index];
    Grip grip = settle_friction(model_, step_, batch);
    if (model_.resists_twisting()) {
      const Twist& twist = twists[index];
      grip.torque = grip.torque + (batch.at.radius * twist.force) * batch.rubbing.turning.normal;
      grip.energies = {grip.energies.stored + twist.energies.stored, grip.energies.loss + twist.energies.loss};
    }
    // Surfaces that only a bridge joins will meet again unstrained.
    if (Model::is_full && model_.laws.has_bridges)
      batch.history.forget(layout_->placed(history::bridge).offset, hn::Not(batch.at.touching));
    return grip;
  }

  HWY_INLINE void book(std::size_t index, const Triple& friction, const Energies& energies, ContactReport* reports) {
    const Batch& batch = batches[index];
    const ContactKinematics& at = batch.at;
    const Pull& pull = pull_of(index);
    if (HWY_UNLIKELY(model_.sums_energy)) {
      const Real normal = Model::is_full ? pull.energy : all(energy_share_) * batch.pressing.spring * at.overlap;
      tally_.add_energy(batch.valid, normal + energies.stored);
    }
    if (model_.sums_virial) tally_.add_virial(batch.valid, batch.pressing.size * batch.distance);
    if (Model::is_rough || model_.is_damped()) tally_.add_loss(batch.valid, energies.loss);
    if constexpr (Model::is_full) tally_.add_snaps(batch.valid, pull.neck_loss, pull.bridge_loss, rule_.grids);
    const Real strength = Model::is_full ? hn::IfThenElseZero(batch.valid, pull.load) : batch.pressing.size;
    tally_.note_extremes(hn::IfThenElseZero(at.touching, at.overlap), batch.smaller_radius, strength);
    if (Model::needs_motion && !Model::is_plain && HWY_UNLIKELY(reports != nullptr)) {
      const Real loss = Model::is_full ? energies.loss + pull.neck_loss + pull.bridge_loss : energies.loss;
      const Real held = Model::is_rough ? batch.sliding.held : all(0);
      report(batch.rubbing.turning.normal, at, batch.pressing.size, loss, friction,
             hn::And(held >= all(1), law_of(index).friction > all(0)), reports + index * lanes);
    }
  }

  HWY_INLINE void press(const Pushes& pushes, ContactReport* reports) {
    for (std::size_t index = 0, count = batch_count(); index < count; ++index) {
      const Batch& batch = batches[index];
      find_pressing(index);
      const Real loss = model_.is_damped() ? normal_loss(batch.at, batch.pressing, step_, batch.history) : all(0);
      book(index, all(Vec{}), {all(0), loss}, reports);
      store_rounded(batch.pressing.size * batch.rubbing.turning.normal, force_rounder_, pushes.on_j + index * lanes);
    }
  }

  HWY_NOINLINE void rub(const Pushes pushes, ContactReport* reports, Fetcher& fetcher) {
    const std::size_t count = batch_count();
    for (std::size_t index = 0; index < count; ++index) {
      fetcher.go_on();
      find_pressing(index);
      pull_sliders(index);
    }
    for (std::size_t index = 0; index < count; ++index) {
      const Batch& batch = batches[index];
      const Triple& normal = batch.rubbing.turning.normal;
      fetcher.go_on();
      const Grip grip = settle_sliders(index);
      book(index, grip.force, grip.energies, reports);
      const Triple lever = cross(normal, grip.force);
      Triple on_i = batch.arm_i * lever;
      Triple on_j = batch.arm_j * lever;
      if (model_.resists_rolling() || model_.resists_twisting()) {
        on_i = on_i + grip.torque;
        on_j = on_j - grip.torque;
      }
      store_rounded(batch.pressing.size * normal - grip.force, force_rounder_, pushes.on_j + index * lanes);
      store_rounded(on_i, torque_rounder_, pushes.torque_on_i + index * lanes);
      store_rounded(on_j, torque_rounder_, pushes.torque_on_j + index * lanes);
    }
  }

  Model model_;
  const ForceRule& rule_;
  Interval step_;
  LaneLaw only_law_;
  double energy_share_;
  Real force_rounder_;
  Real torque_rounder_;
  LaneTally<!Model::is_plain> tally_;
  std::size_t count_ = 0;
  const HistoryLayout* layout_ = nullptr;
  std::array<LaneLaw, Model::is_plain ? 1 : size / lanes> own_laws_;
  std::array<LaneCohesion, Model::is_full ? size / lanes : 1> cohesion_;
};

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
