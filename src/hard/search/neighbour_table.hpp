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
  explicit NeighbourTable(Index bodies = 0) : rows_(bodies) {}

  [[nodiscard]] std::span<const Neighbour> operator[](Index body) const {
    const Row& row = rows_[body];
    if (row.count > capacity) return long_lists_.at(body);
    return {row.items.data(), row.count};
  }

  void append(Index body, Neighbour neighbour) {
    Row& row = rows_[body];
    if (row.count == capacity) long_lists_[body].assign(row.items.begin(), row.items.end());
    if (row.count < capacity) {
      row.items[row.count] = neighbour;
    } else {
      long_lists_[body].push_back(neighbour);
    }
    ++row.count;
  }

  /// The last of the list takes its place.
  void remove(Index body, Neighbour neighbour) {
    Row& row = rows_[body];
    Neighbour* items = row.count > capacity ? long_lists_[body].data() : row.items.data();
    --row.count;
    *std::find(items, items + row.count, neighbour) = items[row.count];
    if (row.count > capacity) long_lists_[body].pop_back();
    if (row.count == capacity) {
      std::copy_n(items, capacity, row.items.begin());
      long_lists_.erase(body);
    }
  }

  void clear(Index body) {
    if (rows_[body].count > capacity) long_lists_.erase(body);
    rows_[body].count = 0;
  }

  void prefetch(Index body) const {
    fetch_early(&rows_[body]);
    fetch_early(&rows_[body].items[15]);
  }

 private:
  static constexpr Index capacity = 31;

  struct alignas(64) Row {
    Index count = 0;
    std::array<Neighbour, capacity> items;
  };

  LargeVector<Row> rows_;
  std::unordered_map<Index, std::vector<Neighbour>> long_lists_;
};

}  // namespace carom::hard
