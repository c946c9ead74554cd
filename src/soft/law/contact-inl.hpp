// The law of a soft contact, for a contact in each lane. Highway includes this once for each instruction set.
#if defined(CAROM_SOFT_CONTACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_CONTACT_INL
#undef CAROM_SOFT_CONTACT_INL
#else
#define CAROM_SOFT_CONTACT_INL
#endif

#include "soft/bodies/lanes-inl.hpp"
#include "soft/law/contacts.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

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

 private:
  [[nodiscard]] HWY_INLINE Real load(std::size_t column) const { return hn::Load(tag, first_ + column * most_lanes); }
  HWY_INLINE void store(std::size_t column, Real value) const { hn::Store(value, tag, first_ + column * most_lanes); }

  double* first_;
};

/// How much of the bodies' state a law needs.
enum class Needs : std::uint8_t { place, motion, spin };

/// What a kernel is compiled for. A plain one serves the linear law between bodies of one material, with no rolling
/// resistance and sums of one fold. It gives the same bits as the general one, from which it only leaves out factors
/// of 1.
template <Needs Needed, bool Plain>
struct Model {
  static constexpr bool is_plain = Plain;
  static constexpr bool needs_motion = Needed != Needs::place;
  static constexpr bool is_rough = Needed == Needs::spin;

  const Laws& laws;
  bool has_walls = false;

  [[nodiscard]] HWY_INLINE bool widens() const { return !Plain && laws.widens; }
  [[nodiscard]] HWY_INLINE bool is_damped() const { return needs_motion && laws.is_damped; }
  [[nodiscard]] HWY_INLINE bool resists_rolling() const { return !Plain && is_rough && laws.resists_rolling; }
  [[nodiscard]] HWY_INLINE bool has_several_laws() const { return !Plain && laws.classes > 1; }
  [[nodiscard]] HWY_INLINE bool stiffness_varies() const { return !Plain && (has_walls || widens()); }
  [[nodiscard]] HWY_INLINE bool needs_radius() const { return widens() || resists_rolling(); }
  [[nodiscard]] static HWY_INLINE Real factor(const Real& value) { return Plain ? all(1) : value; }
};

/// Whether a kernel that is `Plain` can serve these laws.
inline bool are_plain(const Laws& laws) {
  return laws.kind == Law::linear && !laws.resists_rolling && laws.classes == 1;
}

/// Which pairs that were in contact still are. Neither law pulls, so a contact ends with its overlap.
HWY_INLINE Mask lives_on(Real distance_squared, Real radii) { return distance_squared < radii * radii; }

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
HWY_INLINE Coefficients coefficients_of(const Model& model, const LaneLaw& law, const ContactKinematics& at) {
  const Real weight = Model::factor(at.weight);
  const Real patch = model.widens() ? hn::Sqrt(at.radius * at.overlap) : all(1);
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

/// How a contact's plane has turned in the last step.
struct Turning {
  Triple normal;
  Triple tilt;  ///< the normal, less the last step's
  Real twist;   ///< the angle about the normal

  /// Velocities and spins are half a step old, so they must meet the normal of that moment. This corrects a spin such
  /// that its part across the present normal is what it was across that one. Without it a twisting contact seems to
  /// creep.
  [[nodiscard]] HWY_INLINE Triple midway(const Triple& spin) const {
    return spin + (all(0.5) * dot(spin, normal)) * tilt;
  }

  /// Carries a vector in the old plane into the new one, keeping its length to third order in the angles.
  [[nodiscard]] HWY_INLINE Triple carry(const Triple& old) const {
    const Triple tilted = old - dot(old, normal) * (normal - all(0.5) * tilt);
    return (all(1) - all(0.5) * twist * twist) * tilted + twist * cross(normal, tilted);
  }
};

/// The motion of the second surface, less that of the first.
struct Rubbing {
  Turning turning;
  Triple slip;
  Triple roll;  ///< R* x the relative spin, across the normal
};

/// The spring and dashpot in the plane of a contact.
struct Shear {
  Real stiffness;
  Real compliance;
  Real gamma;
  Real spring_share;  ///< of a sudden change of force; the rest is the dashpot's
  Real time_share;    ///< of the step, for which the surfaces have touched
  Real earlier_compliance;
};

template <class Model>
HWY_INLINE Shear shear_of(const Model& model, const LaneLaw& law, const ContactKinematics& at,
                          const Coefficients& coefficients, const Interval& step, const LaneHistory& history) {
  Shear shear{law.tangential_stiffness * Model::factor(coefficients.scale),
              law.tangential_compliance,
              law.tangential_damping_share * coefficients.gamma,
              all(1),
              all(1),
              law.tangential_compliance};
  if (model.stiffness_varies()) {
    shear.compliance = shear.compliance / coefficients.scale;
    shear.earlier_compliance = history.number(history::compliance);
  }
  if (model.stiffness_varies() || model.resists_rolling()) history.set(history::compliance, shear.compliance);

  const Real stretch = shear.stiffness * step.length;
  shear.spring_share = hn::IfThenElse(shear.gamma > all(0), stretch / (stretch + shear.gamma), all(1));
  const Real closed = at.closing_speed * step.length;
  if (const Mask is_new = hn::And(at.touching, closed > at.overlap); HWY_UNLIKELY(!hn::AllFalse(tag, is_new))) {
    shear.time_share = hn::IfThenElse(is_new, at.overlap / closed, all(1));
  }
  return shear;
}

/// A spring and a dashpot side by side, which pull on a slider that gives way at a limit. This is friction when it is
/// driven by the slip, and rolling resistance when by the roll.
struct FrictionElement {
  Triple kept;       ///< the spring's force before this step's motion
  Triple stretched;  ///< and after it, if the slider holds
  Triple sticking;   ///< with the dashpot's
  Real held;         ///< the share of that which the limit allows
  Real twice_loss;   ///< to a change of stiffness
};

template <class Model>
HWY_INLINE void drive(const Model& model, const Shear& shear, const Turning& turning, const Interval& step,
                      const Triple& rate, Real limit, const Triple& last_spring, FrictionElement& element) {
  const Triple old = turning.carry(last_spring);
  Triple kept = old;
  if (model.stiffness_varies()) {
    // A patch that shrinks lets go of its rim, and one that grows takes up its new rim unstrained (Thornton, Cummins
    // and Cleary 2011). Neither can add energy.
    kept = hn::Min(shear.stiffness * shear.earlier_compliance, all(1)) * old;
    element.twice_loss = dot(old, old) * shear.earlier_compliance - dot(kept, kept) * shear.compliance +
                         step.length * dot(rate, old - kept);
  }
  element.kept = kept;
  element.stretched = kept + (shear.stiffness * step.length * shear.time_share) * rate;
  element.sticking = element.stretched + (shear.gamma * shear.time_share) * rate;

  // Coulomb's limit.
  const Real size_squared = dot(element.sticking, element.sticking);
  element.held = hn::IfThenElse(size_squared > limit * limit, limit / hn::Sqrt(size_squared), all(1));
}

/// The forces of a slider, on the first body.
struct Hold {
  Triple force;
  Triple spring;
  Real twice_loss;  ///< to sliding, over the last step
};

template <class Model>
HWY_INLINE Hold give_way(const Model& model, const FrictionElement& element, const Shear& shear) {
  const Triple given_up = ((all(1) - element.held) * shear.spring_share) * element.sticking;
  const Triple spring = element.stretched - given_up;
  const Real twice_loss = dot(given_up, element.kept + spring) * shear.compliance;
  return {element.held * element.sticking, spring,
          model.stiffness_varies() ? twice_loss + element.twice_loss : twice_loss};
}

/// Remembers a dashpot's force. Returns twice what it took in the last step, by the trapezoidal rule.
HWY_INLINE Real store_dashpot(const Triple& dashpot, const Triple& rate, const Interval& step,
                              const LaneHistory& history, const HistoryField& field) {
  const Real twice_loss = step.length * dot(rate, history.vector(field) + dashpot);
  history.set(field, dashpot);
  return twice_loss;
}

/// A contact in each lane. The kernels fill it in by stages.
struct Batch {
  ContactKinematics at;
  Rubbing rubbing;
  Real arm_i;  ///< from each centre to the point that is rubbed
  Real arm_j;
  Real distance;
  Real per_distance;
  Real smaller_radius;
  Coefficients coefficients;
  NormalForce pressing;
  Shear shear;
  FrictionElement sliding;
  FrictionElement rolling;
  Triple friction;  ///< on the first body
  Triple rolling_torque;
};

/// Finds how hard the sliders are pulled.
template <class Model>
HWY_INLINE void drive_friction(const Model& model, const LaneLaw& law, const Interval& step, const LaneHistory& history,
                               Batch& batch) {
  const Rubbing& rubbing = batch.rubbing;
  const Shear shear = shear_of(model, law, batch.at, batch.coefficients, step, history);
  batch.shear.compliance = shear.compliance;
  batch.shear.spring_share = shear.spring_share;
  drive(model, shear, rubbing.turning, step, rubbing.slip, law.friction * batch.pressing.size,
        history.vector(history::sliding_spring), batch.sliding);
  if (!model.resists_rolling()) return;
  drive(model, shear, rubbing.turning, step, rubbing.roll, law.rolling_friction * batch.pressing.size,
        history.vector(history::rolling_spring), batch.rolling);
}

struct Energies {
  Real stored;
  Real loss;  ///< over the last step
};

/// Sets the friction and the rolling torque. Returns the energy in their springs, and all that the contact lost.
template <class Model>
HWY_INLINE Energies settle_friction(const Model& model, const Interval& step, const LaneHistory& history,
                                    Batch& batch) {
  const ContactKinematics& at = batch.at;
  const Triple& normal = batch.rubbing.turning.normal;
  const Hold sliding = give_way(model, batch.sliding, batch.shear);
  const Triple dashpots = sliding.force - sliding.spring - (batch.pressing.size - batch.pressing.spring) * normal;
  const Triple velocity = batch.rubbing.slip - at.closing_speed * normal;
  Real twice_loss = sliding.twice_loss + store_dashpot(dashpots, velocity, step, history, history::sliding_damping);
  history.set(history::sliding_spring, sliding.spring);
  Real springs_squared = dot(sliding.spring, sliding.spring);
  batch.friction = sliding.force;

  if (model.resists_rolling()) {
    const Hold rolling = give_way(model, batch.rolling, batch.shear);
    twice_loss =
        twice_loss + rolling.twice_loss +
        store_dashpot(rolling.force - rolling.spring, batch.rubbing.roll, step, history, history::rolling_damping);
    history.set(history::rolling_spring, rolling.spring);
    springs_squared = springs_squared + dot(rolling.spring, rolling.spring);
    batch.rolling_torque = at.radius * rolling.force;
  }

  // Only the rule of summation could make a loss negative, and that belongs in the ledger's error. What is left in the
  // springs when the surfaces part is lost.
  const Real stored = all(0.5) * springs_squared * batch.shear.compliance;
  return {hn::IfThenElseZero(at.touching, stored),
          hn::Max(all(0.5) * twice_loss, all(0)) + hn::IfThenZeroElse(at.touching, stored)};
}

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
