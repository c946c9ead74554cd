#pragma once

#include <string>

#include "carom/timeline.hpp"

// Writing down what was done, as commands.

namespace carom {

/// The longest line that the console takes, in bytes.
constexpr std::size_t longest_line = 1 << 20;

std::string quoted_if_needed(const std::string& name);
std::string command_for(const Edit& edit);

/// A script that has grown too long to be run stops growing.
std::string followed_by(std::string script, const std::string& command);

/// `script`, followed by the commands that lead from a timeline's start to its present.
std::string script_to_present(std::string script, const Timeline& timeline);

}  // namespace carom
