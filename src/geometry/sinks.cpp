#include "geometry/sinks.hpp"

#include <algorithm>
#include <numeric>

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

Sinks::Sinks(const std::vector<Sink>& sinks) {
  std::vector<Index> numbers(sinks.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  if (!sinks.empty()) add_node(sinks, numbers.begin(), numbers.end());
}

void Sinks::add_node(const std::vector<Sink>& sinks, std::vector<Index>::iterator begin,
                     std::vector<Index>::iterator end) {
  Bounds bounds;
  Bounds middles;
  for (auto number = begin; number != end; ++number) {
    const Sink& sink = sinks[*number];
    bounds.include(sink.min);
    bounds.include(sink.max);
    middles.include(middle_of(sink));
  }
  const std::size_t at = nodes_.size();
  nodes_.push_back({.bounds = bounds, .sink = end - begin == 1 ? *begin : none});
  if (end - begin > 1) {
    const Vec spread = middles.high - middles.low;
    const int axis = spread.x >= std::max(spread.y, spread.z) ? 0 : (spread.y >= spread.z ? 1 : 2);
    const auto cut = begin + (end - begin) / 2;
    std::nth_element(begin, cut, end,
                     [&](Index a, Index b) { return middle_of(sinks[a])[axis] < middle_of(sinks[b])[axis]; });
    add_node(sinks, begin, cut);
    add_node(sinks, cut, end);
  }
  nodes_[at].after = static_cast<Index>(nodes_.size());
}

}  // namespace carom
