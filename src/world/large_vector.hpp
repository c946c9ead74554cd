#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace carom {

/// Asks for huge pages once an array is large. With 4 KiB pages, a solver spends a fifth of its time finding them.
template <class Item>
struct HugePageAllocator {
  using value_type = Item;
  static constexpr std::size_t huge_page = std::size_t{2} << 20U;

  HugePageAllocator() = default;
  template <class Other>
  HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  static std::align_val_t alignment_for(std::size_t count) {
    return std::align_val_t{count * sizeof(Item) >= huge_page ? huge_page
                                                              : std::max(alignof(Item), alignof(std::max_align_t))};
  }

  Item* allocate(std::size_t count) {
    void* memory = ::operator new(count * sizeof(Item), alignment_for(count));
#ifdef __linux__
    if (count * sizeof(Item) >= huge_page) madvise(memory, count * sizeof(Item), MADV_HUGEPAGE);
#endif
    return static_cast<Item*>(memory);
  }

  void deallocate(Item* items, std::size_t count) { ::operator delete(items, alignment_for(count)); }

  friend bool operator==(const HugePageAllocator&, const HugePageAllocator&) = default;
};

/// For a column with an entry for each body that a solver's inner loops read.
template <class Item>
using LargeVector = std::vector<Item, HugePageAllocator<Item>>;

}  // namespace carom
