#pragma once

#include "world/contact_rules.hpp"

namespace carom::soft {

/// What a contact remembers of its liquid bridge.
namespace bridge {
constexpr double absent = 0;
constexpr double stretched = -1;  ///< it alone joins the surfaces, which do not count as touching
constexpr double closed = 1;
constexpr double just_closed = 2;  ///< it was stretched in the step before, so this is another collision

// It pulls with its force at touch, over 1 + `linear` S + `quadratic` S^2 (Willett and others 2000).
constexpr double linear = 2.1;
constexpr double quadratic = 10;
}  // namespace bridge

/// How two surfaces meet.
struct Encounter {
  double overlap = 0;    ///< below 0 across a gap
  double radius = 0;     ///< R*
  double per_radii = 0;  ///< 1 / (r1 + r2), which is 0 at a wall
};

/// The pulls between two materials, as everything but the kernels sees them. Those have them in lanes, in
/// `cohesion-inl.hpp`, and load this as two records. A `stiffness` is the ContactLaw's, and a `radius` is R*.
struct alignas(32) Cohesion {
  /// JKR: a patch of radius a has the overlap a^2 / R* - this x sqrt(a).
  double neck = 0;
  double density = 0;       ///< simplified JKR: the energy is minus this x the volume of the overlap
  double bridge_pull = 0;   ///< at touch, over R*
  double bridge_decay = 0;  ///< S is this x the gap x sqrt(R*)

  double rupture_gap = 0;
  double twisting_friction = 0;  ///< no pull, but as seldom used, and so left to the same kernels

  Cohesion() = default;
  explicit Cohesion(const ContactRule& rule);

  /// Whether a neck is stable across a gap.
  [[nodiscard]] bool neck_spans(double gap, double radius) const {
    return gap * gap * gap < 27.0 / 256 * (neck * neck) * (neck * neck) * radius;
  }
  /// The widest gap across which anything pulls.
  [[nodiscard]] double range(double radius) const;
  /// The most that a neck and a bridge pull.
  [[nodiscard]] double pull_off(double stiffness, double radius) const;
  /// The overlap of a plain Hertz contact whose patch is as wide as these pulls can make it.
  [[nodiscard]] double hertz_overlap(double stiffness, double radius) const;
  /// How fast the pull of a bridge falls with the gap, at most.
  [[nodiscard]] double bridge_stiffness(double radius) const;

  /// What each adds to the energy of the plain spring.
  [[nodiscard]] double neck_energy(double stiffness, const Encounter& at) const;
  [[nodiscard]] double overlap_energy(const Encounter& at) const;
  [[nodiscard]] double bridge_energy(const Encounter& at) const;
};

}  // namespace carom::soft
