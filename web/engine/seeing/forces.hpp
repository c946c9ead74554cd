#pragma once

#include "../messages.hpp"

namespace carom::lab {

/// Beyond this many bodies, forces are not listed and photogates time nothing.
constexpr std::size_t most_bodies_watched = 60;

/// Null for a crowd.
Json forces_of(const Simulation& simulation);

}  // namespace carom::lab
