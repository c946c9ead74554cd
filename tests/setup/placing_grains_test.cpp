#include <set>

#include "geometry/box.hpp"
#include "io/output/looks.hpp"
#include "math/elementary.hpp"
#include "support/support.hpp"

// How clumps and bonds start, and what edits do to them.

namespace carom::test {
namespace {

constexpr const char* rod_and_tripod = R"(dimensions = 3
run.contacts = "soft"
contact.stiffness = 1e5
shape.rod.spheres = [[0, 0, 0, 0.5], [0.8, 0, 0, 0.5], [1.6, 0, 0, 0.5], [2.4, 0, 0, 0.5]]
shape.tripod.spheres = [[0.6, 0, 0, 0.5], [-0.3, 0.5, 0, 0.4], [-0.3, -0.5, 0, 0.3]]
)";

Simulation start_with_rods(const std::string& more) { return Simulation(scene_of(rod_and_tripod + more)); }

std::vector<ClumpSphere> spheres_in(const Simulation& simulation, std::size_t body) {
  const BodyState now = simulation.body(body);
  const std::vector<ClumpSphere> spheres = placed_spheres(look_of(simulation.layout(), body), now);
  return spheres.empty() ? std::vector<ClumpSphere>{{now.position, now.diameter / 2}} : spheres;
}

/// Between each two bodies, by looking at all of their spheres.
std::map<std::array<std::size_t, 2>, double> gaps_between_bodies(const Simulation& simulation) {
  const Box box{.period = simulation.layout().period};
  std::vector<std::pair<std::size_t, ClumpSphere>> earlier;
  std::map<std::array<std::size_t, 2>, double> gaps;
  for (std::size_t body = 0; body < simulation.body_count(); ++body) {
    const std::vector<ClumpSphere> own = spheres_in(simulation, body);
    for (const auto& [other, near] : earlier) {
      double& gap = gaps.try_emplace({other, body}, infinity).first->second;
      for (const auto& [centre, radius] : own)
        gap = std::min(gap, norm(box.nearest_image(centre - near.centre)) - radius - near.radius);
    }
    for (const ClumpSphere& sphere : own) earlier.emplace_back(body, sphere);
  }
  return gaps;
}

constexpr const char* mixed_bed = R"(
world = {min = [0, 0, 0], max = [7, 7, 6], boundary = ["periodic", "periodic", "wall"]}
fill = [{count = 30, shape = "rod"}, {count = 40, shape = "tripod", diameter = [0.8, 1.3]}, {count = 30, diameter = 1}]
)";

TEST(PlacingClumps, ACrowdOfSeveralShapesOverlapsNothing) {
  const Simulation simulation = start_with_rods(mixed_bed);
  double volume = 0;
  for (std::size_t body = 0; body < simulation.body_count(); ++body) {
    volume += simulation.body(body).mass;
    for (const auto& [centre, radius] : spheres_in(simulation, body))
      EXPECT_LT(std::abs(centre.z - 3) + radius, 3 + 1e-12) << body;
  }
  EXPECT_GT(volume / (7 * 7 * 6), 0.3);
  for (const auto& [bodies, gap] : gaps_between_bodies(simulation)) ASSERT_GT(gap, -1e-12);
}

TEST(PlacingClumps, AFillDealsEveryOrientationAlike) {
  for (const char* how : {"", ", pattern = 'lattice'", ", rate = 1"}) {
    const Simulation simulation = start_with_rods(
        std::string("fill = [{count = 600, shape = 'rod', min = [0, 0, 0], max = [99, 99, 99]") + how + "}]");
    Vec mean;
    Vec mean_square;
    for (std::size_t body = 0; body < 600; ++body) {
      const Vec axis = rotated({1, 0, 0}, simulation.body(body).orientation);
      mean += axis / 600;
      mean_square += Vec{squared(axis.x), squared(axis.y), squared(axis.z)} / 600;
    }
    // Four standard errors.
    EXPECT_LT(largest_component(mean), 0.095) << how;
    EXPECT_LT(largest_component(mean_square - Vec{1, 1, 1} / 3), 0.049) << how;
  }
}

TEST(PlacingClumps, OneThatStartsThroughAWallIsRefused) {
  const std::string upright = R"(world.min = [-9, -9, 0]
    body = [{shape = "rod", position = [0, 0, 1], orientation = [1, 0, 1, 0]}])";
  EXPECT_THAT(refusal_of(rod_and_tripod + upright), HasSubstr("wrong side of the wall zmin, by 0.2"));
  EXPECT_EQ(refusal_of(rod_and_tripod + upright, {"body1.orientation.y=0"}), "accepted");
}

TEST(PlacingClumps, FasteningsAreInItsOwnAxesAndTurnWithAnEdit) {
  Simulation simulation = start_with_rods(R"(
    body = [{name = "rod", shape = "rod", position = [0, 0, 0], orientation = [1, 0, 0, 1]}]
    joint = [{kind = "pin", from = [0, 1.2, 0], to = "rod", to_point = [1.2, 0, 0]}])");
  simulation.set("rod.orientation", Value::List{1.0, 0.0, -1.0, 0.0});
  // Its x axis now points up, so it hangs below the pin, and does so again when it is started afresh.
  for (const Simulation& one : {simulation, Simulation(simulation.scene())}) {
    EXPECT_LT(norm(one.body(0).position - Vec{0, 1.2, -1.2}), 1e-12);
    EXPECT_LT(norm(rotated({1, 0, 0}, one.body(0).orientation) - Vec{0, 0, 1}), 1e-12);
  }
}

TEST(PlacingClumps, TurningOneThatSpinsIsBookedAsWork) {
  Simulation simulation =
      start_with_rods(R"(body = [{name = "rod", shape = "rod", position = [0, 0, 0], spin = [2, 0, 0]}])");
  simulation.advance_to(0.01);
  simulation.set("rod.orientation", Value::List{1.0, 0.0, 0.0, 1.0});
  const Vec inertia = simulation.body(0).principal_inertia;
  EXPECT_NEAR(simulation.summary().energy.work, (inertia.z - inertia.x) * 4 / 2, 1e-9);
  simulation.advance_to(0.02);
  EXPECT_TRUE(balances(simulation, 1e-9));
}

TEST(PlacingClumps, OneThatIsDraggedPushesOthersClear) {
  Simulation simulation = start_with_rods(R"(
    body = [{shape = "tripod", position = [0, 0, 0]}, {shape = "rod", position = [0.8, 2, 0.1]}])");
  simulation.hold(0, {0, 3, 0});
  EXPECT_LT(norm(simulation.body(0).position - Vec{0, 3, 0}), 1e-12);
  EXPECT_NE(simulation.body(1).orientation, Quaternion{});
  EXPECT_GT(gaps_between_bodies(simulation).begin()->second, -1e-12);
}

TEST(PlacingBonds, JoinJustThePairsWithinTheGapAcrossPeriodicSidesToo) {
  const Simulation simulation = start_with_rods(std::string(mixed_bed) + "bond = [{youngs_modulus = 1, gap = 0.2}]");
  std::set<std::array<std::size_t, 2>> close;
  for (const auto& [bodies, gap] : gaps_between_bodies(simulation)) {
    if (gap <= 0.2) close.insert(bodies);
  }
  std::vector<std::array<std::size_t, 2>> bonded;
  for (const BondPose& bond : simulation.bonds()) {
    bonded.push_back(bond.bodies);
    const auto is_its_end = [&](const ClumpSphere& sphere) { return norm(sphere.centre - bond.ends[0]) < 1e-12; };
    EXPECT_TRUE(std::ranges::any_of(spheres_in(simulation, bond.bodies[0]), is_its_end));
    EXPECT_LT(norm(bond.ends[1] - bond.ends[0]), 1.5);
  }
  EXPECT_GT(close.size(), 100);
  EXPECT_THAT(bonded, testing::ElementsAreArray(close));
}

TEST(PlacingBonds, GoByMaterialAndTheFirstTableAndFollowANewStart) {
  Simulation simulation(scene_of(R"(dimensions = 2
    run.contacts = "soft"
    contact.stiffness = 1e4
    material = {sand = {}, lime = {}}
    bond = [{between = ["lime", "sand"], youngs_modulus = 1, radius_ratio = 0.5}, {youngs_modulus = 2}]
    body = [{name = "a", position = [0.1, 0], diameter = 0.1, material = "sand"},
            {position = [0.3, 0], diameter = 0.3, material = "lime"},
            {position = [0.6, 0], diameter = 0.3, material = "lime", fixed = true},
            {position = [0.9, 0], diameter = 0.3, material = "lime", fixed = true}])"));
  const std::vector<BondPose> bonds = simulation.bonds();
  ASSERT_EQ(bonds.size(), 2);
  EXPECT_EQ(std::pair(bonds[0].table, bonds[0].radius), std::pair(std::size_t{0}, 0.025));
  EXPECT_EQ(std::pair(bonds[1].table, bonds[1].radius), std::pair(std::size_t{1}, 0.15));
  simulation.set("a.position.x", -1);
  EXPECT_EQ(simulation.summary().bonds, 1);
  EXPECT_EQ(simulation.summary().broken_bonds, 0);
}

}  // namespace
}  // namespace carom::test
