#pragma once

#include <optional>
#include <string>

#include "carom/simulation.hpp"

// A run in a file, as docs/checkpoints.md describes it.

namespace carom {

/// What a checkpoint knows of a run besides its simulation.
struct Itinerary {
  double end = 0;               ///< the time at which the run is to stop, or `end_of_stages`
  std::optional<double> every;  ///< between checkpoints
  int threads = 0;              ///< as in `Options`
  std::string bookmark;         ///< from `Recorder::bookmark`; empty if there was no Recorder
};

struct Checkpoint {
  Simulation simulation;
  Itinerary itinerary;
};

/// Whether there is a file that begins as a checkpoint does.
bool is_checkpoint(const std::string& path);

/// Throws InputError, with no file touched, if `write_checkpoint` could not or would not write there.
void check_writable(const std::string& path, bool overwrite = false);

/// Replaces the file whole or not at all, and waits until it is on the disk. Throws RunError; or InputError if the file
/// holds something other than a checkpoint, unless it is told to `overwrite`.
void write_checkpoint(const std::string& path, const Simulation& simulation, const Itinerary& itinerary,
                      bool overwrite = false);

/// Events are also recorded if the run was writing them, and a `threads` of 0 takes the run's own. Throws InputError if
/// the file is no checkpoint, or is cut short, altered or newer.
Checkpoint read_checkpoint(const std::string& path, Options options = {});

/// For `Scene::parent`: what a checkpoint of this moment would give a scene that names it in `run.from`.
std::shared_ptr<const Parent> as_parent(const Simulation& simulation);

/// `Simulation::set` for a variant of a saved run. An edit starts the solver afresh, so one that would change nothing
/// is left out. True if it has changed something. Errors name `source` as the place.
bool vary(Simulation& simulation, const std::string& path, const Value& value, const std::string& source);

}  // namespace carom
