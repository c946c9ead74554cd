#include "soft/joints/joint_law.hpp"

#include <algorithm>
#include <utility>

namespace carom::soft {
namespace {

/// Turns the arms with their bodies, and finds the span between them. Returns the last one.
Vec follow_fastenings(const JointEnds& ends, const Box& box, const Lapse& lapse, Strain& strain) {
  Arms& arms = strain.arms;
  arms = {turned(arms.from, lapse.length * ends.from.spin), turned(arms.to, lapse.length * ends.to.spin)};
  const Vec within_box = (ends.to.position - ends.from.position) + (arms.to - arms.from);
  return std::exchange(strain.span, within_box + box.periods_in(strain.span - within_box));
}

double mobility_along(const Vec& axis, const JointEnds& ends, const Arms& arms) {
  return ends.from.mobility(squared(cross(arms.from, axis))) + ends.to.mobility(squared(cross(arms.to, axis)));
}

/// Remembers a dashpot's force. Returns what it took as its ends moved by `move`, by the trapezoidal rule.
double take_up(Vec& remembered, const Vec& dashpot, const Vec& move) {
  return dot(std::exchange(remembered, dashpot) + dashpot, move) / 2;
}

}  // namespace

/// Cayley's form, which keeps the length. Its half angle stands for its own tangent.
Vec turned(const Vec& v, const Vec& angle) {
  const Vec half = (0.5 + squared(angle) / 24) * angle;
  const Vec aside = cross(half, v);
  return v + 2 / (1 + squared(half)) * (aside + cross(half, aside));
}

double JointEnds::weld_lever(const Arms& arms) const {
  const double gap = norm(arms.from) + norm(arms.to) - (from.radius + to.radius);
  return smaller_radius() + std::max(gap, 0.0);
}

/// T = k stretch + gamma d(stretch)/dt. A rope's dashpot also holds back its recoil, so it does not bounce.
JointWrench keep_length(const JointElement& joint, const JointEnds& ends, const Box& box, const Lapse& lapse,
                        Strain& strain) {
  const auto stretch_at = [&](double extent) {
    return joint.kind == JointKind::rope ? std::max(extent - joint.length, 0.0) : extent - joint.length;
  };
  const Vec earlier = follow_fastenings(ends, box, lapse, strain);
  const double extent = norm(strain.span);
  const Vec axis = extent > 0 ? strain.span / extent : Vec{};
  const double stretch = stretch_at(extent);
  const double gamma = critical_damping(ends.stiffness, mobility_along(axis, ends, strain.arms));
  const Vec damping = gamma * (stretch - stretch_at(norm(earlier))) * lapse.rate * axis;
  const Vec pull = ends.stiffness * stretch * axis + damping;
  return {-pull,
          cross(strain.arms.from, pull),
          cross(pull, strain.arms.to),
          std::abs(stretch),
          ends.stiffness * squared(stretch) / 2,
          take_up(strain.damping, damping, strain.span - earlier),
          (extent - norm(earlier)) * axis};
}

/// F = k span + gamma d(span)/dt, and for a weld M = (k twist + gamma d(twist)/dt) lever^2.
JointWrench keep_together(JointKind kind, const JointEnds& ends, const Box& box, const Lapse& lapse, Strain& strain) {
  const auto& [from, to, stiffness] = ends;
  const Vec earlier = follow_fastenings(ends, box, lapse, strain);
  const Arms& arms = strain.arms;
  const Vec& span = strain.span;

  // The span's change is taken in axes that turn mostly with the heavier side. The force then acts on both at one
  // point, which keeps angular momentum.
  const double share =
      from.inverse_inertia > 0 ? from.inverse_inertia / (from.inverse_inertia + to.inverse_inertia) : 0;
  const Vec axes_turn = lapse.length * ((1 - share) * from.spin + share * to.spin);
  const Vec move = span - earlier - 0.5 * cross(axes_turn, span + earlier);

  const double lever_squared = kind == JointKind::weld ? squared(ends.weld_lever(arms)) : 0;
  const double mobility =
      from.mobility(squared(arms.from) + lever_squared) + to.mobility(squared(arms.to) + lever_squared);
  const double gamma = damping_across * critical_damping(stiffness, mobility);
  const Vec line = arms.from - arms.to;
  Vec resisted = gamma * move;
  if (squared(line) > 0) {
    const Vec axis = unit(line);
    resisted += (critical_damping(stiffness, mobility_along(axis, ends, arms)) - gamma) * dot(move, axis) * axis;
  }
  const Vec damping = lapse.rate * resisted;
  const Vec pull = stiffness * span + damping;
  JointWrench load{-pull,
                   cross(arms.from + (1 - share) * span, pull),
                   cross(pull, arms.to - share * span),
                   norm(span),
                   stiffness * squared(span) / 2,
                   take_up(strain.damping, damping, move),
                   move};
  if (kind != JointKind::weld) return load;

  const Vec turn = lapse.length * (to.spin - from.spin);
  strain.twist = turned(strain.twist + 0.5 * turn, 0.5 * lapse.length * (from.spin + to.spin)) + 0.5 * turn;
  const Vec twist_damping = gamma * lever_squared * lapse.rate * turn;
  const Vec moment = stiffness * lever_squared * strain.twist + twist_damping;
  load.torque_on_from += moment;
  load.torque_on_to -= moment;
  load.energy += stiffness * lever_squared * squared(strain.twist) / 2;
  load.loss += take_up(strain.twist_damping, twist_damping, turn);
  return load;
}

double weld_energy(const JointEnds& ends, const Strain& strain) {
  return ends.stiffness * (squared(strain.span) + squared(ends.weld_lever(strain.arms) * strain.twist)) / 2;
}

}  // namespace carom::soft
