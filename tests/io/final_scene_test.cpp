#include "support/program.hpp"
#include "support/random_scene.hpp"
#include "support/recording.hpp"

namespace carom::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

/// Runs a scene to `half`, and on for as long again both as it is and from its final scene.
void expect_sequel_goes_on(const Scene& scene, double half, double tolerance, const std::string& path) {
  Simulation first = recorded(scene, {.final = path}, half);
  Simulation second(load_scene(path));
  EXPECT_EQ(state_of(second), state_of(first));
  first.advance(half);
  second.advance(half);
  EXPECT_THAT(state_of(second), testing::Pointwise(testing::DoubleNear(tolerance), state_of(first)));
}

TEST(FinalScene, GoesOnWithSpringsAndAPiston) {
  const Folder folder;
  expect_sequel_goes_on(load_scene("molecule"), 1.5, 1e-9, folder.path("a.toml"));
  // The cart has passed through both anchors by time 3.
  expect_sequel_goes_on(scene_of(R"(dimensions = 1
body = [{name = "cart", position = 4, width = 1, mass = 2}]
spring = [{from = 0, to = "cart", stiffness = 1, length = 1}, {from = "cart", to = 0.5, stiffness = 1, length = 0.3}]
wall = [{point = 6, normal = -1, velocity = -0.5, start = 1}, {point = -9, normal = 1, until = 2}])"),
                        3, 1e-9, folder.path("b.toml"));
}

TEST(FinalScene, HasRoomForABodyWhereAWallOnceStood) {
  const Folder folder;
  expect_sequel_goes_on(scene_of(R"(dimensions = 1
body = [{position = 2, velocity = -1.3, width = 1}]
wall = [{point = 0, normal = 1, velocity = -1}])"),
                        3, 1e-12, folder.path("end.toml"));
}

TEST(FinalScene, GoesOnWithMovingWallsOfEachShapeUnderBothSolvers) {
  const Folder folder;
  const std::string discs =
      "dimensions = 2\ncontact.stiffness = 1e4\nrun.step = 1e-4\n"
      "body = [{position = [0, 0.5], diameter = 1}]\n[[wall]]\nvelocity = [1, 0]\n";
  for (const std::string wall :
       {"point = [-3, 0]\nnormal = [2, 1]", "points = [[-3, -4], [-3, 4]]", "center = [0, 0]\nradius = 3"}) {
    for (const std::string contacts : {"hard", "soft"}) {
      SCOPED_TRACE(testing::Message() << contacts << ' ' << wall);
      const Scene scene = scene_of(discs + wall, {"run.contacts=" + contacts});
      expect_sequel_goes_on(scene, 2, 1e-6, folder.path("end.toml"));
      EXPECT_GT(run(scene, 4).summary().wall_collisions, run(scene, 2).summary().wall_collisions);
    }
  }
}

TEST(FinalScene, OfAnyHardSceneIsAcceptedAndHasTheSameEnergy) {
  const Folder folder;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Scene scene = random_scene(2 + static_cast<int>(seed % 2), seed);
    const Summary before = recorded(scene, {.final = folder.path("end.toml")}, 0.7).summary();
    const auto start_again = [&] {
      const Simulation again(load_scene(folder.path("end.toml")));
      // Potential energy counts the laps of a periodic box, which a new scene has not made.
      const auto energy = again.layout().period == Vec{} ? &Energy::total : &Energy::kinetic;
      EXPECT_NEAR(again.summary().energy.*energy, before.energy.*energy, 1e-9) << seed;
    };
    EXPECT_EQ(refusal(start_again), "accepted") << seed;
  }
}

TEST(FinalScene, KeepsAMeshTurningAndShakingFromAnotherFolder) {
  Folder folder;
  fs::create_directories(folder.path("deep/down"));
  fs::create_directory_symlink("deep/down", folder.path("link"));
  folder.write("tray.stl",
               "solid\nfacet normal 0 0 1\nouter loop\nvertex -9 -9 0\nvertex 9 -9 0\nvertex 0 9 "
               "0\nendloop\nendfacet\nendsolid\n");
  const Scene scene = load_scene(folder.write("s.toml", R"(dimensions = 3
run = {contacts = "soft", step = 1e-4}
contact.stiffness = 1e4
body = [{position = [0, 0, 2], velocity = [0, 0, -1], diameter = 1}]
[[wall]]
mesh = "tray.stl"
rotate = {center = [0, 0, 0], axis = [1, 0, 0], rate = 0.2}
vibrate = {amplitude = [0, 0, 0.05], frequency = 0.7})"));
  expect_sequel_goes_on(scene, 1, 1e-6, folder.path("link/end.toml"));
  EXPECT_GT(run(scene, 2).summary().wall_collisions, run(scene, 1).summary().wall_collisions);
}

/// Points and directions that fix where each wall is now.
std::vector<double> wall_places(const Simulation& simulation) {
  std::vector<double> numbers;
  const Layout layout = simulation.layout();
  for (std::size_t index = 0; index < layout.walls.size(); ++index) {
    const Layout::Wall& wall = layout.walls[index];
    const WallPose pose = simulation.wall_pose(index);
    const auto turned = [&](const Vec& v) {
      const Vec along = dot(pose.axis, v) * pose.axis;
      return along + std::cos(pose.angle) * (v - along) + std::sin(pose.angle) * cross(pose.axis, v);
    };
    const auto placed = [&](const Vec& point) { return pose.pivot + turned(point - pose.pivot) + pose.shift; };
    std::vector<Vec> marks{turned(wall.normal), turned(wall.axis), {dot(turned(wall.normal), placed(wall.point))}};
    if (wall.radius > 0) marks.push_back(placed(wall.point));
    for (const Triangle& triangle : wall.triangles) {
      for (const Vec& corner : triangle) marks.push_back(placed(corner));
    }
    for (const Vec& mark : marks) numbers.insert(numbers.end(), {mark.x, mark.y, mark.z});
  }
  return numbers;
}

void expect_wall_goes_on(Simulation first, const std::string& path) {
  Recorder(first, {.final = path}, first.time()).finish();
  Simulation second(load_scene(path));
  for (int looks = 0; looks < 2; ++looks) {
    EXPECT_THAT(wall_places(second), testing::Pointwise(testing::DoubleNear(1e-11), wall_places(first)));
    first.advance(0.37);
    second.advance(0.37);
  }
}

TEST(FinalScene, HasAWallOfAnyShapeWhereItIsAfterAnyEdit) {
  Folder folder;
  folder.write("tray.stl",
               "solid\nfacet normal 0 0 1\nouter loop\nvertex -9 -9 0\nvertex 9 -9 0\nvertex 0 9 "
               "1\nendloop\nendfacet\nendsolid\n");
  const std::string common = "run = {contacts = 'soft', step = 0.01}\ncontact.stiffness = 1\n[[body]]\ndiameter = 1\n";
  const std::string flat = "dimensions = 2\n" + common + R"(position = [20, 0]
[[wall]]
velocity = [0.3, 0.1]
rotate = {center = [1, 2], rate = 0.2}
vibrate = {amplitude = [0.1, 0.2], frequency = 0.7}
)";
  const std::string solid = "dimensions = 3\n" + common + R"(position = [20, 0, 0]
[[wall]]
velocity = [0.3, 0.1, -0.2]
rotate = {center = [1, 2, 3], axis = [1, 1, 2], rate = 0.2}
vibrate = {amplitude = [0.1, 0.2, 0.3], frequency = 0.7}
)";
  const std::vector<std::vector<std::pair<std::string, double>>> edits{
      {{"velocity.x", -1}},
      {{"rotate.rate", 0}},
      {{"rotate.rate", -0.1}},
      {{"vibrate.frequency", 1.9}},
      {{"vibrate.amplitude.y", 0}},
      {{"start", 0.5}},
      {{"vibrate.frequency", 0}, {"rotate.rate", 0}, {"velocity.x", 0}, {"velocity.y", 0}},
      {{"vibrate.frequency", 0}, {"start", 2.2}}};
  for (const std::string& text :
       {flat + "point = [-3, 0]\nnormal = [2, 1]", flat + "points = [[-3, -4], [-3, 4], [0, 5]]",
        flat + "center = [2, 0]\nradius = 40", solid + "point = [-3, 0, 0]\nnormal = [2, 1, 1]",
        solid + "center = [2, 0, 0]\naxis = [0, 1, 1]\nradius = 40",
        solid + "triangles = [[[0, 0, 0], [1, 0, 0], [0, 1, 1]]]\nscale = 2\noffset = [0, 1, 0]",
        solid + "mesh = 'tray.stl'\nscale = 0.5\noffset = [0, 1, 0]"}) {
    for (const auto& changes : edits) {
      SCOPED_TRACE(text + "\nedited in " + changes.back().first);
      Simulation simulation(load_scene(folder.write("s.toml", text)));
      simulation.advance_to(1.1);
      for (const auto& [key, value] : changes) simulation.set("wall1." + key, value);
      simulation.advance_to(2);
      expect_wall_goes_on(std::move(simulation), folder.path("end.toml"));
      std::filesystem::remove(folder.path("end_wall1.stl"));
    }
  }
}

TEST(FinalScene, IsNeverTooBigToBeReadBack) {
  const Folder folder;
  // Each [[body]] repeats its colour, so these would pass 16 MiB long before they are too many.
  Scene scene =
      scene_of("dimensions = 2\nworld = {min = [0, 0], max = [200, 200]}\nfill = [{count = 9000, diameter = 0.5}]");
  scene.fills[0].color = std::string(2000, 'a');
  const Simulation first = recorded(scene, {.final = folder.path("end.toml")}, 0);
  EXPECT_TRUE(state_of(Simulation(load_scene(folder.path("end.toml")))) == state_of(first));

  scene.about = std::string(std::size_t{16} << 20U, 'a');
  EXPECT_THAT(refusal([&] { recorded(scene, {.final = folder.path("big.toml")}, 0); }), HasSubstr("16 MiB"));
}

TEST(FinalScene, PoursWhatIsLeftAndForgetsWhatHasGone) {
  const Folder folder;
  const Simulation first = recorded(scene_of(poured_grains), {.final = folder.path("end.toml")}, 1);
  ASSERT_GT(first.summary().removed, 0);
  const Simulation second(load_scene(folder.path("end.toml")));
  EXPECT_EQ(state_of(second), state_of(first));
  EXPECT_EQ(second.scene().fills.at(0).count, 30);
  EXPECT_THAT(second.scene().view.controls, ElementsAre("contact.friction"));
}

TEST(FinalScene, PutsManyBodiesInAFileOfTheirOwn) {
  const Folder folder;
  const Simulation first = recorded(scene_of(R"(dimensions = 2
world = {min = [0, 0], max = [200, 200]}
material.lead.density = 11
body = [{name = "peg", position = [5, 5], diameter = 2, fixed = true}]
fill = [{count = 10001, diameter = 0.5, temperature = 1, material = "lead", shape = "sphere"}])"),
                                    {.final = folder.path("end.toml")}, 0.01);
  EXPECT_THAT(folder.names(), ElementsAre("end.toml", "end_bodies.csv"));
  const Simulation second(load_scene(folder.path("end.toml")));
  EXPECT_TRUE(state_of(second) == state_of(first));
  EXPECT_TRUE(second.layout().looks.front().fixed);
  EXPECT_EQ(second.layout().looks.back().material, "lead");
  EXPECT_EQ(second.layout().looks.back().shape, Shape::sphere);
}

}  // namespace
}  // namespace carom::test
