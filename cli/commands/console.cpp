#include <editline/readline.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <clocale>
#include <cstring>
#include <iostream>
#include <memory>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {
namespace {

/// libedit's completion takes a plain function, so this is how it finds the words.
const Console* completing = nullptr;

char* next_completion(const char* typed, int already_given) {
  static std::vector<std::string> matches;
  if (already_given == 0) {
    matches = completing->completions();
    std::erase_if(matches, [&](const std::string& word) { return !word.starts_with(typed); });
  }
  const auto index = static_cast<std::size_t>(already_given);
  return index < matches.size() ? strdup(matches[index].c_str()) : nullptr;
}

std::optional<std::string> read_line(bool from_person) {
  if (!from_person) {
    std::string line;
    return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
  }
  const std::unique_ptr<char, void (*)(void*)> line(readline("command > "), std::free);
  if (!line) fmt::print("\n");
  if (!line) return is_interrupted() ? std::optional(std::string()) : std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

/// Gives each warning once, and notes whether the books have been out.
class Auditor {
 public:
  [[nodiscard]] bool has_found_fault() const { return has_found_fault_; }

  /// For one that has been reported.
  void note_failure() {
    has_found_fault_ = true;
    was_sound_ = false;
  }

  void examine(const Simulation& simulation) {
    auto [warnings, fault] = findings_in(simulation);
    for (const std::string& warning : warnings) {
      if (std::find(given_.begin(), given_.end(), warning) == given_.end()) warn(warning);
    }
    given_ = std::move(warnings);

    if (!fault.empty() && was_sound_) warn(fault);
    was_sound_ = fault.empty();
    has_found_fault_ = has_found_fault_ || !was_sound_;
  }

 private:
  static void warn(const std::string& warning) { fmt::print(stderr, "carom: warning: {}\n", warning); }

  struct Findings {
    std::vector<std::string> warnings;
    std::string fault;
  };

  static Findings findings_in(const Simulation& simulation) {
    try {
      Summary summary = simulation.summary();
      if (summary.balanced) return {summary.warnings};
      return {{summary.warnings.begin(), summary.warnings.end() - 1}, summary.warnings.back()};
    } catch (const RunError& error) {
      return {simulation.warnings(), error.what()};
    }
  }

  std::vector<std::string> given_;
  bool was_sound_ = true;
  bool has_found_fault_ = false;
};

/// Carries out what has been submitted. False if any of it was refused.
bool finish(Console& console, Auditor& auditor) {
  bool accepted = true;
  for (bool idle = false; !idle;) {
    if (is_interrupted()) console.cancel();
    idle = console.work();
    const std::vector<Console::Reply> replies = console.take_replies();
    for (const Console::Reply& reply : replies) {
      fmt::print(reply.is_error ? stderr : stdout, "{}{}\n", reply.is_error ? "carom: " : "", reply.text);
      flush_standard_output();
      accepted = accepted && (!reply.is_error || reply.run_failed);
      if (reply.run_failed) auditor.note_failure();
    }
    if (idle || !replies.empty()) auditor.examine(console.timeline().now());
  }
  return accepted;
}

Console open_console(const SceneRequest& request) {
  Console::Host host{.load = [](const std::string& name) { return load_scene(name); }};
  if (!is_checkpoint(request.scene)) return {request.load(), "", request.options(), std::move(host)};
  Options options = request.options();
  options.record_events = true;
  Simulation outset = request.load_checkpoint(options).simulation;
  outset.take_events();
  return {std::move(outset), request.options(), std::move(host)};
}

}  // namespace

int console(const SceneRequest& request) {
  Console console = open_console(request);
  const bool from_person = isatty(STDIN_FILENO) != 0;
  if (from_person) {
    (void)std::setlocale(LC_CTYPE, "");
    completing = &console;
    rl_completion_entry_function = next_completion;
    catch_interrupts();
    fmt::print("Type help for the commands. Tab completes, Ctrl-C stops a run, and Ctrl-D leaves.\n");
  }

  bool all_accepted = true;
  Auditor auditor;
  for (auto asked = std::chrono::steady_clock::now(); const auto line = read_line(from_person);
       asked = std::chrono::steady_clock::now()) {
    forget_interrupt();
    // For a person the clock runs while they type. In a script only commands move time, so that it repeats.
    if (from_person && console.playing) {
      const double waited = std::chrono::duration<double>(std::chrono::steady_clock::now() - asked).count();
      console.submit(fmt::format("run {}", waited * console.timeline().now().scene().view.speed));
    }
    console.submit(*line);
    all_accepted = finish(console, auditor) && all_accepted;
    forget_interrupt();
  }
  completing = nullptr;
  if (from_person) return status::done;
  if (auditor.has_found_fault()) return status::failed;
  return all_accepted ? status::done : status::bad_input;
}

}  // namespace carom::cli
