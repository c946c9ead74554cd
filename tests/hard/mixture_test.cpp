#include <algorithm>

#include "support/draw.hpp"
#include "support/random_scene.hpp"
#include "support/support.hpp"

// Random scenes with every feature of hard contacts mixed together. A failure prints its scene.

namespace carom::test {
namespace {

void check_run(const Scene& scene) {
  SCOPED_TRACE(to_toml(scene));
  Simulation simulation(scene);
  for (int look = 1; look <= 10; ++look) {
    ASSERT_TRUE(finishes(simulation, look / 10.0, 1000));
    ASSERT_GT(std::min(narrowest_gap(simulation), narrowest_wall_gap(simulation)), -overlap_allowed(simulation));
  }
  const Summary summary = simulation.summary();
  EXPECT_LT(summary.max_overlap, overlap_allowed(simulation));
  EXPECT_TRUE(summary.balanced);
  EXPECT_GT(summary.energy.dissipated, -1e-7);
}

class AnyScene : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Dimensions, AnyScene, testing::Values(1, 2, 3), testing::PrintToStringParamName());

TEST_P(AnyScene, FinishesWithoutOverlapAndBalances) {
  for (int seed = 0; seed < 120; ++seed) check_run(random_scene(GetParam(), seed));
}

Scene draw_scene() { return random_scene(draw_whole(1, 3), draw_whole(0, 1 << 30)); }

RC_GTEST_PROP(Mixture, LookingAndSnapshotsChangeNothing, ()) {
  const Scene scene = draw_scene();
  RC_LOG() << to_toml(scene);
  Simulation watched(scene);
  for (int look = 0; look < 4; ++look) {
    watched.advance(draw(0, 0.06));
    (void)watched.summary();
    watched = Simulation(watched);
  }
  watched.advance_to(0.25);
  RC_ASSERT(motion_of(watched) == motion_of(run(scene, 0.25)));
}

RC_GTEST_PROP(Mixture, UnitsMakeNoDifference, ()) {
  const Scene scene = draw_scene();
  RC_LOG() << to_toml(scene);
  const auto power_of_two = [] { return std::ldexp(1.0, draw_whole(-30, 30)); };
  const Units units{power_of_two(), power_of_two(), power_of_two()};
  // The run is short, since chaos would magnify a difference in rounding.
  const Simulation plain = run(scene, 0.125);
  const Simulation scaled = run(in_units(scene, units), 0.125 * units.time);
  RC_PRE(plain.summary().guarded == 0U);
  for (std::size_t i = 0; i < plain.body_count(); ++i) {
    RC_ASSERT(norm(units.time / units.length * scaled.body(i).velocity - plain.body(i).velocity) < 1e-6);
    RC_ASSERT(norm(units.time * scaled.body(i).spin - plain.body(i).spin) < 1e-6);
  }
}

RC_GTEST_PROP(Mixture, ARattleOfRoundingAmongMixedRestitutionsEnds, ()) {
  // Elastic and inelastic contacts in one chain pass closing speeds of a few roundings back and forth.
  Scene scene = scene_of("dimensions = 1\nworld = {min = 0, gravity = -10}\nmaterial = {dull = {}, default = {}}");
  scene.pairs.push_back({.between = {"dull", "default"}, .restitution = draw(0, 0.9)});
  for (int i = 0, count = draw_whole(3, 8); i < count; ++i) {
    scene.bodies.push_back({.position = {i + 0.5},
                            .velocity = {draw(-1, 1)},
                            .diameter = 1,
                            .mass = draw_log(0.1, 10),
                            .material = i == 1 || (i > 1 && one_in(3)) ? "dull" : "default"});
  }
  RC_LOG() << to_toml(scene);
  Simulation simulation(scene);
  RC_ASSERT(finishes(simulation, 1, 100));
  RC_ASSERT(simulation.warnings().empty());  // as there would be, if a rattle had been taken for a jam
  RC_ASSERT(balances(simulation, 1e-10));
}

}  // namespace
}  // namespace carom::test
