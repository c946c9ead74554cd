#include "cluster.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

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

int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

}  // namespace carom::cli
