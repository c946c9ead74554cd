#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests are seeded. For a longer hunt: RC_PARAMS="seed=7 max_success=5000" build/tests/carom_tests
  setenv("RC_PARAMS", "seed=1 max_success=100 noshrink=1", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
