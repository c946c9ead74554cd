#include <set>

#include "support/support.hpp"

namespace carom::test {
namespace {

using testing::ElementsAre;
using testing::Not;

/// The labels of the ticks along x, or along y.
std::vector<std::string> ticks_in(const std::string& svg, const std::string& anchor) {
  std::vector<std::string> labels;
  const std::string before = "text-anchor=\"" + anchor + "\">";
  for (std::size_t at = 0; (at = svg.find(before, at)) != std::string::npos;) {
    at += before.size();
    labels.push_back(svg.substr(at, svg.find('<', at) - at));
  }
  return labels;
}

TEST(Plots, TicksAreRoundAndDistinctAtAnyScale) {
  const auto ticks = [](double low, double high) { return ticks_in(to_svg({{0, 1}, {{"y", {low, high}}}}), "end"); };
  EXPECT_THAT(ticks(0, 1), ElementsAre("0", "0.2", "0.4", "0.6", "0.8", "1.0"));
  EXPECT_THAT(ticks(-1e-7, 1.5e-7), ElementsAre("-1.0e-7", "-5e-8", "0", "5e-8", "1.0e-7", "1.5e-7"));
  for (const double middle : {0.0, 1e-200, -3e-9, 1.0, 12345.678, -1e40}) {
    for (const double spread : {0.0, 1e-15, 1e-10, 1e-5, 0.3, 7.0}) {
      const auto labels = ticks(middle, middle + std::abs(middle) * spread);
      EXPECT_GE(labels.size(), 2) << middle << ' ' << spread;
      EXPECT_EQ(std::set(labels.begin(), labels.end()).size(), labels.size()) << middle << ' ' << spread;
    }
  }
}

TEST(Plots, ALogAxisHasDecadesAndWhatCannotBeDrawnIsLeftOut) {
  Plot plot{.x = {0, 1, 10, 100, 1000},
            .columns = {{"y", {1, 2, std::nan(""), 4, infinity}}},
            .log_x = true,
            .style = Plot::Style::markers};
  const std::string svg = to_svg(plot);
  EXPECT_THAT(ticks_in(svg, "middle"), ElementsAre("1", "10", "100", "1000"));
  EXPECT_THAT(svg,
              AllOf(HasSubstr("<circle"), Not(HasSubstr("<polyline")), Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  EXPECT_THAT(to_svg({}), HasSubstr("</svg>"));
  plot.x.pop_back();
  EXPECT_THAT(refusal([&] { to_svg(plot); }), HasSubstr("the column y has 5 values, but x has 4"));
}

}  // namespace
}  // namespace carom::test
