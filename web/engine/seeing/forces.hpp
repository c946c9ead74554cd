#pragma once

#include "../messages.hpp"

namespace carom::lab {

/// Beyond this many bodies, forces are not listed and photogates time nothing.
constexpr std::size_t most_bodies_watched = 60;

/// Null for a crowd.
Json forces_of(const Simulation& simulation);

/// How large the forces will get, brief hits apart, so that their arrows can keep to one scale from the start. It looks
/// as far ahead as it can in a moment.
double foreseen_force(Simulation scout);

}  // namespace carom::lab
