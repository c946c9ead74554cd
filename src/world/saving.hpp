#pragma once

#include "base/archive.hpp"
#include "base/communicator.hpp"
#include "world/solver.hpp"

// What both solvers keep in a checkpoint.

namespace carom {

/// The section of the bodies' motion, and of the books that go with it. A rank reads the rows of its own part alone.
void transfer_motion(Archive& archive, const World& world, Observation& state, const Communicator& comm = {});

/// A section that holds a ledger has its angular momentum from version 3 on.
/// Each of these writes sections of its own, where there is anything to keep.
void transfer_slides(Archive& archive, const World& world, Frame& frame);
void transfer_wall_accounts(Archive& archive, const World& world, Ledger& ledger);

void transfer(Archive& archive, const World& world, Ledger& ledger);
void transfer(Archive& archive, const World& world, Event& event);
void transfer(Archive& archive, const World& world, std::vector<Event>& events);

// These two sections can be done without, and older checkpoints lack them. Each must be followed by another section of
// the same archive, since looking for one that is missing takes the next one's header.

/// Nothing, in a world without sinks.
void transfer_sink_accounts(Archive& archive, const World& world, SinkAccounts& accounts);
/// The points of the events in the section that follows. Returns those that are read.
std::vector<Vec> transfer_points(Archive& archive, const std::vector<Event>& events);
/// Gives the events that have been read their points, and takes those off the end of the list.
void restore_points(std::vector<Vec>& points, std::vector<Event>& events);

/// The bytes of an event with no search, in a world without shapes or bonds.
constexpr std::size_t event_bytes = 193;

void transfer(Archive& archive, Dyad& dyad);
void transfer(Archive& archive, BoxAccount& account);
/// Of a box that has moved.
void transfer_sides(Archive& archive, Box& box);

}  // namespace carom
