#pragma once

#include <functional>

#include "carom/simulation.hpp"

namespace carom::test {

/// Calls `lead` with `options` and so many ranks, the others of which are threads that follow it.
void with_ranks(int count, Options options, const std::function<void(const Options&)>& lead);

/// What `use` returns on so many ranks, or the text of its failure.
std::string on_ranks(int ranks, const Options& options, const std::function<std::string(const Options&)>& use);

}  // namespace carom::test
