#include "scene/materials.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scene/check.hpp"

namespace carom {
namespace {

/// The names, in lower case, by which a file's types could ask for a material.
std::set<std::string> names_in(const Packing& packing) {
  std::set<std::string> names;
  for (const std::string& label : packing.labels) names.insert(lower_case(label));
  for (const int type : std::set<int>(packing.type.begin(), packing.type.end()))
    names.insert(fmt::format("type{}", type));
  return names;
}

}  // namespace

MaterialsInUse::MaterialsInUse(const Scene& scene, bool counts_inherited) {
  const auto add = [&](const std::string& name, bool needs_density) {
    of_bodies.insert(name);
    if (needs_density) for_mass.insert(name);
  };
  for (const Body& body : scene.bodies) add(body.material, !body.mass && (!body.fixed || scene.world.attraction > 0));
  for (const Fill& fill : scene.fills)
    add(fill.material, !fill.mass && (!fill.fixed || fill.total_mass || scene.world.attraction > 0));
  for (const Import& import : scene.imports) {
    const Packing* packing = import.packing.get();
    const bool needs_density = packing == nullptr || (packing->mass.empty() && packing->density.empty());
    const std::set<std::string> asked_for = packing != nullptr ? names_in(*packing) : std::set<std::string>();
    add(import.material, needs_density);
    for (const Material& material : scene.materials) {
      if (packing == nullptr || asked_for.contains(lower_case(material.name))) add(material.name, needs_density);
    }
  }
  if (counts_inherited && !scene.run.from.empty()) {
    add("default", false);
    for (const Material& material : scene.materials) add(material.name, true);
  }
  if (scene.world.min || scene.world.max || !scene.imports.empty()) of_walls.insert("wall");
  for (const Wall& wall : scene.walls) of_walls.insert(wall.material);
}

Law law_of(const Scene& scene) {
  if (scene.contact.law) return *scene.contact.law;
  const auto has_stiffness = [](const auto& table) { return table.stiffness.has_value(); };
  const auto has_modulus = [](const Material& material) { return material.youngs_modulus.has_value(); };
  const bool is_linear =
      has_stiffness(scene.contact) || std::any_of(scene.pairs.begin(), scene.pairs.end(), has_stiffness);
  return !is_linear && std::any_of(scene.materials.begin(), scene.materials.end(), has_modulus) ? Law::hertz
                                                                                                : Law::linear;
}

bool takes_moduli(const Scene& scene) { return law_of(scene) == Law::hertz; }

void use_only_material(Scene& scene) {
  const MaterialsInUse used(scene, false);
  const auto is_default = [](const Material& material) { return material.name == "default"; };
  const auto names_default = [](const MaterialPair& pair) {
    return pair.between[0] == "default" || pair.between[1] == "default";
  };
  if (used.of_bodies != std::set<std::string>{"default"} ||
      std::any_of(scene.materials.begin(), scene.materials.end(), is_default) ||
      std::any_of(scene.pairs.begin(), scene.pairs.end(), names_default)) {
    return;
  }
  std::vector<std::string> spare;
  for (const Material& material : scene.materials) {
    if (material.name != "wall" && !used.has(material.name)) spare.push_back(material.name);
  }

  spare.resize(std::min<std::size_t>(spare.size(), 5));  // enough to name

  bool is_chosen = false;
  const auto adopt = [&](std::string_view kind, auto& tables) {
    for (std::size_t index = 0; index < tables.size(); ++index) {
      const TableId table{kind, index};
      if (scene.origins.contains(table.origin_key("material"))) {
        is_chosen = true;
        continue;
      }
      if (spare.size() == 1) tables[index].material = spare[0];
      if (spare.size() > 1 && !used.for_mass.empty()) {
        refuse(scene, table, {},
               fmt::format(
                   "this [[{}]] names no material, and nothing is made of {}. Add material = \"{}\" or another, or "
                   "material = \"default\" for a density of 1.",
                   kind, listed(spare), spare[0]));
      }
    }
  };
  adopt("body", scene.bodies);
  adopt("import", scene.imports);
  adopt("fill", scene.fills);
  // The choice must outlast edits and checkpoints, which keep no origins.
  if (is_chosen && !spare.empty()) scene.materials.emplace_back().name = "default";
}

}  // namespace carom
