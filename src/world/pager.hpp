#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "world/world.hpp"

namespace carom {

/// The rows of a frame that no one rank has whole, a page at a time. It is quick when they are read in order.
class Pager {
 public:
  using Fetch = std::function<Frame(Index first, Index end)>;

  Pager(Index bodies, Fetch fetch) : bodies_(bodies), fetch_(std::move(fetch)) {}

  /// It lasts until the next call.
  const Frame& page_with(Index body) {
    if (body >= page_.first && body < page_.end()) return page_;
    const Index first = body / page_size * page_size;
    return page_ = fetch_(first, std::min(first + page_size, bodies_));
  }

  [[nodiscard]] const Fetch& fetch() const { return fetch_; }

 private:
  static constexpr Index page_size = 1U << 15U;

  Index bodies_;
  Fetch fetch_;
  Frame page_;
};

}  // namespace carom
