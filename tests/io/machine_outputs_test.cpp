#include "support/program.hpp"
#include "support/recording.hpp"

// Where walls, stages and outputs meet.

namespace carom::test {
namespace {

constexpr std::string_view staged_press = R"(
dimensions = 2
run = {contacts = "soft"}
world = {min = [0, 0], max = [1.2, inf]}
contact = {stiffness = 1e4, restitution = 0.3}
body = [{name = "ball", diameter = 1, mass = 1, position = [0.6, 0.5]}]
stage = [{name = "wait", duration = 0.5}, {name = "press", duration = 3, warmup = 2.5},
         {name = "harder", duration = 2, warmup = 1.5, set = {lid.force = [0, -100]}},
         {name = "lock", duration = 0.5, set = {lid.force = [0, 0]}}]
[[wall]]
name = "lid"
points = [[0, 1.5], [1.2, 1.5]]
force = [0, -40]
mass = 4
stage = "press"
start = 0.1
)";

Simulation sequel_of(const Scene& scene, double time, const Folder& folder) {
  recorded(scene, {.final = folder.path("next.toml")}, time);
  return Simulation(load_scene(folder.path("next.toml")));
}

TEST(StagedMachine, ALidComesInAStageAndLaterOnesChangeItsForce) {
  Simulation press = run(scene_of(staged_press), 0.8);
  EXPECT_NEAR(number(press, "walls.lid.displacement.y"), -10 * 0.04 / 2, 1e-3);
  press.advance_to(end_of_stages);
  EXPECT_NEAR(number(press, "stages.press.walls.lid.force.y"), 40, 0.01);
  EXPECT_NEAR(number(press, "stages.harder.walls.lid.force.y"), 100, 0.05);
  EXPECT_NEAR(number(press, "walls.lid.displacement.y"), -0.5 - 2 * 100 / 1e4, 1e-4);
  EXPECT_TRUE(balances(press, 0.01));
}

TEST(StagedMachine, ALidThatComesInBelowABodyStopsTheRun) {
  Scene scene = scene_of(staged_press);
  scene.origins.clear();
  scene.walls = {{.name = "lid", .point = {0, 0.2}, .normal = {0, -1}}};
  scene.walls[0].stage = "press";
  EXPECT_THAT(failure_of(scene, 1), AllOf(HasSubstr("press cannot start"), HasSubstr("wrong side of the wall lid")));
}

TEST(StagedMachine, ItsFinalSceneKeepsTheStrainThatIsLeftAndAProbeOfTheWholeBox) {
  const Scene scene = scene_of(R"(dimensions = 2
    run = {contacts = "soft"}
    world = {min = [0, 0], max = [10, 10], boundary = "periodic", strain_rate = [0.3, 0]}
    fill = [{count = 20, diameter = 1}]
    probe = [{name = "all", min = [0, 0], max = [10, 10]}]
    stage = [{duration = 9, until = "box.strain.x > 0.6"}])");
  Simulation next = sequel_of(scene, 1.5, Folder());
  EXPECT_EQ(number(next, "probes.all.count"), 20);
  next.advance_to(end_of_stages);
  EXPECT_NEAR(number(next, "box.size.x"), 10 * std::exp(0.6), 0.1);
}

TEST(StagedMachine, ItsFinalSceneGoesOnThroughTheStagesThatAreLeft) {
  for (const double time : {0.2, 0.55, 0.8, 4.0}) {
    Simulation next = sequel_of(scene_of(staged_press), time, Folder());
    next.advance_to(end_of_stages);
    EXPECT_NEAR(next.time(), 6 - time, 1e-12);
    EXPECT_NEAR(number(next, "walls.lid.force.y"), 100, 0.5) << time;
  }
  const Simulation ended = sequel_of(scene_of(staged_press), 6, Folder());
  EXPECT_THAT(ended.scene().stages, IsEmpty());
  EXPECT_EQ(ended.end(), 0.5);
}

TEST(StagedMachine, ItsFinalSceneKeepsWhatIsStillToCome) {
  const Scene scene = scene_of(R"(
dimensions = 2
run = {contacts = "soft"}
world = {min = [0, 0], max = [20, 20]}
contact = {stiffness = 1e3}
fill = [{count = 3, diameter = 1, stage = "last"}, {count = 10, diameter = 1, rate = 4, stage = "pour"},
        {count = 2, diameter = 1}]
bond = [{stage = "last", gap = 50, youngs_modulus = 1e3}]
stage = [{name = "rest", duration = 1}, {name = "pour", duration = 1},
         {name = "last", duration = 1, set = {fill2.rate = 100}}]
)");
  Simulation next = sequel_of(scene, 1.6, Folder());
  EXPECT_EQ(next.scene().bonds.size(), 1);
  next.advance_to(end_of_stages);
  EXPECT_EQ(next.summary().bodies, 15);
}

TEST(StagedMachine, ATableIsReadFromWhenItsStageStarts) {
  const std::string rows = "[[0, 0, 0], [1, 0, 0.5]]";
  const std::string head = "dimensions = 2\nrun.contacts = 'soft'\nbody = [{diameter = 1, position = [0, 9]}]\n";
  const std::string wall = "[[wall]]\nname = 'lift'\npoint = [0, 0]\nnormal = [0, 1]\n";
  const std::string stages = "\n[[stage]]\nduration = 2\n[[stage]]\nname = 'rise'\nduration = 2\n";
  const std::array rests{"stage = 'rise'\nwaypoints = " + rows + stages,
                         stages + "set = {lift.waypoints = " + rows + "}",
                         "start = 1e9\nwaypoints = " + rows + stages + "set = {lift.start = 0}"};
  const std::string lift = head + wall;
  for (const std::string& rest : rests) {
    EXPECT_EQ(number(run(scene_of(lift + rest), 2.5), "walls.lift.displacement.y"), 0.25) << rest;
  }
}

TEST(StagedMachine, AConditionOnAPowerOrAFlowOutlastsACheckpoint) {
  constexpr std::string_view belt = R"(
dimensions = 2
run = {contacts = "soft"}
world = {gravity = [0, -10]}
contact = {stiffness = 1e4, restitution = 0.3, friction = 0.1}
wall = [{name = "belt", points = [[-1, 0], [9, 0]], surface_velocity = [3, 0]}]
body = [{diameter = 1, mass = 1, position = [0, 0.499]}, {diameter = 1, position = [0, -2]}]
sink = [{name = "bin", min = [-inf, -inf], max = [inf, -2.1]}]
stage = [{duration = 0.3}, {duration = 3}]
)";
  for (const char* until : {"walls.belt.power > 10", "sinks.bin.mass_rate > 1"}) {
    Scene scene = scene_of(belt);
    scene.stages[1].until = until;
    Simulation resumed = Simulation::from_bytes(run(scene, 0.81).to_bytes());
    resumed.advance_to(1);
    EXPECT_EQ(resumed.stage(), 1) << until;
  }
}

TEST(WallOutputs, GoOnFromACheckpointToTheSameBytes) {
  Folder folder;
  folder.write("s.toml", staged_press);
  const Outcome outcome = shell(folder, R"(set -e
for file in w.pvd w.svg; do
  mkdir whole broken
  (cd whole; carom run ../s.toml --until 4 --every 0.5 --walls $file)
  (cd broken; carom run ../s.toml --until 1 --every 0.5 --walls $file --checkpoint ../c; carom resume ../c --until 4)
  diff -r whole broken; cp whole/$file .; rm -r whole broken c
done)");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(read_file(folder.path("w.svg")), AllOf(HasSubstr("<polygon"), HasSubstr("mean pressure at time 4")));
}

TEST(PlotAgainst, PutsAValueAlongXAndIsResumed) {
  Folder folder;
  folder.write("s.toml",
               "dimensions = 1\nrun.duration = 1\nbody = [{name = 'a', width = 1, position = -700, velocity = -100}]");
  const std::string options = " --every 1e-4 --watch time --against -a.position.x";
  const Outcome outcome = shell(folder, "set -e\ncarom run s.toml --plot a.svg" + options +
                                            "\ncarom run s.toml --plot b.svg --until 0.5 --checkpoint c" + options +
                                            "\ncarom resume c --until 1\ncmp a.svg b.svg");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(read_file(folder.path("a.svg")), AllOf(HasSubstr(">−a.position.x<"), HasSubstr(">760<")));
  for (const auto& [command, words] : {std::pair("resume c --until 2 --against time", "was begun against"),
                                       std::pair("run s.toml --against time", "Add --plot"),
                                       std::pair("run s.toml --plot p.svg --against nothing", "--against nothing"),
                                       std::pair("run gas --plot p.svg --against momentum.total", "a component")}) {
    EXPECT_THAT(shell(folder, std::string("carom ") + command).err, HasSubstr(words));
  }
}

}  // namespace
}  // namespace carom::test
