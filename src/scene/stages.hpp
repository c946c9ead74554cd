#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/scene.hpp"
#include "scene/keys/accessors.hpp"

// Stages as a scene has them. A fill, a wall or a bond waits for as long as its key `stage` is set, so coming into
// being is an edit of the scene like any other.

namespace carom {

/// A stage's `until`.
struct Condition {
  std::string path;
  double limit = 0;
  bool is_above = false;
  bool takes_limit = false;  ///< <= or >=

  /// Nothing, unless the text is PATH < VALUE or the like.
  static std::optional<Condition> read(std::string_view text);

  [[nodiscard]] bool holds_for(double value) const {
    return value == limit ? takes_limit : (is_above ? value > limit : value < limit);
  }
};

namespace accessor {

Accessor condition(std::string& member);
/// As a Value, a list of [path, value] in order of path.
Accessor settings(std::vector<Setting>& member);

}  // namespace accessor

/// Such a Value as a file has it: {world.drag = 1}.
std::string inline_table_of(const Value& settings);

/// One of a stage's settings; empty if it has none for that path.
Value setting_in(const Stage& stage, std::string_view path);
/// Adds it, changes it, or with an empty value takes it out.
void set_in(Stage& stage, std::string_view path, const Value& value);

void check_stages(const Scene& scene);
void follow_stage_rename(Scene& scene, const std::string& old_name, const std::string& name);

/// The edits by which a stage's fills, walls and bonds come into being at `time`, from which their own times count.
std::vector<Setting> entrances_of(const Scene& scene, std::size_t stage, double time);

/// Passes over the settings that a scene cannot take: those of a fill's body, and those that are refused elsewhere.
void set_what_fits(Scene& scene, const std::vector<Setting>& settings);

/// The scene `in_force` with no bodies but those of the fills that waited for `stage` in `before`, if any did.
std::optional<Scene> fills_alone(const Scene& before, Scene in_force, std::size_t stage);

/// The settings in force in the first stage, and in each later one that sets something; or else just the scene's.
std::vector<Scene> scenes_by_stage(const Scene& scene);

/// The longest that a scene can run for, if it says.
std::optional<double> longest_duration_of(const Scene& scene);

}  // namespace carom
