#include <fmt/core.h>

#include "support/support.hpp"

namespace carom::test {
namespace {

TEST(Names, OneThatIsTooLongIsRefusedForItsLength) {
  for (const char* table :
       {"[[body]]\nposition = 0\ndiameter = 1\nname = '{}'", "[[wall]]\nname = '{}'", "[[spring]]\nname = '{}'",
        "[[fill]]\nmaterial = '{}'", "[material.{}]", "[[pair]]\nbetween = ['wall', '{}']"}) {
    const auto refusal_at = [&](std::size_t bytes) {
      return refusal_of("dimensions = 1\n" + fmt::format(fmt::runtime(table), std::string(bytes, 'a')));
    };
    EXPECT_THAT(refusal_at(201), HasSubstr("201 bytes long, and the limit is 200"));
    EXPECT_THAT(refusal_at(200), testing::Not(HasSubstr("bytes")));
  }
}

TEST(Names, OtherFaultsAreNamedToo) {
  EXPECT_THAT(refusal_of("dimensions = 1\n[[body]]\nname = ''"), HasSubstr("empty"));
  EXPECT_THAT(refusal_of("dimensions = 1\n[[body]]\nname = 'a '"), HasSubstr("a space"));
  EXPECT_THAT(refusal_of("dimensions = 1\n[[body]]\nname = 'a\tb'"), HasSubstr("a tab"));
}

}  // namespace
}  // namespace carom::test
