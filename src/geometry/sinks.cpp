#include "geometry/sinks.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace carom {
namespace {

/// It is finite even where the sink is not.
Vec middle_of(const Sink& sink) {
  Vec middle;
  for (int axis = 0; axis < 3; ++axis) {
    middle[axis] =
        (std::max(sink.min[axis], -limits::largest_number) + std::min(sink.max[axis], limits::largest_number)) / 2;
  }
  return middle;
}

}  // namespace

Sinks::Sinks(std::vector<Sink> sinks) {
  if (!sinks.empty()) add_node(sinks.begin(), sinks.end());
}

void Sinks::add_node(std::vector<Sink>::iterator first, std::vector<Sink>::iterator end) {
  Bounds bounds;
  Bounds middles;
  for (auto sink = first; sink != end; ++sink) {
    bounds.include(sink->min);
    bounds.include(sink->max);
    middles.include(middle_of(*sink));
  }
  const std::size_t at = nodes_.size();
  nodes_.push_back({bounds});
  if (end - first > 1) {
    const Vec spread = middles.high - middles.low;
    const int axis = spread.x >= std::max(spread.y, spread.z) ? 0 : (spread.y >= spread.z ? 1 : 2);
    const auto cut = first + (end - first) / 2;
    std::nth_element(first, cut, end,
                     [&](const Sink& a, const Sink& b) { return middle_of(a)[axis] < middle_of(b)[axis]; });
    add_node(first, cut);
    add_node(cut, end);
  }
  nodes_[at].after = static_cast<Index>(nodes_.size());
}

}  // namespace carom
