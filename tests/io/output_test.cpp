#include <map>
#include <set>

#include "support/program.hpp"
#include "support/random_scene.hpp"

namespace carom::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::Not;

constexpr std::string_view grains = R"(
dimensions = 3
run = {contacts = "soft", duration = 1}
world = {min = [0, 0, 0], max = [3, 3, inf], boundary = ["periodic", "wall", "open"], gravity = [0, 0, -20]}
contact = {friction = 0.3, stiffness = 1e4}
fill = [{count = 60, diameter = [0.3, 0.5], rate = 30, temperature = 0.2, min = [0, 0, 4], max = [3, 3, 6]}]
sink = [{min = [-inf, -inf, -inf], max = [inf, inf, -1]}]
view = {color = "speed", controls = ["fill1.count", "contact.friction"]}
)";

Simulation recorded(const Scene& scene, const Outputs& outputs, double end) {
  Simulation simulation(scene);
  Recorder recorder(simulation, outputs, end);
  while (!recorder.advance()) {
  }
  recorder.finish();
  return simulation;
}

/// All that is known of the bodies that are there.
std::vector<double> state_of(const Simulation& simulation, bool with_mass = true) {
  std::vector<double> numbers;
  for (std::size_t index = 0; index < simulation.body_count(); ++index) {
    if (!simulation.is_present(index)) continue;
    const BodyState body = simulation.body(index);
    for (const Vec& v : {body.position, body.velocity, body.spin, Vec{body.diameter, with_mass ? body.mass : 0}}) {
      numbers.insert(numbers.end(), {v.x, v.y, v.z});
    }
  }
  return numbers;
}

std::map<std::string, std::string> files_in(const Folder& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
    files[entry.path().lexically_relative(folder.path())] = entry.is_regular_file() ? read_file(entry.path()) : "";
  }
  return files;
}

TEST(Outputs, EveryFormatIsImportedToTheSameBits) {
  const std::vector<std::string_view> scenes{
      grains, "dimensions = 1\nworld.min = -1\nfill = [{count = 5, diameter = [0.3, 0.6], temperature = 1, max = 9}]",
      "dimensions = 2\nworld = {min = [-3, 1], max = [4, 6], boundary = 'periodic'}\ncontact.friction = 0.4\n"
      "fill = [{count = 12, diameter = 0.7, temperature = 3}]"};
  for (const std::string_view text : scenes) {
    for (const std::string name : {"end.csv", "end.data", "end.dump", "end.xyz", "run.csv", "run.dump", "run.xyz"}) {
      SCOPED_TRACE(name + " of " + std::string(text));
      Folder folder;
      Outputs outputs{.every = 0.25};
      (name.starts_with("end") ? outputs.final : outputs.trajectory) = folder.path(name);
      const Simulation first = recorded(scene_of(text), outputs, 1);
      const Simulation second(load_scene(
          folder.write("again.toml", "run.contacts = 'soft'\ncontact.stiffness = 1e3\nimport = [{file = '" + name +
                                         "'}]\ndimensions = " + std::to_string(first.scene().dimensions))));
      const bool has_masses = name != "end.data";  // which has densities
      EXPECT_EQ(state_of(second, has_masses), state_of(first, has_masses));
      EXPECT_NEAR(second.summary().momentum.total.x, first.summary().momentum.total.x, 1e-14);
      if (name.ends_with("dump") || name.ends_with("xyz")) {
        EXPECT_EQ(second.layout().period, first.layout().period);
      }
      if (name.ends_with("dump") && text != grains) {
        EXPECT_EQ(second.layout().min, first.layout().min);
        EXPECT_EQ(second.layout().max, first.layout().max);
      }
    }
  }
}

Outputs all_in(const Folder& folder, const std::string& trajectory) {
  return {.final = folder.path("end.toml"),
          .every = 0.2,
          .trajectory = folder.path(trajectory),
          .plot = folder.path("plot.svg"),
          .movie = trajectory == "run.pvd" ? folder.path("run.gif") : ""};
}

/// Takes a bookmark at 0.5, goes on to 0.9 and is cut off or completed there, and then goes on from the bookmark.
void record_brokenly(const Outputs& outputs, bool completes, const std::function<void()>& meanwhile = [] {}) {
  Simulation simulation(scene_of(grains));
  std::optional<Recorder> recorder(std::in_place, simulation, outputs, 1);
  const auto go_to = [&](double time) {
    while (!recorder->advance(time)) {
    }
  };
  go_to(0.5);
  const std::string bookmark = recorder->bookmark();
  Simulation saved = simulation;
  go_to(0.9);
  if (completes) recorder->finish();
  recorder.reset();
  meanwhile();
  recorder.emplace(saved, outputs_of(bookmark), 1, bookmark);
  go_to(1);
  recorder->finish();
}

TEST(Outputs, GoOnFromABookmarkToTheSameBytes) {
  for (const std::string trajectory : {"run.pvd", "run.csv", "run.dump", "run.xyz"}) {
    const Folder unbroken;
    recorded(scene_of(grains), all_in(unbroken, trajectory), 1);
    for (const bool completes : {false, true}) {
      const Folder broken;
      record_brokenly(all_in(broken, trajectory), completes);
      EXPECT_TRUE(files_in(broken) == files_in(unbroken)) << trajectory << ' ' << completes;
    }
  }
}

TEST(Outputs, AThinnedPlotGoesOnToTheSameBytes) {
  const Folder folder;
  recorded(scene_of(grains), {.every = 2e-4, .plot = folder.path("a.svg")}, 1);
  record_brokenly({.every = 2e-4, .plot = folder.path("b.svg")}, false);
  EXPECT_TRUE(read_file(folder.path("a.svg")) == read_file(folder.path("b.svg")));
}

TEST(Outputs, AFrameThatWasLostOrAlteredIsNamed) {
  Folder folder;
  const auto refusal_after = [&](const std::function<void()>& mishap) {
    return refusal([&] { record_brokenly({.every = 0.2, .trajectory = folder.path("run.pvd")}, true, mishap); });
  };
  EXPECT_THAT(refusal_after([&] { fs::remove(folder.path("run_frames/frame_000001.vtp")); }),
              HasSubstr("frame_000001.vtp has gone missing"));
  EXPECT_THAT(refusal_after([&] { folder.write("run_frames/frame_000002.vtp", "?"); }), HasSubstr("has been altered"));
}

TEST(Outputs, AShorterRunLeavesNoFramesOfALongerOne) {
  Folder folder;
  recorded(scene_of(grains), {.every = 0.1, .trajectory = folder.path("run.pvd")}, 0.5);
  folder.write("run_frames/notes.txt", "mine");
  recorded(scene_of(grains), {.every = 0.1, .trajectory = folder.path("run.pvd")}, 0.1);
  EXPECT_THAT(
      files_in(folder),
      ElementsAre(testing::Key("run.pvd"), testing::Key("run_frames"), testing::Key("run_frames/frame_000000.vtp"),
                  testing::Key("run_frames/frame_000001.vtp"), testing::Key("run_frames/notes.txt")));
}

TEST(Outputs, OneThatWouldHarmAFileIsRefusedWithNothingTouched) {
  Folder folder;
  folder.write("many_bodies.csv", "x,y,z,d\n0,0,5,1\n");
  folder.write(
      "floor.stl",
      "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n");
  folder.write("s.toml", R"(dimensions = 3
run = {duration = 0, contacts = "soft"}
import = [{file = "many_bodies.csv"}]
wall = [{mesh = "floor.stl"}]
fill = [{count = 0, diameter = 0.1, min = [1, 1, 1], max = [9, 9, 9]}])");
  ASSERT_EQ(shell(folder,
                  "ln -s floor.stl soft.gif; ln s.toml hard.svg; ln -s x.csv y.csv; touch file_frames\n"
                  "mkdir d.xyz r_frames link_frames; ln -s ../s.toml link_frames/frame_000000.vtp")
                .status,
            0);
  const auto before = files_in(folder);
  const std::vector<std::pair<std::string, std::string>> faults{
      {"--final ./s.toml", "overwrite the scene"},
      {"--plot hard.svg", "overwrite the scene"},
      {"--trajectory many_bodies.csv", "overwrite an import"},
      {"--final many.toml --set fill1.count=10001", "overwrite an import"},
      {"--movie soft.gif", "overwrite a mesh"},
      {"--trajectory x.csv --final y.csv", "overwrite the file of --trajectory"},
      {"--trajectory r.pvd --final r_frames/frame_000000.vtp", "overwrite the file of --trajectory"},
      {"--trajectory link.pvd", "not a plain file"},
      {"--trajectory file.pvd", "not a folder"},
      {"--trajectory new.pvd --final d.xyz", "cannot write d.xyz"},
      {"--trajectory new.pvd --movie nowhere/a.gif", "cannot write nowhere/a.gif"},
      {"--plot a.png", "Name a .svg file"},
      {"--plot a.svg --watch contacts", "contacts is not one"},
  };
  for (const auto& [options, words] : faults) {
    const Outcome outcome = shell(folder, "carom run s.toml --events e.csv " + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_TRUE(files_in(folder) == before) << options;
  }
}

TEST(Outputs, AFullDiskExitsThreeAndLeavesEarlierFilesWhole) {
  for (const std::string options : {"--trajectory a.pvd", "--trajectory a.xyz", "--movie a.gif", "--plot a.svg",
                                    "--final a.toml", "--final a.data"}) {
    Folder folder;
    folder.write("s.toml", grains);
    const std::string command = "carom run s.toml --every 0.25 --series s.csv " + options;
    ASSERT_EQ(shell(folder, command + " --until 0.1").status, 0);
    const auto before = files_in(folder);
    const Outcome outcome = shell(folder, "ulimit -f 2; " + command);
    EXPECT_EQ(outcome.status, 3) << options;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("could not write a"), HasSubstr("Make room")));
    EXPECT_TRUE(files_in(folder) == before) << options;
  }
}

TEST(Outputs, AFileThatCannotTakeItsNameIsKeptAndNamed) {
  const Folder folder;
  Simulation simulation(scene_of(grains));
  {
    Recorder recorder(simulation, {.final = folder.path("end.csv"), .series = folder.path("s.csv")}, 0);
    fs::create_directory(folder.path("s.csv"));
    EXPECT_THAT([&] { recorder.finish(); }, testing::ThrowsMessage<RunError>(HasSubstr("s.csv.partial")));
  }
  EXPECT_THAT(folder.names(), ElementsAre("end.csv", "s.csv", "s.csv.partial"));
  EXPECT_EQ(read_csv(folder.path("s.csv.partial")).size(), 2);
}

TEST(Outputs, LammpstrjIsADump) {
  const Folder folder;
  recorded(scene_of(grains), {.final = folder.path("end.lammpstrj"), .trajectory = folder.path("run.lammpstrj")}, 0.1);
  recorded(scene_of(grains), {.final = folder.path("end.dump"), .trajectory = folder.path("run.dump")}, 0.1);
  EXPECT_TRUE(read_file(folder.path("end.lammpstrj")) == read_file(folder.path("end.dump")));
  EXPECT_TRUE(read_file(folder.path("run.lammpstrj")) == read_file(folder.path("run.dump")));
}

TEST(Outputs, ARunThatFailsInItsLastPartOfAStepKeepsItsSeries) {
  Folder folder;
  folder.write("s.toml", R"(dimensions = 1
run = {contacts = "soft", step = 1}
contact.stiffness = 1e4
world = {min = 0, max = 3}
body = [{width = 1, position = 1, velocity = 1}])");
  EXPECT_EQ(shell(folder, "carom run s.toml --until 2.9 --every 1 --series s.csv").status, 3);
  EXPECT_EQ(read_csv(folder.path("s.csv")).size(), 4);
}

TEST(Outputs, AMovieIsFramedWhereTheWallsAreAtTheStart) {
  const Folder folder;
  const auto film = [&](const std::string& wall) {
    const std::string scene =
        "dimensions = 2\nbody = [{diameter = 1, position = [0, 0]}]\n[[wall]]\nvelocity = [1, 0]\n";
    recorded(scene_of(scene + wall), {.every = 1, .movie = folder.path("run.gif")}, 1);
    return read_file(folder.path("run.gif"));
  };
  EXPECT_TRUE(film("points = [[-43, -4], [-43, 4]]\nstart = -40") == film("points = [[-3, -4], [-3, 4]]"));
}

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
  const Simulation first = recorded(scene_of(grains), {.final = folder.path("end.toml")}, 1);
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
