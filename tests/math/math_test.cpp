#include <algorithm>
#include <numeric>

#include "math/elementary.hpp"
#include "math/orderless_sum.hpp"
#include "math/precise.hpp"
#include "math/random.hpp"
#include "math/roots.hpp"
#include "support/draw.hpp"

namespace carom::test {
namespace {

RC_GTEST_PROP(Elementary, AgreesWithTheCLibrary, ()) {
  const double x = draw_log(1e-30, 1e30);
  RC_ASSERT(std::abs(logarithm(x) - std::log(x)) <= 1e-15 * std::max(1.0, std::abs(std::log(x))));
  RC_ASSERT(std::abs(root(x, 3) / std::cbrt(x) - 1) <= 1e-15);
  RC_ASSERT(power_of_two_below(x) == std::exp2(std::floor(std::log2(x))));
  const double t = draw(0.001, 0.999);
  RC_ASSERT(std::abs(arctan_ratio(t * t) * t / std::atan(t) - 1) <= 1e-14);
  RC_ASSERT(std::abs(arctan_ratio(-t * t) * t / std::atanh(t) - 1) <= 1e-13);
}

TEST(Random, GaussianHasTheRightMoments) {
  Random random(1);
  constexpr int count = 200'000;
  std::array<double, 5> moments{};
  for (int i = 0; i < count; ++i) {
    const double x = random.gaussian();
    for (int power = 1; power < 5; ++power) moments[power] += std::pow(x, power) / count;
  }
  EXPECT_NEAR(moments[1], 0, 0.01);
  EXPECT_NEAR(moments[2], 1, 0.015);
  EXPECT_NEAR(moments[4], 3, 0.1);
}

TEST(Precise, KeepsTermsThatADoubleDrops) {
  const Precise year = 3e7;
  EXPECT_LT(year, year + 1e-20);
  EXPECT_EQ((year + 1e-20) - year, 1e-20);
  Precise sum;
  for (int i = 0; i < 1'000'000; ++i) sum += 0.1;
  EXPECT_EQ(sum.value(), 100'000);
}

RC_GTEST_PROP(OrderlessSum, HasTheSameBitsInAnyOrder, ()) {
  std::vector<double> terms(200);
  for (double& term : terms) term = draw(-1, 1) * draw_log(1e-12, 1);
  OrderlessSum as_drawn(200);
  for (const double term : terms) as_drawn.add(term);
  std::sort(terms.begin(), terms.end());
  std::array<OrderlessSum, 2> halves{OrderlessSum(200), OrderlessSum(200)};
  for (std::size_t i = 0; i < terms.size(); ++i) halves[i % 2].add(terms[i]);
  halves[0].merge(halves[1]);
  RC_ASSERT(halves[0].value() == as_drawn.value());
  RC_ASSERT(std::abs(as_drawn.value() - std::accumulate(terms.begin(), terms.end(), 0.0L)) < 1e-15L);
}

/// The product of (root - s) over the roots.
Polynomial with_roots(const std::vector<double>& roots) {
  Polynomial p;
  p[0] = 1;
  for (const double root : roots) {
    for (int k = p.size++; k >= 0; --k) p[k] = root * p[k] - (k > 0 ? p[k - 1] : 0);
  }
  return p;
}

RC_GTEST_PROP(FirstFall, FindsTheFirstOfManyRoots, ()) {
  const double first = draw_log(1e-6, 1e6);
  std::vector<double> roots{first};
  for (int more = draw_whole(0, 8); more > 0; --more) roots.push_back(first * draw(1.5, 30));
  const Polynomial p = with_roots(roots);
  RC_ASSERT(std::abs(first_fall(p, 0, infinity) / first - 1) < 1e-11);
  RC_ASSERT(first_fall(p, 0, 0.99 * first) == infinity);
}

TEST(FirstFall, TellsAGrazeFromANearMiss) {
  Polynomial p = with_roots({1, 1, 3, 4});
  p[0] -= 6e-12;
  EXPECT_NEAR(first_fall(p, 0, 10), 1 - 1e-6, 1e-8);
  p[0] += 12e-12;
  EXPECT_NEAR(first_fall(p, 0, 10), 3, 1e-9);
}

TEST(Polynomial, ShiftAndStretchChangeTheVariable) {
  const Polynomial p = with_roots({1, 2, 5});
  Polynomial q = p;
  q.shift(0.5);
  q.stretch(4);
  EXPECT_EQ(q.at(0.25), p.at(1.5));
  EXPECT_EQ(q.value_and_slope_at(0.25)[1], 4 * p.slope_at(1.5));
}

}  // namespace
}  // namespace carom::test
