#include "cli/instruction_set.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>
#include <vector>

#include "carom/error.hpp"

namespace carom::cli {

void limit_instruction_set() {
  const char* wanted = std::getenv("CAROM_SIMD");  // NOLINT(concurrency-mt-unsafe): there is one thread as yet
  if (wanted == nullptr || *wanted == '\0') return;
  std::vector<std::string_view> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (names.emplace_back(hwy::TargetName(target)) != wanted) continue;
    hwy::DisableTargets(target - 1);  // the lower bits are the wider sets
    return;
  }
  throw InputError(fmt::format("CAROM_SIMD is {}, which this machine does not offer. Unset it, or make it one of {}.",
                               wanted, fmt::join(names, ", ")));
}

}  // namespace carom::cli
