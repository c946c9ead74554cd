#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/index.hpp"
#include "carom/vec.hpp"
#include "math/complementarity.hpp"
#include "soft/law/normal_law.hpp"

namespace carom::soft {

/// Where a body presses on a wall.
struct WallTouch {
  Vec normal;          ///< the way that the wall pushes
  double overlap = 0;  ///< below 0 across a gap
  double weight = 1;   ///< multiplies its springs and dashpots; below 1 where several share one patch of the body
  Index wall = 0;
};

/// The piece of a polyline that a touch is on.
struct TouchedPiece {
  std::array<Vec, 2> ends;  ///< from the body's centre
  bool is_curved = false;
};

/// Turns all that one body overlaps of the walls into contacts. The force then depends on the surface, and not on how
/// it is cut up into facets and walls, and does not jump at a seam. docs/soft-contacts.md describes the rule.
class WallTouches {
 public:
  void clear() {
    touches_.clear();
    pieces_.clear();
  }
  /// Offers the nearest point of a plane, a tube or a facet.
  void add(const WallTouch& touch) { touches_.push_back(touch); }
  /// Among curved walls, says what the touch that was offered last is on.
  void note_piece(const TouchedPiece& piece) { pieces_.push_back({piece, touches_.back(), touches_.size() - 1}); }

  /// The contacts, in order of wall. They last until the next call.
  std::span<const WallTouch> resolve(double radius, const NormalLaw& law) {
    if (pieces_.size() > 1) drop_joins(radius);
    if (touches_.size() > 1 && !are_independent()) combine(radius, law);
    return touches_;
  }

  /// The same where walls pull, and so may have been offered across a gap. Each direction in which the surface is
  /// nearest gives a contact, even if it has no share of the push.
  std::span<const WallTouch> resolve_with_gaps(double radius, const NormalLaw& law);

 private:
  struct Piece : TouchedPiece {
    WallTouch touch;
    std::size_t number;  ///< among the touches
  };

  void drop_joins(double radius);
  [[nodiscard]] bool are_independent() const;
  void combine(double radius, const NormalLaw& law);
  void drop_hidden(double radius);
  void share_patches(double radius, const NormalLaw& law);
  void merge_alike(const NormalLaw& law, bool across_walls);
  void order_by_wall();

  std::vector<WallTouch> touches_;
  std::vector<Piece> pieces_;
  std::vector<WallTouch> kept_;
  std::vector<WallTouch> nearest_;
  std::vector<double> depths_;
  Complementarity solver_;
};

}  // namespace carom::soft
