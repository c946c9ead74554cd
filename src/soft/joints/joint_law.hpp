#pragma once

#include <array>

#include "geometry/box.hpp"
#include "soft/bodies/particles.hpp"

// A joint is a spring as stiff as a contact, beside a dashpot. docs/soft-contacts.md has the laws.
//
// Each dashpot is driven by the change of its spring's strain in the last step. Rigid motion thus costs nothing.

namespace carom::soft {

/// The time since forces were last found, and what turns a change in that time into a rate.
struct Lapse {
  double length = 0;
  double rate = 0;

  Lapse() = default;
  /// In a sliver of the `usual` step, a change would be all rounding.
  Lapse(double last_step, double usual)
      : length(last_step), rate(last_step > 0 ? 1 / std::max(last_step, 1e-6 * usual) : 0) {}
};

/// One side of a joint: a body, or a point that is fixed in space or on a wall.
struct JointEnd {
  Vec position;
  Vec spin;  ///< half a step old
  double inverse_mass = 0;
  double inverse_inertia = 0;
  double radius = 0;

  static JointEnd in_slot(const Particles& particles, Index slot) {
    return {particles.place[slot].position, particles.spin_of(slot), particles.motion[slot].inverse_mass,
            particles.turns() ? particles.spin[slot].inverse_mass : 0, particles.place[slot].radius};
  }
  /// How readily it gives way to a force whose lever has this squared length.
  [[nodiscard]] double mobility(double lever_squared) const { return inverse_mass + lever_squared * inverse_inertia; }
};

/// What a joint remembers, as it was when forces were last found.
struct Strain {
  Arms arms;
  Vec span;
  Vec twist;
  Vec damping;  ///< the dashpots' force and torque on `from`
  Vec twist_damping;

  [[nodiscard]] std::array<Vec*, 6> parts() { return {&arms.from, &arms.to, &span, &twist, &damping, &twist_damping}; }
};

struct JointWrench {
  Vec force;  ///< on `to`; `from` feels the opposite
  Vec torque_on_from;
  Vec torque_on_to;
  double stretch = 0;
  double energy = 0;
  double loss = 0;  ///< over the last step
  Vec move = {};    ///< by how much the strain changed in that
};

/// The two sides in one step.
struct JointEnds {
  JointEnd from;
  JointEnd to;
  double stiffness = 0;

  /// That of a contact between them. A side that is no body has no radius.
  void take_stiffness(const Laws& laws, const ContactLaw& law) {
    const double radius = from.radius > 0 ? from.radius * to.radius / (from.radius + to.radius) : to.radius;
    stiffness = laws.joint_stiffness(law, radius);
  }
  [[nodiscard]] double smaller_radius() const { return from.radius > 0 ? std::min(from.radius, to.radius) : to.radius; }
  /// A weld resists twist as if its spring acted at this distance: the smaller radius, and any gap that it bridges.
  [[nodiscard]] double weld_lever(const Arms& arms) const;
};

/// `v` turned about the direction of `angle`, by its size, which is small.
Vec turned(const Vec& v, const Vec& angle);

/// gamma = 2 sqrt(k m), at which a spring does not swing back.
inline double critical_damping(double stiffness, double mobility) {
  return mobility > 0 ? 2 * std::sqrt(stiffness / mobility) : 0;
}

/// The damping ratio of a pin or a weld across the line of its bodies. More would call for a shorter step in a crowd.
constexpr double damping_across = 0.5;

// Each of these brings the strain up to date.

/// A rod or a rope.
JointWrench keep_length(const JointElement& joint, const JointEnds& ends, const Box& box, const Lapse& lapse,
                        Strain& strain);
/// A pin or a weld.
JointWrench keep_together(JointKind kind, const JointEnds& ends, const Box& box, const Lapse& lapse, Strain& strain);

double weld_energy(const JointEnds& ends, const Strain& strain);

}  // namespace carom::soft
