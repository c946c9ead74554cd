#include "hard/rows/impulses.hpp"
#include "math/elementary.hpp"
#include "support/draw.hpp"

// The quadratic programme of simultaneous impacts, against the conditions that define its answer.

namespace carom::test {
namespace {

using Rows = std::vector<hard::Row>;

hard::Row contact(Index a, Index b, const Vec& normal, double wanted) {
  return {.a = a, .b = b, .linear = normal, .bound = hard::Row::one_way, .wanted = wanted};
}

bool solve(Rows& rows, const std::vector<double>& inverse_mass) {
  std::vector<hard::SolverBody> sides;
  sides.reserve(inverse_mass.size());
  for (const double inverse : inverse_mass) sides.push_back({.inverse_mass = inverse});
  return hard::ImpulseSolver().solve(rows, sides);
}

/// The rise in each contact's parting speed that the impulses give.
std::vector<double> gains_of(const Rows& rows, const std::vector<double>& inverse_mass) {
  std::vector<Vec> kick(inverse_mass.size());
  for (const auto& row : rows) {
    kick[row.a] += row.impulse * inverse_mass[row.a] * row.linear;
    kick[row.b] -= row.impulse * inverse_mass[row.b] * row.linear;
  }
  std::vector<double> gains;
  gains.reserve(rows.size());
  for (const auto& row : rows) gains.push_back(dot(row.linear, kick[row.a] - kick[row.b]));
  return gains;
}

RC_GTEST_PROP(ImpulseSolver, GivesEachContactWhatItWantsAndPushesNoMore, ()) {
  std::vector<double> inverse_mass{0};
  Rows rows;
  for (Index body = 1, count = draw_whole(1, 8); body <= count; ++body) {
    inverse_mass.push_back(draw_log(0.01, 100));
    for (int more = draw_whole(1, 3); more > 0; --more) {
      const auto other = static_cast<Index>(draw_whole(0, static_cast<int>(body) - 1));
      rows.push_back(contact(body, other, unit({draw(-1, 1), draw(0.5, 1)}), draw(-1, 1)));
    }
  }
  const Rows posed = rows;
  RC_ASSERT(solve(rows, inverse_mass));
  const std::vector<double> gains = gains_of(rows, inverse_mass);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    RC_ASSERT(rows[i].impulse >= 0.0);
    RC_ASSERT(gains[i] > posed[i].wanted - 1e-8);
    RC_ASSERT(rows[i].impulse == 0 || gains[i] < posed[i].wanted + 1e-8);
  }
}

RC_GTEST_PROP(ImpulseSolver, SaysSoIfARowFromWallToWallCannotOpen, ()) {
  for (int trial = 0; trial < 10; ++trial) {
    const auto count = static_cast<Index>(draw_whole(1, 6));
    std::vector<double> inverse_mass(count + 1, 1);
    inverse_mass[0] = 0;
    Rows rows;
    for (Index body = 0; body <= count; ++body) {
      rows.push_back(contact((body + 1) % (count + 1), body, {1, draw(-1e-10, 1e-10)}, draw_log(1e-9, 1)));
      if (body > 0) rows.push_back(contact(body, 0, {0, 1}, draw(-1, 1)));
    }
    rows[0].wanted = draw_log(1e-6, 1);
    RC_ASSERT(!solve(rows, inverse_mass));
  }
}

}  // namespace
}  // namespace carom::test
