#pragma once

#include <vector>

#include "carom/simulation.hpp"
#include "geometry/bounds.hpp"

namespace carom {

/// Calls `visit(index, state)` for each body that is in the scene now.
template <class Visit>
void for_each_body(const Simulation& simulation, const Visit& visit) {
  for (std::size_t index = 0, count = simulation.body_count(); index < count; ++index) {
    if (simulation.is_present(index)) visit(index, simulation.body(index));
  }
}

/// False once either of its bodies has gone down a sink.
bool is_present(const Simulation& simulation, const Spring& spring);

/// What other programs' files say of the bodies before they list them.
struct FrameHeader {
  explicit FrameHeader(const Simulation& simulation);

  /// A body keeps its id, whichever others come and go.
  static std::size_t id_of(std::size_t body) { return body + 1; }
  /// The material typeN is of type N. Others take the lowest free numbers, in the order of their first bodies.
  [[nodiscard]] int type_of(std::size_t body) const { return type_of_look[layout.look_of[body]]; }

  Layout layout;
  std::size_t count = 0;  ///< of the bodies that are there
  std::vector<int> type_of_look;
  int types = 1;           ///< the highest
  Bounds walled;           ///< the sides that are walls or periodic; the others are infinite
  Bounds box;              ///< the same, with the others a diameter beyond the outermost centres
  bool is_tilted = false;  ///< the box is sheared, or about to be
};

}  // namespace carom
