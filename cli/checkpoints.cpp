#include "checkpoints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace carom::cli {
namespace {

constexpr double most_checkpoints = 1e9;

/// By the clock on the wall, for a run that was given no interval.
constexpr std::chrono::minutes usual_interval(10);

/// Until the first is written, the file may be an earlier run's, or lack the edits that this one was resumed with. A
/// run that fails at once still leaves it alone.
constexpr std::chrono::seconds first_interval(1);

}  // namespace

Checkpointer::Checkpointer(std::string path, Itinerary itinerary, const Simulation& simulation, const Outputs& outputs)
    : path_(std::move(path)), itinerary_(std::move(itinerary)), simulation_(simulation) {
  if (const auto every = itinerary_.every) {
    if (path_.empty()) throw InputError("--checkpoint-every spaces checkpoints. Add --checkpoint FILE.");
    if (!(*every > 0 && std::isfinite(*every) && itinerary_.end / *every <= most_checkpoints)) {
      throw InputError(fmt::format("--checkpoint-every {} must be a time above 0 that gives at most {:g} checkpoints.",
                                   *every, most_checkpoints));
    }
  }
  if (!path_.empty()) {
    check_apart(simulation.scene(), outputs, "--checkpoint", path_);
    check_writable(path_);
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
    write_checkpoint(path_, simulation_, itinerary_);
  }
  is_first_ = false;
  plan_next();
}

}  // namespace carom::cli
