#include "scene/idle_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "scene/check.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/materials.hpp"
#include "scene/stages.hpp"

namespace carom {
namespace {

struct Reason {
  std::string text;  ///< empty for a key that has an effect
  bool is_named = false;
};

Reason named(std::string text) { return {std::move(text), true}; }

bool is_among(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

class IdleKeys {
 public:
  explicit IdleKeys(const Scene& scene)
      : scene_(scene),
        used_(scene),
        is_hard_(scene.run.contacts == Contacts::hard),
        takes_moduli_(takes_moduli(scene)),
        has_friction_(scene.contact.friction > 0),
        resists_rolling_(scene.contact.rolling_friction + scene.contact.twisting_friction > 0) {
    for (const MaterialPair& pair : scene.pairs) {
      has_friction_ = has_friction_ || pair.friction > 0;
      resists_rolling_ = resists_rolling_ || pair.rolling_friction > 0 || pair.twisting_friction > 0;
    }
  }

  [[nodiscard]] Reason of(const TableId& table, std::string_view key) const {
    if (is_among(table.kind, {"", "view"}) || is_among(key, {"name", "color"})) return {"on the motion."};
    if (table.kind == "run") return of_run(key);
    if (table.kind == "contact") {
      const Reason reason = of_contact(key);
      return reason.text.empty() && is_overridden(key) ? Reason{"because a [[pair]] overrides it everywhere."} : reason;
    }
    if (table.kind == "pair") return of_pair(scene_.pairs[table.index], key);
    if (table.kind == "material") return of_material(scene_.materials[table.index], key);
    if (table.kind == "wall") return of_wall(scene_.walls[table.index], key);
    if (table.kind == "body") return of_body(scene_.bodies[table.index], key);
    if (table.kind == "shape") return of_shape(scene_.shapes[table.index]);
    if (table.kind == "world" && key == "boundary" && !scene_.world.min && !scene_.world.max &&
        scene_.imports.empty() && scene_.run.from.empty())
      return {"without world.min or world.max."};
    return {};
  }

 private:
  [[nodiscard]] static Reason soft_only() { return {R"(under hard contacts. Set run.contacts = "soft".)"}; }

  [[nodiscard]] Reason of_run(std::string_view key) const {
    if (key == "locate" && !is_hard_) return {"under soft contacts."};
    if (key == "step" && is_hard_ && scene_.run.locate == Locate::predict) return soft_only();
    if (key == "seed" && scene_.fills.empty()) return {"without a [[fill]]."};
    return {};
  }

  [[nodiscard]] Reason of_contact(std::string_view key) const {
    const bool is_stiffness = is_among(key, {"stiffness", "tangential_stiffness"});
    if (is_hard_ && (is_stiffness || key == "law")) return soft_only();
    if (scene_.dimensions == 1 && (key.ends_with("friction") || key.starts_with("tangential")))
      return named("on a track, where nothing rubs or spins. Remove it, or use world.drag.");
    if (key == "twisting_friction" && scene_.dimensions == 2)
      return named("in a plane, where nothing spins about a normal. Remove it.");
    if (key == "twisting_friction" && is_hard_) return named(soft_only().text);
    if (is_stiffness && takes_moduli_) {
      return named(
          R"(under Hertz's law, which takes the stiffness from the moduli. Remove it, or set contact.law = "linear".)");
    }
    if (key == "tangential_restitution" && !is_hard_) {
      return named(
          R"(under soft contacts, where the tangential spring decides how a slip rebounds. Remove it, or set run.contacts = "hard".)");
    }
    if (key.starts_with("tangential") && !has_friction_ && (is_hard_ || !resists_rolling_))
      return named("without friction. Set contact.friction too.");
    return {};
  }

  [[nodiscard]] bool is_overridden(std::string_view key) const {
    std::set<std::pair<std::string, std::string>> overridden;
    for (std::size_t index = 0; index < scene_.pairs.size(); ++index) {
      const auto& [a, b] = scene_.pairs[index].between;
      for (const Field& field : table_kind("pair").fields(const_cast<Scene&>(scene_), index)) {
        if (field.key == key && !field.accessor.get().empty()) overridden.insert(std::minmax(a, b));
      }
    }
    for (const std::string& a : used_.of_bodies) {
      for (const auto* others : {&used_.of_bodies, &used_.of_walls}) {
        for (const std::string& b : *others) {
          if (!overridden.contains(std::minmax(a, b))) return false;
        }
      }
    }
    return !overridden.empty();
  }

  [[nodiscard]] Reason of_pair(const MaterialPair& pair, std::string_view key) const {
    if (key == "between") return {};
    if (Reason reason = of_contact(key); !reason.text.empty()) return reason;
    const auto& [a, b] = pair.between;
    if ((used_.of_bodies.contains(a) && used_.has(b)) || (used_.of_bodies.contains(b) && used_.has(a))) return {};
    return named(
        fmt::format("because nothing of {} can touch anything of {}. Say which bodies and walls are of them.", a, b));
  }

  [[nodiscard]] Reason of_material(const Material& material, std::string_view key) const {
    if (key != "density" && is_hard_) return soft_only();
    if (!used_.has(material.name)) {
      return {fmt::format(R"(because nothing is made of it. Add material = "{}" to what is.)", material.name),
              material.name != "default" && material.name != "wall"};
    }
    if (key == "density") {
      return {used_.for_mass.contains(material.name) ? "" : "because no body takes its mass from it."};
    }
    if (!takes_moduli_)
      return named(R"(under the linear law, which takes contact.stiffness. Remove it, or set contact.law = "hertz".)");
    return material.youngs_modulus ? Reason{} : named("without a youngs_modulus beside it.");
  }

  [[nodiscard]] Reason of_body(const Body& body, std::string_view key) const {
    if (!body.fixed) return {};
    if (key == "mass" && scene_.world.attraction == 0) return {"on a fixed body."};
    if (!is_among(key, {"force", "thrust", "torque"})) return {};
    return {"on a fixed body. Remove it, or fixed.",
            body.force != Vec{} || body.thrust != Vec{} || body.torque != Vec{}};
  }

  [[nodiscard]] Reason of_shape(const NamedShape& shape) const {
    const auto has_it = [&](const auto& table) { return table.shape_name == shape.name; };
    if (!scene_.imports.empty() || !scene_.run.from.empty() ||
        std::any_of(scene_.bodies.begin(), scene_.bodies.end(), has_it) ||
        std::any_of(scene_.fills.begin(), scene_.fills.end(), has_it))
      return {};
    return {fmt::format(R"(because nothing has that shape. Add shape = "{}" to what does.)", shape.name)};
  }

  [[nodiscard]] Reason of_wall(const Wall& wall, std::string_view key) const {
    const bool shakes = wall.vibrate.amplitude != Vec{} && wall.vibrate.frequency > 0;
    if (key == "vibrate.amplitude" && wall.vibrate.frequency == 0) return {"without a frequency."};
    if (key == "vibrate.frequency" && wall.vibrate.amplitude == Vec{}) return {"without an amplitude."};
    if (key == "mass" && wall.force == Vec{}) return {"on a wall without a force."};
    if (key == "surface_velocity" && !has_friction_) return named("without friction. Set contact.friction too.");
    const bool is_driven = wall.force != Vec{} || !wall.motion.empty() || !wall.waypoints.empty();
    if (key == "start" && wall.velocity == Vec{} && wall.rotate.rate == 0 && !shakes && !is_driven) {
      return {"on a wall that does not move: it is when the motion starts. The wall is there from time 0.",
              wall.start > 0};
    }
    if (key == "material" && scene_.pairs.empty() && (is_hard_ || !takes_moduli_))
      return {"without a [[pair]] or Hertz's law."};
    return {};
  }

  const Scene& scene_;
  MaterialsInUse used_;
  bool is_hard_;
  bool takes_moduli_;
  bool has_friction_;
  bool resists_rolling_;
};

/// In real units nothing has a density of 1, so bodies that have it beside a real material have been forgotten.
void warn_of_forgotten_bodies(const Scene& scene, std::vector<std::string>& warnings) {
  const auto is_default = [](const Material& material) { return material.name == "default"; };
  const auto real = std::find_if(scene.materials.begin(), scene.materials.end(),
                                 [](const Material& material) { return material.density >= 500; });
  if (real == scene.materials.end() || std::any_of(scene.materials.begin(), scene.materials.end(), is_default)) return;
  const MaterialsInUse used(scene);
  const auto is_typed = [](const Import& import) { return !import.packing || !import.packing->type.empty(); };
  if (!used.for_mass.contains("default") || std::any_of(scene.imports.begin(), scene.imports.end(), is_typed)) return;
  warnings.push_back(
      fmt::format("some bodies name no material, so their density is 1, and not the {} of {}. Give them material = "
                  "\"{}\" or a mass; or, if that is meant, add [material.default].",
                  real->density, real->name, real->name));
}

std::vector<std::string> warnings_of_settings(const Scene& scene) {
  const IdleKeys idle(scene);
  auto& only_read = const_cast<Scene&>(scene);  // accessors are made for writing too
  std::vector<std::string> warnings;
  warn_of_forgotten_bodies(scene, warnings);
  for (const std::string_view name : {"contact", "pair", "material", "body", "wall"}) {
    const TableKind& kind = table_kind(name);
    Scene plain;
    plain.dimensions = scene.dimensions;
    kind.add(plain);
    const std::vector<Field> defaults = kind.fields(plain, 0);
    for (std::size_t index = 0; index < kind.count(scene); ++index) {
      // Keys that are idle for one reason share a warning.
      std::map<std::string, std::vector<std::string>> paths;
      for (std::size_t k = 0; k < defaults.size(); ++k) {
        const Reason reason = idle.of({name, index}, defaults[k].key);
        if (!reason.is_named) continue;
        const std::string value = to_string(kind.fields(only_read, index)[k].accessor.get());
        if (value == to_string(defaults[k].accessor.get()) || value == "0") continue;
        paths[reason.text].push_back(fmt::format("{}.{}", owner_name(only_read, kind, index), defaults[k].key));
      }
      for (const auto& [reason, keys] : paths)
        warnings.push_back(
            fmt::format("{} {} no effect {}", fmt::join(keys, " and "), keys.size() == 1 ? "has" : "have", reason));
    }
  }
  return warnings;
}

constexpr const char* replaced_by_stages = "in a scene with stages, each of which has its own. Remove it.";

/// A key is idle if it is so in every stage, or from the stage that sets it to the last.
std::vector<std::string> warnings_of_stages(const Scene& scene) {
  const std::vector<Scene> scenes = scenes_by_stage(scene);
  std::vector<std::string> warnings = warnings_of_settings(scenes.back());
  const auto is_of_a_setting = [&](const std::string& warning) {
    return std::any_of(scene.stages.begin(), scene.stages.end(), [&](const Stage& stage) {
      return std::any_of(stage.set.begin(), stage.set.end(),
                         [&](const Setting& setting) { return warning.starts_with(setting.path + ' '); });
    });
  };
  for (const Scene& earlier : scenes) {
    const std::vector<std::string> own = warnings_of_settings(earlier);
    std::erase_if(warnings, [&](const std::string& warning) {
      return std::find(own.begin(), own.end(), warning) == own.end() && !is_of_a_setting(warning);
    });
  }
  const Stage& first = scene.stages.front();
  for (const Setting& setting : first.set) {
    const std::string option = fmt::format("--set {}=", setting.path);
    const auto is_that_option = [&](const auto& origin) { return origin.second.source.starts_with(option); };
    if (std::none_of(scene.origins.begin(), scene.origins.end(), is_that_option)) continue;
    warnings.push_back(
        fmt::format("{0} has no effect, because the first stage sets it. Set {1}.set.{0}.", setting.path, first.name));
  }
  if (scene.run.duration) warnings.push_back(fmt::format("run.duration has no effect {}", replaced_by_stages));
  if (scene.run.warmup > 0) warnings.push_back(fmt::format("run.warmup has no effect {}", replaced_by_stages));
  return warnings;
}

}  // namespace

std::vector<std::string> idle_key_warnings(const Scene& scene) {
  return scene.stages.empty() ? warnings_of_settings(scene) : warnings_of_stages(scene);
}

std::optional<std::string> why_idle(const Scene& scene, std::string_view path) {
  const auto [table, key] = key_at(scene, KeyPath(path));
  if (!scene.stages.empty()) {
    if (table.kind == "run" && is_among(key, {"duration", "warmup"})) return replaced_by_stages;
    if (const Stage& first = scene.stages.front(); !setting_in(first, path).empty())
      return fmt::format("because the first stage sets it. Vary {}.set.{}.", first.name, path);
    for (const Scene& staged : scenes_by_stage(scene)) {
      if (IdleKeys(staged).of(table, key).text.empty()) return std::nullopt;
    }
  }
  std::string reason = IdleKeys(scene).of(table, key).text;
  return reason.empty() ? std::nullopt : std::optional(std::move(reason));
}

}  // namespace carom
