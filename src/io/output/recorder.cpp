#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include "carom/files.hpp"
#include "io/output/bookmark.hpp"
#include "io/output/file_names.hpp"
#include "io/output/schedule.hpp"
#include "io/output/watched.hpp"

namespace carom {

/// An output in use.
struct Reel {
  std::size_t kind = 0;
  std::string path;
  Schedule schedule;
  std::unique_ptr<Output> output;
  bool is_new = true;

  [[nodiscard]] bool is_sampled() const { return output_kinds[kind].is_sampled; }
  [[nodiscard]] bool is_over_time() const { return !output_kinds[kind].is_at_end; }

  /// Whether this is a bookmark's file, even if it has been renamed or copied since.
  [[nodiscard]] bool continues(const Bookmark::Entry& saved) const {
    if (!is_over_time() || saved.path.empty()) return false;
    if (path == saved.path || same_file(path, saved.path)) return true;
    // A .pvd file has the name of its frames' folder in it, so it can move but not change its name.
    const bool is_renamed = std::filesystem::path(path).filename() != std::filesystem::path(saved.path).filename();
    return !(is_renamed && extension_of(path) == ".pvd") && output->file().starts_with(saved.mark);
  }

  void sample(double time) {
    output->sample();
    schedule.note_sample(time);
  }
};

namespace {

/// Curves and movies need more samples than a table, and get them where looking is cheap.
double default_samples(const OutputKind& kind, const Simulation& simulation) {
  if (simulation.body_count() > 10'000) return 100;
  return kind.path == &Outputs::plot ? 1000 : (kind.path == &Outputs::movie ? 200 : 100);
}

}  // namespace

bool Outputs::has_samples() const {
  return std::any_of(output_kinds.begin(), output_kinds.end(),
                     [&](const OutputKind& kind) { return kind.is_sampled && !(this->*kind.path).empty(); });
}

struct Recorder::Files {
  using Clock = std::chrono::steady_clock;

  Simulation& simulation;
  Outputs outputs;
  double origin = 0;
  double goal = 0;
  std::vector<Reel> reels;
  decltype(Bookmark::entries) untouched;
  Clock::time_point flushed = Clock::now();

  [[nodiscard]] double end() const { return simulation.time_of(goal); }

  void open(std::size_t kind, const Bookmark& bookmark) {
    const Bookmark::Entry& saved = bookmark.entries[kind];
    const std::string& path = outputs.*output_kinds[kind].path;
    if (path.empty()) return;
    const double span = end() - simulation.time();
    const double parts = default_samples(output_kinds[kind], simulation);
    Reel reel{kind, path, Schedule(origin, simulation.time(), span, outputs.every, parts),
              output_kinds[kind].make({simulation, path, outputs})};
    // Another run may have taken the file further since, and must not have it cut back for nothing.
    if (span == 0 && !outputs.overwrite && path == saved.path && reel.output->file().was_completed(saved.mark)) {
      untouched[kind] = saved;
      return;
    }
    if (reel.continues(saved)) {
      if (output_kinds[kind].path == &Outputs::plot && outputs.against != bookmark.against) {
        throw InputError(fmt::format("{} was begun against {}. Leave --against out to go on with it.", path,
                                     bookmark.against.empty() ? "the time" : bookmark.against));
      }
      Archive::unpack(saved.state, "PLAN", [&](Archive& archive) {
        reel.schedule.transfer(archive, reel.is_sampled() ? span : 0);
        reel.output->file().return_to(saved.mark);
        reel.output->transfer(archive);
      });
      reel.is_new = false;
    }
    reels.push_back(std::move(reel));
  }

  [[nodiscard]] double next_stop(double pause) const {
    double stop = std::min(pause, end());
    for (const Reel& reel : reels) {
      if (reel.is_sampled()) stop = std::min(stop, reel.schedule.next(end()));
    }
    return std::max(stop, simulation.time());
  }

  [[nodiscard]] bool is_due(const Reel& reel) const {
    return reel.is_sampled() && reel.schedule.next(end()) <= simulation.time();
  }

  [[nodiscard]] bool is_time_to_look() const {
    const auto needs_look = [&](const Reel& reel) { return is_due(reel) || simulation.time() == end(); };
    return std::any_of(reels.begin(), reels.end(), needs_look);
  }

  void record() {
    for (Reel& reel : reels) {
      reel.output->follow();
      if (!is_due(reel)) continue;
      reel.sample(simulation.time());
      reel.schedule.pass();
    }
    if (Clock::now() - flushed > std::chrono::milliseconds(500)) flush();
  }

  /// For those who read along.
  void flush() {
    for (const Reel& reel : reels) reel.output->file().flush();
    flushed = Clock::now();
  }

  /// Writes what only a run that has not failed has at its end.
  void close() {
    const double now = simulation.time();
    for (Reel& reel : reels) {
      reel.output->follow();
      reel.output->close();
      if (reel.is_sampled() && reel.schedule.lacks(now, end())) reel.sample(now);
    }
  }

  /// No file takes its name before all are written, so a full disk replaces none of an earlier run's.
  void complete() {
    for (const Reel& reel : reels) {
      reel.output->finish();
      reel.output->file().flush();
    }
    for (const Reel& reel : reels) reel.output->set_aside();
  }

  /// One file that cannot take its name does not keep the others from theirs.
  void commit() {
    std::string failures;
    for (const Reel& reel : std::exchange(reels, {})) {
      try {
        reel.output->commit();
      } catch (const RunError& error) {
        failures += fmt::format("{}{}", failures.empty() ? "" : "\n", error.what());
      }
    }
    if (!failures.empty()) throw RunError(failures);
  }

  std::string commit_where_free() {
    std::vector<std::string> taken;
    for (const Reel& reel : reels) {
      if (reel.output->would_replace()) taken.push_back(reel.path);
    }
    std::erase_if(reels, [](const Reel& reel) { return reel.output->would_replace(); });
    commit();
    return note_on_partial_files(taken);
  }

  std::string salvage() {
    std::erase_if(reels, [](const Reel& reel) { return !reel.is_over_time(); });
    for (const Reel& reel : reels) reel.output->follow();
    complete();
    return commit_where_free();
  }
};

Recorder::Recorder(Simulation& simulation, const Outputs& outputs, double end)
    : Recorder(simulation, outputs, end, {}) {}

Recorder::Recorder(Simulation& simulation, const Outputs& outputs, double end, std::string_view bookmark,
                   const std::string& kept_in) {
  const double now = simulation.time();
  const Bookmark saved = bookmark.empty() ? Bookmark{now, now} : decode_bookmark(bookmark, kept_in);
  if (saved.time != now) {
    throw InputError(fmt::format("the bookmark is of time {}, but the simulation is at {}.", saved.time, now));
  }
  if (!(end >= now) || std::isinf(simulation.time_of(end)))
    throw InputError(fmt::format("cannot run from time {} to {}. Give a later time.", now, end));
  (void)Watched(simulation, outputs.watch);  // a wrong path is refused even if no file would show it
  check_paths(simulation.scene(), outputs);
  files_ = std::make_unique<Files>(Files{simulation, outputs, saved.origin, end});
  for (std::size_t kind = 0; kind < output_kinds.size(); ++kind) files_->open(kind, saved);

  // Nothing more can be refused, so files may now be touched.
  for (Reel& reel : files_->reels) {
    if (!reel.is_new) continue;
    reel.output->begin();
    if (reel.is_sampled()) reel.sample(now);
  }
}

Recorder::~Recorder() = default;

bool Recorder::advance() { return advance(files_->goal); }

bool Recorder::advance(double pause) {
  Files& files = *files_;
  try {
    files.simulation.advance_toward(files.next_stop(pause));
    if (files.is_time_to_look()) (void)files.simulation.summary();  // looking ahead can fail too
  } catch (const RunError& error) {
    const std::string note = files.salvage();
    if (note.empty()) throw;
    throw RunError(fmt::format("{}\n{}", error.what(), note));
  }
  files.record();
  return files.simulation.time() >= std::min(pause, files.end());
}

std::string Recorder::bookmark(const std::string& kept_in) {
  Files& files = *files_;
  Bookmark made{files.simulation.time(), files.origin, files.outputs.every, files.outputs.watch, files.untouched};
  made.against = files.outputs.against;
  for (Reel& reel : files.reels) {
    reel.output->follow();
    const std::string state = Archive::pack([&](Archive& archive) {
      reel.schedule.transfer(archive, 0);
      reel.output->transfer(archive);
    });
    made.entries[reel.kind] = {reel.path, reel.output->file().keep(), state};
  }
  return encode_bookmark(made, kept_in);
}

void Recorder::finish() {
  files_->close();
  files_->complete();
  files_->commit();
}

std::string Recorder::finish_without_replacing() {
  files_->close();
  files_->complete();
  return files_->commit_where_free();
}

}  // namespace carom
