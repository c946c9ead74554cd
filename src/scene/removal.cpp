#include "scene/removal.hpp"

#include <algorithm>
#include <set>

#include "scene/keys/key_path.hpp"
#include "scene/materials.hpp"
#include "scene/mentions.hpp"

namespace carom {
namespace {

void drop_mentions_of(Scene& scene, const std::set<std::string>& owners) {
  drop_mentions(scene, [&](const std::string& path) { return owners.contains(KeyPath(path).owner); });
}

/// Paths know pairs by number, so those that follow are renumbered.
void remove_pair(Scene& scene, std::size_t index) {
  const auto owner = [](std::size_t pair) { return "pair" + std::to_string(pair + 1); };
  drop_mentions_of(scene, {owner(index)});
  for (std::size_t later = index + 1; later < scene.pairs.size(); ++later)
    rename_mentions(scene, owner(later), owner(later - 1));
  scene.pairs.erase(scene.pairs.begin() + static_cast<std::ptrdiff_t>(index));
}

void remove_spare_material(Scene& scene, const std::string& name) {
  if (name == "default" || name == "wall" || MaterialsInUse(scene).has(name)) return;
  for (std::size_t index = scene.pairs.size(); index-- > 0;) {
    if (scene.pairs[index].between[0] == name || scene.pairs[index].between[1] == name) remove_pair(scene, index);
  }
  std::erase_if(scene.materials, [&](const Material& material) { return material.name == name; });
  drop_mentions_of(scene, {"material." + name});
}

void remove_spare_shape(Scene& scene, const std::string& name) {
  const auto has_it = [&](const auto& table) { return table.shape_name == name; };
  // An import's file may name any shape.
  if (std::any_of(scene.bodies.begin(), scene.bodies.end(), has_it) ||
      std::any_of(scene.fills.begin(), scene.fills.end(), has_it) || !scene.imports.empty() || !scene.run.from.empty())
    return;
  std::erase_if(scene.shapes, [&](const NamedShape& shape) { return shape.name == name; });
  drop_mentions_of(scene, {"shape." + name});
}

}  // namespace

void remove_thing(Scene& scene, const std::string& name) {
  std::set<std::string> gone{name, "walls." + name};
  const auto is_it = [&](const auto& table) { return table.name == name; };
  const auto goes_too = [&](const auto& link) {
    const bool goes = is_it(link) || link.from == Spring::End(name) || link.to == Spring::End(name);
    if (goes) gone.insert({link.name, "joints." + link.name});
    return goes;
  };
  std::erase_if(scene.bodies, is_it);
  std::erase_if(scene.walls, is_it);
  std::erase_if(scene.springs, goes_too);
  std::erase_if(scene.joints, goes_too);
  drop_mentions_of(scene, gone);
  scene.origins.clear();
}

void remove_with_belongings(Scene& scene, const std::string& name) {
  const Scene before = scene;
  remove_thing(scene, name);
  for (const Body& body : before.bodies) {
    if (body.name != name) continue;
    remove_spare_shape(scene, body.shape_name);
    remove_spare_material(scene, body.material);
  }
  for (const Wall& wall : before.walls) {
    if (wall.name == name) remove_spare_material(scene, wall.material);
  }
}

}  // namespace carom
