#include <map>

#include "support/program.hpp"
#include "support/recording.hpp"

namespace carom::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

std::map<std::string, std::string> files_in(const Folder& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
    files[entry.path().lexically_relative(folder.path())] = entry.is_regular_file() ? read_file(entry.path()) : "";
  }
  return files;
}

TEST(Outputs, EveryFormatIsImportedToTheSameBits) {
  const std::vector<std::string_view> scenes{
      poured_grains,
      "dimensions = 1\nworld.min = -1\nfill = [{count = 5, diameter = [0.3, 0.6], temperature = 1, max = 9}]",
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
      if (name.ends_with("dump") && text != poured_grains) {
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
  Simulation simulation(scene_of(poured_grains));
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
    recorded(scene_of(poured_grains), all_in(unbroken, trajectory), 1);
    for (const bool completes : {false, true}) {
      const Folder broken;
      record_brokenly(all_in(broken, trajectory), completes);
      EXPECT_TRUE(files_in(broken) == files_in(unbroken)) << trajectory << ' ' << completes;
    }
  }
}

TEST(Outputs, AThinnedPlotGoesOnToTheSameBytes) {
  const Folder folder;
  recorded(scene_of(poured_grains), {.every = 2e-4, .plot = folder.path("a.svg")}, 1);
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
  recorded(scene_of(poured_grains), {.every = 0.1, .trajectory = folder.path("run.pvd")}, 0.5);
  folder.write("run_frames/notes.txt", "mine");
  recorded(scene_of(poured_grains), {.every = 0.1, .trajectory = folder.path("run.pvd")}, 0.1);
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
    folder.write("s.toml", poured_grains);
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
  Simulation simulation(scene_of(poured_grains));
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
  recorded(scene_of(poured_grains), {.final = folder.path("end.lammpstrj"), .trajectory = folder.path("run.lammpstrj")},
           0.1);
  recorded(scene_of(poured_grains), {.final = folder.path("end.dump"), .trajectory = folder.path("run.dump")}, 0.1);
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

}  // namespace
}  // namespace carom::test
