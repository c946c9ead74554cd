// Necks, bridges and simplified JKR, in lanes. Highway includes this once for each instruction set.
#if defined(CAROM_SOFT_COHESION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SOFT_COHESION_INL
#undef CAROM_SOFT_COHESION_INL
#else
#define CAROM_SOFT_COHESION_INL
#endif

#include "soft/law/contact-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::soft::HWY_NAMESPACE {

/// Cohesion, in lanes.
struct LaneCohesion {
  Real neck;
  Real density;
  Real bridge_pull;
  Real bridge_decay;
  Real rupture_gap;
  Real twisting_friction;
};

template <class LawOf>
HWY_INLINE LaneCohesion load_cohesion(const LawOf& law_of) {
  const Records a = load_records([&](std::size_t lane) { return &law_of(lane).cohesion.neck; });
  const Records b = load_records([&](std::size_t lane) { return &law_of(lane).cohesion.rupture_gap; });
  return {a.vector.x, a.vector.y, a.vector.z, a.scalar, b.vector.x, b.vector.y};
}

/// What the pulls make of a batch of contacts.
struct Pull {
  // From the narrow phase.
  Real depth;      ///< the overlap, which is below 0 across a gap
  Real per_radii;  ///< see Encounter
  Mask is_cut;     ///< it ends whatever its depth, since its wall is no longer there for it

  Mask lasts;
  Real patch;
  Real spring;    ///< the force of the solids, with their neck
  Real pull_off;  ///< the most that they can pull
  Real beside;    ///< the other pulls
  Real closable;  ///< the most by which the solids can have closed since they met
  Real load;      ///< that friction acts on
  Real energy;    ///< in all of that, if the step sums it
  Real neck_loss;
  Real bridge_loss;
};

/// A force that sets in, or gives out, within a step acts for a whole step or for none. This is the share of a step
/// that it is then owed, or has had too much, when the surfaces have gone a distance `past` that point. Without it each
/// neck would make an error of first order.
HWY_INLINE Real share_owed(Real past, Real closing_speed, const Interval& step) {
  const Real travel = hn::Abs(closing_speed) * step.length;
  return hn::IfThenElseZero(hn::And(past > all(0), travel > all(0)), hn::Min(past / travel, all(1)) - all(0.5));
}

/// x^4 = b x + q, where x is the root of a neck's radius. The greater solution is the stable one.
struct NeckEquation {
  Real b;
  Real q;

  [[nodiscard]] HWY_INLINE Real upper_bound(Real radius) const {
    Real x = hn::Max(hn::Sqrt(radius), b / radius);
    for (int pass = 0; pass < 2; ++pass) x = hn::Sqrt(hn::Sqrt(b * x + hn::Max(q, all(0))));
    return x;
  }

  [[nodiscard]] HWY_INLINE Mask is_near(Real x) const {
    const Real cube = x * x * x;
    return hn::And(all(3.9) * cube > b, hn::Abs((cube - b) * x - q) < cube * x);
  }

  /// By Newton's method. Each lane stops by itself, so its bits do not depend on the others.
  [[nodiscard]] HWY_INLINE Real solved_from(Real x, Mask wanted) const {
    const auto next = [&](Real from) HWY_ATTR {
      const Real cube = from * from * from;
      return (all(3) * cube * from + q) / (all(4) * cube - b);
    };
    Real last = next(x);
    x = next(last);
    for (int pass = 0; pass < 100; ++pass) {
      wanted = hn::And(wanted, hn::Abs(x - last) > all(1e-4) * x);
      if (HWY_LIKELY(hn::AllFalse(tag, wanted))) break;
      last = x;
      x = hn::IfThenElse(wanted, next(x), x);
    }
    return x;
  }
};

HWY_INLINE Real neck_energy(Real stiffness, Real patch, Real depth, Real lift) {
  return stiffness * patch * ((all(0.4) * depth - all(0.2) * lift) * depth - all(0.225) * lift * lift);
}

/// A neck that forms loses what it holds at touch, which is below 0, and one that breaks loses what it holds then.
/// `root` is that of each patch which is still stable.
HWY_NOINLINE inline void book_necks(const LaneLaw& law, const LaneCohesion& cohesion, const ContactKinematics& at,
                                    const Interval& step, Mask changes, Mask is_stable, Real root, Pull& pull) {
  const Mask forms = at.touching;
  const NeckEquation at_limit{hn::IfThenElse(forms, all(1), all(0.25)) * cohesion.neck * at.radius, all(0)};
  const Real limit = at_limit.solved_from(at_limit.upper_bound(at.radius), changes);
  const Mask is_early = hn::AndNot(forms, is_stable);
  const Real x = hn::IfThenElse(is_early, root, limit);
  const Real lift = cohesion.neck * x;
  const Real depth = hn::IfThenElse(is_early, pull.depth, hn::IfThenZeroElse(forms, all(-0.75) * lift));
  const Real sign = hn::IfThenElse(forms, all(-1), all(1));
  const Real force = law.stiffness * x * x * (depth - all(0.5) * lift);
  const Real owed = share_owed(sign * (depth - pull.depth), at.closing_speed, step);
  pull.neck_loss = hn::IfThenElseZero(changes, sign * neck_energy(law.stiffness, x * x, depth, lift));
  pull.beside = pull.beside + hn::IfThenElseZero(changes, sign * owed * force);
}

/// JKR (Johnson, Kendall and Roberts 1971). The neck forms at touch, and counts as touching while it is stable.
template <class Model>
HWY_INLINE void join_by_neck(const Model& model, const LaneLaw& law, const LaneCohesion& cohesion, const Interval& step,
                             const LaneHistory& history, const HistoryField& field, ContactKinematics& at, Pull& pull) {
  const Real last_root = history.number(field);
  const Mask had_neck = last_root > all(0);
  const Real gap = hn::Neg(pull.depth);
  const Real neck_squared = cohesion.neck * cohesion.neck;
  const Mask spans = gap * gap * gap < all(27.0 / 256) * neck_squared * neck_squared * at.radius;
  const Mask is_stable = hn::Or(at.touching, hn::And(had_neck, spans));
  at.touching = hn::AndNot(pull.is_cut, is_stable);

  const NeckEquation equation{cohesion.neck * at.radius, pull.depth * at.radius};
  Real root = last_root;
  if (const Mask is_far = hn::AndNot(equation.is_near(root), is_stable); HWY_UNLIKELY(!hn::AllFalse(tag, is_far)))
    root = hn::IfThenElse(is_far, equation.upper_bound(at.radius), root);
  root = equation.solved_from(root, is_stable);
  const Real kept = hn::IfThenElseZero(at.touching, root);
  history.set(field, kept);

  const Real lift = cohesion.neck * kept;
  const Real patch = kept * kept;
  pull.patch = hn::IfThenElse(at.touching, patch, all(no_patch) * at.radius);
  pull.spring = law.stiffness * patch * (pull.depth - all(0.5) * lift);
  pull.pull_off = all(9.0 / 16) * law.stiffness * neck_squared * at.radius;
  pull.closable = hn::IfThenElse(had_neck, all(infinity), at.overlap);
  if (model.sums_energy) pull.energy = neck_energy(law.stiffness, patch, pull.depth, lift);
  if (model.has_walls) {
    // The facets in a fold share their pushes, and each has its own neck.
    const Real hertz = law.stiffness * hn::Sqrt(at.radius * at.overlap) * at.overlap;
    const Real more = hn::IfThenElseZero(at.touching, (at.weight - all(1)) * hertz);
    pull.spring = pull.spring + more;
    pull.energy = pull.energy + all(0.4) * more * at.overlap;
  }

  const Mask changes = hn::And(hn::Xor(had_neck, at.touching), cohesion.neck * step.length > all(0));
  if (HWY_UNLIKELY(!hn::AllFalse(tag, changes))) book_necks(law, cohesion, at, step, changes, is_stable, root, pull);
}

/// Simplified JKR. The area of the circle where the surfaces cross is the rate at which their common volume grows.
template <class Model>
HWY_INLINE void pull_by_overlap(const Model& model, const LaneCohesion& cohesion, const ContactKinematics& at,
                                Pull& pull) {
  const Real depth = hn::IfThenElseZero(at.touching, hn::Min(at.overlap, at.radius));
  const Real share = depth * pull.per_radii;
  const Real spread = all(1) / (all(1) - share);
  const Real factor = all(pi) * cohesion.density * depth * spread;
  const Real taper = all(2) - share;
  pull.beside = pull.beside + factor * spread * taper * (at.radius - all(0.25) * taper * depth);
  if (model.sums_energy)
    pull.energy = pull.energy - factor * depth * (at.radius - all(1.0 / 12) * (all(4) - share) * depth);
}

/// The integral of a bridge's pull from touch to a gap, over its pull at touch. It is an arctangent, whose angle is
/// halved until a short series serves.
HWY_NOINLINE inline Real bridge_span(Real gap, Real decay) {
  Real span = all(2) * gap / (all(2) + all(bridge::linear) * decay * gap);
  Real square = all(bridge::quadratic - bridge::linear * bridge::linear / 4) * (decay * span) * (decay * span);
  for (int halving = 0; halving < 3; ++halving) {
    const Real shrink = all(1) / (all(1) + hn::Sqrt(all(1) + square));
    square = square * shrink * shrink;
    span = all(2) * span * shrink;
  }
  Real series = all(0);
  for (int odd = 15; odd > 0; odd -= 2) series = all(1.0 / odd) - square * series;
  return span * series;
}

/// A liquid bridge forms at touch, where it holds no energy, and loses the work of stretching it when it breaks.
template <class Model>
HWY_INLINE void join_by_bridge(const Model& model, const LaneCohesion& cohesion, const ContactKinematics& at,
                               const Interval& step, const LaneHistory& history, const HistoryField& field,
                               Pull& pull) {
  const Real state = history.number(field);
  const Mask had_bridge = hn::Abs(state) > all(0);
  const Mask spans = hn::And(hn::Neg(pull.depth) < cohesion.rupture_gap, cohesion.rupture_gap > all(0));
  const Mask is_wet = hn::AndNot(pull.is_cut, hn::And(spans, hn::Or(had_bridge, at.touching)));
  const Real closed = hn::IfThenElse(state < all(0), all(bridge::just_closed), all(bridge::closed));
  history.set(field, hn::IfThenElseZero(is_wet, hn::IfThenElse(at.touching, closed, all(bridge::stretched))));
  pull.lasts = hn::Or(pull.lasts, is_wet);

  const Real gap = hn::Min(hn::Max(hn::Neg(pull.depth), all(0)), cohesion.rupture_gap);
  const Real decay = cohesion.bridge_decay * hn::Sqrt(at.radius);
  const Real s = decay * gap;
  const Real at_touch = cohesion.bridge_pull * at.radius;
  const Real force = at_touch / (all(1) + (all(bridge::linear) + all(bridge::quadratic) * s) * s);
  pull.beside = pull.beside + hn::IfThenElseZero(is_wet, force);

  const Mask changes = hn::And(hn::Xor(had_bridge, is_wet), step.length > all(0));
  if (HWY_LIKELY(!model.sums_energy && hn::AllFalse(tag, changes))) return;
  const Real energy = at_touch * (bridge_span(gap, decay) - hn::Max(pull.depth, all(0)));
  pull.energy = pull.energy + hn::IfThenElseZero(is_wet, energy);
  pull.bridge_loss = hn::IfThenElseZero(hn::AndNot(is_wet, changes), energy);
  const Real past = hn::IfThenElse(is_wet, pull.depth, hn::Neg(pull.depth) - cohesion.rupture_gap);
  const Real owed = force * share_owed(past, at.closing_speed, step);
  pull.beside = pull.beside + hn::IfThenElseZero(changes, hn::IfThenElse(is_wet, owed, hn::Neg(owed)));
}

/// Finds the elastic forces of a batch, and which of its contacts touch and which last.
template <class Model>
HWY_INLINE void cohere(const Model& model, const LaneLaw& law, const LaneCohesion& cohesion, const Interval& step,
                       const LaneHistory& history, const HistoryLayout& layout, ContactKinematics& at, Pull& pull) {
  const Laws& laws = model.laws;
  pull.beside = pull.energy = pull.neck_loss = pull.bridge_loss = all(0);
  if (laws.has_necks) {
    join_by_neck(model, law, cohesion, step, history, layout.placed(history::neck), at, pull);
  } else {
    pull.patch = patch_of(model, at);
    pull.spring = hn::IfThenElseZero(at.touching, law.stiffness * (at.weight * pull.patch) * at.overlap);
    pull.pull_off = all(0);
    pull.closable = at.overlap;
    if (model.sums_energy) pull.energy = all(laws.normal->energy_share()) * pull.spring * at.overlap;
  }
  pull.lasts = at.touching;
  if (laws.pulls_by_overlap) pull_by_overlap(model, cohesion, at, pull);
  if (laws.has_bridges) join_by_bridge(model, cohesion, at, step, history, layout.placed(history::bridge), pull);
}

/// As `normal_force`. With their dashpot the solids pull no harder than their neck can. Friction acts on their force
/// plus twice that (Thornton 1991).
template <class Model>
HWY_INLINE NormalForce cohesive_force(const Model& model, const ContactKinematics& at, const Coefficients& coefficients,
                                      const Interval& step, Pull& pull) {
  Real solids = pull.spring;
  if (model.is_damped()) {
    const Real closed = hn::Min(at.closing_speed, pull.closable * step.rate);
    solids = hn::IfThenElseZero(at.touching, hn::Max(solids + coefficients.gamma * closed, hn::Neg(pull.pull_off)));
  }
  pull.load = hn::IfThenElseZero(at.touching, hn::Max(solids + all(2) * pull.pull_off, all(0)));
  return {solids - pull.beside, pull.spring - pull.beside};
}

}  // namespace carom::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
