#include "cluster.hpp"

#include <cstdlib>

#include "carom/error.hpp"

namespace carom::cli {
namespace {

const char* variable(const char* name) {
  return std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread as yet
}

bool is_several(const char* name) { return variable(name) != nullptr && std::strtol(variable(name), nullptr, 10) > 1; }

/// srun also starts tasks that are not meant as one run. Those have no PMIx rank.
bool has_company() {
  return is_several("OMPI_COMM_WORLD_SIZE") || is_several("PMI_SIZE") ||
         (variable("PMIX_RANK") != nullptr && is_several("SLURM_STEP_NUM_TASKS"));
}

}  // namespace

Cluster::Membership& Cluster::joined() {
  static Membership membership;
  return membership;
}

Cluster::Cluster() {
  if (!has_company()) return;
  joined() = join_with_mpi();
  if (ranks() == nullptr) {
    throw InputError(
        "this build has no MPI, so the ranks would each run the whole scene into the same files. Run it without "
        "mpirun, or install libopenmpi-dev and build again.");
  }
}

Cluster::~Cluster() { joined() = {}; }

}  // namespace carom::cli
