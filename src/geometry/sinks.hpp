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
  explicit Sinks(const std::vector<Sink>& sinks);

  [[nodiscard]] bool empty() const { return nodes_.empty(); }
  [[nodiscard]] std::size_t size() const { return (nodes_.size() + 1) / 2; }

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

  /// Of the sinks that pass such a test, the number of the first in the scene, or `none`.
  template <class Test>
  [[nodiscard]] Index first(const Test& passes) const {
    Index found = none;
    for (Index at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool has_passed = passes(node.bounds);
      if (has_passed) found = std::min(found, node.sink);
      at = has_passed ? at + 1 : node.after;
    }
    return found;
  }

 private:
  /// Nodes are in depth-first order, and each leaf is a sink.
  struct Node {
    Bounds bounds;
    Index after = 0;    ///< the first node that is not below this one
    Index sink = none;  ///< of a leaf
  };

  void add_node(const std::vector<Sink>& sinks, std::vector<Index>::iterator begin, std::vector<Index>::iterator end);

  std::vector<Node> nodes_;
};

}  // namespace carom
