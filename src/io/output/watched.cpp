#include "io/output/watched.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scene/keys/fields.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/names.hpp"

#include "carom/error.hpp"

namespace carom {
namespace {

std::string component(const std::string& path, int axis) { return path + '.' + axis_letters[axis]; }

/// A stage has no values until it ends, but those of the present show their kinds.
Value specimen_at(const Simulation& simulation, const std::string& path) {
  Value value = simulation.get(path);
  if (!value.empty()) return value;
  for (const Stage& stage : simulation.scene().stages) {
    const std::string head = fmt::format("stages.{}.", stage.name);
    if (!path.starts_with(head)) continue;
    for (const SummaryEntry& entry : entries_of(simulation.summary())) {
      if (head + entry.path() == path) return entry.value;
    }
  }
  return value;
}

/// A stage may do away with what a sound path names, as with a side that it makes periodic.
Value value_if_any(const Simulation& simulation, const std::string& path) {
  try {
    return simulation.get(path);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

Watched::Watched(const Simulation& simulation, const std::vector<std::string>& paths, const std::string& option)
    : last_time_(simulation.time()) {
  const int dimensions = simulation.scene().dimensions;
  for (const std::string& path : paths) {
    try {
      const Value value = specimen_at(simulation, path);
      if (value.list() != nullptr && lower_case(path).ends_with(".orientation")) {
        for (const char* part : {".w", ".x", ".y", ".z"}) add(simulation, path + part);
        continue;
      }
      const bool is_list = value.list() != nullptr && static_cast<int>(value.list()->size()) == dimensions;
      const bool is_vector =
          dimensions > 1 && (is_list ? lower_case(path) != "warnings" : lower_case(path).ends_with(".force"));
      for (int axis = 0; axis < (is_vector ? dimensions : 1); ++axis) {
        add(simulation, is_vector ? component(path, axis) : path);
      }
    } catch (const InputError& error) {
      refuse({option + ' ' + excerpt(path)}, error.what());
    }
  }
}

void Watched::add(const Simulation& simulation, const std::string& path) {
  if (std::any_of(columns_.begin(), columns_.end(), [&](const Column& column) { return column.path == path; })) return;
  Column column{path, {}};
  const KeyPath parts(path);
  const std::string key = lower_case(parts.key);
  if (lower_case(parts.owner).starts_with("walls.") && (key == "force" || key == "torque")) {
    column.impulse_path =
        key == "force" ? component(parts.owner + ".impulse", parts.axis.value_or(0)) : parts.owner + ".angular_impulse";
    const Value impulse = simulation.get(column.impulse_path);
    if (impulse.empty())
      throw InputError(
          "this wall has no axis to take a torque about. In 3D, give it rotate = {center, axis, rate = 0}.");
    column.last_impulse = *impulse.number();
  }
  if (lower_case(parts.owner).starts_with("walls.") && key == "power") {
    column.impulse_path = parts.owner + ".work";
    const Value work = simulation.get(column.impulse_path);
    if (work.empty()) throw InputError("a wall's power needs soft contacts. Watch energy.work instead.");
    column.last_impulse = *work.number();
  }
  if (lower_case(parts.owner).starts_with("sinks.") && key == "mass_rate") {
    column.impulse_path = parts.owner + ".mass";
    column.last_impulse = *simulation.get(column.impulse_path).number();
  }
  columns_.push_back(column);
}

std::vector<std::string> Watched::names() const {
  std::vector<std::string> all;
  all.reserve(columns_.size());
  for (const Column& column : columns_) all.push_back(column.path);
  return all;
}

std::vector<Value> Watched::measure(const Simulation& simulation) {
  const double interval = simulation.time() - std::exchange(last_time_, simulation.time());
  std::vector<Value> values;
  for (Column& column : columns_) {
    const Value value = value_if_any(simulation, column.impulse_path.empty() ? column.path : column.impulse_path);
    if (column.impulse_path.empty() || value.number() == nullptr) {
      values.push_back(value.list() != nullptr && value.list()->size() == 1 ? value.list()->front() : value);
    } else {
      values.emplace_back(interval > 0 ? (*value.number() - column.last_impulse) / interval : 0);
      column.last_impulse = *value.number();
    }
  }
  return values;
}

void Watched::transfer(Archive& archive, const std::string& file) {
  archive(last_time_);
  bool is_same = archive.count(columns_.size(), 16) == columns_.size();
  for (std::size_t i = 0; is_same && i < columns_.size(); ++i) {
    std::string path = columns_[i].path;
    archive(path, columns_[i].last_impulse);
    is_same = path == columns_[i].path;
  }
  if (is_same) return;
  throw InputError(fmt::format(
      "{} was begun with other --watch paths. Leave --watch out to go on with it, or name another file.", file));
}

}  // namespace carom
