#pragma once

#include <string>
#include <vector>

namespace carom::cli {

/// What `--help` knows of the program or of one command. The man page and the completion are made from it.
struct Usage {
  struct Argument {
    std::string name;   ///< `--until`, or `scene` for one that is positional
    std::string value;  ///< `T`, `FILE.csv` or `hard|soft`; empty for a flag
    std::string help;
    bool is_required = false;

    [[nodiscard]] bool is_option() const { return name.starts_with('-'); }
  };

  std::string name;
  std::string summary;
  std::string footer;
  std::vector<Argument> arguments;
  std::vector<Usage> commands;
};

std::string man_page(const Usage& program);
std::string bash_completion(const Usage& program);

/// A line for each optional part that this build lacks, with how to get it.
std::string missing_parts();

}  // namespace carom::cli
