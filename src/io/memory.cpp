#include "io/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>

#include "carom/files.hpp"
#include "math/constants.hpp"

namespace carom {
namespace {

/// This process's group in the hierarchy of a controller. That of cgroup 2 has no name.
std::filesystem::path own_cgroup(const std::filesystem::path& root, const std::string& controller) {
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    if ((',' + controllers + ',').find(',' + controller + ',') != std::string::npos) return group;
  }
  return {};
}

/// A file with no limit says "max".
double limit_in(const std::filesystem::path& file) {
  double bytes = 0;
  return std::ifstream(file) >> bytes ? bytes : infinity;
}

}  // namespace

double cgroup_memory_limit(const std::filesystem::path& root) {
  double least = infinity;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const bool is_first_version =
        line.find(" - cgroup ") != std::string::npos && line.find("memory") != std::string::npos;
    if (!is_first_version && line.find(" - cgroup2 ") == std::string::npos) continue;
    const char* const file = is_first_version ? "memory.limit_in_bytes" : "memory.max";

    // A container mounts only its own part of the hierarchy, from `top` down.
    std::string other;
    std::filesystem::path top;
    std::filesystem::path folder;
    std::istringstream(line) >> other >> other >> other >> top >> folder;
    folder = root / folder.relative_path();
    least = std::min(least, limit_in(folder / file));
    for (const auto& part : own_cgroup(root, is_first_version ? "memory" : "").lexically_relative(top)) {
      if (part == "..") break;
      least = std::min(least, limit_in((folder /= part) / file));
    }
  }
  return least;
}

double available_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  static const double of_cgroup = cgroup_memory_limit();
  return std::min(bytes, of_cgroup);
}

}  // namespace carom
