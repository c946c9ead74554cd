#pragma once

#include <filesystem>

namespace carom {

/// The least memory limit of this process's control groups and of all those above them, or infinity.
double cgroup_memory_limit(const std::filesystem::path& root = "/");

}  // namespace carom
