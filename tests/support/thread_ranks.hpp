#pragma once

#include <functional>

#include "carom/simulation.hpp"

namespace carom::test {

/// Calls `lead` with `options` and so many ranks, the others of which are threads that follow it.
void with_ranks(int count, Options options, const std::function<void(const Options&)>& lead);

}  // namespace carom::test
