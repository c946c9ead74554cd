#include "cli/parallel/mpi_environment.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "carom/error.hpp"

namespace carom::cli {
namespace {

const char* variable(const char* name) {
  return std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread as yet
}

/// The variable in which the launcher says that it has started several ranks, or null.
const char* sign_of_company() {
  const auto if_several = [](const char* name) {
    return variable(name) != nullptr && std::strtol(variable(name), nullptr, 10) > 1 ? name : nullptr;
  };
  // Open MPI's; that of MPICH, Intel MPI and Slurm's PMI; MVAPICH's; and for one machine, Hydra's and Cray's.
  for (const char* name :
       {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "MPI_LOCALNRANKS", "PALS_LOCAL_SIZE"}) {
    if (variable(name) != nullptr) return if_several(name);
  }
  // srun also starts tasks that are not meant as one run. Those have no rank.
  const bool has_rank = variable("PMIX_RANK") != nullptr || variable("PMI_RANK") != nullptr;
  return has_rank ? if_several("SLURM_STEP_NUM_TASKS") : nullptr;
}

}  // namespace

MpiEnvironment::Membership& MpiEnvironment::joined() {
  static Membership membership;
  return membership;
}

MpiEnvironment::MpiEnvironment() {
  const char* const sign = sign_of_company();
  if (sign == nullptr) return;
  Membership membership = join_with_mpi();
  if (!membership.ranks) {
    throw InputError(
        "this build has no MPI, so the ranks would each run the whole scene into the same files. Run it without "
        "mpirun, or install libopenmpi-dev and build again.");
  }
  if (membership.ranks->count() == 1) {
    throw InputError(
        fmt::format("{0} says that there are several ranks, but this build's MPI finds only one, so they would each "
                    "run the whole scene into the same files. Use that MPI's own mpirun, or srun --mpi=pmix; or build "
                    "Carom with the launcher's MPI. If these are separate runs, set {0}=1.",
                    sign));
  }
  joined() = std::move(membership);
}

MpiEnvironment::~MpiEnvironment() { joined() = {}; }

bool have_one_command_line(Ranks& ranks, const std::vector<std::string_view>& arguments) {
  Ranks::Bytes own;
  for (const std::string_view argument : arguments) {
    own.insert(own.end(), argument.begin(), argument.end());
    own.push_back('\0');
  }
  Ranks::Bytes leaders = own;
  ranks.broadcast(leaders);
  std::vector<double> dissenters{own == leaders ? 0.0 : 1.0};
  std::vector<double> no_maxima;
  ranks.combine(dissenters, no_maxima);
  return dissenters[0] == 0;
}

}  // namespace carom::cli
