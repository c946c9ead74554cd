#pragma once

#include <vector>

#include "base/index.hpp"
#include "carom/scene.hpp"
#include "geometry/bounds.hpp"

namespace carom {

/// A scene's sinks, in a tree of boxes, so that a body is not tried against each of many.
class Sinks {
 public:
  Sinks() = default;
  explicit Sinks(std::vector<Sink> sinks);

  [[nodiscard]] bool empty() const { return nodes_.empty(); }

  /// Whether any sink passes a test. Whatever holds a box that passes must pass too.
  template <class Test>
  [[nodiscard]] bool any(const Test& passes) const {
    for (Index at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!passes(node.bounds)) {
        at = node.after;
      } else if (node.after == ++at) {
        return true;
      }
    }
    return false;
  }

 private:
  /// Nodes are in depth-first order, and each leaf is a sink.
  struct Node {
    Bounds bounds;
    Index after = 0;  ///< the first node that is not below this one
  };

  void add_node(std::vector<Sink>::iterator first, std::vector<Sink>::iterator end);

  std::vector<Node> nodes_;
};

}  // namespace carom
