#pragma once

#include <span>
#include <vector>

#include "hard/impact/impact_log.hpp"
#include "math/complementarity.hpp"

namespace carom::hard {

/// Decides, in two and three dimensions, which flat walls a body rests on, and whether it slides or rolls there.
class ActiveSetSolver {
 public:
  /// `contacts` are those of one halted body, which `is_alone` if it touches no other. Gives the body its resting
  /// contact or none, stops what little it moved toward or from those walls, and marks the contacts that can last, now
  /// or once their bounces have died away.
  void land(Trajectories& trajectories, ImpactLog& log, std::span<Contact> contacts, bool is_alone, const Precise& now);

 private:
  struct Pressed {
    Contact* contact;
    double force;
  };

  void find_pressed(const Load& load, int dimensions);
  [[nodiscard]] RestingContact rest_on_pressed(const Trajectories& trajectories) const;
  [[nodiscard]] Contact* still_bouncing(const Trajectories& trajectories, const RestingContact& rest,
                                        bool has_room) const;
  void set_down(Trajectories& trajectories, ImpactLog& log, const RestingContact& rest) const;

  Complementarity solver_;
  std::vector<Contact*> flats_;
  std::vector<double> wanted_;
  std::vector<Pressed> pressed_;
};

}  // namespace carom::hard
