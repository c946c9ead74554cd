#pragma once

#include <cstdint>
#include <vector>

#include "hard/contact.hpp"

namespace carom::hard {

/// Keeps time moving in two and three dimensions, where bodies that come to rest on each other would otherwise collide
/// endlessly. It has two rules: a run of too-quick impacts turns elastic, and bodies that are pressed together part at
/// no less than a small speed.
class Guard {
 public:
  explicit Guard(const World& world);

  /// Takes note of an impact at `closing_speed`. True if it must be elastic.
  bool finds_too_quick(const Paths& paths, const Contact& contact, double closing_speed, const Precise& now);

  /// Call for each body of an instant, after all its impacts have been noted.
  void note_impact_time(Index body, const Precise& now) {
    if (!last_impact_.empty()) last_impact_[body] = now;
  }

  /// sqrt(2 a h) for a contact that its forces close with acceleration a; 0 for one that they do not.
  static double least_parting_speed(const Paths& paths, const Contact& contact, const Vec& relative_velocity,
                                    const Precise& now);

 private:
  double quick_height_;
  // For each body, if impacts lose energy.
  std::vector<Precise> last_impact_;
  std::vector<std::int8_t> haste_;  ///< up for each quick impact, down for each other one
};

}  // namespace carom::hard
