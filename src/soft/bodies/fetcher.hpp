#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace carom::soft {

/// Brings what the next block will need into the cache, a little at each turn of the kernels' loops. Pairs visit bodies
/// in no order that the processor can foresee, and lists are too short for it to see them coming. To ask for all at
/// once would make it wait too.
class Fetcher {
 public:
  void clear() { next_ = end_ = count_ = 0; }

  /// The last to be added is the first to be fetched.
  template <class Item>
  void add(const Item* items, std::size_t count) {
    if (count == 0 || count_ == waiting_.size()) return;
    waiting_[count_++] = {reinterpret_cast<std::uintptr_t>(items), reinterpret_cast<std::uintptr_t>(items + count)};
  }

  /// Asks for a few cache lines.
  [[gnu::always_inline]] void go_on() {
    if (next_ >= end_) {
      if (count_ == 0) return;
      const Range& range = waiting_[--count_];
      next_ = range.first;
      end_ = range.end;
    }
    for (std::size_t line = 0; line < lines; ++line) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may pass the end, as a pointer may not
      __builtin_prefetch(reinterpret_cast<void*>(next_ + 64 * line), 0, 2);
    }
    next_ += 64 * lines;
  }

 private:
  struct Range {
    std::uintptr_t first;
    std::uintptr_t end;
  };

  static constexpr std::size_t lines = 4;

  std::uintptr_t next_ = 0;
  std::uintptr_t end_ = 0;
  std::size_t count_ = 0;
  std::array<Range, 16> waiting_{};
};

}  // namespace carom::soft
