#include "soft/team.hpp"

#include <algorithm>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace carom::soft {
namespace {

constexpr std::size_t bodies_per_thread = 1024;

int threads_for([[maybe_unused]] int wanted) {
#ifdef _OPENMP
  return wanted > 0 ? wanted : omp_get_max_threads();
#else
  return 1;
#endif
}

}  // namespace

Team::Team(int wanted, std::size_t bodies)
    : size_(std::clamp(static_cast<int>(bodies / bodies_per_thread), 1, threads_for(wanted))) {}

}  // namespace carom::soft
