#pragma once

#include <string>

#include "base/index.hpp"
#include "carom/scene.hpp"
#include "math/constants.hpp"

namespace carom {

/// Where the two ends of a spring or a joint are fastened: from their bodies' centres, in the world's axes as the
/// bodies are turned now. An anchor has none.
struct Arms {
  Vec from;
  Vec to;
};

/// A joint with its ends resolved.
struct JointElement {
  JointKind kind = JointKind::rod;
  Index from = none;  ///< a body, or `none` for the anchor or the wall
  Index to = none;    ///< always a body
  Vec anchor;         ///< on a wall, where it is with the wall at rest
  Index wall = none;  ///< a bead's wire, or the wall that a body has stuck to
  double length = 0;  ///< of a rod or a rope
  double until = infinity;
  std::string name;

  [[nodiscard]] bool holds_at(double time) const { return time < until; }
  /// Whether its two sides pass through each other. A pin and a bead leave them overlapping, so that outlasts a cut.
  [[nodiscard]] bool excludes_contact_at(double time) const {
    return kind == JointKind::pin || kind == JointKind::bead || (kind == JointKind::weld && holds_at(time));
  }
};

/// What moves of a joint.
struct JointState {
  Arms arms;
  Vec span;         ///< from one fastening to the other, followed through periodic sides. A bead has none
  Vec twist;        ///< soft contacts: the angle by which a weld's `to` has turned beyond its `from`
  Index piece = 0;  ///< of a polyline: the one that a bead is on, counted along it
  Vec force;        ///< on `to`, as it was when the run was looked at
};

/// A weld that came of a hit, under `stick`.
struct Stuck {
  JointElement joint;
  JointState state;
};

}  // namespace carom
