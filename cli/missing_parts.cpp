#include "commands.hpp"
#include "usage.hpp"

namespace carom::cli {

std::string missing_parts() {
  std::string lines;
  if (lab_page().empty()) lines += "This build has no lab. -DCAROM_LAB=ON adds it, and needs emscripten and npm.\n";
#ifndef CAROM_MPI
  lines += "This build has no MPI. -DCAROM_MPI=ON adds it, and needs an MPI library.\n";
#endif
  return lines;
}

}  // namespace carom::cli
