#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scene/keys/fields.hpp"
#include "setup/build.hpp"

// The steps of build_world.

namespace carom {

/// Gives the world its box and its walls.
void add_box_and_walls(const Scene& scene, World& world);
/// Builds one `[[wall]]`. Throws InputError if it does not go with the box's periodic sides.
RigidWall rigid_wall_of(const Scene& scene, std::size_t index, const Box& box);
/// Refuses a turning vessel that names no `rotate.center`, if the origin is unlikely to be meant.
void check_pivots(const Scene& scene, const Setup& setup);
/// A tube from a scene's keys. In 2D it needs no axis.
RigidWall tube_of(const Vec& center, const std::optional<Vec>& axis, double radius);
/// Gives a wall coordinates that are measured from `origin`.
void move_to_origin(RigidWall& wall, const Vec& origin);

/// Starts a new kind, which the bodies added next belong to.
void add_kind(World& world, Kind kind);
void add_body(Setup& setup, const Vec& position, const Vec& velocity, const Vec& spin, double diameter, double mass);

/// A data file does not say which sides are periodic, and a scene that does not either gets walls.
bool sides_are_unsaid(const Scene& scene);
constexpr const char* periodic_advice = "If the file's box is periodic, add boundary = \"periodic\" to [world].";

void add_import(const Scene& scene, const Materials& materials, std::size_t index, Setup& setup);
void add_fills(const Scene& scene, const Materials& materials, const std::function<void()>& while_placing,
               Setup& setup);

/// Refuses slack that leaves nothing of a body, and a periodic side that would let one pair touch twice.
void check_sizes(const Scene& scene, const World& world, const std::vector<Fill>& fills_to_come);

/// Refuses bodies that start behind a wall or, under hard contacts, inside each other. `tables` tells, for each kind,
/// where in the scene it came from; it is empty for bodies that have been moving.
void check_start(const Scene& scene, const Setup& setup, const std::vector<TableId>& tables);

/// Under the Hertz law, refuses bodies whose material has no modulus.
void check_moduli(const Scene& scene, const World& world, const std::vector<TableId>& tables);

/// Refuses a liquid bridge that is larger than the grains that it would join.
void check_bridges(const Scene& scene, const World& world);

/// Gives the frame the bonds of the scene's `[[bond]]` tables, unstrained as the bodies stand. Throws InputError.
void add_bonds(const Scene& scene, Setup& setup);
/// Adds those of one table to the bonds that there are.
void add_bonds_of(const Scene& scene, std::size_t index, Setup& setup);

/// Once the box and the origin are settled.
void add_probes(const Scene& scene, World& world);
void check_probes_have_room(const Scene& scene, const World& world);

}  // namespace carom
