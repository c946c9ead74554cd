#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "carom/scene.hpp"
#include "cli/usage.hpp"

namespace carom::cli {
namespace {

/// Text that troff shows as it stands, so that examples can be pasted into a shell.
std::string troff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '`':
        escaped += "\\(ga";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string heading_of(const Usage::Argument& argument) {
  std::string name = argument.name;
  if (argument.is_option()) {
    return fmt::format("\\fB{}\\fR{}", troff(name),
                       argument.value.empty() ? "" : " \\fI" + troff(argument.value) + "\\fR");
  }
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return "\\fI" + name + "\\fR";
}

std::string synopsis_of(const Usage& command) {
  std::string line = "\\fBcarom " + command.name + "\\fR";
  for (const Usage::Argument& argument : command.arguments) {
    if (argument.is_required) {
      line += ' ' + heading_of(argument);
    } else if (!argument.is_option()) {
      line += " [" + heading_of(argument) + ']';
    }
  }
  return line + " [\\fIOPTIONS\\fR]\n";
}

std::string argument_list(const Usage& command) {
  std::string list;
  for (const Usage::Argument& argument : command.arguments) {
    list += fmt::format(".TP\n{}\n{}.\n", heading_of(argument), troff(argument.help));
  }
  return list;
}

/// Each line is a paragraph, or an example if it is indented.
std::string paragraphs(const std::string& text) {
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  ")) {
      result += ".IP \"\" 2\n" + troff(line.substr(2)) + '\n';
    } else if (!line.empty()) {
      result += ".PP\n" + troff(line) + '\n';
    }
  }
  return result;
}

}  // namespace

std::string man_page(const Usage& program) {
  std::string page = ".TH CAROM 1 \"\" \"carom " CAROM_VERSION "\"\n.nh\n.ad l\n";
  page += ".SH NAME\ncarom \\- simulate colliding blocks, discs, polygons and spheres\n.SH SYNOPSIS\n.nf\n";
  for (const Usage& command : program.commands) page += synopsis_of(command);
  page += ".fi\n.SH DESCRIPTION\n" + troff(program.summary) + '\n' + paragraphs(program.footer);
  page += ".SH OPTIONS\n" + argument_list(program) + ".SH COMMANDS\n";
  for (const Usage& command : program.commands) {
    page += fmt::format(".SS carom {}\n{}.\n", command.name, troff(command.summary));
    page += argument_list(command) + paragraphs(command.footer);
  }
  page +=
      ".SH SCENES\nA scene is a TOML file, and \\fBcarom scenes \\-\\-keys\\fR lists its keys. These are built "
      "in:\n.PP\n";
  for (const BuiltInScene& scene : built_in_scenes()) {
    page += troff(scene.name) + (&scene == &built_in_scenes().back() ? ".\n" : ",\n");
  }
  return page + ".SH SEE ALSO\nThe manual, in \\fIshare/doc/carom\\fR under the prefix that Carom was installed to.";
}

}  // namespace carom::cli
