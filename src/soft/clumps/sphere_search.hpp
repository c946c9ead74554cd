#pragma once

#include <array>
#include <vector>

#include "soft/step/step_plan.hpp"

namespace carom::soft {

/// The middle phase: from bodies whose bounding spheres are near, to those of their spheres that are.
class SphereSearch {
 public:
  /// Takes the pairs with a clump out of a block's inner list, and lists their spheres whose gap is less than the
  /// plan's skin, but for those in contact. Numbers the manifolds of both.
  void unfold(const StepPlan& plan, Block& block);

 private:
  /// A sphere from the centre of the first body, and its number.
  struct Placed {
    Place place;
    std::uint16_t number;
  };

  /// Chains the contacts of each slot.
  void chain(Block& block);
  /// Fills `known_` with the contacts of two slots.
  void find_known(const Block& block, const Pair& pair);
  void list_spheres(const StepPlan& plan, const Pair& pair, Block& block);
  /// Drops those that are farther than `skin` from the box round the `others`.
  static void cull(std::vector<Placed>& spheres, const std::vector<Placed>& others, double skin);

  std::array<Index, Block::size> heads_{};
  std::vector<Index> next_;
  std::vector<Index> known_;
  Index placed_slot_ = none;
  std::vector<Placed> placed_;  ///< all the spheres of that slot
  std::vector<Placed> firsts_;
  std::vector<Placed> seconds_;
};

}  // namespace carom::soft
