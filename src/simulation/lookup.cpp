#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "scene/check.hpp"
#include "scene/keys/key_path.hpp"
#include "simulation/state.hpp"
#include "world/forces.hpp"

// What a path means in a running simulation.

namespace carom {
namespace {

std::optional<Value> body_value(const BodyState& body, const std::string& key, const World& world, bool is_clump) {
  const int dimensions = world.dimensions;
  if (key == "position") return Value(body.position, dimensions);
  if (key == "velocity") return Value(body.velocity, dimensions);
  if (key == "momentum") return Value(body.mass * body.velocity, dimensions);
  if (key == "speed") return Value(norm(body.velocity));
  if (key == "kinetic_energy") return Value(body.kinetic_energy());
  if (key == "spin") return dimensions == 3 ? Value(body.spin, 3) : Value(body.spin.z);
  if (key == "angle") return world.has_angles ? Value(body.angle) : Value();
  if (key == "orientation") {
    const Quaternion& turn = body.orientation;
    return world.has_clumps ? Value(Value::List{turn.w, turn.x, turn.y, turn.z}) : Value();
  }
  if (key == "inertia" && is_clump) return Value(body.principal_inertia, 3);
  if (key == "inertia") return dimensions > 1 ? Value(body.inertia) : Value();
  if (key == "mass") return Value(body.mass);
  if (key == "diameter" || key == "width") return Value(body.diameter);
  if (key == "radius") return Value(body.diameter / 2);
  return std::nullopt;
}

/// Energies as a school book divides them, which with `energy.rotational` add up to `energy.total`.
std::optional<double> part_of_energy(const Simulation& simulation, const Energy& energy, const KeyPath& path) {
  if (lower_case(path.owner) != "energy") return std::nullopt;
  const std::string key = lower_case(path.key);
  const auto in_springs = [&] { return simulation.scene().springs.empty() ? 0 : simulation.spring_energy(); };
  if (key == "translational") return std::max(energy.kinetic - energy.rotational, 0.0);
  if (key == "gravitational") return energy.potential - in_springs();
  if (key == "elastic") return energy.contact + in_springs();
  return std::nullopt;
}

/// The size of a spring's force on either end, with its damper's.
double force_of_spring(const Simulation& simulation, const World& world, const Frame& frame, std::size_t index) {
  const SpringElement& spring = world.springs[index];
  if (!frame.has(spring)) return 0;
  const auto velocity_at = [&](Index end, const Vec& arm) {
    const BodyState body = end == none ? BodyState{} : simulation.body(end);
    return body.velocity + cross(body.spin, arm);
  };
  const auto [from_arm, to_arm] = simulation.spring_arms(index);
  const Vec span_rate = velocity_at(spring.to, to_arm) - velocity_at(spring.from, from_arm);
  const SpringPull pull = pull_of(spring, frame.spring_span[index], span_rate);
  return norm(pull.elastic + pull.damping);
}

/// The spring whose force a path names.
std::optional<std::size_t> spring_with_force(const Scene& scene, const KeyPath& path) {
  if (lower_case(path.key) != "force") return std::nullopt;
  for (std::size_t index = 0; index < scene.springs.size(); ++index) {
    if (scene.springs[index].name == path.owner) return index;
  }
  return std::nullopt;
}

/// A setting that Carom may have chosen itself.
std::optional<Value> value_in_force(const Scene& scene, const World& world, const Summary& summary,
                                    const KeyPath& path) {
  const std::string owner = lower_case(path.owner);
  const std::string key = lower_case(path.key);
  if (owner == "run" && key == "step" && summary.step) return Value(*summary.step);
  if (owner == "contact" && key == "stiffness" && summary.stiffness) return Value(*summary.stiffness);
  if (owner == "contact" && key == "law") {
    Scene in_force;
    in_force.contact.law = law_of(scene);
    return in_force.get("contact.law");
  }
  for (const RigidWall& wall : world.walls) {
    if (wall.name == path.owner && key == "rotate.center")
      return Value(wall.motion.pivot + world.origin, world.dimensions);
    if (wall.name == path.owner && key == "mass" && wall.motion.load.acts()) return Value(wall.motion.load.mass);
  }
  for (const JointElement& joint : world.joints) {
    if (joint.name == path.owner && key == "length" && has_length(joint.kind)) return Value(joint.length);
  }
  if (owner == "world" && !scene.imports.empty() && !world.has_moved_box && (key == "min" || key == "max"))
    return Value((key == "min" ? world.box.low : world.box.high) + world.origin, world.dimensions);
  return std::nullopt;
}

/// Keys ignore case, but the name of a wall or a joint does not.
bool is_entry(const SummaryEntry& entry, const KeyPath& path) {
  if (entry.keys.back() != lower_case(path.key)) return false;
  if (entry.keys.size() == 1) return path.owner.empty();
  if (entry.keys.size() == 2) return lower_case(path.owner) == entry.keys[0];
  std::string names = entry.keys[1];
  for (std::size_t k = 2; k + 1 < entry.keys.size(); ++k) names += '.' + entry.keys[k];
  return lower_case(path.owner).starts_with(entry.keys[0] + '.') &&
         path.owner.substr(entry.keys[0].size() + 1) == names;
}

}  // namespace

double BodyState::kinetic_energy() const { return (mass * squared(velocity) + dot(angular_momentum, spin)) / 2; }

Vec position_in(const Value& value, int dimensions) {
  Scene place;
  place.dimensions = dimensions;
  place.bodies.push_back({"place"});
  place.set("place.position", value);
  return place.bodies[0].position;
}

bool is_result(const Simulation& simulation, std::string_view path) {
  if (is_of_stages(simulation.scene(), path)) return true;
  const KeyPath parts(path);
  const std::string key = lower_case(parts.key);
  if ((key == "speed" || key == "momentum" || key == "inertia" || key == "normal_force" || key == "kinetic_energy") &&
      lower_case(parts.owner) != "view")
    return true;
  if (spring_with_force(simulation.scene(), parts)) return true;
  const Summary summary = simulation.summary();
  if (part_of_energy(simulation, summary.energy, parts)) return true;
  const std::vector<SummaryEntry> entries = entries_of(summary);
  return std::any_of(entries.begin(), entries.end(), [&](const SummaryEntry& entry) { return is_entry(entry, parts); });
}

Value Simulation::get(std::string_view path) const {
  if (is_of_stages(scene(), path)) return state_->value_of_stage(path);
  const KeyPath parts(path);
  const World& world = *state_->world;
  if (const auto index = world.names.find(parts.owner); index && *index < world.size()) {
    const bool is_clump = world.clump(static_cast<Index>(*index)) != nullptr;
    if (const auto value = body_value(body(*index), lower_case(parts.key), world, is_clump))
      return parts.select(*value);
    if (lower_case(parts.key) == "normal_force") {
      const std::vector<double> loads = contact_loads();
      return parts.select(*index < loads.size() ? loads[*index] : 0);
    }
    if (*index >= scene().bodies.size()) {
      throw InputError(fmt::format(
          "{} has no {}. {}", parts.owner, excerpt(parts.key),
          suggestion(parts.key, {"position", "velocity", "momentum", "speed", "spin", "angle", "orientation", "mass",
                                 "inertia", "diameter", "normal_force", "kinetic_energy"})));
    }
  }

  if (const auto spring = spring_with_force(scene(), parts))
    return parts.select(force_of_spring(*this, world, state_->observe().frame, *spring));

  const std::string owner = lower_case(parts.owner);
  const Summary& summary = owner.starts_with("probe") ? state_->summarise() : state_->summarise_but_probes();
  if (const auto part = part_of_energy(*this, summary.energy, parts)) return parts.select(*part);
  if (const auto value = value_in_force(scene(), world, summary, parts)) return parts.select(*value);
  const std::vector<SummaryEntry> entries = entries_of(summary);
  for (const SummaryEntry& entry : entries) {
    if (!is_entry(entry, parts)) continue;
    const bool awaits_warmup = entry.value.empty() && entry.keys.back() == "force" && parts.axis < world.dimensions;
    return awaits_warmup ? Value() : parts.select(entry.value);
  }

  try {
    return scene().get(path);
  } catch (const InputError&) {
    if (!owner.empty() && owner != "energy" && !owner.ends_with("momentum") && !owner.starts_with("walls") &&
        !owner.starts_with("joints") && !owner.starts_with("shapes") && !owner.starts_with("sinks") &&
        !owner.starts_with("fills") && !owner.starts_with("probes") && owner != "stress" && owner != "box" &&
        owner != "box.stress")
      throw;
  }
  std::vector<std::string> known;
  known.reserve(entries.size());
  for (const SummaryEntry& entry : entries) known.push_back(entry.path());
  for (const Body& named : scene().bodies) {
    for (const char* key :
         {".position", ".velocity", ".speed", ".momentum", ".mass", ".normal_force", ".kinetic_energy"})
      known.push_back(named.name + key);
  }
  std::vector<std::string> within;
  std::copy_if(known.begin(), known.end(), std::back_inserter(within),
               [&](const std::string& name) { return name.starts_with(std::string(path) + '.'); });
  if (!within.empty()) throw InputError(fmt::format("{} is not one value. Choose from {}.", path, listed(within)));
  throw InputError(fmt::format("there is no value called {}. {}", excerpt(path), suggestion(path, known)));
}

}  // namespace carom
