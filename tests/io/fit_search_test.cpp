#include <cmath>

#include "io/fit/search.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

using Numbers = std::vector<double>;
using Verdict = FitResult::Verdict;

/// Searches a formula, in place of a scene, for the x in 0 to 1 at which it gives the targets.
FitResult search_formula(std::size_t unknowns, const Numbers& wanted, const std::function<Numbers(Numbers)>& formula,
                         double noise = 0, std::uint64_t seed = 1) {
  std::vector<Target> targets;
  for (const double value : wanted) targets.push_back({"y", value});
  Search search(std::vector(unknowns, Unknown{"x", 0, 1}), targets, noise == 0);
  Random random(seed);
  for (std::size_t count = search.first_batch(); !search.is_done() && search.result().runs < 40; count = 4) {
    std::vector<Search::Run> runs;
    for (const Numbers& settings : search.propose(count)) {
      runs.push_back({settings, formula(settings)});
      for (double& result : runs.back().results) result += noise * random.gaussian();
    }
    search.take(runs);
  }
  return search.result();
}

TEST(FitSearch, NoisyRunsAreAveragedToLessThanTheirScatter) {
  const auto angle = [](Numbers x) { return Numbers{42 - 30 * std::exp(-3 * x[0])}; };
  constexpr int searches = 5;
  double squares = 0;
  for (int seed = 0; seed < searches; ++seed) {
    const FitResult result = search_formula(1, {32}, angle, 1, seed);
    ASSERT_EQ(result.verdict, Verdict::met);
    EXPECT_LE(result.runs, 28);
    EXPECT_TRUE(result.settings[0].is_pinned);
    EXPECT_NEAR(result.readings[0].scatter, 1, 0.6);
    squares += std::pow(angle({result.settings[0].value})[0] - 32, 2);
  }
  EXPECT_LT(std::sqrt(squares / searches), 0.6);
  EXPECT_EQ(search_formula(1, {46}, angle, 1).verdict, Verdict::unreachable);
}

TEST(FitSearch, FindsARootInASteepCornerOfItsInterval) {
  const FitResult result = search_formula(1, {0.5}, [](Numbers x) { return Numbers{2 / (1 + 100 * x[0])}; });
  EXPECT_EQ(result.verdict, Verdict::met);
  EXPECT_NEAR(result.settings[0].value, 0.03, 1e-5);
}

TEST(FitSearch, TwoRootsOrARidgePinNothingDown) {
  const auto roots = search_formula(1, {0.21}, [](Numbers x) { return Numbers{x[0] * (1 - x[0])}; }).settings[0];
  EXPECT_FALSE(roots.is_pinned);
  EXPECT_NEAR(roots.low, 0.3, 0.01);
  EXPECT_NEAR(roots.high, 0.7, 0.01);
  const FitResult ridge = search_formula(2, {0.3}, [](Numbers x) { return Numbers{x[0] + x[1]}; });
  EXPECT_EQ(ridge.verdict, Verdict::met);
  EXPECT_FALSE(ridge.settings[0].is_pinned || ridge.settings[1].is_pinned);
}

TEST(FitSearch, TargetsAtOddsGetTheLeastSquares) {
  const FitResult result = search_formula(1, {1, 2}, [](Numbers x) { return Numbers{2 * x[0], 8 * x[0]}; });
  EXPECT_EQ(result.verdict, Verdict::unreachable);
  EXPECT_NEAR(result.settings[0].value, 0.3, 1e-2);  // the least of (2x - 1)² + (4x - 1)²
}

TEST(FitSearch, ATargetInsideAJumpIsNeverMet) {
  EXPECT_NE(search_formula(1, {0.5}, [](Numbers x) { return Numbers{x[0] > 0.37 ? 1.0 : 0.0}; }).verdict, Verdict::met);
}

TEST(FitSearch, KeepsClearOfRunsThatFail) {
  const FitResult result = search_formula(1, {0.3}, [](Numbers x) { return x[0] > 0.45 ? Numbers{} : x; });
  EXPECT_EQ(result.verdict, Verdict::met);
  EXPECT_NEAR(result.settings[0].value, 0.3, 1e-5);
  EXPECT_THAT(search_formula(1, {0.3}, [](const Numbers&) { return Numbers{}; }).settings, IsEmpty());
}

}  // namespace
}  // namespace carom::test
