// Sliding, rolling and twisting friction, in lanes. Highway includes this once for each instruction set.
#if defined(CAROM_SOFT_FRICTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_FRICTION_INL
#undef CAROM_SOFT_FRICTION_INL
#else
#define CAROM_SOFT_FRICTION_INL
#endif

#include "soft/law/contact-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

/// How a contact's plane has turned in the last step.
struct Turning {
  Triple normal;
  Triple midway;  ///< the normal half a step ago, which is how old velocities and spins are
  Real twist;     ///< the angle about the normal

  /// The part of a vector that lay across the midway normal, in the present plane. To take spins across the present
  /// normal instead would make a twisting contact seem to creep.
  [[nodiscard]] HWY_INLINE Triple flatten(const Triple& v) const { return v - dot(v, normal) * midway; }

  /// Carries a vector in the old plane into the new one, keeping its length to third order in the angles.
  [[nodiscard]] HWY_INLINE Triple carry(const Triple& old) const {
    const Triple tilted = flatten(old);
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
  Real impedance;     ///< the force that both gain in a step, for each unit of speed
  Real spring_share;  ///< of a sudden change of force; the rest is the dashpot's
  Real earlier_compliance;
};

/// The surfaces have closed by no more than `closable` since they met.
template <class Model>
HWY_INLINE Shear shear_of(const Model& model, const LaneLaw& law, const ContactKinematics& at,
                          const Coefficients& coefficients, Real closable, const Interval& step,
                          const LaneHistory& history) {
  const Real stiffness = law.tangential_stiffness * Model::factor(coefficients.scale);
  const Real gamma = law.tangential_damping_share * coefficients.gamma;
  const Real stretch = stiffness * step.length;
  Shear shear{stiffness, law.tangential_compliance, stretch + gamma,
              hn::IfThenElse(gamma > all(0), stretch / (stretch + gamma), all(1)), law.tangential_compliance};
  if (model.stiffness_varies()) {
    shear.compliance = shear.compliance / coefficients.scale;
    shear.earlier_compliance = history.number(history::compliance);
  }
  if (model.stiffness_varies() || model.resists_rolling()) history.set(history::compliance, shear.compliance);

  // A new contact has touched for only a share of the step.
  const Real closed = at.closing_speed * step.length;
  if (const Mask is_new = hn::And(at.touching, closed > closable); HWY_UNLIKELY(!hn::AllFalse(tag, is_new))) {
    shear.impedance = shear.impedance * hn::IfThenElse(is_new, at.overlap / closed, all(1));
  }
  return shear;
}

HWY_INLINE Real inner(const Triple& a, const Triple& b) { return dot(a, b); }
HWY_INLINE Real inner(Real a, Real b) { return a * b; }

/// A spring and a dashpot side by side, which pull on a slider that gives way at a limit. This is friction when it is
/// driven by the slip, rolling resistance when by the roll, and twisting friction when by the spin about the normal.
template <class Value>
struct FrictionElement {
  Value kept;       ///< the spring's force before this step's motion
  Value sticking;   ///< and after it, with the dashpot's, if the slider holds
  Real held;        ///< the share of that which the limit allows
  Real twice_loss;  ///< to a change of stiffness
};

template <class Model, class Value>
HWY_INLINE void drive(const Model& model, const Shear& shear, const Interval& step, const Value& rate, Real limit,
                      const Value& old, FrictionElement<Value>& element) {
  if (model.stiffness_varies()) {
    // A patch that shrinks lets go of its rim, and one that grows takes up its new rim unstrained (Thornton, Cummins
    // and Cleary 2011). Neither can add energy.
    const Real share = hn::Min(shear.stiffness * shear.earlier_compliance, all(1));
    element.twice_loss = inner(old, old) * (shear.earlier_compliance - share * share * shear.compliance) +
                         inner(rate, old) * (step.length * (all(1) - share));
    element.kept = share * old;
  } else {
    element.kept = old;
  }
  element.sticking = element.kept + shear.impedance * rate;

  // Coulomb's limit.
  const Real size_squared = inner(element.sticking, element.sticking);
  element.held = hn::IfThenElse(size_squared > limit * limit, limit / hn::Sqrt(size_squared), all(1));
}

/// The forces of a slider, on the first body.
template <class Value>
struct Hold {
  Value force;
  Value spring;
  Real twice_loss;  ///< to sliding, over the last step
};

template <class Model, class Value>
HWY_INLINE Hold<Value> give_way(const Model& model, const FrictionElement<Value>& element, const Shear& shear) {
  const Value force = element.held * element.sticking;
  const Value spring = element.kept + shear.spring_share * (force - element.kept);
  const Real slide = (all(1) - element.held) * shear.spring_share * shear.compliance;  // for each unit of `sticking`
  const Real twice_loss = slide * inner(element.sticking, element.kept + spring);
  return {force, spring, model.stiffness_varies() ? twice_loss + element.twice_loss : twice_loss};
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
  Mask valid;  ///< the other lanes repeat the last contact, with a stale history
  LaneHistory history;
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
  FrictionElement<Triple> sliding;
  FrictionElement<Triple> rolling;
};

/// Finds how hard the sliders are pulled. Their limits are in proportion to `load`.
template <class Model>
HWY_INLINE void drive_friction(const Model& model, const LaneLaw& law, const Shear& shear, Real load,
                               const Interval& step, const LaneHistory& history, Batch& batch) {
  const Rubbing& rubbing = batch.rubbing;
  batch.shear.compliance = shear.compliance;
  batch.shear.spring_share = shear.spring_share;
  drive(model, shear, step, rubbing.slip, law.friction * load,
        rubbing.turning.carry(history.vector(history::sliding_spring)), batch.sliding);
  if (!model.resists_rolling()) return;
  drive(model, shear, step, rubbing.roll, law.rolling_friction * load,
        rubbing.turning.carry(history.vector(history::rolling_spring)), batch.rolling);
}

struct Energies {
  Real stored;
  Real loss;  ///< over the last step
};

/// Only the rule of summation could make a loss negative, and that belongs in the ledger's error. What is left in the
/// springs when the surfaces part is lost.
HWY_INLINE Energies energies_of(Mask touching, Real stored, Real twice_loss) {
  return {hn::IfThenElseZero(touching, stored),
          hn::Max(all(0.5) * twice_loss, all(0)) + hn::IfThenZeroElse(touching, stored)};
}

/// Spin about the normal, and what resists it.
struct Twist {
  Real rate;   ///< R* x the second body's spin, less the first's
  Real force;  ///< the torque on the first, over R*
  Energies energies;
};

template <class Model>
HWY_INLINE void resist_twist(const Model& model, const Shear& shear, Real limit, Mask touching, const Interval& step,
                             const LaneHistory& history, const HistoryLayout& layout, Twist& twist) {
  const HistoryField spring = layout.placed(history::twisting_spring);
  const HistoryField damping = layout.placed(history::twisting_damping);
  FrictionElement<Real> element{};
  drive(model, shear, step, twist.rate, limit, history.number(spring), element);
  const Hold<Real> hold = give_way(model, element, shear);
  const Real dashpot = hold.force - hold.spring;
  twist.force = hold.force;
  twist.energies = energies_of(touching, all(0.5) * hold.spring * hold.spring * shear.compliance,
                               hold.twice_loss + step.length * twist.rate * (history.number(damping) + dashpot));
  history.set(spring, hold.spring);
  history.set(damping, dashpot);
}

/// What friction does to the first body.
struct Grip {
  Triple force;
  Triple torque;      ///< against rolling and twisting
  Energies energies;  ///< in its springs, and all that the contact lost
};

template <class Model>
HWY_INLINE Grip settle_friction(const Model& model, const Interval& step, const Batch& batch) {
  const LaneHistory history = batch.history;
  const ContactKinematics& at = batch.at;
  const Triple& normal = batch.rubbing.turning.normal;
  const Hold<Triple> sliding = give_way(model, batch.sliding, batch.shear);
  const Triple dashpots = sliding.force - sliding.spring - (batch.pressing.size - batch.pressing.spring) * normal;
  const Triple velocity = batch.rubbing.slip - at.closing_speed * normal;
  Real twice_loss = sliding.twice_loss + store_dashpot(dashpots, velocity, step, history, history::sliding_damping);
  history.set(history::sliding_spring, sliding.spring);
  Real springs_squared = dot(sliding.spring, sliding.spring);
  Triple torque = all(Vec{});

  if (model.resists_rolling()) {
    const Hold<Triple> rolling = give_way(model, batch.rolling, batch.shear);
    twice_loss =
        twice_loss + rolling.twice_loss +
        store_dashpot(rolling.force - rolling.spring, batch.rubbing.roll, step, history, history::rolling_damping);
    history.set(history::rolling_spring, rolling.spring);
    springs_squared = springs_squared + dot(rolling.spring, rolling.spring);
    torque = at.radius * rolling.force;
  }

  return {sliding.force, torque,
          energies_of(at.touching, all(0.5) * springs_squared * batch.shear.compliance, twice_loss)};
}

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
