#pragma once

#include "world/world.hpp"

namespace carom::soft {

/// What the lists cost, counted in tests of one pair.
struct ListCosts {
  double sorting = 0;    ///< the part of a rebuild that no skin changes
  double searching = 0;  ///< the rest of it
  double sifting = 0;    ///< one pass over the outer list
  double checking = 0;   ///< one pass over the inner list, which every step makes
};

/// Chooses how far the lists look. A thick skin lasts longer and costs more while it does, so each is set where the two
/// costs balance. They are counted and not timed, so a run always does the same work.
class Skins {
 public:
  explicit Skins(const World& world);

  [[nodiscard]] double outer() const { return outer_; }

  /// The skin for the next inner list, given the last, if gaps can close by `closing` in a step.
  [[nodiscard]] double inner_after(double last, double closing, const ListCosts& costs) const;

  /// Sets the outer skin for a new list. The last was sifted so many times, and may have been given up early.
  void renew_outer(const ListCosts& costs, int sifts, bool was_worn_out);
  /// Thins it to this, or as far as it goes.
  void limit_outer(double most);

 private:
  int dimensions_;
  double bodies_;
  double diameter_ = 0;  ///< the harmonic mean, which follows the small bodies, since they have most of the pairs
  double thickest_ = 0;
  double outer_ = 0;
};

}  // namespace carom::soft
