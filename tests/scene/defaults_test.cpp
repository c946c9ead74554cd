#include "support/support.hpp"

// What a scene means by the keys that it leaves out, and what is said of those that do nothing.

namespace carom::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

constexpr std::string_view glass_ball = R"(dimensions = 3
run = {contacts = "soft"}
material = {glass = {density = 2500, youngs_modulus = 1e7, poisson_ratio = 0}}
wall = [{point = [0, 0, 0], normal = [0, 0, 1]}]
body = [{name = "ball", radius = 0.01, position = [0, 0, 0.0101], velocity = [0, 0, -1]}])";

std::vector<std::string> warnings_of(std::string_view text, const std::vector<std::string>& settings, double time = 0) {
  return run(scene_of(text, settings), time).summary().warnings;
}

TEST(Defaults, ModuliMeanHertzsLawAndTheOnlyMaterialIsUsed) {
  const double mass = 2500 * 4 * pi / 3 * 1e-6;
  const Simulation simulation = run(scene_of(glass_ball), 0.01);
  EXPECT_NEAR(simulation.body(0).mass / mass, 1, 1e-12);
  EXPECT_NEAR(simulation.summary().max_overlap / std::pow(15 * mass / (16 * 1e7 * 0.1), 0.4), 1, 2e-3);
  EXPECT_EQ(to_string(simulation.get("contact.law")), "\"hertz\"");
  EXPECT_THAT(simulation.warnings(), IsEmpty());

  const Simulation linear = run(scene_of(glass_ball, {"contact.stiffness=1e5"}), 0.01);
  EXPECT_NEAR(linear.summary().max_overlap / std::sqrt(mass / 1e5), 1, 2e-3);
}

TEST(Defaults, AChoiceOfMaterialsIsLeftToTheUser) {
  Scene scene = scene_of(glass_ball, {"run.contacts=hard"});
  scene.materials.push_back({.name = "steel", .density = 7800});
  EXPECT_THAT(refusal([&] { Simulation{scene}; }), HasSubstr("glass or steel"));
  scene.set("ball.material", "default");
  EXPECT_NEAR(Simulation(scene).body(0).mass, 4 * pi / 3 * 1e-6, 1e-18);
}

TEST(Defaults, AChosenDensityOfOneOutlastsEditsAndFiles) {
  const Scene scene = scene_of(glass_ball, {"run.contacts=hard", "ball.material=default"});
  Simulation edited = run(scene, 1e-5);
  edited.set("world.drag", 0.1);
  for (const Scene& again : {edited.scene(), parse_scene(to_toml(scene)), parse_scene(to_toml(edited.scene()))})
    EXPECT_NEAR(Simulation(again).body(0).mass, 4 * pi / 3 * 1e-6, 1e-18);
}

TEST(Defaults, BodiesThatAreLeftWithADensityOfOneBesideRealOnesAreNamed) {
  const std::vector<std::string> on_glass{"run.contacts=hard", "wall1.material=glass"};
  EXPECT_THAT(warnings_of(glass_ball, on_glass), ElementsAre(HasSubstr("density is 1, and not the 2500 of glass")));
  EXPECT_THAT(warnings_of(glass_ball, {on_glass[0], on_glass[1], "ball.mass=1"}), IsEmpty());
}

TEST(IdleKeys, APhysicalOneIsNamed) {
  const auto names = [](const char* key) { return Contains(AllOf(HasSubstr(key), HasSubstr("no effect"))); };
  EXPECT_THAT(warnings_of(glass_ball, {"contact.friction=1", "contact.tangential_restitution=0.5"}),
              names("contact.tangential_restitution"));
  EXPECT_THAT(warnings_of(glass_ball, {"run.contacts=hard", "contact.tangential_restitution=0.5"}),
              names("without friction"));
  EXPECT_THAT(warnings_of(glass_ball, {"contact.law=hertz", "contact.stiffness=1"}), names("contact.stiffness"));
  EXPECT_THAT(warnings_of(glass_ball, {"contact.friction=1", "contact.tangential_stiffness=1"}),
              names("contact.tangential_stiffness"));
  EXPECT_THAT(warnings_of(glass_ball, {"contact.stiffness=1e5"}), names("material.glass.youngs_modulus"));
  EXPECT_THAT(warnings_of(glass_ball, {"run.contacts=hard", "contact.rolling_friction=0.1"}), IsEmpty());
  EXPECT_THAT(warnings_of(glass_ball, {"wall1.start=2"}), names("wall1.start"));
  EXPECT_THAT(warnings_of(built_in_text("pi"), {"contact.friction=0.1"}), names("contact.friction"));
  EXPECT_THAT(warnings_of(glass_ball, {"run.contacts=hard", "contact.law=hertz", "contact.stiffness=1", "run.step=1"}),
              IsEmpty());
}

TEST(IdleKeys, ASweepNamesAnyThatItVariesInVain) {
  const auto warnings = [](const std::vector<std::string>& settings, const std::vector<Variation>& variations) {
    return Sweep(scene_of(glass_ball, settings), variations, {}, 0.0).run(0, {}, {}).value_or(SweepRow{}).warnings;
  };
  const Variation stiffness{"contact.stiffness", {1e5, 1e6}};
  EXPECT_THAT(warnings({"run.contacts=hard"}, {stiffness}), ElementsAre(HasSubstr("contact.stiffness is varied")));
  EXPECT_THAT(warnings({}, {stiffness, {"run.contacts", {"hard", "soft"}}}), IsEmpty());
  EXPECT_THAT(warnings({}, {{"run.seed", {1, 2}}}), ElementsAre(HasSubstr("run.seed")));
  EXPECT_THAT(warnings({}, {{"material.glass.density", {1, 2}}}), IsEmpty());
  EXPECT_THAT(warnings({"ball.mass=1"}, {{"material.glass.density", {1, 2}}}), ElementsAre(HasSubstr("density")));

  Scene paired = balls(1, {{Vec{0}, Vec{1}}, {Vec{2}, Vec{}}});
  paired.pairs.push_back({.between = {"default", "default"}, .restitution = 0.9});
  EXPECT_THAT(
      Sweep(paired, {{"contact.restitution", {0.2, 0.8}}}, {}, 0.0).run(0, {}, {}).value_or(SweepRow{}).warnings,
      ElementsAre(HasSubstr("[[pair]] overrides it")));
}

constexpr std::string_view under_a_lid = R"(dimensions = 1
run = {contacts = "soft"}
world = {min = 0}
contact = {restitution = 0.5}
wall = [{name = "lid", point = 3.1, normal = -1, velocity = -0.1}]
body = [{diameter = 1, position = 0.5}, {diameter = 1, position = 1.5}, {diameter = 1, position = 2.5}])";

TEST(ChosenStiffness, IsNotUsedForASqueeze) {
  EXPECT_EQ(failure_of(scene_of(under_a_lid), 0.9), "finished");
  EXPECT_THAT(failure_of(scene_of(under_a_lid), 1.5), AllOf(HasSubstr("lid squeezes"), HasSubstr("contact.stiffness")));
  EXPECT_THAT(
      failure_of(scene_of(under_a_lid, {"lid.velocity=0", "lid.vibrate.amplitude=-0.15", "lid.vibrate.frequency=0.1"}),
                 2.5),
      HasSubstr("lid squeezes"));
  // Four springs in a row share the 0.05 that is missing.
  const Simulation given = run(scene_of(under_a_lid, {"contact.stiffness=1e4"}), 1.5);
  EXPECT_NEAR(given.summary().energy.contact / (4 * 1e4 * 0.0125 * 0.0125 / 2), 1, 0.01);
}

TEST(ChosenStiffness, IsNotUsedForASqueezeUnderGravityOrBesideAPair) {
  // By then the lid has gone 0.009 past touching, which stores far less than the blocks could get by falling.
  EXPECT_THAT(failure_of(scene_of(under_a_lid, {"world.gravity=-10", "lid.point=3.001", "lid.velocity=-1e-3"}), 10),
              HasSubstr("lid squeezes"));
  Scene paired = scene_of(under_a_lid);
  paired.pairs.push_back({.between = {"default", "wall"}, .stiffness = 1e4});
  EXPECT_THAT(failure_of(paired, 1.5), HasSubstr("lid squeezes"));
  paired.bodies.resize(1);
  EXPECT_EQ(failure_of(paired, 21.1), "finished");
}

TEST(ChosenStiffness, LetsARamPushAgainstDragOrASpring) {
  constexpr std::string_view ram = R"(dimensions = 1
run = {contacts = "soft", warmup = 4}
contact = {restitution = 0.5}
body = [{name = "a", position = 0.5, diameter = 1, mass = 1}]
spring = [{from = "a", to = [10], stiffness = 0, length = 9.5}]
wall = [{name = "ram", point = 0, normal = 1, velocity = 0.1}])";
  EXPECT_NEAR(number(run(scene_of(ram, {"world.drag=500"}), 5), "walls.ram.force.x"), -500 * 0.1, 0.01);
  EXPECT_NEAR(number(run(scene_of(ram, {"spring1.stiffness=10"}), 5), "walls.ram.force.x"), -10 * 0.45, 0.01);
}

TEST(ChosenStiffness, IsFarAboveThatOfASpringWhichTapsAWall) {
  // Half a period of the spring lies between hits.
  const Simulation simulation = run(scene_of(R"(dimensions = 1
run = {contacts = "soft"}
world = {min = 0}
body = [{name = "b", diameter = 1, mass = 1, position = 0.501}]
spring = [{from = "b", to = 5.5, stiffness = 100, length = 5}])"),
                                    10);
  EXPECT_EQ(simulation.summary().collisions, std::round(10 / (pi / 10)));
}

TEST(ChosenStiffness, LetsAPistonHeatAGas) {
  Scene scene = scene_of(under_a_lid, {"contact.restitution=1", "lid.point=30"});
  scene.bodies[0].velocity = {1};
  EXPECT_TRUE(run(scene, 180).summary().balanced);
}

TEST(ChosenStiffness, IsNotUsedForOverlapsAtTheStart) {
  const std::vector<std::string> pile{"lid.velocity=0", "world.gravity=-10", "body3.position=2.47"};
  EXPECT_THAT(refusal_of(under_a_lid, pile), AllOf(HasSubstr("body3 by 0.03"), HasSubstr("contact.stiffness")));
  EXPECT_EQ(refusal_of(under_a_lid, {"lid.velocity=0", "body3.position=2.499999"}), "accepted");

  Simulation resting = run(scene_of(under_a_lid, {"lid.velocity=0", "world.gravity=-10"}), 1);
  EXPECT_THAT(refusal([&] { resting.set("body2.diameter", 1.3); }), HasSubstr("would have overlaps"));
  EXPECT_EQ(refusal([&] { resting.set("body2.mass", 2); }), "accepted");
}

constexpr std::string_view over_a_beam = R"(dimensions = 2
run = {contacts = "soft"}
world = {gravity = [0, -10]}
contact = {stiffness = 1e4, restitution = 0.2}
wall = [{name = "beam", points = [[-5, 0], [5, 0]]}]
body = [{name = "ball", diameter = 1, mass = 1, position = [2, 0.5]}])";

TEST(Passing, ABodyThatIsDrivenThroughStopsTheRun) {
  EXPECT_THAT(failure_of(scene_of(over_a_beam, {"ball.velocity.y=-200"}), 1),
              AllOf(HasSubstr("ball is driven through the wall beam"), HasSubstr("Raise contact.stiffness")));
  EXPECT_THAT(
      failure_of(scene_of(over_a_beam, {"ball.velocity.y=200", "world.max=[inf,3]", "contact.restitution=1"}), 1),
      HasSubstr("through the wall ymax"));
  EXPECT_THAT(
      failure_of(balls(1, {{Vec{0}, Vec{3}}, {Vec{2}, Vec{}}}, {"run.contacts=soft", "contact.stiffness=1"}), 2),
      HasSubstr("body1 and body2 are driven through each other"));
}

TEST(Advice, BlamesAStepThatIsTooLongAndNotTheStiffness) {
  for (const char* step : {"run.step=5e-3", "run.step=1e-2", "run.step=2e-2"}) {
    const Scene scene = load_scene("colliding-blocks", {"run.contacts=soft", "contact.stiffness=1e4", step});
    std::string said = failure_of(scene, 10);
    if (said == "finished") said = testing::PrintToString(run(scene, 10).summary().warnings);
    EXPECT_THAT(said, AllOf(HasSubstr("too long"), Not(HasSubstr("stiffness")))) << step;
  }
}

TEST(Pivots, ADrumTurnsAboutItsOwnCentreAndAxis) {
  Scene scene = scene_of(glass_ball);
  scene.origins.clear();
  scene.walls = {{.center = Vec{0, 0, 0.05}, .radius = 0.1, .axis = Vec{0, 2, 0}, .rotate = {.rate = 1}}};
  EXPECT_EQ(Simulation(scene).wall_pose(0).pivot, (Vec{0, 0, 0.05}));
  EXPECT_EQ(Simulation(scene).wall_pose(0).axis, (Vec{0, 1, 0}));

  scene.walls = {{.triangles = {{Vec{-1, -1, 0}, Vec{1, -1, 0}, Vec{0, 1, 0}}},
                  .offset = {7, 0, 0},
                  .rotate = {.axis = Vec{0, 0, 1}, .rate = 1}}};
  EXPECT_EQ(Simulation(scene).wall_pose(0).pivot, (Vec{7, 0, 0}));

  EXPECT_THAT(refusal_of(over_a_beam, {"beam.points=[[0,0],[4,0],[4,4],[0,4],[0,0]]", "beam.rotate.rate=1"}),
              HasSubstr("rotate.center = [2, 2]"));
}

TEST(Pivots, ADrumsEndsAndLiftersTurnWithIt) {
  Scene scene = scene_of(glass_ball);
  scene.origins.clear();
  const Wall::Rotation rotate{.axis = Vec{0, 1, 0}, .rate = 1};
  const Wall lifter{.triangles = {{Vec{0, 0, 0.1}, Vec{0, 0.1, 0.1}, Vec{0, 0, 0.15}}}, .rotate = rotate};
  scene.walls = {{.center = Vec{0, 0, 0.05}, .radius = 0.1, .axis = Vec{0, 1, 0}, .rotate = {.rate = 1}},
                 {.point = {0, -1, 0}, .normal = {0, 1, 0}, .rotate = rotate},
                 lifter,
                 lifter};
  scene.walls[3].offset = {5, 0, 0};
  scene.walls[0].rotate.rate = 0;
  Simulation simulation(scene);
  simulation.set("wall1.rotate.rate", 2);
  EXPECT_EQ(simulation.wall_pose(1).pivot, (Vec{0, 0, 0.05}));
  EXPECT_EQ(simulation.wall_pose(2).pivot, (Vec{0, 0, 0.05}));
  EXPECT_NE(simulation.wall_pose(3).pivot, (Vec{0, 0, 0.05}));
}

TEST(Averages, AStillWallHasATorqueAndNoneComesBeforeWarmup) {
  Simulation simulation = run(scene_of(over_a_beam, {"run.warmup=1"}), 0.5);
  for (const char* path : {"walls.beam.force", "walls.beam.force.y", "walls.beam.torque"})
    EXPECT_TRUE(simulation.get(path).empty()) << path;
  simulation.advance_to(2);
  EXPECT_NEAR(number(simulation, "walls.beam.torque"), -20, 1e-6);
  const Simulation pivoted =
      run(scene_of(over_a_beam, {"run.warmup=1", "beam.rotate.center.x=3", "beam.rotate.rate=0"}), 2);
  EXPECT_NEAR(number(pivoted, "walls.beam.torque"), 10, 1e-6);
  EXPECT_TRUE(run(scene_of(glass_ball), 0.01).get("walls.wall1.torque").empty());
}

TEST(Averages, PressureIsTheSameInEveryFrame) {
  constexpr std::string_view dilute = R"(dimensions = 2
world = {min = [0, 0], max = [100, 100], boundary = "periodic"}
contact = {stiffness = 1e3}
fill = [{count = 20, diameter = 1e-3, mass = 1, temperature = 2}])";
  const double ideal = 20 * 2 / 1e4;
  for (const char* contacts : {"run.contacts=hard", "run.contacts=soft"}) {
    const auto pressure = [&](const char* setting) {
      return number(run(scene_of(dilute, {contacts, "run.step=2e-3", "fill1.velocity=[5,0]", setting}), 2), "pressure");
    };
    EXPECT_NEAR(pressure("run.warmup=0.5") / ideal, 1, 1e-9) << contacts;
    EXPECT_NEAR(pressure("world.gravity=[3,-4]") / ideal, 1, 1e-5) << contacts;
    // Drag cools it as exp(-2 t).
    EXPECT_NEAR(pressure("world.drag=1") / (ideal * (1 - std::exp(-4)) / 4), 1, 2e-3) << contacts;

    Simulation edited = run(scene_of(dilute, {contacts, "run.step=2e-3"}), 1);
    edited.set("world.gravity.x", 20);
    edited.advance(0.5);
    edited = Simulation::from_bytes(edited.to_bytes());
    edited.advance(0.5);
    EXPECT_NEAR(number(edited, "pressure") / ideal, 1, 1e-4) << contacts;
  }
}

TEST(Strays, GrainsThatFallForEverAreReported) {
  for (const char* contacts : {"run.contacts=hard", "run.contacts=soft"}) {
    Scene scene = scene_of(over_a_beam, {contacts, "ball.position.x=9"});
    EXPECT_THAT(run(scene, 2).summary().warnings, IsEmpty());
    scene.fills.push_back({.count = 3, .diameter = {1, 1}, .min = Vec{11, 1}, .max = Vec{20, 3}});
    EXPECT_THAT(run(scene, 0.1).summary().warnings, IsEmpty());
    EXPECT_THAT(run(scene, 2).summary().warnings,
                ElementsAre(AllOf(HasSubstr("body1 and 2 more"), HasSubstr("fall for ever"))));
    scene.world.min = Vec{-infinity, -1000};
    EXPECT_THAT(run(scene, 2).summary().warnings, IsEmpty());
  }
}

TEST(Strays, ABeltThatDrivesAwayIsReported) {
  EXPECT_THAT(warnings_of(over_a_beam, {"beam.velocity=[4,0]"}, 1), IsEmpty());
  EXPECT_THAT(warnings_of(over_a_beam, {"beam.velocity=[4,0]"}, 2.5),
              ElementsAre(HasSubstr("beam has driven away and left ball")));
  EXPECT_THAT(warnings_of(over_a_beam, {"beam.velocity=[4,0]", "beam.until=3"}, 2.5), IsEmpty());
}

}  // namespace
}  // namespace carom::test
