#pragma once

#include <string>
#include <string_view>

#include "carom/simulation.hpp"

// A target may refuse its input with an Error. Any other exception, a crash, a hang or a broken `require` is a finding.

namespace carom::fuzz {

void import_bodies(std::string_view input);
void read_mesh(std::string_view input);
void run_scene(std::string_view input);
void use_console(std::string_view input);
void resume_checkpoint(std::string_view input);

/// One thread, and room for about a thousand bodies, so that every input is quick.
constexpr Options small_run{.threads = 1, .memory = 3e5};

/// The path of a file in memory that holds `bytes`, until the next call.
std::string file_with(std::string_view bytes, bool gzipped = false);

void require(bool holds, const char* what);
/// `text` is a scene that Carom has written.
void require_reads_back(const std::string& text);

}  // namespace carom::fuzz
