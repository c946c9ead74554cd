#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/carom.hpp"

namespace carom::cli {

/// What the commands that run a scene have in common.
struct SceneRequest {
  std::string scene;
  std::vector<std::string> settings;
  std::optional<double> until;
  int threads = 0;
  std::optional<std::int64_t> student;

  void check_until() const;
  /// For where the scene's ranges are used, which would undo such a setting.
  void refuse_ranged_settings(const Scene& loaded) const;
  [[nodiscard]] Scene load() const;
  /// For a `scene` that is a checkpoint: its run with the settings made as edits, and the time at which to stop.
  [[nodiscard]] Checkpoint load_checkpoint(const Options& options) const;
  [[nodiscard]] Options options() const;
  /// The time at which to stop.
  [[nodiscard]] double end_of(const Scene& loaded) const;
  /// The same for a run that was saved with this `end` and `duration`, and may have been edited since.
  [[nodiscard]] double end_after(const Simulation& restored, double end, std::optional<double> duration) const;
};

/// The two sides of a `--set`.
std::pair<std::string, Value> parse_setting(const std::string& setting);

struct RunRequest {
  SceneRequest source;
  std::string contacts;
  Outputs outputs;
  bool json = false;
  std::string checkpoint;
  std::optional<double> checkpoint_every;

  [[nodiscard]] Options options() const;
};

struct CompareRequest {
  SceneRequest source;
  std::vector<double> stiffnesses;
};

/// What the commands that make many runs have in common.
struct StudyRequest {
  SceneRequest source;
  std::vector<std::string> vary;
  std::string contacts;

  /// An option that takes several words also takes a scene that is named after them. This gives it back.
  void recover_scene_from(std::vector<std::string>& words);
  /// Each has `--set` and `--contacts` applied.
  [[nodiscard]] Scene load() const;
  [[nodiscard]] Checkpoint load_checkpoint() const;
};

struct SweepRequest : StudyRequest {
  SweepOptions options;
  std::vector<std::string> plots;
};

struct FitRequest : StudyRequest {
  std::vector<std::string> targets;
  FitOptions options;
  std::string table;
  bool json = false;
};

struct AnswersRequest {
  SceneRequest source;
  std::int64_t students = 30;
};

struct ScenesRequest {
  std::string name;
  bool keys = false;
};

struct LabRequest {
  SceneRequest source;
  std::optional<int> port;
  bool no_open = false;
  std::string file;
};

/// The lab as one HTML file; empty if this build has none.
std::string_view lab_page();

// Each returns the exit status, or throws an Error.
int run(const RunRequest& request);
/// The request's scene is the checkpoint.
int resume(RunRequest request);
/// What those two share. The itinerary's bookmark, if it has one, came from the file `kept_in`.
int run_to_end(Simulation& simulation, const RunRequest& request, const Itinerary& itinerary,
               const std::string& kept_in = {});
int compare(const CompareRequest& request);
int sweep(SweepRequest request);
int fit(FitRequest request);
int answers(const AnswersRequest& request);
int console(const SceneRequest& request);
int lab(const LabRequest& request);
int scenes(const ScenesRequest& request);

namespace status {
constexpr int done = 0;
constexpr int bad_input = 2;
constexpr int failed = 3;
constexpr int interrupted = 130;
}  // namespace status

}  // namespace carom::cli
