#pragma once

#include "base/archive.hpp"
#include "world/world.hpp"

// The parts of a checkpoint that stay the same as a run goes on.

namespace carom {

void save_scene(Archive& archive, const Scene& scene);
Scene restore_scene(Archive& archive);

/// Only what cannot be made again from the scene is kept.
void save_world(Archive& archive, const Scene& scene, const World& world);
/// Refuses one that needs more than `memory` bytes, unless that is 0.
World restore_world(Archive& archive, const Scene& scene, double memory);

/// A `transfer` takes what it may fill in. Writing changes nothing, so it can be lent a constant.
template <class Item>
Item& to_write(const Item& item) {
  return const_cast<Item&>(item);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

void transfer_value(Archive& archive, Value& value, int depth = 0);

}  // namespace carom
