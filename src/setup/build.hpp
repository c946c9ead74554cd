#pragma once

#include <functional>

#include "carom/scene.hpp"
#include "world/world.hpp"

namespace carom {

/// A world and how it starts.
struct Setup {
  World world;
  Frame frame;
  double time = 0;  ///< which says where the walls are
};

/// Places the bodies of a checked scene, in at most `memory` bytes (0 for any amount). Throws InputError,
/// and whatever `while_placing` does.
Setup build_world(const Scene& scene, double memory, const std::function<void()>& while_placing = {});

/// A generous figure for a dense scene, looking at it included.
double bytes_per_body(const Scene& scene);

/// Writes into a scene the corners of the box that its imports gave, since their files are not read again.
void keep_imported_box(const World& world, Scene& scene);

/// The world of a changed scene that has the same bodies, with those bodies as they are now. The caller may change
/// them further, and must then call `add_up`.
Setup revise_world(const Scene& scene, const World& old, const Frame& now, double time);

/// Sets what follows from the world's columns: its totals, and the classes of its materials.
void add_up(World& world);

}  // namespace carom
