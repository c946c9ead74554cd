#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "carom/ranks.hpp"

namespace carom::cli {

/// Joins the other processes that mpirun or srun has started, for as long as it lives. Without those it does nothing,
/// and MPI is never started.
class MpiEnvironment {
 public:
  /// Throws InputError if there are others, and this build cannot reach them.
  MpiEnvironment();
  MpiEnvironment(const MpiEnvironment&) = delete;
  MpiEnvironment(MpiEnvironment&&) = delete;
  MpiEnvironment& operator=(const MpiEnvironment&) = delete;
  MpiEnvironment& operator=(MpiEnvironment&&) = delete;
  ~MpiEnvironment();

  /// Null in a process that is alone.
  static Ranks* ranks() { return joined().ranks.get(); }
  static int machines() { return joined().machines; }
  /// The ranks on this machine, this one included.
  static int neighbours() { return joined().neighbours; }

  struct Membership {
    std::unique_ptr<Ranks> ranks;
    int machines = 1;
    int neighbours = 1;
  };

 private:
  static Membership& joined();
};

/// All ranks must call this, and get the same answer.
bool have_one_command_line(Ranks& ranks, const std::vector<std::string_view>& arguments);

bool has_mpi();
/// Starts MPI, which ends with the ranks. There are none in a build without it.
MpiEnvironment::Membership join_with_mpi();

}  // namespace carom::cli
