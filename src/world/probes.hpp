#pragma once

#include "world/ledger.hpp"

// What the probes book apart from the solvers' paths: bodies that come, go, or are changed by an edit.

namespace carom {

/// Books a body that appears at a place (sign 1), or vanishes from it (-1).
void book_presence(const World& world, Index body, const Vec& position, double sign, Ledger& ledger);

/// Books what an edit has moved in or out of each probe, or has added to the mass of a body in one.
void book_edit_in_probes(const World& old, const Frame& before, const World& world, const Frame& after, Ledger& ledger);

}  // namespace carom
