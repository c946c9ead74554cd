#include "soft/joints/wire.hpp"

#include "geometry/walls/polyline.hpp"

namespace carom::soft {
namespace {

Wire::Stray stray_from(const Facet& piece, const Vec& position) {
  const Foot foot = foot_on(piece, position);
  return {position - foot.point, foot.is_at_start || foot.is_at_end ? Vec{} : left_of(foot.direction)};
}

}  // namespace

Wire::Wire(const RigidWall& wall) : wall_(&wall) {
  if (wall.is_faceted()) pieces_ = in_order(*wall.facets);
}

Wire::Stray Wire::follow(const Vec& position, Index& piece) const {
  if (pieces_.empty()) {
    const Clearance clearance = wall_->closest_to(position);
    return {clearance.distance * clearance.normal, clearance.normal};
  }
  const auto count = static_cast<Index>(pieces_.size());
  const bool is_closed = pieces_.front()->corner[0] == pieces_.back()->corner[1];
  Stray stray = stray_from(*pieces_[piece], position);
  for (const bool forward : {true, false}) {
    while (is_closed || (forward ? piece + 1 < count : piece > 0)) {
      const Index next = (forward ? piece + 1 : piece + count - 1) % count;
      const Stray there = stray_from(*pieces_[next], position);
      if (!(squared(there.offset) < squared(stray.offset))) break;
      stray = there;
      piece = next;
    }
  }
  return stray;
}

}  // namespace carom::soft
