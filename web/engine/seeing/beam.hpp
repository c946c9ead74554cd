#pragma once

#include <span>

#include "carom/simulation.hpp"

namespace carom::lab {

/// The light of a photogate. On a track its two ends are the same.
struct Beam {
  Vec from;
  Vec to;

  /// From its nearest point to a position.
  [[nodiscard]] Vec offset_to(const Vec& position) const;
  /// `outline` is that of a Layout::Look.
  [[nodiscard]] bool is_blocked_by(const BodyState& body, std::span<const Vec> outline) const;
};

}  // namespace carom::lab
