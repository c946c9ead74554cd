#pragma once

#include "messages.hpp"

// What the page is told of collisions. They are numbered from 1, in the order in which they ended.

namespace carom::lab {

/// All that are kept, up to the present.
Json collisions_of(const Timeline& timeline);
/// The rows of the table, the newest first. In a small scene they begin with the soft contacts that have not ended.
Json latest_collisions_of(const Timeline& timeline, std::size_t count);
/// Where collisions lie on the timeline, in thousandths.
Json ticks_of(const Timeline& timeline);
/// The working for the row of that number; null if it is forgotten.
Json explanation_of(const Timeline& timeline, std::uint64_t number);

}  // namespace carom::lab
