#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/large_vector.hpp"
#include "hard/motion/neighbour.hpp"

namespace carom::hard {

/// A list of neighbours for each body. One of usual length lies in the table itself, so no pointer has to be followed.
class NeighbourTable {
 public:
  explicit NeighbourTable(Index bodies = 0) : lists_(bodies) {}

  [[nodiscard]] std::span<const Neighbour> operator[](Index body) const {
    const List& list = lists_[body];
    if (list.count > capacity) return long_lists_.at(body);
    return {list.items.data(), list.count};
  }

  void append(Index body, Neighbour neighbour) {
    List& list = lists_[body];
    if (list.count == capacity) long_lists_[body].assign(list.items.begin(), list.items.end());
    if (list.count < capacity) {
      list.items[list.count] = neighbour;
    } else {
      long_lists_[body].push_back(neighbour);
    }
    ++list.count;
  }

  /// The last of the list takes its place.
  void remove(Index body, Neighbour neighbour) {
    List& list = lists_[body];
    Neighbour* items = list.count > capacity ? long_lists_[body].data() : list.items.data();
    --list.count;
    *std::find(items, items + list.count, neighbour) = items[list.count];
    if (list.count > capacity) long_lists_[body].pop_back();
    if (list.count == capacity) {
      std::copy_n(items, capacity, list.items.begin());
      long_lists_.erase(body);
    }
  }

  void clear(Index body) {
    if (lists_[body].count > capacity) long_lists_.erase(body);
    lists_[body].count = 0;
  }

  void prefetch(Index body) const {
    fetch_early(&lists_[body]);
    fetch_early(&lists_[body].items[15]);
  }

 private:
  static constexpr Index capacity = 31;

  struct alignas(64) List {
    Index count = 0;
    std::array<Neighbour, capacity> items;
  };

  LargeVector<List> lists_;
  std::unordered_map<Index, std::vector<Neighbour>> long_lists_;
};

}  // namespace carom::hard
