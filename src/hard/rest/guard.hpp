#pragma once

#include <cstdint>
#include <vector>

#include "hard/motion/contact.hpp"

namespace carom::hard {

/// Keeps time moving in two and three dimensions, where bodies that come to rest on each other would otherwise collide
/// endlessly. It has two rules: a run of too-quick impacts turns elastic, and bodies that are pressed together part at
/// no less than a small speed.
class Guard {
 public:
  enum class Pace : std::uint8_t {
    slow,
    quick,   ///< it follows too soon on the last impacts of both its bodies
    fierce,  ///< and carries far more force than any weight could explain
  };

  explicit Guard(const World& world);

  [[nodiscard]] Pace pace_of(const Trajectories& trajectories, const Contact& contact, double closing_speed,
                             const Precise& now) const;

  /// Takes note of an inelastic impact. True if it must be elastic instead.
  bool note_impact(const Trajectories& trajectories, const Contact& contact, Pace pace);

  /// Call for each body of an instant, after all its impacts have been noted.
  void note_instant(Index body, const Precise& now, bool with_flat_walls_alone) {
    if (!history_.empty())
      history_[body] = {now.value(), static_cast<float>(now - now.value()), history_[body].haste,
                        with_flat_walls_alone};
  }

  /// Whether a body's last impact was with flat walls alone. Such a body is on its way to rest, and needs no guard.
  [[nodiscard]] bool is_landing(Index body) const { return !history_.empty() && history_[body].with_flat_walls_alone; }

  /// sqrt(2 a h) for a contact that its forces close with acceleration a; 0 for one that they do not.
  static double least_parting_speed(const Trajectories& trajectories, const Contact& contact,
                                    const Vec& relative_velocity, const Precise& now);

  /// The same for the whole of the force on either side, as if the contact faced it squarely.
  static double hopping_speed(const Trajectories& trajectories, const Contact& contact, const Precise& now);

  void transfer(Archive& archive);

 private:
  struct History {
    double last_impact = -1e100;
    float last_impact_rest = 0;  ///< what a double cannot hold of that time
    std::int8_t haste = 0;       ///< up for each quick impact, down for each other one
    bool with_flat_walls_alone = false;
  };

  double quick_height_;
  bool has_moving_walls_;
  std::vector<History> history_;  ///< for each body, if impacts lose energy
};

}  // namespace carom::hard
