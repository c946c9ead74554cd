#include <filesystem>

#include "io/memory.hpp"
#include "math/constants.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

double limit_given(const std::vector<std::pair<std::string, std::string>>& files) {
  Folder root;
  for (const auto& [name, content] : files) {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    root.write(name, content);
  }
  return cgroup_memory_limit(root.path(""));
}

TEST(Cgroups, TheTightestLimitAboveAJobHolds) {
  EXPECT_EQ(limit_given({{"proc/self/cgroup", "0::/batch/job/step\n"},
                         {"proc/self/mountinfo", "30 1 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n"},
                         {"sys/fs/cgroup/batch/memory.max", "9000\n"},
                         {"sys/fs/cgroup/batch/job/memory.max", "5000\n"},
                         {"sys/fs/cgroup/batch/job/step/memory.max", "max\n"},
                         {"sys/fs/cgroup/batch/other/memory.max", "1000\n"}}),
            5000);
  EXPECT_EQ(limit_given({}), infinity);
}

TEST(Cgroups, AContainerMayMountPartOfTheFirstVersion) {
  EXPECT_EQ(limit_given({{"proc/self/cgroup", "5:cpu:/other\n4:memory:/box/job\n0::/\n"},
                         {"proc/self/mountinfo", "40 1 0:36 /box /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"},
                         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n"},
                         {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "4000\n"}}),
            4000);
}

}  // namespace
}  // namespace carom::test
