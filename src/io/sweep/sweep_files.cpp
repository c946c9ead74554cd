// The files that the runs of a sweep write.

#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "carom/checkpoint.hpp"
#include "carom/sweep.hpp"
#include "io/output/file_names.hpp"
#include "io/output/output.hpp"

namespace carom {
namespace {

constexpr std::string_view run_mark = "{run}";

/// Calls visit(option, name) for each file that is asked for.
template <class Files, class Visit>
void for_each_file(Files& files, const Visit& visit) {
  for (const OutputKind& kind : output_kinds) {
    if (!(files.outputs.*kind.path).empty()) visit(kind.option, files.outputs.*kind.path);
  }
  if (!files.checkpoint.empty()) visit(std::string_view("--checkpoint"), files.checkpoint);
}

void check_checkpoint_name(const Scene& scene, const SweepOptions& files) {
  const std::string& name = files.checkpoint;
  check_apart(scene, files.outputs, "--checkpoint", name);
  check_writable(name, files.outputs.overwrite);
  if (files.outputs.overwrite || !is_checkpoint(name)) return;
  throw InputError(
      fmt::format("--checkpoint {} would replace an earlier run's. Choose another name, or add --overwrite.", name));
}

}  // namespace

bool Sweep::writes_files() const {
  bool writes = false;
  for_each_file(options_, [&](std::string_view /*option*/, const std::string& /*name*/) { writes = true; });
  return writes;
}

SweepOptions Sweep::files_for(std::size_t number) const {
  SweepOptions files = options_;
  for_each_file(files, [&](std::string_view /*option*/, std::string& name) {
    for (std::size_t at = name.find(run_mark); at != std::string::npos; at = name.find(run_mark))
      name.replace(at, run_mark.size(), std::to_string(number + 1));
  });
  return files;
}

void Sweep::check_names() const {
  if (options_.outputs.every && !options_.outputs.has_samples()) {
    throw InputError("--every spaces each run's rows and frames. Add --series, --trajectory or --movie.");
  }
  if (options_.outputs.cell && options_.outputs.fields.empty())
    throw InputError("--cell sizes the grid of the fields. Add --fields 'flow_{run}.pvd'.");
  for_each_file(options_, [&](std::string_view option, const std::string& name) {
    if (is_standard_output(name)) {
      throw InputError(
          fmt::format("{} {} would be mixed with the table on standard output. Name a file.", option, name));
    }
    if (size_ == 1 || name.find(run_mark) != std::string::npos) return;
    std::filesystem::path numbered = name;
    numbered.replace_filename(numbered.stem().string() + "_{run}" + numbered.extension().string());
    throw InputError(fmt::format("{} {} would be overwritten by each run. Put {} in its name, as in '{}'.", option,
                                 name, run_mark, numbered.string()));
  });
}

void Sweep::check_files(const Outputs& of_parent, const std::string& parent) const {
  if (!writes_files()) return;
  // No run may write what any other reads.
  std::map<std::vector<std::string>, Scene> readers{{files_read_by(scene_), scene_}};
  for (std::size_t number = 0; number < size_ && varies_inputs(); ++number) {
    try {
      const Scene scene = unread_scene_for(number);
      readers.emplace(files_read_by(scene), scene);
    } catch (const InputError&) {
      continue;  // its row will say what is wrong
    }
  }
  std::map<std::filesystem::path, std::size_t> writers;
  for (std::size_t number = 0; number < size_; ++number) {
    const SweepOptions files = files_for(number);
    for (const auto& [inputs, scene] : readers) {
      check_paths(scene, files.outputs);
      if (!files.checkpoint.empty()) check_checkpoint_name(scene, files);
    }
    for_each_file(files, [&](std::string_view option, const std::string& name) {
      if (!parent.empty() && (same_file(parent, name) || (!files.outputs.overwrite && of_parent.collides_with(name)))) {
        throw InputError(
            fmt::format("{} {} belongs to the run that these go on from. Choose another name.", option, name));
      }
      const OutputFile trial(name);
      std::error_code error;
      const auto place =
          std::filesystem::weakly_canonical(std::filesystem::absolute(OutputFile::draft_of(name)), error);
      if (const auto [first, is_new] = writers.emplace(place, number); !is_new) {
        throw InputError(fmt::format("{} {} would be written by run {} and by run {}. Choose another name.", option,
                                     name, first->second + 1, number + 1));
      }
    });
  }
}

}  // namespace carom
