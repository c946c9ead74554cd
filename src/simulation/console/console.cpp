#include "carom/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "math/constants.hpp"
#include "simulation/console/script.hpp"
#include "simulation/state.hpp"

// Reading commands, and moving through time.

namespace carom {
namespace {

/// Where `mark` first stands outside quotes.
std::size_t find_unquoted(std::string_view text, char mark) {
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quoted && text[i] == '\\') {
      ++i;
      continue;
    }
    if (text[i] == '"') quoted = !quoted;
    if (text[i] == mark && !quoted) return i;
  }
  return std::string_view::npos;
}

std::string unquoted(std::string_view text) {
  text = trimmed(text);
  return std::string(text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2)
                                                                                   : text);
}

/// A value as a person types it, who may use a decimal comma or a typeset minus sign.
Value typed_value(std::string_view typed) {
  std::string plain(trimmed(typed));
  if (plain.starts_with("−")) plain.replace(0, std::string_view("−").size(), "-");
  const std::size_t comma = plain.find('/') == std::string::npos ? plain.find(',') : std::string::npos;
  const bool has_comma = comma != std::string::npos;
  if (has_comma) plain[comma] = '.';
  Value value = parse_value(plain);
  if (value.number() == nullptr) return parse_value(typed);
  const bool has_three_decimals =
      has_comma && comma + 4 == plain.size() && plain.find_first_of("eE") == std::string::npos;
  if (const double size = std::abs(*value.number()); has_three_decimals && size >= 1 && size < 1000) {
    throw InputError(fmt::format("{} could be {} or {}. Type one of those.", trimmed(typed), *value.number(),
                                 std::round(1000 * *value.number())));
  }
  return value;
}

double time_in(const std::string& argument) {
  const Value value = typed_value(argument);
  if (value.number() == nullptr || !(*value.number() >= 0 && *value.number() <= 1e50)) {
    throw InputError(fmt::format("{} is not a time. Give a number, 0 or more, such as 2.5 or 1/3.", excerpt(argument)));
  }
  return *value.number();
}

/// BODY PLACE, or BODY PLACE by POINT.
Edit hold_in(std::string argument, int dimensions) {
  Vec point;
  if (const std::size_t by = argument.rfind("] by ["); by != std::string::npos && argument.ends_with(']')) {
    point = position_in(parse_value(argument.substr(by + std::string_view("] by ").size())), dimensions);
    argument.resize(by + 1);
  }
  const std::size_t place = argument.ends_with(']') ? argument.rfind('[') : argument.rfind(' ');
  if (place == std::string::npos) throw InputError("hold needs a body and a place, as in hold block1 [2].");
  return {Edit::hold, unquoted(argument.substr(0, place)), parse_value(argument.substr(place)), 0, point};
}

/// Where to stop for a collision: just after a hard one, and in the middle of a soft one.
double moment_of(const Event& event) {
  return event.duration > 0 ? event.time + event.duration / 2 : std::nextafter(event.time, infinity);
}

template <class Events>
const Event* first_after(double time, const Events& events) {
  const Event* first = nullptr;
  for (const Event& event : events) {
    if (moment_of(event) > time && (first == nullptr || moment_of(event) < moment_of(*first))) first = &event;
  }
  return first;
}

}  // namespace

const std::vector<Console::Command>& Console::commands() {
  using Text = const std::string&;
  static const std::vector<Command> all{
      {"run", "T", "advance by the time T",
       [](Console& self, Text span) { self.go_to(self.timeline_.time() + time_in(span)); }},
      {"step", "", "pause, and advance by one time step, or by 1/40 of a second if there is none",
       [](Console& self, Text) {
         const Simulation& now = self.timeline_.now();
         self.playing = false;
         self.go_to(now.time() + now.summary().step.value_or(now.scene().view.speed / 40));
       }},
      {"next", "", "pause at the next collision", [](Console& self, Text) { self.go_on(); }},
      {"back", "", "pause at the previous collision", [](Console& self, Text) { self.go_back(); }},
      {"goto", "T", "go to the time T, earlier or later", [](Console& self, Text time) { self.go_to(time_in(time)); }},
      {"pause", "", "stop the clock, or a command that is still running",
       [](Console& self, Text) { self.playing = false; }},
      {"resume", "", "start the clock", [](Console& self, Text) { self.playing = true; }},
      {"reset", "", "go back to the start, keeping the settings", [](Console& self, Text) { self.reset(); }},
      {"keep", "", "make the present positions and velocities the start", [](Console& self, Text) { self.keep(); }},
      {"load", "NAME", "start another scene",
       [](Console& self, Text argument) {
         const std::string name = unquoted(argument);
         const std::string text(self.host_.load ? "" : built_in_text(name));
         self.load(self.host_.load ? self.host_.load(name) : parse_scene(text, name), text);
         self.first_.script = self.next_.script = "load " + argument;
       }},
      {"add", "", "start again with one more body", [](Console& self, Text) { self.add_body(); }},
      {"remove", "BODY", "start again without a body",
       [](Console& self, Text name) { self.remove_body(unquoted(name)); }},
      {"hold", "BODY [X, Y]", "drag a body to a place, and hold it there. Add by [X, Y] to hold a point of it",
       [](Console& self, Text argument) { self.edit(hold_in(argument, self.timeline_.now().scene().dimensions)); }},
      {"release", "", "let go of it", [](Console& self, Text) { self.edit({Edit::release}); }},
      {"fire", "BODY [X, Y, T]", "add a thrust and a torque to a body's own, for this run alone",
       [](Console& self, Text argument) {
         const std::size_t push = std::min(argument.rfind('['), argument.size());
         const Value value = push < argument.size() ? parse_value(argument.substr(push)) : Value();
         self.edit({Edit::fire, unquoted(argument.substr(0, push)), value});
       }},
      {"coast", "", "take them off again", [](Console& self, Text) { self.edit({Edit::coast}); }},
      {"names", "", "list the paths",
       [](Console& self, Text) {
         for (const std::string& path : self.names()) self.say(path);
       }},
      {"values", "", "list the paths with their values",
       [](Console& self, Text) {
         for (const std::string& path : self.names()) self.say(fmt::format("{} = {}", path, self.value_text(path)));
       }},
      {"script", "", "print the commands that lead from the scene to this moment",
       [](Console& self, Text) { self.say(self.script()); }},
      {"url", "", "print a link to the scene with its settings",
       [](Console& self, Text) { self.replies_.push_back({.text = self.url(), .is_link = true}); }},
      {"help", "", "print this list",
       [](Console& self, Text) {
         const auto line = [&](std::string_view usage, std::string_view help) {
           self.say(fmt::format("{:<21}{}", usage, help));
         };
         line("PATH", "print a value, such as energy.kinetic");
         line("PATH = VALUE", "set one, as in block1.mass = 1/3");
         for (const Command& command : commands())
           line(fmt::format("{} {}", command.word, command.argument), command.help);
         line("A; B", "one command after another");
       }},
  };
  return all;
}

void Console::submit(std::string_view line) {
  if (line.size() > longest_line) {
    replies_.push_back({"that line is longer than 1 MiB. Split it.", true});
    return;
  }
  if (trimmed(line).starts_with('#')) return;
  // It would be of no use to wait its turn behind a long run.
  if ((scout_ || goal()) && lower_case(trimmed(line.substr(0, line.find(';')))) == "pause") cancel();
  while (!line.empty()) {
    const std::size_t end = std::min({find_unquoted(line, ';'), line.find('\n'), line.size()});
    if (!trimmed(line.substr(0, end)).empty()) queue_.emplace_back(trimmed(line.substr(0, end)));
    line.remove_prefix(std::min(end + 1, line.size()));
  }
}

void Console::set(const std::string& path, std::string_view typed) {
  const Edit change{Edit::set, path, typed_value(typed)};
  try {
    edit(change);
  } catch (const InputError&) {
    refuse_loose_key(path, true);
    throw;
  }
}

void Console::execute(const std::string& statement) {
  if (const std::size_t equals = find_unquoted(statement, '='); equals != std::string::npos) {
    set(unquoted(statement.substr(0, equals)), std::string_view(statement).substr(equals + 1));
    return;
  }
  const std::size_t space = std::min(statement.find_first_of(" \t"), statement.size());
  const std::string word = lower_case(statement.substr(0, space));
  const std::string argument(trimmed(std::string_view(statement).substr(space)));
  std::vector<std::string> words;
  for (const Command& command : commands()) {
    words.emplace_back(command.word);
    if (command.word != word) continue;
    if (argument.empty() != command.argument.empty()) {
      throw InputError(fmt::format("write it as: {}", trimmed(fmt::format("{} {}", command.word, command.argument))));
    }
    command.action(*this, argument);
    return;
  }
  try {
    say(value_text(unquoted(statement)));
  } catch (const InputError&) {
    const std::string near_command = suggestion(word, words);
    refuse_loose_key(word, false);
    if (word.find('.') != std::string::npos) throw;
    throw InputError(fmt::format("there is no command or value called {}. {}", excerpt(word),
                                 near_command.starts_with("Did") ? near_command : "Try help, or names."));
  }
}

void Console::go_to(double time) { goals_.push_back(std::max(time, timeline_.earliest())); }

/// A soft collision is known only once it has ended, so the way to its middle leads past its end.
void Console::go_to(const Event& event) {
  if (event.duration > 0) go_to(event.time + event.duration + 2 * timeline_.now().summary().step.value_or(0));
  go_to(moment_of(event));
}

std::optional<double> Console::goal() const { return goals_.empty() ? std::nullopt : std::optional(goals_.front()); }

void Console::go_back() {
  playing = false;
  double target = timeline_.earliest();
  for (const Event& event : timeline_.collisions()) {
    if (moment_of(event) < timeline_.time()) target = std::max(target, moment_of(event));
  }
  go_to(target);
}

void Console::go_on() {
  playing = false;
  if (const Event* event = first_after(timeline_.time(), timeline_.collisions())) {
    go_to(moment_of(*event));
  } else {
    const bool at_end = timeline_.time() == timeline_.latest();
    scout_.emplace(
        Scout{at_end ? timeline_.now() : timeline_.at(timeline_.latest()), timeline_.now().scene().view.speed / 64});
    scout_->simulation.take_events();
  }
}

void Console::scout(Scout ahead) {
  // It gives up after a second or two of work, or an hour of the lab's time.
  scout_.reset();
  if (ahead.simulation.advance_toward(timeline_.latest() + ahead.window)) ahead.window *= 2;
  const std::vector<Event> events = ahead.simulation.take_events();
  if (const Event* event = first_after(timeline_.time(), events)) {
    go_to(*event);
  } else if (++ahead.slices < 400 && ahead.window < 3600 * timeline_.now().scene().view.speed) {
    scout_ = std::move(ahead);
  } else {
    say(fmt::format("There is no collision up to time {:.6g}.", ahead.simulation.time()));
    if (ahead.slices == 400) go_to(ahead.simulation.time());  // so that asking again looks further
  }
}

bool Console::work() {
  try {
    if (scout_) {
      scout(std::move(*scout_));
    } else if (const std::optional<double> time = goal()) {
      const bool is_watched = host_.move && *time > timeline_.time();
      if (is_watched ? host_.move(timeline_, *time) : timeline_.move_toward(*time)) goals_.pop_front();
    } else if (!queue_.empty()) {
      const std::string statement = std::move(queue_.front());
      queue_.pop_front();
      execute(statement);
    }
  } catch (const Error& error) {
    replies_.push_back({error.what(), true, dynamic_cast<const RunError*>(&error) != nullptr});
    cancel();
  }
  return !scout_ && goals_.empty() && queue_.empty();
}

void Console::cancel() {
  queue_.clear();
  goals_.clear();
  scout_.reset();
}

std::vector<Console::Reply> Console::take_replies() { return std::exchange(replies_, {}); }

std::vector<std::string> Console::completions() const {
  std::vector<std::string> words = names();
  for (const Command& command : commands()) words.emplace_back(command.word);
  for (const BuiltInScene& scene : built_in_scenes()) words.emplace_back(scene.name);
  return words;
}

}  // namespace carom
