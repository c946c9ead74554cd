#pragma once

#include <sched.h>

#include <algorithm>
#include <thread>

namespace carom::cli {

/// A batch system may have given this process fewer cores than the machine has.
inline int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

}  // namespace carom::cli
