#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "carom/simulation.hpp"

namespace carom {

/// Reads a scene file, or the built-in scene of that name, with its imports. Each of `settings` is `PATH=VALUE`, as
/// for `--set`. Throws InputError.
Scene load_scene(const std::string& file_or_name, const std::vector<std::string>& settings = {});

/// What `load_scene` would give, checked, as text that needs no other file: imported bodies are listed in it. A scene
/// with no imports or settings keeps its own text. Throws InputError.
std::string portable_scene_text(const std::string& file_or_name, const std::vector<std::string>& settings = {});
/// The same for a scene in memory, whose imports are loaded.
std::string portable_scene_text(Scene scene);

/// Writes a file whole, or not at all, and waits until it is on the disk.
void write_file(const std::string& path, std::string_view content);

/// Reads the file of each `[[import]]`, the mesh of each `[[wall]]` that has one, and the checkpoint of `run.from`.
/// Throws InputError.
void load_imports(Scene& scene);

/// Where a file that a scene names is: beside the scene, unless the name is absolute.
std::string path_in(const Scene& scene, const std::string& file);

/// The bytes that this process may use: the least of the machine's memory and any limit set on it.
double available_memory();

/// The summary as one JSON object, with any further facts after it.
std::string to_json(const Summary& summary, const std::vector<SummaryEntry>& more = {});
/// Those facts alone.
std::string to_json(const std::vector<SummaryEntry>& entries);

/// The files that a run writes, as docs/outputs.md describes them. An empty name leaves one out.
struct Outputs {
  std::string final;  ///< the bodies at the end
  std::string events;
  std::string series;
  std::optional<double> every;     ///< between samples; a hundredth of the run if left out
  std::vector<std::string> watch;  ///< paths that become columns of the series and lines of the plot
  std::string trajectory;          ///< the bodies at each sample
  std::string plot;
  std::string movie;
  bool overwrite = false;           ///< lets them replace a checkpoint, or a scene that someone wrote
  std::string walls = {};           ///< the maps of `Simulation::wall_maps` at each sample; see `map_all_walls`
  std::string network = {};         ///< the contacts at the end
  std::string fields = {};          ///< the bodies as a continuum, at each sample
  std::optional<double> cell = {};  ///< of those fields
  std::string rdf = {};             ///< the radial distribution function at the end
  std::string against = {};         ///< the path along the plot's x axis, if not the time; a minus before it negates it

  /// Whether any of the files is one that `every` spaces.
  [[nodiscard]] bool has_samples() const;
  /// Whether any of them goes to standard output.
  [[nodiscard]] bool has_standard_output() const;
  /// Whether an output of that name and one of these would write to the same file.
  [[nodiscard]] bool collides_with(const std::string& path) const;
};

/// The outputs that a bookmark goes on with. Given the file that the bookmark is kept in, as `Recorder::bookmark` was,
/// it finds them even if they have been moved together with that file. Throws InputError.
Outputs outputs_of(std::string_view bookmark, const std::string& kept_in = {});

/// Throws InputError if `path`, which `option` names, is one of the scene's files or one of the outputs.
void check_apart(const Scene& scene, const Outputs& outputs, const std::string& option, const std::string& path);

/// Throws InputError, with no file touched, if a `--table` could not or must not be written there.
void check_table_file(const Scene& scene, const std::string& path);

/// Advances a simulation while writing its outputs. Each file grows as NAME.partial, and takes its name at `finish`.
class Recorder {
 public:
  /// Throws InputError, with no file touched, if a path is wrong, or a file cannot be written or must not be replaced.
  /// For `events`, the simulation must have been made with `record_events`. The `end` may be `end_of_stages`.
  Recorder(Simulation& simulation, const Outputs& outputs, double end);
  /// Goes on from a bookmark, with the simulation as it was then. The outputs that it knows lose whatever was written
  /// after it, and others begin now. Also throws InputError if one of the former has been altered or lost.
  Recorder(Simulation& simulation, const Outputs& outputs, double end, std::string_view bookmark,
           const std::string& kept_in = {});
  Recorder(const Recorder&) = delete;
  Recorder(Recorder&&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  Recorder& operator=(Recorder&&) = delete;
  /// Unfinished files are removed, unless a bookmark refers to them.
  ~Recorder();

  /// Does some milliseconds of the run. True once it is at the end. If the run fails, all files but the final one are
  /// completed as far as they go, as by `finish_without_replacing`, and RunError is thrown.
  bool advance();
  /// The same, but it goes no further than `pause`, and is true there too. Pausing changes no output.
  bool advance(double pause);

  /// Puts all that has been written on the disk, and returns bytes from which another Recorder can go on at the
  /// simulation's present time. Call it before `finish`, and before saving the simulation. Throws RunError.
  std::string bookmark(const std::string& kept_in = {});

  /// Completes the files at the simulation's present time, which may be short of the end. Throws RunError.
  void finish();
  /// The same for a run that was cut short or cannot be trusted: a file whose name is taken stays NAME.partial.
  /// Returns a sentence that names those, or nothing if there are none.
  [[nodiscard]] std::string finish_without_replacing();

 private:
  struct Files;
  std::unique_ptr<Files> files_;
};

}  // namespace carom
