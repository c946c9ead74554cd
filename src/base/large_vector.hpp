#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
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
#ifdef __linux__
  static constexpr std::size_t huge_page = std::size_t{2} << 20U;
#else
  static constexpr std::size_t huge_page = 4096;
#endif

  HugePageAllocator() = default;
  template <class Other>
  HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  static bool is_large(std::size_t count) { return count * sizeof(Item) >= huge_page / 4; }

  static std::align_val_t alignment_for(std::size_t count) {
    return std::align_val_t{is_large(count) ? huge_page : std::max(alignof(Item), alignof(std::max_align_t))};
  }

  Item* allocate(std::size_t count) {
    if (!is_large(count)) return static_cast<Item*>(::operator new(count * sizeof(Item), alignment_for(count)));
    // Arrays that all began on a page would have each body's records fight over one set of the cache.
    static std::atomic<std::size_t> made = 0;
    const std::size_t stagger = made++ % 5 * 832;
    const std::size_t bytes = (count * sizeof(Item) + stagger + huge_page - 1) / huge_page * huge_page;
    void* memory = ::operator new(bytes, alignment_for(count));
#ifdef __linux__
    // A last page that would be mostly empty is left small.
    madvise(memory, (count * sizeof(Item) + huge_page / 3) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
    return reinterpret_cast<Item*>(static_cast<std::byte*>(memory) + stagger);
  }

  void deallocate(Item* items, std::size_t count) {
    const std::size_t stagger = is_large(count) ? reinterpret_cast<std::uintptr_t>(items) % huge_page : 0;
    ::operator delete(reinterpret_cast<std::byte*>(items) - stagger, alignment_for(count));
  }

  friend bool operator==(const HugePageAllocator&, const HugePageAllocator&) = default;
};

/// Starts to bring something into the cache. The empty statement keeps GCC from dropping a function that only does
/// this.
inline void fetch_early(const void* address) {
  __builtin_prefetch(address);
#ifndef __EMSCRIPTEN__
  asm volatile("");
#endif
}

/// For a column with an entry for each body that a solver's inner loops read.
template <class Item>
using LargeVector = std::vector<Item, HugePageAllocator<Item>>;

}  // namespace carom
