#pragma once

#include "soft/settings.hpp"

namespace carom::test {

/// The nearest image of `to` as seen from `from`.
Vec apart_of(const World& world, const Vec& from, const Vec& to);

/// The reference for the soft solver: velocity Verlet in the textbook's form, over all pairs and still planes, with the
/// law of docs/soft-contacts.md and a map for what contacts remember.
Frame plain_steps(const World& world, Frame frame, const soft::Settings& settings, int steps);

}  // namespace carom::test
