#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/files.hpp"
#include "carom/simulation.hpp"

namespace carom {

/// A path of the scene, and the values to try for it.
struct Variation {
  std::string path;
  std::vector<Value> values;
  bool is_logarithmic = false;  ///< so is the axis of a plot
};

/// Reads `PATH=FROM:TO:COUNT`, `PATH=FROM:TO:COUNT:log` or `PATH=A,B,C`. Throws InputError.
Variation parse_variation(std::string_view typed);

/// What a sweep does besides varying values.
struct SweepOptions {
  /// How often each combination is run. The first has the scene's `run.seed`, and each further one the next.
  std::size_t repeats = 1;
  /// The files of each run. In their names `{run}` stands for its number, counted from 1.
  Outputs outputs = {};
  std::string checkpoint = {};  ///< likewise, of its end
};

/// What came of one run of a sweep, or of the repeats of one combination together.
struct SweepRow {
  std::vector<Value> results;  ///< one for each of `Sweep::watched`; all empty if the run failed
  std::string error;           ///< why it failed, or that its books do not balance
  std::vector<std::string> warnings;
  std::vector<Value> standard_errors = {};  ///< of the results, where they are means
  std::size_t sound_runs = 0;               ///< that those means are taken over
};

/// The means of the rows that have no error. A result that is no number is kept if they all agree on it.
SweepRow mean_of(const std::vector<SweepRow>& repeats);

/// A scene's runs with every combination of some values. They are numbered from 0, and the last variation changes
/// fastest, after the repeats. A row depends on the run's number alone, so any threads or machines may share the runs
/// out.
class Sweep {
 public:
  static constexpr std::size_t most_runs = 1'000'000;

  /// Each run ends at `until`, or else at its scene's own end. Throws InputError if a path is wrong, or if no run
  /// seems able to start.
  Sweep(Scene scene, std::vector<Variation> variations, const std::vector<std::string>& watch,
        std::optional<double> until = {}, SweepOptions options = {});
  /// Each run is a variant of `outset`, such as a checkpoint's: it takes its values as edits, and goes on to `until`.
  Sweep(const Simulation& outset, std::vector<Variation> variations, const std::vector<std::string>& watch,
        double until, SweepOptions options = {});

  /// A sweep that watches the same, whose run k takes value k of each of these variations.
  [[nodiscard]] Sweep side_by_side(std::vector<Variation> variations) const;
  /// Throws InputError, with no file touched, if a run could not or must not write one of its files. That includes
  /// the checkpoint that they go on from and, unless they may `overwrite`, its outputs.
  void check_files(const Outputs& of_parent = {}, const std::string& parent = {}) const;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t repeats() const { return options_.repeats; }
  [[nodiscard]] std::optional<double> until() const { return until_; }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const std::vector<Variation>& variations() const { return variations_; }
  /// The watched paths, with one for each axis of a vector.
  [[nodiscard]] const std::vector<std::string>& watched() const { return watched_; }
  /// Those values at the start of some run, which shows their kinds.
  [[nodiscard]] const std::vector<Value>& specimen() const { return specimen_; }

  /// Which value of each variation a run takes.
  [[nodiscard]] std::vector<std::size_t> choices(std::size_t number) const;
  /// About how many bytes a run needs.
  [[nodiscard]] double memory_for(std::size_t number) const;
  /// Makes one run. A failure goes into the row. There is no row, and no file, if `stop`, which is asked every few
  /// milliseconds, says so.
  [[nodiscard]] std::optional<SweepRow> run(std::size_t number, const Options& options = {},
                                            const std::function<bool()>& stop = {}) const;

  /// Lines of CSV: the varied values, the watched ones, and the error. With repeats, a row is their `mean_of`, and has
  /// the number of the first.
  [[nodiscard]] std::string csv_header() const;
  [[nodiscard]] std::string csv_row(std::size_t number, const SweepRow& row) const;

 private:
  void plan(const std::vector<std::string>& watch);
  void check_variations() const;
  void check_names() const;
  [[nodiscard]] bool writes_files() const;
  [[nodiscard]] SweepOptions files_for(std::size_t number) const;
  [[nodiscard]] bool varies_inputs() const;
  [[nodiscard]] Scene unread_scene_for(std::size_t number) const;
  [[nodiscard]] Scene scene_for(std::size_t number) const;
  [[nodiscard]] Simulation start(std::size_t number, const Options& options) const;
  [[nodiscard]] double end_of(const Simulation& simulation) const;
  [[nodiscard]] SweepRow row_of(const Simulation& simulation) const;
  [[nodiscard]] std::vector<Value> measure(const Simulation& simulation) const;
  void warn_if_idle(const std::string& path);
  void rehearse(const std::vector<std::string>& watch);

  Scene scene_;
  std::vector<Variation> variations_;
  std::optional<double> until_;
  SweepOptions options_;
  std::shared_ptr<const std::string> outset_;  ///< its bytes, if the runs go on from one
  std::size_t bodies_at_outset_ = 0;
  bool is_side_by_side_ = false;
  std::size_t size_ = 1;
  std::vector<std::string> warnings_;  ///< for every run
  std::vector<std::string> watched_;
  std::vector<Value> specimen_;
};

/// An SVG file of a sweep's watched numbers against its first variation that is all numbers. Each combination of the
/// other variations has lines of its own.
class SweepPlot {
 public:
  /// Throws InputError, with no file touched, if there is nothing to draw or the file cannot be written.
  SweepPlot(const Sweep& sweep, const std::string& path);
  SweepPlot(const SweepPlot&) = delete;
  SweepPlot(SweepPlot&&) = delete;
  SweepPlot& operator=(const SweepPlot&) = delete;
  SweepPlot& operator=(SweepPlot&&) = delete;
  ~SweepPlot();

  /// Means get bars of one standard error.
  void add(std::size_t number, const SweepRow& row);
  /// Writes the file. Runs that have an error or were never added leave gaps.
  void finish();
  /// The same as `Recorder::finish_without_replacing`.
  [[nodiscard]] std::string finish_without_replacing();

 private:
  struct Drawing;
  std::unique_ptr<Drawing> drawing_;
};

}  // namespace carom
