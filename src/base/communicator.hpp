#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "base/index.hpp"
#include "carom/ranks.hpp"

namespace carom {

using Bytes = Ranks::Bytes;

/// Appends an item, or the first bytes of it.
template <class Item>
void pack(Bytes& bytes, const Item& item, std::size_t size = sizeof(Item)) {
  static_assert(std::is_trivially_copyable_v<Item>);
  bytes.resize(bytes.size() + size);
  std::memcpy(bytes.data() + bytes.size() - size, &item, size);
}

/// Takes out what `pack` put in.
class Unpacker {
 public:
  explicit Unpacker(const Bytes& bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}

  [[nodiscard]] bool is_done() const { return next_ == end_; }

  template <class Item>
  Item take(std::size_t size = sizeof(Item)) {
    Item item;
    std::memcpy(static_cast<void*>(&item), next_, size);
    next_ += size;
    return item;
  }

 private:
  const char* next_;
  const char* end_;
};

/// The ranks of a run, which may be one alone. Every rank must make the same calls in the same order.
class Communicator {
 public:
  Communicator() = default;
  explicit Communicator(Ranks* ranks);

  [[nodiscard]] bool is_divided() const { return count_ > 1; }
  [[nodiscard]] bool leads() const { return rank_ == 0; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int count() const { return count_; }
  /// Only if it is divided.
  [[nodiscard]] Ranks& ranks() const { return *ranks_; }

  /// The first and the end of this rank's equal part of the bodies' numbers.
  [[nodiscard]] std::pair<Index, Index> part_of(std::uint64_t bodies) const {
    return {static_cast<Index>(bodies * rank_ / count_), static_cast<Index>(bodies * (rank_ + 1) / count_)};
  }

  /// Sums are the same on every rank only if they are exact. A maximum that is not a number becomes infinite.
  void combine(std::initializer_list<double*> sums, std::initializer_list<double*> maxima = {}) const;
  [[nodiscard]] double sum(double number) const;
  [[nodiscard]] double most(double number) const;
  [[nodiscard]] bool any(bool truth) const { return most(truth ? 1 : 0) > 0; }

  /// Takes bytes for each rank, and returns those from each.
  [[nodiscard]] std::vector<Bytes> swap(std::vector<Bytes> outgoing) const;

  /// The bytes of all ranks, in their order, for the leader. The others get none.
  [[nodiscard]] Bytes gather(Bytes bytes) const;
  template <class Item>
  [[nodiscard]] std::vector<Item> gather(std::vector<Item> items) const {
    return is_divided() ? converted<Item>(gather(converted<char>(items))) : std::move(items);
  }

  /// The same, for every rank.
  template <class Item>
  [[nodiscard]] std::vector<Item> share(std::vector<Item> items) const {
    if (!is_divided()) return items;
    Bytes bytes = gather(converted<char>(items));
    ranks_->broadcast(bytes);
    return converted<Item>(bytes);
  }

 private:
  template <class To, class From>
  static std::vector<To> converted(const std::vector<From>& from) {
    static_assert(std::is_trivially_copyable_v<From> && std::is_trivially_copyable_v<To>);
    std::vector<To> to(from.size() * sizeof(From) / sizeof(To));
    if (!to.empty()) std::memcpy(static_cast<void*>(to.data()), from.data(), to.size() * sizeof(To));
    return to;
  }

  Ranks* ranks_ = nullptr;
  int rank_ = 0;
  int count_ = 1;
};

}  // namespace carom
