#pragma once

#include <string>
#include <vector>

#include "carom/simulation.hpp"

namespace carom::cli {

/// The summary for a person.
std::string describe(const Simulation& simulation, const std::vector<std::string>& watch);

/// "3,141,592"
std::string with_commas(std::uint64_t count);

}  // namespace carom::cli
