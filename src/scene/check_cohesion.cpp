#include <fmt/core.h>

#include <algorithm>

#include "scene/check.hpp"

namespace carom {
namespace {

/// Refuses something that pulls, where no solver could honour it.
void check_can_pull(const Scene& scene, const TableId& table, std::string_view key, std::string_view what) {
  if (scene.dimensions == 1) {
    refuse(scene, table, key,
           fmt::format("{} needs discs or spheres, and a track has blocks. Use a [[spring]], or contact.stick.", what));
  }
  need_soft_contacts(scene, table, key, what);
  if (scene.dimensions == 2 && !scene.shapes.empty()) {
    refuse(scene, table, key,
           fmt::format("{} acts on discs, spheres and clumps, so it cannot be in a scene with an outline such as "
                       "[shape.{}]. Remove one or the other.",
                       what, scene.shapes[0].name));
  }
}

/// `given` has the table's own keys. Those that it leaves out are as in `[contact]`.
void check_rule(const Scene& scene, const TableId& table, const MaterialPair& given) {
  const ContactSettings& usual = scene.contact;
  if (given.cohesion > 0) check_can_pull(scene, table, "cohesion", "cohesion");
  if (given.bridge.volume > 0) check_can_pull(scene, table, "bridge.volume", "a liquid bridge");
  if (given.surface_energy > 0) {
    check_can_pull(scene, table, "surface_energy", "surface_energy");
    if (!takes_moduli(scene)) {
      refuse(scene, table, "surface_energy",
             "surface_energy is that of JKR, which needs Hertz's law and its moduli. Give each material a "
             "youngs_modulus, and remove any stiffness or linear law.");
    }
  }
  if (given.surface_energy.value_or(usual.surface_energy) > 0 && given.cohesion.value_or(usual.cohesion) > 0) {
    refuse(scene, table, given.cohesion ? "cohesion" : "surface_energy",
           "surface_energy and cohesion are two models of the same pull, and both would act here. Set one to 0.");
  }
  if (given.bridge.volume > 0 && !given.bridge.surface_tension && !usual.bridge.surface_tension) {
    refuse(scene, table, "bridge.volume",
           "this bridge needs a surface_tension: {volume = ..., surface_tension = ...}. In mid-run, set that first.");
  }
  const auto has_volume = [](const auto& other) { return other.bridge.volume.has_value(); };
  const bool is_wet = has_volume(given) || has_volume(usual) ||
                      (table.kind == "contact" && std::any_of(scene.pairs.begin(), scene.pairs.end(), has_volume));
  const bool is_from_a_file = !scene.origins.empty();  // else its parts are set one at a time
  if (is_from_a_file && !is_wet && (given.bridge.surface_tension || given.bridge.contact_angle)) {
    refuse(scene, table, given.bridge.surface_tension ? "bridge.surface_tension" : "bridge.contact_angle",
           "this bridge needs a volume: {volume = ..., surface_tension = ...}.");
  }
}

void check_bond(const Scene& scene, const TableId& table) {
  const Bond& bond = scene.bonds[table.index];
  check_can_pull(scene, table, {}, "a [[bond]]");
  if (!bond.youngs_modulus) refuse(scene, table, {}, "this [[bond]] needs the key youngs_modulus: a number above 0.");
  if (!bond.pairs.empty() && (!bond.between[0].empty() || bond.gap > 0))
    refuse(scene, table, "pairs", "pairs names the bodies to bond, and between and gap search for them. Keep one way.");
  for (const std::string& name : bond.between) {
    if (name == "wall")
      refuse(scene, table, "between", "walls take no bonds. To clamp something, bond it to fixed bodies.");
    if (!name.empty()) check_material(scene, table, "between", name);
  }
}

}  // namespace

void check_cohesion_and_bonds(const Scene& scene) {
  const ContactSettings& usual = scene.contact;
  check_rule(scene, {"contact"},
             {.surface_energy = usual.surface_energy, .cohesion = usual.cohesion, .bridge = usual.bridge});
  for (std::size_t index = 0; index < scene.pairs.size(); ++index)
    check_rule(scene, {"pair", index}, scene.pairs[index]);
  for (std::size_t index = 0; index < scene.bonds.size(); ++index) check_bond(scene, {"bond", index});
}

}  // namespace carom
