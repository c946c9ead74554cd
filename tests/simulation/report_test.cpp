#include "simulation/report.hpp"

#include "setup/build.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

/// A body has the energy 2, of which its ledger says that `made` came from a loss below 0.
std::pair<Summary, std::string> books_after_making(double made, const std::vector<std::string>& settings = {}) {
  const auto setup = build_world(balls(1, {{Vec{}, Vec{2}}}, settings), 0);
  Observation seen{1, setup.frame};
  seen.ledger.dissipated = -made;
  Baseline baseline;
  baseline.energy = 2 - made;
  baseline.momentum = {2};
  const Summary summary = summarise(setup.world, seen, baseline, 1e-8);
  return {summary, fault_in_books(setup.world, seen, summary)};
}

TEST(Books, EnergyFromNothingDoesNotBalanceThoughTheSumsAgree) {
  const auto [summary, fault] = books_after_making(0.5);
  EXPECT_FALSE(summary.balanced);
  EXPECT_DOUBLE_EQ(summary.energy.error, 0.5 / 2);
  EXPECT_THAT(fault, AllOf(HasSubstr("made from nothing"), HasSubstr("-0.5")));
}

TEST(Books, ALossALittleBelowZeroIsTheErrorOfSteps) {
  EXPECT_TRUE(books_after_making(0.01).first.balanced);
  EXPECT_TRUE(books_after_making(0.5, {"world.gravity=-1e4"}).first.balanced);
}

}  // namespace
}  // namespace carom::test
