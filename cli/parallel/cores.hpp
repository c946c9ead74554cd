#pragma once

#include <omp.h>

namespace carom::cli {

/// A batch system may have given this process fewer cores than the machine has.
inline int usable_cores() { return omp_get_num_procs(); }

}  // namespace carom::cli
