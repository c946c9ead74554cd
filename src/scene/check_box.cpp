#include <fmt/core.h>

#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/keys/fields.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

/// The first key that deforms the box; empty if none does.
std::string_view deforming_key(const WorldSettings& world) {
  if (world.strain_rate != Vec{}) return "strain_rate";
  if (world.shear_rate != 0) return "shear_rate";
  if (world.pressure != Vec{}) return "pressure";
  return world.shear_offset != 0 ? "shear_offset" : "";
}

void check_deformed_sides(const Scene& scene) {
  const WorldSettings& world = scene.world;
  const auto is_periodic = [&](int axis) {
    return axis < scene.dimensions && world.boundary[axis] == Boundary::periodic;
  };
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    if (is_periodic(axis)) continue;
    if (world.strain_rate[axis] != 0) {
      refuse(
          scene, {"world"}, "strain_rate",
          fmt::format("strain_rate stretches periodic sides, and {} has none. Make that boundary periodic, or move a "
                      "[[wall]].",
                      axis_letters[axis]));
    }
    if (world.pressure != Vec{}) {
      refuse(
          scene, {"world"}, "pressure",
          "pressure needs a box that is periodic along every axis. Set boundary = \"periodic\", or give a [[wall]] a "
          "force.");
    }
  }
  if ((world.shear_rate != 0 || world.shear_offset != 0) && !(is_periodic(0) && is_periodic(1))) {
    refuse(scene, {"world"}, world.shear_rate != 0 ? "shear_rate" : "shear_offset",
           "shear slides the box's images along x as y grows, so it needs 2 or 3 dimensions, with x and y periodic.");
  }
}

/// The name of something that has a place of its own, and so could not follow the box. Empty if there is none.
std::string fixture_in(const Scene& scene) {
  if (!scene.springs.empty()) return "a [[spring]]";
  if (!scene.joints.empty()) return "a [[joint]]";
  if (!scene.sinks.empty()) return "a [[sink]]";
  for (const Fill& fill : scene.fills) {
    if (is_poured(fill)) return "a [[fill]] that pours";
    if (fill.fixed) return "a fixed [[fill]]";
  }
  for (const Import& import : scene.imports) {
    if (import.fixed) return "a fixed [[import]]";
  }
  for (const Body& body : scene.bodies) {
    if (body.fixed) return "the fixed body " + body.name;
  }
  for (const Wall& wall : scene.walls) {
    if (!is_plane(wall)) return fmt::format("the wall {}, which is not a plane,", wall.name);
  }
  return {};
}

}  // namespace

void check_deforming_box(const Scene& scene) {
  const std::string_view key = deforming_key(scene.world);
  if (key.empty()) return;
  const std::string what =
      key == "shear_offset" ? "a box whose images are offset by shear" : fmt::format("world.{}", key);
  need_soft_contacts(scene, {"world"}, key, what);
  check_deformed_sides(scene);
  if (const std::string fixture = fixture_in(scene); !fixture.empty()) {
    refuse(scene, {"world"}, key,
           fmt::format("{} cannot go with {}, since it would not follow the box. Remove one of the two; bonds, stick "
                       "and moving walls are other ways.",
                       fixture, what));
  }
}

}  // namespace carom
