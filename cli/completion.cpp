#include <fmt/core.h>

#include <algorithm>

#include "carom/scene.hpp"
#include "cli/usage.hpp"

namespace carom::cli {
namespace {

/// The shell's statement that offers the values of an argument.
std::string offer_for(const Usage::Argument& argument) {
  if (argument.name == "scene") return "words=$scenes files=1";
  if (argument.name == "name") return "words=$scenes";
  if (argument.name == "file" || argument.value.starts_with("FILE")) return "files=1";
  if (argument.value.find('|') == std::string::npos) return ":";
  std::string choices = argument.value;
  std::replace(choices.begin(), choices.end(), '|', ' ');
  return "words='" + choices + '\'';
}

/// The branch of the script for one command, or for the program before a command is typed.
std::string branch_for(const Usage& command, const std::string& pattern) {
  std::string options = "--help";
  std::string after_option;
  std::string otherwise = ":";
  for (const Usage::Argument& argument : command.arguments) {
    if (!argument.is_option()) {
      otherwise = offer_for(argument);
      continue;
    }
    options += ' ' + argument.name;
    if (!argument.value.empty()) after_option += fmt::format("        {}) {} ;;\n", argument.name, offer_for(argument));
  }
  std::string commands;
  for (const Usage& inner : command.commands) commands += inner.name + ' ';
  if (!commands.empty()) otherwise = "words='" + commands + '\'';
  return fmt::format(
      "    {})\n      case $previous in\n{}        *) if [[ $typed == -* ]]; then words='{}'; else {}; fi ;;\n"
      "      esac ;;\n",
      pattern, after_option, options, otherwise);
}

}  // namespace

std::string bash_completion(const Usage& program) {
  std::string scenes;
  for (const BuiltInScene& scene : built_in_scenes()) scenes += fmt::format("{} ", scene.name);
  std::string branches = branch_for(program, "''");
  for (const Usage& command : program.commands) branches += branch_for(command, command.name);
  return fmt::format(R"sh(# Completion for bash, as `carom --bash-completion` prints it.
_carom() {{
  local typed=$2 previous=$3 command='' words='' files='' scenes='{}'
  ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $command in
{}  esac
  [[ $files ]] && compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -W "$words" ${{files:+-f}} -- "$typed")
}}
complete -F _carom carom)sh",
                     scenes, branches);
}

}  // namespace carom::cli
