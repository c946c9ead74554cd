#pragma once

#include <array>
#include <optional>
#include <vector>

#include "carom/timeline.hpp"

// The numbers that a teacher would put on the board.

namespace carom {

struct CentreOfMass {
  Vec position;
  Vec velocity;
};

/// Of the bodies that are not fixed.
CentreOfMass centre_of_mass(const Simulation& simulation);

bool are_of_one_pair(const Event& one, const Event& other);

/// One collision, worked through along the line of centres; on a track, along x. Pairs are for a, then b.
struct Working {
  Vec axis;  ///< the rest are components along it
  std::array<double, 2> before{};
  std::array<double, 2> after{};
  std::array<double, 2> push{};   ///< the impulse of this contact
  std::array<double, 2> other{};  ///< and that of all else meanwhile
  double v_cm = 0;
  double reduced_mass = 0;
  double restitution = 0;  ///< as delivered
  double momentum_before = 0;
  double momentum_after = 0;
  bool is_isolated = false;  ///< no third thing took part, so the two-body formulas hold to six digits
};

Working work_through(const Event& event, int dimensions);

/// One collision of a shape, worked through at its point of contact. Components are along the event's normal n, and t
/// is n turned a quarter anticlockwise.
struct Leverage {
  struct Side {
    double lever = 0;           ///< arm x n
    double friction_lever = 0;  ///< arm x t
    double point_before = 0;    ///< the velocity of its point of contact
    double point_after = 0;
    double other_angular = 0;  ///< the angular impulse of all else meanwhile, about its centre of mass
  };

  std::array<Side, 2> sides{};
  double closing = 0;        ///< of the two points, before
  double restitution = 0;    ///< their parting speed over that, as delivered; 0 if they were not closing
  double inverse_mass = 0;   ///< how much a unit impulse along n slows their closing
  double coupling = 0;       ///< and how much one along t does
  double impulse = 0;        ///< what those give: the event's own, if it is isolated
  bool is_isolated = false;  ///< one impulse at one point accounts for both motions, to six digits
};

/// None if both are round, or one is a wall and the other round.
std::optional<Leverage> leverage_of(const Event& event);

/// Adds a later round of the same pair at the same instant.
void add_round(Event& hit, const Event& round);

/// The force of a soft collision against time, as {time, force}, found by running it again. Empty for a contact
/// that lasted too long to run again at once.
std::vector<std::array<double, 2>> force_profile(const Timeline& timeline, const Event& event);

/// The probes with which bisection finds a hard collision. For one that was found another way, they come from running
/// it again; empty if that fails to repeat it.
std::vector<Event::Probe> search_for(const Timeline& timeline, const Event& event);

}  // namespace carom
