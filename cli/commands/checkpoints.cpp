#include "cli/commands/checkpoints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

namespace carom::cli {
namespace {

constexpr double most_checkpoints = 1e9;

/// By the clock on the wall, for a run that was given no interval.
constexpr std::chrono::minutes usual_interval(10);

/// Until the first is written, there may be no file to resume, or one that is to be overwritten. A run that fails at
/// once still leaves that alone.
constexpr std::chrono::seconds first_interval(1);

}  // namespace

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code error;
  return std::filesystem::equivalent(one, other, error);
}

Checkpointer::Checkpointer(std::string path, Itinerary itinerary, const Simulation& simulation, const Outputs& outputs,
                           const std::string& resumed_from)
    : path_(std::move(path)),
      itinerary_(std::move(itinerary)),
      simulation_(simulation),
      overwrites_(outputs.overwrite) {
  if (const auto every = itinerary_.every) {
    if (path_.empty()) throw InputError("--checkpoint-every spaces checkpoints. Add --checkpoint FILE.");
    if (!(*every > 0 && std::isfinite(*every) && simulation.time_of(itinerary_.end) / *every <= most_checkpoints)) {
      throw InputError(fmt::format("--checkpoint-every {} must be a time above 0 that gives at most {:g} checkpoints.",
                                   *every, most_checkpoints));
    }
  }
  if (!path_.empty()) {
    check_apart(simulation.scene(), outputs, "--checkpoint", path_);
    check_writable(path_, overwrites_);
    if (!overwrites_ && is_checkpoint(path_) && !is_same_file(path_, resumed_from)) {
      throw InputError(
          fmt::format("--checkpoint {0} would replace an earlier run's. Go on with that by `carom resume {0}`, choose "
                      "another name, or add --overwrite.",
                      path_));
    }
  }
  plan_next();
}

void Checkpointer::plan_next() {
  written_ = Clock::now();
  next_ = itinerary_.end;
  if (!itinerary_.every) return;
  const double every = *itinerary_.every;
  const double passed = std::floor(simulation_.time() / every + 1e-6);
  if (const double due = (passed + 1) * every; due < next_ - 1e-6 * every) next_ = due;
}

bool Checkpointer::is_due() const {
  const Clock::duration waited = Clock::now() - written_;
  if (is_first_ && waited > first_interval) return true;
  return simulation_.time() >= next_ || (!itinerary_.every && waited > usual_interval);
}

void Checkpointer::write(Recorder& recorder) {
  if (!path_.empty()) {
    itinerary_.bookmark = recorder.bookmark(path_);
    write_checkpoint(path_, simulation_, itinerary_, overwrites_);
  }
  is_first_ = false;
  plan_next();
}

}  // namespace carom::cli
