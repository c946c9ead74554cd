#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/keys/key_path.hpp"
#include "setup/joints.hpp"
#include "setup/mend.hpp"
#include "setup/placing.hpp"
#include "setup/shove.hpp"
#include "simulation/stages/director.hpp"
#include "simulation/state.hpp"

// What each setting does to the present, for `revise` to carry out.

namespace carom {
namespace {

/// Whether a joint ties a body to a wall that `matters`.
template <class Condition>
bool is_tied_to(const Setup& setup, const Condition& matters) {
  const auto ties = [&](const JointElement& joint) {
    return joint.wall != none && matters(setup.world.walls[joint.wall]);
  };
  return std::any_of(setup.world.joints.begin(), setup.world.joints.end(), ties) ||
         std::any_of(setup.frame.stuck.begin(), setup.frame.stuck.end(),
                     [&](const Stuck& weld) { return ties(weld.joint); });
}

/// A wall goes on without a body that is held still, which must catch up once it is free.
void catch_up(Setup& setup) {
  if (is_tied_to(setup, [](const RigidWall& wall) { return wall.motion.moves(); })) mend_joints(setup);
}

bool turns_hard(const Scene& old, const Scene& revised) {
  return old.run.contacts == Contacts::soft && revised.run.contacts == Contacts::hard;
}

/// What an edit of a scene's key does to the bodies. Null if it leaves them as they are.
std::function<void(Setup&)> mending_of(const World& world, const Scene& old, const Scene& revised, const KeyPath& path,
                                       Effect effect) {
  if (turns_hard(old, revised)) {
    return [](Setup& setup) {
      mend_joints(setup);
      make_room(setup);
    };
  }
  const bool is_hard = revised.run.contacts == Contacts::hard;
  const auto [table, key] = key_at(revised, path);
  if (table.kind == "joint") {
    const auto until = old.joints[table.index].until;
    return [is_hard, until, index = table.index, is_length = key == "length"](Setup& setup) {
      if (!is_length && setup.time < until.value_or(infinity)) return;
      if (is_length) slide_along(index, setup);
      mend_joints(setup);
      if (is_hard) make_room(setup);
    };
  }
  if (table.kind == "world" && effect == Effect::geometry) {
    return [](Setup& setup) {
      if (is_tied_to(setup, [](const RigidWall&) { return true; })) mend_joints(setup);
    };
  }
  if (table.kind == "shape" && is_hard) return [&world](Setup& setup) { clear_reshaped_bodies(world, setup); };
  if (table.kind != "wall") return nullptr;
  return [before = old.walls[table.index], after = revised.walls[table.index],
          pushes = is_hard && effect == Effect::geometry](Setup& setup) {
    if (pushes) {
      clear_reshaped_wall(before, after, setup);
    } else if (is_tied_to(setup, [&](const RigidWall& wall) { return wall.name == after.name; })) {
      mend_joints(setup);
    }
  };
}

/// The change that the present needs. The start is given its own.
std::function<void(Setup&)> mend_for(const World& world, Scene old, Scene& revised, const KeyPath& path,
                                     Effect effect) {
  if (lower_case(path.key) == "fixed") return catch_up;
  auto mending = mending_of(world, old, revised, path, effect);
  if (!mending) return [](Setup&) {};
  keep_imported_box(world, old);
  mend_start(old, revised, mending);
  return mending;
}

/// Gives a body the motion, size and mass of `edited`, and its place or turn if that is the `key`.
std::function<void(Setup&)> change_of_body(const Scene& scene, Index body, const std::string& key, const Body& edited) {
  return [&scene, body, key, edited](Setup& setup) {
    World& world = setup.world;
    if (key == "position") setup.frame.position[body] = edited.position - world.origin;
    if (key == "angle") turn_to(edited.angle.value_or(0), body, setup);
    if (key == "orientation") turn_to(edited.orientation.value_or(Quaternion{}), body, setup);
    setup.frame.velocity[body] = edited.velocity - setup.flowing.flow_at(setup.frame.position[body]);
    setup.frame.spin.resize(std::max<std::size_t>(setup.frame.spin.size(), body + 1));
    setup.frame.spin[body] = edited.spin;
    world.diameter[body] = edited.diameter;
    const Kind& kind = world.kinds[world.kind[body]];
    world.mass[body] =
        edited.mass.value_or(find_material(scene, kind.material)->density * size_of(kind.shape, edited.diameter));
    if (key == "position") mend_joints(setup, body);
  };
}

/// The same stage may have set the size or the mass of a listed body, in its table.
std::function<void(Setup&)> staged_change_of_body(const Scene& scene, Index body, const std::string& key, Body edited) {
  return [&scene, body, key, edited = std::move(edited)](Setup& setup) mutable {
    if (!setup.frame.has(body))
      throw InputError(fmt::format("{} is not there: it waits to be poured, or has gone down a sink.", edited.name));
    if (body < scene.bodies.size()) {
      edited.diameter = setup.world.diameter[body];
      edited.mass = setup.world.mass[body];
    }
    change_of_body(scene, body, key, edited)(setup);
  };
}

/// A shape that is made round keeps its area or volume, if nothing else says how large it is.
void keep_size(double diameter, Body& body) {
  if (body.shape_name.empty() && body.diameter == 0) body.diameter = diameter;
  if (body.shape_name.empty()) body.orientation.reset();
}

/// A body as it is now, with some keys set. It goes through the scene's own checks.
Body edited_body(const Simulation& simulation, std::size_t index, bool is_clump, bool is_fixed,
                 const std::vector<Setting>& settings, const Scene& scene) {
  const BodyState now = simulation.body(index);
  Scene alone;
  alone.dimensions = scene.dimensions;
  Body& body = alone.bodies.emplace_back(
      Body{KeyPath(settings[0].path).owner, now.position, now.velocity, now.spin, now.diameter, now.mass});
  body.fixed = is_fixed;
  if (body.fixed) body.velocity = body.spin = {};
  if (is_clump) body.orientation = now.orientation;
  for (const Setting& setting : settings) alone.set(setting.path, setting.value);
  const auto orientation = is_clump ? std::exchange(body.orientation, {}) : std::nullopt;  // `alone` has no shapes
  check_scene(alone);
  body.orientation = orientation;
  return body;
}

/// Whether a setting is of a body's present state, and not of a table of the scene.
bool is_of_body_itself(const Scene& scene, const World& world, const KeyPath& path) {
  const std::size_t index = world.names.find(path.owner).value_or(world.size());
  if (index >= world.size()) return false;
  const Effect effect = effect_of(scene, path, true);
  return effect == Effect::motion ||
         (index >= scene.bodies.size() && (effect == Effect::matter || effect == Effect::geometry));
}

/// Refuses a change of size or of the walls that would keep the scene from being started again.
void check_restart(Scene scene) {
  scene.imports.clear();
  scene.run.from.clear();
  scene.bonds.clear();  // they may name imported bodies
  try {
    (void)build_world(scene, 0);
  } catch (const InputError& error) {
    throw InputError(fmt::format("the scene could not start like that: {}", error.what()));
  }
}

}  // namespace

Simulation::State::Change Simulation::State::change_for(const Simulation& owner, const Scene& old,
                                                        const std::vector<Setting>& settings, Scene& revised) {
  const World& world = *owner.state_->world;
  std::map<Index, std::vector<Setting>> of_bodies;
  std::vector<KeyPath> of_tables;
  for (const Setting& setting : settings) {
    const KeyPath parts(setting.path);
    const auto body = static_cast<Index>(world.names.find(parts.owner).value_or(none));
    if (is_of_body_itself(old, world, parts)) {
      of_bodies[body].push_back(setting);
      continue;
    }
    revised.set(setting.path, setting.value);
    of_tables.push_back(parts);
    if (body >= revised.bodies.size()) continue;
    Body& listed = revised.bodies[body];
    if (lower_case(parts.key) == "shape") keep_size(world.diameter[body], listed);
    if (listed.fixed) listed.velocity = listed.spin = {};
  }
  revised.origins.clear();
  keep_imported_box(world, revised);
  check_scene(revised);

  std::vector<Change> changes;
  for (const KeyPath& path : of_tables) {
    Change change =
        lower_case(path.key) == "fixed" ? catch_up : mending_of(world, old, revised, path, effect_of(old, path));
    if (change) changes.push_back(std::move(change));
  }
  for (const auto& [body, own] : of_bodies) {
    const bool is_fixed = body < revised.bodies.size() ? revised.bodies[body].fixed : owner.state_->is_fixture(body);
    const Body edited = edited_body(owner, body, world.clump(body) != nullptr, is_fixed, own, revised);
    for (const Setting& setting : own)
      changes.push_back(staged_change_of_body(owner.scene(), body, lower_case(KeyPath(setting.path).key), edited));
  }
  return [changes](Setup& setup) {
    for (const Change& change : changes) change(setup);
  };
}

void Simulation::State::relabel(const Simulation& owner, Scene revised) {
  const auto old = std::exchange(scene, std::make_shared<const Scene>(std::move(revised)));
  if (!scene->probes.empty()) summary.reset();  // it has their names
  try {
    check_view(owner);
  } catch (const InputError&) {
    scene = old;
    summary.reset();
    throw;
  }
}

void Simulation::State::move_warmup(const Simulation& owner, Scene revised) {
  const double warmup = revised.run.warmup;
  if (warmup == scene->run.warmup) return;
  if (!scene->stages.empty()) throw InputError("each stage has its own warmup. Set that of one that is yet to begin.");
  if (warmup < time) {
    throw InputError(
        fmt::format("averages cannot start at time {}, which has passed. Give run.warmup {} or more.", warmup, time));
  }
  std::optional<Baseline::Mark> mark;
  if (warmup == time) mark = mark_at(*world, observe());
  relabel(owner, std::move(revised));
  baseline.warmed_up = std::move(mark);
  summary.reset();
}

bool Simulation::is_live(std::string_view path) const {
  const KeyPath parts(path);
  const Effect effect = effect_of(scene(), parts, state_->world->names.find(parts.owner).has_value());
  if (effect == Effect::staging) {
    const std::size_t index = key_at(scene(), parts).first.index;
    return index > stage() || (index == stage() && (is_held_up() || lower_case(parts.key) == "duration"));
  }
  return effect != Effect::start && effect != Effect::file;
}

void Simulation::set(std::string_view path, const Value& value) {
  if (is_result(*this, path)) throw InputError(fmt::format("{} is a result, so it cannot be set.", excerpt(path)));
  if (!is_live(path)) {
    refuse_retiming_of_open_pour(scene(), KeyPath(path));
    throw InputError(fmt::format("{} says how the scene starts. Set it there, and start again.", excerpt(path)));
  }
  const KeyPath parts(path);
  const std::string key = lower_case(parts.key);
  const std::size_t index = state_->world->names.find(parts.owner).value_or(body_count());
  const Effect effect = effect_of(scene(), parts, index < body_count());

  Scene revised = scene();
  revised.origins.clear();
  if (effect == Effect::label) {
    revised.set(path, value);
    state_->relabel(*this, std::move(revised));
    return;
  }
  if (effect == Effect::staging) {
    revised.set(path, value);
    State::Director(*this).restage(std::move(revised));
    return;
  }
  if (effect == Effect::averaging) {
    revised.set(path, value);
    state_->move_warmup(*this, std::move(revised));
    return;
  }

  const bool is_motion = effect == Effect::motion;
  const bool is_listed = index < revised.bodies.size();
  State::Change change = [](Setup&) {};
  Index hold = state_->held;

  if (index < body_count() && (is_motion || (!is_listed && (effect == Effect::matter || effect == Effect::geometry)))) {
    if (index == state_->held && is_motion)
      throw InputError(fmt::format("{} is being held. Release it first.", parts.owner));
    if (!is_present(index))
      throw InputError(fmt::format("{} is not there: it waits to be poured, or has gone down a sink.", parts.owner));
    const auto number = static_cast<Index>(index);
    const bool is_clump = state_->world->clump(number) != nullptr;
    change = change_of_body(
        scene(), number, key,
        edited_body(*this, index, is_clump, state_->is_fixture(number), {{std::string(path), value}}, scene()));
  } else {
    revised.set(path, value);
    if (is_listed && key == "shape") keep_size(state_->world->diameter[index], revised.bodies[index]);
    // A wall's motion or a bridge is set one part at a time, so the others are not missed as they would be in a file.
    if (key.starts_with("rotate.") || key.starts_with("vibrate.") || key.starts_with("bridge."))
      revised.origins.clear();
    if (is_listed && revised.bodies[index].fixed) revised.bodies[index].velocity = revised.bodies[index].spin = {};
    keep_imported_box(*state_->world, revised);
    check_scene(revised);
    if (turns_hard(scene(), revised)) hold = none;  // it may have to give way
    change = mend_for(*state_->world, scene(), revised, parts, effect);
    if ((effect == Effect::geometry || key == "shape") && (time() > 0 || !revised.fills.empty()))
      check_restart(revised);
  }
  state_ = state_->revise(std::move(revised), hold, change);
  state_->staging.forget(scene(), path);
}

void Simulation::hold(std::size_t body, const Vec& target) { hold(body, target, {}); }

void Simulation::hold(std::size_t body, const Vec& target, const Vec& point) {
  if (!is_present(body) || !(norm(target) + norm(point) <= limits::largest_number)) {
    throw InputError("there is no such body or place.");
  }
  const auto index = static_cast<Index>(body);
  Vec place;
  Vec grabbed;
  for (int axis = 0; axis < scene().dimensions; ++axis) {
    place[axis] = target[axis];
    grabbed[axis] = point[axis];
  }
  // A fixed body is part of the apparatus, and keeps its angle.
  const bool swings = state_->world->has_angles && grabbed != Vec{} && !state_->is_fixture(index);
  state_ = state_->revise(scene(), index,
                          [&](Setup& setup) { shove(setup, index, place - setup.world.origin, grabbed, swings); });
}

void Simulation::release() {
  if (state_->held != none) state_ = state_->revise(scene(), none, catch_up);
}

}  // namespace carom
