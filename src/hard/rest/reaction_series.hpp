#pragma once

#include <array>
#include <span>

#include "hard/motion/surfaces.hpp"
#include "hard/rest/resting_contact.hpp"
#include "math/polynomial.hpp"
#include "world/ledger.hpp"

namespace carom::hard {

/// The Taylor series of one body's lasting contact with flat walls, in its island's s.
class ReactionSeries {
 public:
  /// `blur` is the rounding in the other forces on the body.
  ReactionSeries(const World& world, Index body, const RestingContact& rest, const Vec& velocity, const Vec& spin,
                 double blur);

  [[nodiscard]] Index body() const { return body_; }
  [[nodiscard]] const RestingContact& rest() const { return rest_; }
  [[nodiscard]] Vec spin_at(double s) const { return {spin_[0].at(s), spin_[1].at(s), spin_[2].at(s)}; }
  /// 1 / |slip|, which bounds how long the series of a swerving body hold.
  [[nodiscard]] const Series& inverse_slip() const { return inverse_slip_; }

  /// From term k of the other forces, makes term k of the walls' forces. Returns term k of the sum of all.
  Vec extend(int k, const Vec& force, double unit);
  void finish(int terms);
  void stretch(double factor);

  /// The first s up to `end` at which a wall would pull, a slide stops, or rolling needs more than Coulomb's limit.
  [[nodiscard]] double first_change(double end) const;

  /// Books the walls' impulses and work, and friction's loss, from 0 to s.
  void book(double s, double unit, Ledger& ledger) const;
  /// The same for their angular impulses. `path` is the body's, by axis, and s is 0 at `start`.
  void book_turning(const Surfaces& surfaces, std::span<const Series> path, const Precise& start, double s, double unit,
                    Ledger& ledger) const;

 private:
  using Triple = std::array<Series, 3>;

  Vec swerving_friction(int k);

  Index body_;
  RestingContact rest_;
  double mass_;
  double radius_;
  double inertia_;
  double blur_;

  Triple normal_force_;  ///< one for each face
  Triple friction_;
  Triple slip_;
  Triple spin_;
  Triple heading_;
  Series slip_squared_;
  Series inverse_slip_;
};

}  // namespace carom::hard
