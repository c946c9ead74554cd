#pragma once

#include "carom/event.hpp"
#include "soft/joints/joint_law.hpp"
#include "world/bonds.hpp"

// The law of a bond: a round Euler-Bernoulli beam, with a dashpot for each way in which it strains. docs/bonds.md has
// the formulas.
//
// Its elastic forces are the gradient of its energy however far it bends, and both ends are treated alike.

namespace carom::soft {

/// A number for each way in which a beam strains.
struct Modes {
  double stretch = 0;
  double twist = 0;
  double bend = 0;   ///< its ends turn against each other, into an arc
  double shear = 0;  ///< they turn together against its span, into an S

  friend Modes operator+(const Modes& a, const Modes& b) {
    return {a.stretch + b.stretch, a.twist + b.twist, a.bend + b.bend, a.shear + b.shear};
  }
};

/// What a bond puts on its bodies.
struct BondWrench {
  Vec force;  ///< on b; a feels the opposite
  Vec torque_on_a;
  Vec torque_on_b;
  Breakage breakage = Breakage::unbroken;  ///< the strength that its stress has passed
};

/// A bond's section and material.
class Beam {
 public:
  Beam(const BondElement& bond, const BondRule& rule);

  /// EA / L, GJ / L, EI / L and 3 EI / L.
  [[nodiscard]] const Modes& stiffness() const { return stiffness_; }
  /// How readily one of its bodies gives way to each strain. `axis` points from that end along the beam.
  [[nodiscard]] Modes mobility(const JointEnd& end, const Vec& arm, const Vec& axis) const;
  /// Of the dashpots, given the sum of both mobilities.
  [[nodiscard]] Modes damping(const Modes& mobility) const;

  /// Along the beam: see Servo.
  [[nodiscard]] double resistance(double mobility, double interval) const;

  /// Brings the strain and the dashpots up to date with the bodies. Returns what the dashpots took in that time.
  double follow(const JointEnd& a, const JointEnd& b, const Box& box, const Lapse& lapse, BondElement& bond) const;

  [[nodiscard]] BondWrench wrench(const BondElement& bond) const;
  [[nodiscard]] double energy(const BondStrain& strain) const;

 private:
  [[nodiscard]] Breakage breakage_under(double tension, double moment_squared, double shear_squared,
                                        double torsion) const;

  const BondRule& rule_;
  double length_;
  double radius_;
  double per_length_;
  Modes stiffness_;
};

}  // namespace carom::soft
