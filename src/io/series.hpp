#pragma once

#include <string>
#include <vector>

#include "carom/simulation.hpp"
#include "io/csv.hpp"

namespace carom {

/// The columns of a series: the time, the energies, the momentum, and the watched paths.
class SeriesTable {
 public:
  /// Throws InputError if a path names nothing.
  SeriesTable(const Simulation& simulation, const std::vector<std::string>& watch);

  void write_heading(CsvFile& file) const;
  void write_row(const Simulation& simulation, CsvFile& file);

 private:
  struct Column {
    std::string path;
    std::string impulse_path;  ///< for a wall's force, which in a series is the mean since the row before
    double last_impulse = 0;
  };

  void add(const Simulation& simulation, const std::string& path);

  std::vector<Column> watched_;
  int dimensions_;
  double last_time_ = 0;
};

}  // namespace carom
