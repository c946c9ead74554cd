#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "carom/carom.hpp"
#include "math/constants.hpp"

namespace carom::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

/// A scene from TOML, with `PATH=VALUE` settings.
Scene scene_of(std::string_view text, const std::vector<std::string>& settings = {});

/// Bodies of diameter 1 and mass 1, each given as {position, velocity}.
Scene balls(int dimensions, const std::vector<std::array<Vec, 2>>& bodies,
            const std::vector<std::string>& settings = {});

/// The scene run to `time`, with its events recorded.
Simulation run(const Scene& scene, double time);

/// The message with which an action is refused, or "accepted".
std::string refusal(const std::function<void()>& action);
std::string refusal_of(std::string_view text, const std::vector<std::string>& settings = {});

/// The message with which a run to `time` fails, or "finished", or "stuck".
std::string failure_of(const Scene& scene, double time);

double number(const Simulation& simulation, std::string_view path);

/// Every position, velocity, spin and angle, for comparing bit by bit.
std::vector<double> motion_of(const Simulation& simulation);

/// The narrowest gap between two bodies, by looking at all pairs.
double narrowest_gap(const Simulation& simulation);

/// The narrowest gap between a body that can move and a wall, from the scene's own geometry.
double narrowest_wall_gap(const Simulation& simulation);

/// How far hard bodies of about unit size may overlap: by rounding, unless they have been stepped.
double overlap_allowed(const Simulation& simulation);

/// Advances with a limit on the work, so that a stuck run fails instead of hanging.
bool finishes(Simulation& simulation, double time, int most_slices = 20'000);

/// Whether the errors that `balanced` goes by are within `tolerance`.
testing::AssertionResult balances(const Simulation& simulation, double tolerance);

/// A new folder that is removed with everything in it.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder(Folder&&) = delete;
  Folder& operator=(const Folder&) = delete;
  Folder& operator=(Folder&&) = delete;
  ~Folder();

  [[nodiscard]] std::string path(const std::string& name = "") const { return path_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view content);
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::string& path);

/// The cells of a CSV file that has no quoted commas.
std::vector<std::vector<std::string>> read_csv(const std::string& path);

}  // namespace carom::test
