#pragma once

#include <string>
#include <vector>

#include "carom/files.hpp"

namespace carom {

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// Whether two names lead to one file, which need not exist yet.
bool same_file(const std::string& a, const std::string& b);

/// The folder that holds the frames of a .pvd file.
std::string frames_folder_of(const std::string& path);

/// The file that holds the bodies of a final scene that has too many to list.
std::string bodies_file_of(const std::string& path, bool fixed = false);

/// Its own file, and those that it names.
std::vector<std::string> files_read_by(const Scene& scene);

/// Throws InputError if `--walls` could not write this run's maps to that file.
void check_wall_maps(const Scene& scene, const std::string& path);

/// Refuses an output of unknown format, and one that would overwrite an input or another output. Unless they say
/// `overwrite`, it also refuses one that would replace a checkpoint, or a scene that someone wrote.
void check_paths(const Scene& scene, const Outputs& outputs);

}  // namespace carom
