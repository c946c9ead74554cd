#include "support/imports.hpp"
#include "support/program.hpp"

namespace carom::test {
namespace {

using testing::Contains;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::Not;

const std::string shape_tables = R"(
[shape]
ell.points = [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]]
'big, "flat" crate'.size = [2, 1]
moon = {points = [[0, -1], [0, 1]], radii = [1, -1.6]}
)";

/// Nothing in it touches before time 2.
const std::string workshop = R"(
dimensions = 2
body = [
  {name = "ell", shape = "ell", position = [0, 0], angle = 0.3, spin = 1, force = [0, -1]},
  {name = "tug", shape = 'big, "flat" crate', position = [20, 0], angle = -7, thrust = [1, 0], torque = 0.5},
  {name = "moon", shape = "moon", position = [40, 0], diameter = 2, velocity = [0, 1]},
  {name = "coin", position = [60, 0], diameter = 1, spin = 3},
  {name = "ball", shape = "sphere", position = [80, 0], diameter = 1},
]
spring = [{from = [0, 5], to = "ell", to_point = [1, -0.5], stiffness = 3, length = 4}]
joint = [{kind = "rod", from = [35, 0], to = "moon", to_point = [0.2, 0.4]}]
)" + shape_tables;

void record_to(Simulation& simulation, const Outputs& outputs, double end) {
  Recorder recorder(simulation, outputs, end);
  while (!recorder.advance()) {
  }
  recorder.finish();
}

std::vector<double> angles_of(const Simulation& simulation) {
  std::vector<double> angles(simulation.body_count());
  for (std::size_t i = 0; i < angles.size(); ++i) angles[i] = simulation.body(i).angle;
  return angles;
}

void expect_same_bodies(const Simulation& first, const Simulation& second) {
  EXPECT_EQ(everything_about(second), everything_about(first));
  ASSERT_EQ(angles_of(second), angles_of(first));
  const Layout before = first.layout();
  const Layout after = second.layout();
  for (std::size_t i = 0; i < first.body_count(); ++i) {
    EXPECT_EQ(second.body(i).inertia, first.body(i).inertia);
    EXPECT_EQ(after.looks[after.look_of[i]].outline, before.looks[before.look_of[i]].outline);
  }
}

TEST(ShapeFiles, EveryTableOfMixedShapesIsImportedToTheSameBits) {
  for (const std::string name : {"end.csv", "end.dump", "end.xyz", "run.csv", "run.dump", "run.xyz"}) {
    SCOPED_TRACE(name);
    Folder folder;
    Outputs outputs{.every = 0.25};
    (name.starts_with("end") ? outputs.final : outputs.trajectory) = folder.path(name);
    Simulation first(scene_of(workshop));
    record_to(first, outputs, 1);
    EXPECT_NEAR(first.body(3).angle, 3, 1e-12);

    const std::string import = "dimensions = 2\nimport = [{file = '" + name + "'}]\n";
    const Simulation second(load_scene(folder.write("again.toml", import + shape_tables)));
    expect_same_bodies(first, second);
    EXPECT_THAT(second.warnings(), testing::Each(HasSubstr("left out: time")));
    expect_same_bodies(first, Simulation(parse_scene(portable_scene_text(folder.path("again.toml")))));
    EXPECT_THAT(refusal([&] { Simulation(load_scene(folder.write("bare.toml", import))); }),
                HasSubstr("there is no [shape.ell]"));
  }
}

TEST(ShapeFiles, LammpsDataIsRefusedBeforeTheRun) {
  const Folder folder;
  Simulation simulation(scene_of(workshop));
  EXPECT_THAT(refusal([&] { Recorder(simulation, {.final = folder.path("end.data")}, 1); }),
              HasSubstr("end.data cannot hold shapes"));
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST(ShapeFiles, AFinalSceneGoesOnAsTheRunDoes) {
  const Folder folder;
  Simulation first(scene_of(workshop));
  record_to(first, {.final = folder.path("end.toml")}, 1);
  Simulation second(load_scene(folder.path("end.toml")));
  EXPECT_EQ(angles_of(second), angles_of(first));
  first.advance(1);
  second.advance(1);
  EXPECT_THAT(everything_about(second), testing::Pointwise(testing::DoubleNear(1e-9), everything_about(first)));
  // A torque of 1/2 for a time of 2, on a plate whose inertia is 2 (4 + 1) / 12.
  EXPECT_NEAR(second.body(1).angle, -7 + 1.2, 1e-10);
}

TEST(ShapeFiles, AFinalSceneKeepsACrowdOfMixedShapesBesideIt) {
  const Folder folder;
  Simulation first(scene_of(R"(
dimensions = 2
run.contacts = "soft"
fill = [{count = 10000, shape = "ell", pattern = "lattice", min = [0, 0], max = [600, 600]},
        {count = 3, shape = "moon", min = [700, 0], max = [720, 20]},
        {count = 2, diameter = 1, min = [800, 0], max = [820, 20]}]
)" + shape_tables));
  record_to(first, {.final = folder.path("end.toml")}, 0);
  EXPECT_THAT(folder.names(), Contains("end_bodies.csv"));
  expect_same_bodies(first, Simulation(load_scene(folder.path("end.toml"))));
}

TEST(ShapeFiles, ATrajectoryKeepsItsColumnsThroughEditsAndBookmarks) {
  for (const auto& [text, width] : {std::pair<std::string, std::size_t>(workshop, 11),
                                    {"dimensions = 2\nbody = [{name = 'coin', position = [0, 0], diameter = 1}]", 9}}) {
    const Folder folder;
    Simulation simulation(scene_of(text));
    std::optional<Recorder> recorder(std::in_place, simulation,
                                     Outputs{.every = 0.5, .trajectory = folder.path("run.csv")}, 1);
    simulation.set("coin.angle", 1.0);
    const std::string bookmark = recorder->bookmark();
    recorder.emplace(simulation, outputs_of(bookmark), 1, bookmark);
    while (!recorder->advance()) {
    }
    recorder->finish();
    const auto rows = read_csv(folder.path("run.csv"));
    EXPECT_EQ(rows.size(), 1 + 3 * simulation.body_count());
    EXPECT_EQ(rows.back().size(), width);
    EXPECT_EQ(rows.front().size(), width);
  }
}

TEST(ShapeFiles, EventsSayWhereAShapeWasHit) {
  Folder folder;
  folder.write("hit.toml", R"(
dimensions = 2
shape.crate.size = [2, 2]
body = [{name = "crate", shape = "crate", position = [0, 0]},
        {name = "a", position = [-2.5, 0.5], velocity = [1, 0], diameter = 1},
        {name = "b", position = [0, 10], velocity = [1, 0], diameter = 1},
        {name = "c", position = [2.5, 10], diameter = 1}]
)");
  const Outcome outcome = shell(folder, "carom run hit.toml --until 2 --events hits.csv");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("angular momentum"), testing::ContainsRegex("velocity +angle +spin")));
  const auto rows = read_csv(folder.path("hits.csv"));
  ASSERT_EQ(rows.size(), 3);
  EXPECT_THAT(rows[0], ElementsAre("time", "a", "b", "impulse", "duration", "overlap", "x", "y"));
  EXPECT_NEAR(std::stod(rows[1].at(6)), -1, 1e-12);
  EXPECT_NEAR(std::stod(rows[1].at(7)), 0.5, 1e-12);
  EXPECT_THAT(read_file(folder.path("hits.csv")), testing::EndsWith(",0,0,2,10\n"));

  EXPECT_THAT(shell(folder, "carom compare hit.toml --until 2 --stiffness 1e4").out, HasSubstr("angle"));
  EXPECT_THAT(shell(folder, "carom compare --until 1 --stiffness 1e4").out, Not(HasSubstr("angle")));
}

class ShapeImports : public Imports {
 protected:
  Simulation crates(const std::string& data, const std::string& more = "") {
    return start(data, more + "\nshape = 'crate'\n[shape.crate]\nsize = [2, 1]\n[shape.Wedge]\n" +
                           "points = [[0, 0], [3, 0], [0, 2]]\n");
  }
};

TEST_F(ShapeImports, AnglesAreInRadiansUnlessTheyAreSaidToBeInDegrees) {
  for (const char* heading : {"angle", "Angle (rad)", "theta", "θ [radians]", "Rotation", "orientation_rad"}) {
    EXPECT_THAT(angles_of(crates("x,y," + std::string(heading) + "\n0,0,-90\n")), ElementsAre(-90)) << heading;
  }
  for (const char* heading :
       {"angle (deg)", "Angle [°]", "angle_degrees", "angle in degrees", "angle\nmm,mm,deg", "angle (deg)\nmm,mm,-"}) {
    EXPECT_THAT(angles_of(crates("x,y," + std::string(heading) + "\n0,0,-90\n")), ElementsAre(DoubleEq(-pi / 2)))
        << heading;
  }
  EXPECT_THAT(angles_of(crates("x,y,tilt (deg)\n0,0,180\n", "columns.angle = 'tilt (deg)'")),
              ElementsAre(DoubleEq(pi)));
  EXPECT_THAT(angles_of(crates("id,x,y,angle\n2,0,0,5\n1,9,0,6\n", "scale = 10")), ElementsAre(6, 5));
  EXPECT_THAT(refusal([&] { crates("x,y,angle (grad)\n0,0,1\n"); }), HasSubstr("angle (grad) measures in grad"));
  EXPECT_THAT(refusal([&] { crates("x,y,angle (deg)\nm,m,rad\n0,0,1\n"); }), HasSubstr("both deg and rad"));
  EXPECT_THAT(refusal([&] { crates("x,y,angle\n0,0,\n"); }), HasSubstr("the angle in column 3 is empty"));
}

TEST_F(ShapeImports, EachRowMayNameItsShape) {
  const Simulation simulation = crates("id,x,y,shape\n2,0,0,WEDGE\n1,9,0,\n");
  EXPECT_DOUBLE_EQ(simulation.body(0).mass, 2);
  EXPECT_DOUBLE_EQ(simulation.body(1).mass, 3);
  EXPECT_THAT(refusal([&] { crates("x,y,shape\n0,0,wedg\n"); }), HasSubstr("there is no [shape.wedg]"));
}

TEST_F(ShapeImports, ASceneOfDiscsLeavesOtherProgramsAnglesOut) {
  const Simulation discs = start("x,y,d,angle,shape\n0,0,1,n/a,angular\n");
  EXPECT_FALSE(discs.layout().has_angles);
  EXPECT_THAT(discs.warnings(), ElementsAre(HasSubstr("left out: angle, shape.")));
  EXPECT_THAT(angles_of(start("name,x,y,vx,vy,wz,diameter,mass,angle\ncoin,0,0,0,0,0,1,1,9\n")), ElementsAre(9));
}

}  // namespace
}  // namespace carom::test
