#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/output/output.hpp"

namespace carom {

/// Where a run's outputs stand at one moment.
struct Bookmark {
  struct Entry {
    std::string path;  ///< empty if the run has no such output
    Mark mark;
    std::string state;  ///< of its schedule, and then its own
  };

  double time = 0;
  double origin = 0;  ///< when the outputs began
  std::optional<double> every;
  std::vector<std::string> watch;
  std::array<Entry, output_kinds.size()> entries;
  std::string against = {};
};

/// `kept_in` is the file that holds the bytes, if any. Paths are noted both from its folder and from the root.
std::string encode_bookmark(Bookmark bookmark, const std::string& kept_in);
/// Throws InputError.
Bookmark decode_bookmark(std::string_view bytes, const std::string& kept_in);

}  // namespace carom
