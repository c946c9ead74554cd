#pragma once

#include <string>
#include <vector>

#include "base/archive.hpp"
#include "carom/simulation.hpp"

namespace carom {

/// Paths as the columns of a series or the lines of a plot: one for each axis of a vector, and none twice.
class Watched {
 public:
  /// Throws InputError if a path names nothing, and blames `option`.
  Watched(const Simulation& simulation, const std::vector<std::string>& paths, const std::string& option = "--watch");

  [[nodiscard]] std::vector<std::string> names() const;
  /// The values now. A wall's force or torque is its mean since the call before.
  std::vector<Value> measure(const Simulation& simulation);

  /// Throws InputError if `file` was begun with other paths.
  void transfer(Archive& archive, const std::string& file);

 private:
  struct Column {
    std::string path;
    std::string impulse_path;  ///< for a wall's force or torque
    double last_impulse = 0;
  };

  void add(const Simulation& simulation, const std::string& path);

  std::vector<Column> columns_;
  double last_time_;
};

}  // namespace carom
