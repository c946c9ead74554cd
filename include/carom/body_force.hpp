#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "carom/vec.hpp"

namespace carom {

/// One arrow of a free-body diagram.
struct BodyForce {
  /// `tension` is that of a rod or a rope, and `joint` the force of a pin, a weld or a bead's wire. `applied` is a
  /// body's own `force` and `thrust`.
  enum Kind : std::uint8_t { weight, normal, friction, spring, tension, joint, drag, applied, attraction };

  Kind kind = weight;
  std::size_t body = 0;
  Vec force;
  /// What exerts it, where that is one body or one wall.
  std::optional<std::size_t> by_body = std::nullopt;
  std::optional<std::size_t> by_wall = std::nullopt;
};

}  // namespace carom
