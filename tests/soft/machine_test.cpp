#include <numeric>

#include "support/support.hpp"
#include "support/thread_ranks.hpp"

// Loaded walls, belts, tables of motion, wear and maps, against closed forms.

namespace carom::test {
namespace {

double total_of(const std::vector<double>& terms) { return std::accumulate(terms.begin(), terms.end(), 0.0); }

constexpr std::string_view lid_over_ball = R"(
dimensions = 2
run = {contacts = "soft"}
world = {min = [-inf, 0]}
contact = {stiffness = 1e4, restitution = 0.3}
wall = [{name = "lid", point = [0, 1.5], normal = [0, -1], force = [0, -40], mass = 4}]
body = [{name = "ball", diameter = 1, mass = 1, position = [0, 0.5]}]
)";

TEST(LoadedWall, FallsByItsForceAloneAndKeepsItsVelocityAcrossIt) {
  const Simulation fallen = run(scene_of(lid_over_ball, {"lid.velocity=[3,1]", "world.gravity=[0,-1]"}), 0.3);
  EXPECT_NEAR(number(fallen, "walls.lid.displacement.x"), 0.9, 1e-12);
  EXPECT_NEAR(number(fallen, "walls.lid.displacement.y"), 0.3 - 10 * 0.09 / 2, 1e-12);
  EXPECT_NEAR(number(fallen, "energy.kinetic"), 4 * 2 * 2 / 2.0, 1e-3);
  EXPECT_NEAR(number(fallen, "energy.work"), 40 * 0.15, 1e-10);
}

TEST(LoadedWall, WaitsForItsStartAndTakesItsEnergyAwayWithIt) {
  Simulation lid = run(scene_of(lid_over_ball, {"lid.start=1", "lid.until=1.2", "lid.velocity=[0,-1]"}), 1.1);
  EXPECT_NEAR(number(lid, "walls.lid.displacement.y"), -0.15, 1e-3);
  EXPECT_TRUE(balances(lid, 1e-9));
  lid.advance_to(2);
  EXPECT_EQ(number(lid, "energy.kinetic"), 0);
  EXPECT_NEAR(number(lid, "energy.work"), 0, 0.05);
}

TEST(LoadedWall, SettlesByItsOverlapsAndTakesANewForceFromWhereItIs) {
  Simulation lid = run(scene_of(lid_over_ball), 3);
  EXPECT_NEAR(number(lid, "walls.lid.displacement.y"), -0.5 - 2 * 40 / 1e4, 1e-6);
  lid.set("lid.force", Value(Vec{0, -100}, 2));
  lid.advance_to(6);
  EXPECT_NEAR(number(lid, "walls.lid.displacement.y"), -0.5 - 2 * 100 / 1e4, 1e-6);
  EXPECT_NEAR(number(lid, "energy.work"), 40 * 0.508 + 100 * 0.012, 1e-3);
  EXPECT_TRUE(balances(lid, 0.01));
}

TEST(LoadedWall, ReboundsLikeABodyOfItsMass) {
  const Simulation hit = run(scene_of(R"(
dimensions = 1
run = {contacts = "soft"}
contact = {restitution = 0.5}
wall = [{name = "ram", point = 0, normal = 1, force = 1e-9, mass = 0.1, velocity = 1}]
body = [{name = "block", width = 1, mass = 1, position = 1}]
)"),
                             1);
  EXPECT_NEAR(number(hit, "block.velocity.x"), 1.5 * 0.1 / 1.1, 1e-3);
  EXPECT_NEAR(number(hit, "walls.ram.work"), number(hit, "block.kinetic_energy") + number(hit, "energy.dissipated"),
              5e-4);
  EXPECT_THAT(hit.summary().warnings, IsEmpty());
}

TEST(LoadedWall, GetsAStiffnessAndAStepThatBearIt) {
  const Simulation pressed = run(scene_of(R"(
dimensions = 2
run = {contacts = "soft", warmup = 0.4}
world = {min = [0, 0], max = [6.01, inf]}
contact = {restitution = 0.2}
wall = [{name = "lid", point = [0, 1.001], normal = [0, -1], force = [0, -3000], mass = 0.02}]
fill = [{count = 6, diameter = 1, pattern = "lattice", min = [0, 0], max = [6.01, 1.001]}]
)"),
                                 0.5);
  EXPECT_NEAR(number(pressed, "walls.ymin.force.y"), -3000, 3);
  EXPECT_LT(pressed.summary().max_overlap, 0.02);
  EXPECT_THAT(pressed.summary().warnings, IsEmpty());
}

constexpr std::string_view crate_on_belt = R"(
dimensions = 2
run = {contacts = "soft"}
world = {gravity = [0, -10]}
contact = {stiffness = 1e5, restitution = 0.3, friction = 0.5}
shape.crate = {size = [1, 0.2]}
wall = [{name = "belt", points = [[9, 0], [-1, 0]], surface_velocity = [1, 0], wear_coefficient = 1}]
body = [{name = "crate", shape = "crate", mass = 2, position = [0, 0.0999]}]
)";

TEST(Belt, BringsACrateUpToSpeedAndLosesAsMuchAsItGives) {
  const Simulation carried = run(scene_of(crate_on_belt), 0.5);
  EXPECT_NEAR(number(carried, "crate.velocity.x"), 1, 0.01);
  EXPECT_NEAR(number(carried, "walls.belt.work"), 2, 0.02);
  EXPECT_NEAR(number(carried, "walls.belt.power"), 4, 0.04);
  EXPECT_NEAR(number(carried, "energy.dissipated"), 1, 0.02);
  EXPECT_NEAR(number(carried, "walls.belt.wear"), 20 * 0.1, 0.05);  // it slips by v^2 / (2 friction g)
  EXPECT_EQ(number(carried, "walls.belt.displacement.x"), 0);
  EXPECT_TRUE(balances(carried, 0.01));
}

/// The velocity of a ball that a force has pressed on a belt, at a point with a normal.
Vec velocity_from_belt(Scene scene, const Vec& point, const Vec& normal) {
  scene.bodies = {
      {.name = "ball", .position = point + 0.05 * normal, .diameter = 0.1, .mass = 1, .force = -100 * normal}};
  return run(scene, 0.05).body(0).velocity;
}

TEST(Belt, FollowsAClosedPolylineWhicheverWayItIsDrawn) {
  const std::string head = R"(
dimensions = 2
run = {contacts = "soft"}
contact = {stiffness = 1e6, restitution = 0.3, friction = 1}
[[wall]]
surface_velocity = [0.3, 0]
)";
  for (const char* loop : {"points = [[0, 1], [4, 1], [4, -1], [0, -1], [0, 1]]\nradii = [0, -1, 0, -1]",
                           "points = [[0, -1], [4, -1], [4, 1], [0, 1], [0, -1]]\nradii = [0, 1, 0, 1]"}) {
    const Scene scene = scene_of(head + loop);
    // A disc that rolls takes a third of the belt's speed.
    EXPECT_NEAR(velocity_from_belt(scene, {2, 1}, {0, 1}).x, 0.1, 0.002);
    EXPECT_NEAR(velocity_from_belt(scene, {5, 0}, {1, 0}).y, -0.1, 0.02);
    EXPECT_NEAR(velocity_from_belt(scene, {2, -1}, {0, -1}).x, -0.1, 0.002);
    EXPECT_NEAR(velocity_from_belt(scene, {-1, 0}, {-1, 0}).y, 0.1, 0.02);
  }
}

TEST(Belt, GoesRoundTheEndsOfASolidMeshAndNotOverItsSides) {
  Scene scene = scene_of(R"(
dimensions = 3
run = {contacts = "soft"}
contact = {stiffness = 1e6, restitution = 0.3, friction = 1}
)");
  Wall& belt = scene.walls.emplace_back(Wall{.surface_velocity = {0.35, 0, 0}});
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-1, 1}) {
      const auto corner = [&](double u, double v) {
        Vec place;
        place[axis] = side;
        place[(axis + 1) % 3] = u;
        place[(axis + 2) % 3] = v;
        return place;
      };
      belt.triangles.push_back({corner(-1, -1), corner(1, -1), corner(1, 1)});
      belt.triangles.push_back({corner(-1, -1), corner(-1, 1), corner(1, 1)});
    }
  }
  // A sphere takes 2/7.
  for (const Vec& normal : {Vec{0, 0, 1}, Vec{1, 0, 0}, Vec{0, 0, -1}, Vec{-1, 0, 0}})
    EXPECT_LT(norm(velocity_from_belt(scene, normal + Vec{0, 0.3, 0}, normal) - cross({0, 0.1, 0}, normal)), 0.003);
}

constexpr std::string_view lifted_ball = R"(
dimensions = 2
run = {contacts = "soft"}
world = {gravity = [0, -10]}
contact = {stiffness = 1e5, restitution = 0.2}
wall = [{name = "lift", point = [0, 0], normal = [0, 1], motion = "lift.csv"}]
body = [{name = "ball", diameter = 1, mass = 1, position = [0, 0.4999]}]
)";

TEST(MotionTable, IsFollowedFromAFileAsPeopleSaveIt) {
  for (const char* table : {"time,x,y\n0,0,0\n1,0,0.5\n2,0,0.75\n", "0 0 0\n1 0 0.5\n2 0 0.75",
                            "\xEF\xBB\xBFLift test\r\nTime (s);Y (m)\r\n0;0\r\n1;0,5\r\n2;0,75\r\n;\r\n",
                            "# the time and the lift\n# dy t\n0\t0\n0.5\t1\n0.75\t2\n"}) {
    Folder folder;
    folder.write("lift.csv", table);
    Simulation lift = run(load_scene(folder.write("lift.toml", lifted_ball)), 1.5);
    EXPECT_EQ(number(lift, "walls.lift.displacement.y"), 0.625) << table;
    lift = Simulation::from_bytes(lift.to_bytes());
    lift.advance_to(3);
    EXPECT_NEAR(number(lift, "ball.position.y"), 0.75 + 0.4999, 1e-6);
    EXPECT_NEAR(number(lift, "walls.lift.work"), 7.5 + number(lift, "energy.dissipated"), 0.01);
  }
}

TEST(MotionTable, IsRefusedAtTheLineOfItsFault) {
  const auto refusal_with = [](const char* table) {
    Folder folder;
    folder.write("lift.csv", table);
    return refusal([&] { load_scene(folder.write("lift.toml", lifted_ball), {"units.length=m", "units.time=s"}); });
  };
  EXPECT_THAT(refusal_with("t,y\n0,0\n2,1\n1,3\n"), AllOf(HasSubstr("lift.csv:4"), HasSubstr("must rise")));
  EXPECT_THAT(refusal_with("t,y\n0,0\n1,#N/A\n"), HasSubstr("lift.csv:3"));
  EXPECT_THAT(refusal_with("t,y\n0,0\n1,nan\n"), HasSubstr("lift.csv:3"));
  EXPECT_THAT(refusal_with("time,displacement\n0,0\n"), HasSubstr("any of x and y"));
  EXPECT_THAT(refusal_with("time,y (mm)\n0,0\n"), HasSubstr("is in mm"));
  EXPECT_THAT(refusal_with("time (ms),y\n0,0\n"), HasSubstr("is in ms"));
  EXPECT_THAT(refusal_with("time,y\n"), HasSubstr("no rows"));
}

constexpr std::string_view skidding_ball = R"(
dimensions = 3
run = {contacts = "soft"}
world = {gravity = [0, 0, -10]}
contact = {stiffness = 1e5, restitution = 0.5, friction = 0.4}
body = [{name = "ball", diameter = 0.2, mass = 2, position = [0, 0.3, 0.0998], velocity = [3, 0, 0]}]
[[wall]]
name = "plate"
triangles = [[[-1, -1, 0], [3, -1, 0], [3, 1, 0]], [[-1, -1, 0], [3, 1, 0], [-1, 1, 0]]]
wear_coefficient = 1e-9
refine = 0.1
)";

TEST(WallMap, ShowsASkidMarkThatEndsWhereTheBallBeginsToRoll) {
  const Simulation skid = run(scene_of(skidding_ball), 0.8);
  const WallMap map = skid.wall_maps().at(0);
  EXPECT_NEAR(number(skid, "walls.plate.wear"), 1e-9 * 9 * 2 / (7 * 0.4), 1e-10);
  EXPECT_NEAR(total_of(map.wear), number(skid, "walls.plate.wear"), 1e-18);
  EXPECT_NEAR(total_of(map.area), 8, 1e-10);
  EXPECT_NEAR(std::inner_product(map.area.begin(), map.area.end(), map.pressure.begin(), 0.0), 20, 0.05);
  const double end_of_skid = 12.0 / 49 * 9 / 4;
  for (std::size_t k = 0; k < map.facets.size(); ++k) {
    const auto& [a, b, c] = map.facets[k];
    ASSERT_LE(std::max({norm(b - a), norm(c - b), norm(a - c)}), 0.1);
    if (map.wear[k] == 0) continue;
    EXPECT_NEAR(a.y, 0.3, 0.1);
    EXPECT_NEAR(a.x, end_of_skid / 2, end_of_skid / 2 + 0.1);
  }
}

TEST(WallMap, HasTheEnergyOfABlowAndTheWallItsPeak) {
  const std::vector<std::string> dropped{"world.gravity=[0,0,0]", "ball.position=[0,0.3,0.2]",
                                         "ball.velocity=[0.5,0,-1]", "contact.restitution=1", "contact.friction=0"};
  const Simulation hit = run(scene_of(skidding_ball, dropped), 0.2);
  EXPECT_NEAR(total_of(hit.wall_maps().at(0).impact_energy), 1, 1e-9);
  EXPECT_NEAR(number(hit, "walls.plate.peak_force"), std::sqrt(1e5 * 2), 1);
  EXPECT_NEAR(number(hit, "walls.plate.wear"), 1e-9 * 4 * 0.5, 2e-11);  // the impulse x the speed of slip
}

TEST(WallMap, LeavesTheMotionAsItIs) {
  const Scene plain = scene_of(skidding_ball, {"plate.wear_coefficient=0", "plate.refine=auto"});
  EXPECT_THAT(run(plain, 0).wall_maps(), IsEmpty());
  EXPECT_EQ(motion_of(run(plain, 0.3)), motion_of(run(scene_of(skidding_ball), 0.3)));
}

TEST(PeriodicWall, SlidesRoundAndRoundAsIfTheBodiesWentTheOtherWay) {
  constexpr std::string_view washboard = R"(
dimensions = 2
run = {contacts = "soft", step = 5e-4}
world = {min = [0, -1], max = [2, inf], boundary = ["periodic", "open"], gravity = [0, -10]}
contact = {stiffness = 1e4, restitution = 0.3, friction = 0.5}
wall = [{name = "floor", points = [[0, 0], [1.5, 0.3], [2, 0]], map = true}]
body = [{name = "ball", diameter = 0.4, mass = 1, position = [0.5, 0.4]}]
)";
  Simulation sliding = run(scene_of(washboard, {"floor.velocity=[-2,0]"}), 4);
  const Simulation thrown = run(scene_of(washboard, {"ball.velocity=[2,0]"}), 4);
  EXPECT_NEAR(number(sliding, "walls.floor.displacement.x"), -8, 1e-12);
  EXPECT_LT(norm(sliding.body(0).position - thrown.body(0).position), 1e-6);
  EXPECT_NEAR(sliding.wall_maps()[0].pressure[1], thrown.wall_maps()[0].pressure[1], 1e-4);
  sliding.set("floor.velocity", Value(Vec{}, 2));
  sliding.advance(2);
  EXPECT_GT(number(sliding, "ball.position.y"), 0.19);
}

constexpr std::string_view shear_cell = R"(
dimensions = 3
run = {contacts = "soft", warmup = 0.02}
world = {min = [0, 0, -1], max = [6, 6, inf], boundary = ["periodic", "periodic", "open"]}
contact = {stiffness = 2e4, restitution = 0.4, friction = 0.5}
fill = [{count = 40, diameter = [0.9, 1.1], min = [0, 0, 0], max = [6, 6, 2.2], temperature = 1}]
[[wall]]
name = "belt"
triangles = [[[0, 0, 0], [6, 0, 0], [6, 6, 0]], [[0, 0, 0], [6, 6, 0], [0, 6, 0]]]
surface_velocity = [0, 2, 0]
wear_coefficient = 1e-3
refine = 2
[[wall]]
name = "lid"
triangles = [[[0, 0, 2.2], [6, 0, 2.2], [6, 6, 2.2]], [[0, 0, 2.2], [6, 6, 2.2], [0, 6, 2.2]]]
force = [0, 0, -500]
waypoints = [[0, 0, 0, 0], [0.1, 0.5, 0, 0], [0.3, 0.7, 0, 0]]
)";

std::vector<double> readings_of_machine(const Simulation& simulation) {
  std::vector<double> all = motion_of(simulation);
  for (const char* path : {"walls.lid.displacement.z", "walls.lid.peak_force", "walls.lid.power", "walls.belt.power",
                           "walls.belt.wear", "energy.work"})
    all.push_back(number(simulation, path));
  const WallMap map = simulation.wall_maps().at(0);
  for (const auto& column : {map.pressure, map.shear, map.impact_energy, map.wear})
    all.insert(all.end(), column.begin(), column.end());
  return all;
}

TEST(Machine, HasTheSameBitsWhenWatchedOnRanksAndAcrossACheckpoint) {
  const Scene scene = scene_of(shear_cell);
  Simulation whole(scene, {.threads = 1});
  whole.advance_to(0.4);
  EXPECT_TRUE(balances(whole, 0.01));
  EXPECT_GT(number(whole, "walls.belt.wear"), 0);

  std::string saved;
  with_ranks(2, {.threads = 1}, [&](const Options& options) {
    Simulation divided(scene, options);
    for (const double time : {0.05, 0.1234, 0.25}) {
      divided.advance_to(time);
      (void)divided.summary();
    }
    Simulation restored = Simulation::from_bytes(divided.to_bytes(), options);
    restored.advance_to(0.3);
    saved = restored.to_bytes();
  });
  Simulation resumed = Simulation::from_bytes(saved, {.threads = 2});
  resumed.advance_to(0.4);
  EXPECT_EQ(readings_of_machine(resumed), readings_of_machine(whole));
}

TEST(Machine, GoesOnFromItsFinalScene) {
  const Folder folder;
  Simulation first(scene_of(lid_over_ball, {"lid.velocity=[1,0]"}));
  Recorder recorder(first, {.final = folder.path("next.toml")}, 0.1);
  while (!recorder.advance()) {
  }
  recorder.finish();
  const Simulation next = run(load_scene(folder.path("next.toml")), 0.1);
  EXPECT_NEAR(next.layout().walls[1].point.y + next.wall_pose(1).shift.y, 1.5 - 10 * 0.04 / 2, 1e-12);
}

TEST(Machine, RefusesWhatItCannotHonour) {
  EXPECT_THAT(refusal_of(lid_over_ball, {"run.contacts=hard"}), HasSubstr("a loaded wall needs soft contacts"));
  EXPECT_THAT(refusal_of(lid_over_ball, {"lid.waypoints=[[0,0,0],[1,0,1]]"}), HasSubstr("free along its force"));
  EXPECT_THAT(refusal_of(lid_over_ball, {"lid.waypoints=[[1,0,0],[1,1,0]]"}), HasSubstr("must rise"));
  EXPECT_THAT(refusal_of(lid_over_ball, {"lid.refine=0.1"}), HasSubstr("no facets"));
  EXPECT_THAT(refusal_of(crate_on_belt, {"belt.surface_velocity=[0,1]"}), HasSubstr("right angles"));
  EXPECT_THAT(refusal_of(crate_on_belt, {"contact.stick=true"}), HasSubstr("would not be carried"));
  EXPECT_THAT(refusal_of(crate_on_belt, {"belt.refine=1e-9"}), HasSubstr("Make refine larger"));
}

}  // namespace
}  // namespace carom::test
