#pragma once

#include <algorithm>
#include <array>

#include "base/index.hpp"

namespace carom::soft {

/// The neighbours of one body that were found to be clear of it, though their bounding circles overlap. Each needs no
/// second look until shapes have travelled far enough to close the gap. Like the lists, this has no effect on the
/// motion.
class Respites {
 public:
  /// `travel` is as StepPlan::travel.
  [[nodiscard]] bool cover(Index body, Index other, double travel) const {
    const Index k = place_of(other);
    const double end = body == body_ && others_[k] == other ? ends_[k] : 0;
    return end > travel;
  }

  /// If it is new, it takes the place of the one that ends first.
  void grant(Index body, Index other, double end) {
    if (body != body_) ends_ = {};
    body_ = body;
    Index k = place_of(other);
    if (others_[k] != other) k = static_cast<Index>(std::min_element(ends_.begin(), ends_.end()) - ends_.begin());
    others_[k] = other;
    ends_[k] = end;
  }

 private:
  static constexpr Index room = 8;

  /// If it has one. This search has no branch to mispredict.
  [[nodiscard]] Index place_of(Index other) const {
    Index place = 0;
    for (Index k = 0; k < room; ++k) place |= others_[k] == other ? k : 0;
    return place;
  }

  Index body_ = none;
  std::array<Index, room> others_{};
  std::array<double, room> ends_{};
};

}  // namespace carom::soft
