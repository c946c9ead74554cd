// What shapes and loads ask of a chosen stiffness and step.
#pragma once

#include <map>
#include <memory>

#include "soft/shapes/manifold.hpp"
#include "world/forces.hpp"

namespace carom::soft {

/// In radians. Past this a chosen step is shortened.
constexpr double widest_turn_in_step = 0.08;

/// Whether a torque can spin up a body whose angle matters.
bool is_driven_round(const World& world);

/// The bodies of a world, as the round ones that would ask as much.
class Proportions {
 public:
  explicit Proportions(const World& world);

  /// What an overlap must be small beside. For a disc it is the radius.
  [[nodiscard]] double thickness(Index body) const;
  /// The mass of a disc whose contacts are about as quick as its own: at its farthest corner, or on its most corners.
  [[nodiscard]] double quick_mass(Index body) const;
  /// Null without shapes.
  [[nodiscard]] const Profiles* profiles() const { return profiles_.get(); }

 private:
  const World& world_;
  std::unique_ptr<const Profiles> profiles_;
  std::vector<double> corners_;  ///< for each kind, the most that press together
  std::map<const Clump*, double> quickness_;
  double stacking_ = 1;  ///< the most of any clump
};

/// How fast, in radians per unit time, a shape or a thrust turns: by its spin, or once a torque has turned it round.
double quickest_turning(const World& world, const Frame& frame);

/// How deep two things that start in each other are.
struct StartOverlap {
  double depth = 0;
  bool is_through = false;  ///< too deep for a force to be found
};
/// At least one is a shape.
StartOverlap overlap_of_pair(const World& world, const Profiles& profiles, const Frame& frame, Index a, Index b);
StartOverlap overlap_with_wall(const World& world, const Profiles& profiles, const Frame& frame, Index body, Index wall,
                               double time);

}  // namespace carom::soft
