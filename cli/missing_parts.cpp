#include "cli/commands/commands.hpp"
#include "cli/parallel/mpi_environment.hpp"
#include "cli/usage.hpp"

namespace carom::cli {

std::string missing_parts() {
  std::string lines;
  if (lab_page().empty()) lines += "This build has no lab. -DCAROM_LAB=ON adds it, and needs emscripten and npm.\n";
  if (!has_mpi()) lines += "This build has no MPI. One that is made where libopenmpi-dev is installed has it.\n";
  return lines;
}

}  // namespace carom::cli
