#pragma once

#include <string>

// A scene that a run writes ends in a checksum. That tells it from one that someone has written or edited, which no run
// could make again.

namespace carom {

/// The text of a scene, with the comment that holds its checksum.
std::string sealed(std::string text);

/// Whether a file is a scene whose seal is missing or broken.
bool is_written_by_hand(const std::string& path);

}  // namespace carom
