// The law of a soft contact, for a contact in each lane. Highway includes this once for each instruction set.
#if defined(CAROM_SOFT_CONTACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_CONTACT_INL
#undef CAROM_SOFT_CONTACT_INL
#else
#define CAROM_SOFT_CONTACT_INL
#endif

#include "soft/bodies/lanes-inl.hpp"
#include "soft/law/contact_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

/// These stand in for an overlap of 0 or less, and its patch as a share of the radius. They are far from the range in
/// which arithmetic slows down.
constexpr double no_overlap = 0x1p-200;
constexpr double no_patch = 0x1p-100;

/// ContactLaw, in lanes.
struct LaneLaw {
  Real stiffness;
  Real damping_per_root_mass;
  Real damping_offset;
  Real friction;
  Real tangential_stiffness;
  Real tangential_compliance;
  Real tangential_damping_share;
  Real rolling_friction;
};

template <class LawOf>
HWY_INLINE LaneLaw load_laws(const LawOf& law_of) {
  const Records a = load_records([&](std::size_t lane) { return &law_of(lane).stiffness; });
  const Records b = load_records([&](std::size_t lane) { return &law_of(lane).tangential_stiffness; });
  return {a.vector.x, a.vector.y, a.vector.z, a.scalar, b.vector.x, b.vector.y, b.vector.z, b.scalar};
}

HWY_INLINE LaneLaw same_in_all_lanes(const ContactLaw& law) {
  return {all(law.stiffness),
          all(law.damping_per_root_mass),
          all(law.damping_offset),
          all(law.friction),
          all(law.tangential_stiffness),
          all(law.tangential_compliance),
          all(law.tangential_damping_share),
          all(law.rolling_friction)};
}

/// The histories of a batch of contacts.
class LaneHistory {
 public:
  LaneHistory() = default;
  explicit HWY_INLINE LaneHistory(double* first) : first_(first) {}

  [[nodiscard]] HWY_INLINE Real number(const HistoryField& field) const { return load(field.offset); }
  [[nodiscard]] HWY_INLINE Triple vector(const HistoryField& field) const {
    return {load(field.offset), load(field.offset + 1), load(field.offset + 2)};
  }
  HWY_INLINE void set(const HistoryField& field, Real value) const { store(field.offset, value); }
  HWY_INLINE void set(const HistoryField& field, const Triple& value) const {
    store(field.offset, value.x);
    store(field.offset + 1, value.y);
    store(field.offset + 2, value.z);
  }
  /// Sets the first so many columns to zero in the chosen lanes.
  HWY_INLINE void forget(std::size_t columns, Mask chosen) const {
    for (std::size_t column = 0; column < columns; ++column) store(column, hn::IfThenZeroElse(chosen, load(column)));
  }

 private:
  [[nodiscard]] HWY_INLINE Real load(std::size_t column) const { return hn::Load(tag, first_ + column * most_lanes); }
  HWY_INLINE void store(std::size_t column, Real value) const { hn::Store(value, tag, first_ + column * most_lanes); }

  double* first_;
};

/// How much of the bodies' state a law needs.
enum class Needs : std::uint8_t { place, motion, spin };

/// A plain kernel serves the linear law between bodies of one material, with no rolling resistance and sums of one
/// fold. It gives the same bits as the general one, from which it only leaves out factors of 1 and tests for terms of
/// 0. The full one adds cohesion and twisting friction, which thus cost other scenes nothing.
enum class Scope : std::uint8_t { plain, general, full };

/// What a kernel is compiled for.
template <Needs Needed, Scope Served>
struct Model {
  static constexpr bool is_plain = Served == Scope::plain;
  static constexpr bool is_full = Served == Scope::full;
  static constexpr bool needs_motion = Needed != Needs::place;
  static constexpr bool is_rough = Needed == Needs::spin;

  const Laws& laws;
  bool sums_energy;
  bool has_walls = false;
  bool sums_virial = false;
  // The loops ask these often, so they are kept at hand.
  const ContactLaw* only_law = laws.only_law(has_walls);
  bool law_widens = laws.widens;
  bool law_is_damped = laws.is_damped;
  bool law_resists_rolling = laws.resists_rolling;
  bool law_stiffness_varies = has_walls || laws.widens;

  [[nodiscard]] HWY_INLINE bool widens() const { return !is_plain && law_widens; }
  [[nodiscard]] HWY_INLINE bool is_damped() const { return needs_motion && (is_plain || law_is_damped); }
  [[nodiscard]] HWY_INLINE bool resists_rolling() const { return !is_plain && is_rough && law_resists_rolling; }
  [[nodiscard]] HWY_INLINE bool has_several_laws() const { return !is_plain && only_law == nullptr; }
  [[nodiscard]] HWY_INLINE bool stiffness_varies() const { return !is_plain && law_stiffness_varies; }
  [[nodiscard]] HWY_INLINE bool resists_twisting() const { return is_full && is_rough && laws.resists_twisting; }
  [[nodiscard]] HWY_INLINE bool needs_radius() const { return is_full || widens() || resists_rolling(); }
  [[nodiscard]] static HWY_INLINE Real factor(const Real& value) { return is_plain ? all(1) : value; }
};

/// Whether only a full kernel can serve these laws.
inline bool are_full(const Laws& laws) { return laws.pulls() || laws.resists_twisting; }

/// Whether a plain one can serve these pairs.
inline bool are_plain(const ForceRule& rule, const PairResults& results) {
  const Laws& laws = rule.laws;
  return laws.kind == Law::linear && !are_full(laws) && !laws.resists_rolling && laws.only_law(false) != nullptr &&
         !rule.grids.is_folded() && results.reports == nullptr && results.box == nullptr;
}

/// The manifold: how two surfaces meet. A contact that has just ended is looked at once more, to close its books.
struct ContactKinematics {
  Mask touching;
  Real overlap;  ///< above 0 even so
  Real radius;   ///< R* = r1 r2 / (r1 + r2)
  Real weight;   ///< see WallTouch
  Real inverse_mass;
  Real closing_speed;
  Real earlier_closing_speed;  ///< without friction: the same velocities, along the last step's normal
};

/// The time since forces were last found, and its inverse.
struct Interval {
  Real length;
  Real rate;
};

struct Coefficients {
  Real scale;  ///< what multiplies the law's stiffnesses
  Real gamma;
};

template <class Model>
HWY_INLINE Real patch_of(const Model& model, const ContactKinematics& at) {
  return model.widens() ? hn::Sqrt(at.radius * at.overlap) : all(1);
}

template <class Model>
HWY_INLINE Coefficients coefficients_of(const Model& model, const LaneLaw& law, const ContactKinematics& at,
                                        Real patch) {
  const Real weight = Model::factor(at.weight);
  const Real scale = weight * patch;
  if (!model.is_damped()) return {scale, all(0)};
  return {scale, weight * law.damping_per_root_mass * hn::Sqrt(patch / at.inverse_mass) + law.damping_offset * scale};
}

struct NormalForce {
  Real size;
  Real spring;  ///< the part of it that is the spring's
};

/// F = k overlap + gamma closing_speed, and never below 0.
template <class Model>
HWY_INLINE NormalForce normal_force(const Model& model, const LaneLaw& law, const ContactKinematics& at,
                                    const Coefficients& coefficients, const Interval& step) {
  const Real spring = hn::IfThenElseZero(at.touching, law.stiffness * Model::factor(coefficients.scale) * at.overlap);
  if (!model.is_damped()) return {spring, spring};
  // A contact that began within the step has closed by its overlap and no more. This makes the dashpot's impulse the
  // same wherever in the step it began.
  const Real closed = hn::Min(at.closing_speed, at.overlap * step.rate);
  return {hn::IfThenElseZero(at.touching, hn::Max(spring + coefficients.gamma * closed, all(0))), spring};
}

/// What the dashpot of a contact without friction took in the last step. The trapezoidal rule is of second order, like
/// the integrator.
HWY_INLINE Real normal_loss(const ContactKinematics& at, const NormalForce& normal, const Interval& step,
                            const LaneHistory& history) {
  const Real damping = normal.size - normal.spring;
  const Real powers = history.number(history::normal_damping) * at.earlier_closing_speed + damping * at.closing_speed;
  history.set(history::normal_damping, damping);
  return all(0.5) * step.length * powers;
}

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
