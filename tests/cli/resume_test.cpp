#include <unistd.h>

#include <chrono>
#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <thread>

#include "math/random.hpp"
#include "support/program.hpp"

namespace carom::test {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr const char* rough_discs = R"(dimensions = 2
run.duration = 4
world = {min = [0, 0], max = [12, 12], gravity = [0, -1]}
contact = {restitution = 0.95, friction = 0.3}
fill = [{count = 40, diameter = [0.6, 1], temperature = 6}]
)";

constexpr const char* poured_grains = R"(dimensions = 3
run = {duration = 4, contacts = "soft"}
world = {min = [0, 0, 0], max = [4, 4, 7], gravity = [0, 0, -10]}
contact = {restitution = 0.4, friction = 0.5, rolling_friction = 0.1, stiffness = 5e3}
fill = [{count = 40, diameter = [0.7, 1], min = [0, 0, 4], rate = 12}]
sink = [{min = [0, 0, 0], max = [1, 1, 1]}]
)";

/// The program, running in a folder with its summary going to summary.json.
class Process {
 public:
  Process(const Folder& folder, const std::string& arguments) {
    const std::string line =
        "cd '" + folder.path() + "'; exec '" CAROM_PROGRAM "' " + arguments + " >summary.json 2>errors";
    id_ = fork();
    if (id_ != 0) return;
    execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
    _exit(127);
  }

  void send(int signal) const { kill(id_, signal); }

  /// Its exit status, or minus the signal that ended it.
  [[nodiscard]] int wait() const {
    int status = 0;
    waitpid(id_, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }

 private:
  pid_t id_;
};

void wait_for_file(const std::string& path) {
  for (int tries = 0; tries < 60'000 && !fs::exists(path); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

nlohmann::json facts_in(const std::string& summary) {
  nlohmann::json facts = nlohmann::json::parse(summary);
  facts.erase("seconds");
  return facts;
}

/// The size and a hash of each file.
std::map<std::string, std::pair<std::size_t, std::size_t>> outputs_in(const Folder& folder) {
  std::map<std::string, std::pair<std::size_t, std::size_t>> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
    const std::string name = entry.path().lexically_relative(folder.path());
    if (entry.is_directory() || name == "run.ckpt" || name == "errors") continue;
    const std::string text =
        name == "summary.json" ? facts_in(read_file(entry.path())).dump() : read_file(entry.path());
    files[name] = {text.size(), std::hash<std::string>()(text)};
  }
  return files;
}

void expect_to_survive_kills(const char* scene, const std::string& outputs) {
  const std::string plain =
      "run scene.toml --json --final end.csv --events hits.csv --series series.csv --every 0.29 "
      "--watch walls.ymin.force " +
      outputs;
  const std::string start = plain + " --checkpoint run.ckpt --checkpoint-every 0.2";
  Folder unbroken;
  unbroken.write("scene.toml", scene);
  ASSERT_EQ(Process(unbroken, plain).wait(), 0) << read_file(unbroken.path("errors"));
  const auto expected = outputs_in(unbroken);

  // Writing checkpoints changes nothing, and says how long a run takes here.
  const Clock::time_point started = Clock::now();
  ASSERT_EQ(Process(unbroken, start).wait(), 0);
  const Clock::duration whole_run = Clock::now() - started;
  EXPECT_EQ(outputs_in(unbroken), expected);

  Random random(6);
  for (int kills = 0; kills < 50;) {
    Folder folder;
    folder.write("scene.toml", scene);
    for (int status = -SIGKILL; status != 0;) {
      const bool can_resume = fs::exists(folder.path("run.ckpt"));
      const Process process(folder, can_resume ? "resume run.ckpt --json" : start);
      if (kills < 50) {
        std::this_thread::sleep_for(random.uniform(0, 0.3) * whole_run);
        process.send(SIGKILL);
      }
      status = process.wait();
      ASSERT_THAT(status, testing::AnyOf(0, -SIGKILL)) << read_file(folder.path("errors"));
      kills += status == 0 ? 0 : 1;
    }
    ASSERT_EQ(outputs_in(folder), expected) << "after " << kills << " kills";
  }
}

TEST(Resuming, AHardRunThatIsKilledFiftyTimesEndsAsAnUnbrokenOne) {
  expect_to_survive_kills(rough_discs, "--trajectory path.dump --plot plot.svg --movie film.gif");
}

TEST(Resuming, ASoftRunThatIsKilledFiftyTimesEndsAsAnUnbrokenOne) {
  expect_to_survive_kills(poured_grains, "--trajectory path.pvd");
}

TEST(Resuming, AnInterruptedRunLeavesACheckpointWhereItStopped) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Folder folder;
    folder.write("scene.toml", rough_discs);
    const std::string options = " --json --set contact.restitution=1 --set contact.friction=0 --every 0.5 --series ";
    const Process process(folder, "run scene.toml --until 1e7 --checkpoint run.ckpt" + options + "broken.csv");
    wait_for_file(folder.path("broken.csv.partial"));
    process.send(signal);
    ASSERT_EQ(process.wait(), 130);
    EXPECT_THAT(read_file(folder.path("errors")), HasSubstr("carom resume run.ckpt"));
    const double stopped = facts_in(read_file(folder.path("summary.json")))["time"];
    EXPECT_EQ(read_checkpoint(folder.path("run.ckpt")).simulation.time(), stopped);

    const std::string ending = " --until " + std::to_string(stopped + 2) + options;
    const Outcome resumed = shell(folder, "carom resume run.ckpt" + ending + "broken.csv");
    const Outcome unbroken = shell(folder, "carom run scene.toml" + ending + "unbroken.csv");
    EXPECT_EQ(facts_in(resumed.out), facts_in(unbroken.out));
    EXPECT_EQ(read_file(folder.path("broken.csv")), read_file(folder.path("unbroken.csv")));
  }
}

TEST(Resuming, TakesARunFurtherWithEditsFromAnotherFolder) {
  Folder folder;
  folder.write("fall.toml",
               "dimensions = 1\nrun.duration = 1\nworld.gravity = -2\nbody = [{width = 1, position = 0}]\n");
  const Outcome outcome = shell(folder, R"(set -e
    carom run fall.toml --checkpoint run.ckpt --series s.csv --every 1 --watch body1.position >/dev/null
    rm fall.toml; mkdir other; cd other
    carom resume ../run.ckpt --until 2 --set world.gravity=-4 --checkpoint ../run.ckpt --series ../s.csv --overwrite >/dev/null
    carom resume ../run.ckpt --set run.duration=3 --json)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(facts_in(outcome.out)["time"], 3);
  std::vector<double> heights;
  for (const auto& row : read_csv(folder.path("s.csv"))) {
    if (row[0] != "time") heights.push_back(std::stod(row.back()));
  }
  EXPECT_THAT(heights, testing::ElementsAre(0, -1, -1 - 2 - 2, -1 - 4 - 8));
}

TEST(Resuming, AnOldCheckpointCostsALaterRunNothingUnlessItIsTakenToItsEnd) {
  const Folder folder;
  ASSERT_EQ(shell(folder,
                  "carom run gas --until 1 --every 0.5 --checkpoint a.ckpt --series s.csv --final f.csv && "
                  "carom resume a.ckpt --until 3 --checkpoint b.ckpt")
                .status,
            0);
  const std::string series = read_file(folder.path("s.csv"));
  const std::string last = read_file(folder.path("f.csv"));
  EXPECT_EQ(shell(folder, "carom resume a.ckpt").status, 0);
  const Process process(folder, "resume a.ckpt --until 1e8 --checkpoint c.ckpt");
  wait_for_file(folder.path("s.csv.partial"));
  process.send(SIGINT);
  ASSERT_EQ(process.wait(), 130);
  EXPECT_EQ(read_file(folder.path("f.csv")), last);
  EXPECT_EQ(shell(folder, "carom resume a.ckpt --final at1.csv").status, 0);
  EXPECT_EQ(read_file(folder.path("s.csv")), series);
}

TEST(Resuming, AVariantWritesOnlyFilesThatAreNamedAnew) {
  Folder folder;
  folder.write("fall.toml",
               "dimensions = 1\nrun.duration = 1\nworld.gravity = -2\nbody = [{width = 1, position = 0}]\n");
  ASSERT_EQ(shell(folder,
                  "carom run fall.toml --checkpoint run.ckpt --checkpoint-every 0.5 --final end.toml --events e.csv "
                  "--series s.csv --trajectory t.pvd --every 1 --watch body1.position")
                .status,
            0);
  const std::string checkpoint = read_file(folder.path("run.ckpt"));
  const auto files = outputs_in(folder);
  const std::string variant = "carom resume run.ckpt --until 2 --json --set world.gravity=";
  EXPECT_EQ(facts_in(shell(folder, variant + "-4").out)["watched"]["body1.position"][0], -1 - 2 - 2);
  EXPECT_EQ(facts_in(shell(folder, variant + "-6 --overwrite").out)["watched"]["body1.position"][0], -1 - 2 - 3);
  for (const char* option : {"--checkpoint ./run.ckpt", "--series s.csv", "--final e.csv", "--final end.toml",
                             "--events end_bodies.csv", "--final t_frames/frame_000000.vtp"}) {
    const Outcome outcome = shell(folder, variant + "-4 " + option);
    EXPECT_EQ(outcome.status, 2) << option;
    EXPECT_THAT(outcome.err, HasSubstr("--overwrite"));
  }
  EXPECT_EQ(outputs_in(folder), files);

  // The parent's own value, as a loop may come to it, leaves the parent alone too.
  const std::string parent = read_file(folder.path("run.ckpt"));
  ASSERT_EQ(shell(folder, variant + "-2").status, 0);
  EXPECT_EQ(read_file(folder.path("run.ckpt")), parent);

  ASSERT_EQ(shell(folder, variant + "-4 --checkpoint b.ckpt --series b.csv").status, 0);
  EXPECT_EQ(shell(folder, variant + "-6 --checkpoint b.ckpt").status, 2);
  ASSERT_EQ(shell(folder, "carom resume b.ckpt --until 3 --set world.gravity=-4 --checkpoint b.ckpt").status, 0);
  EXPECT_EQ(read_csv(folder.path("b.csv")).back().back(), "-13");
  EXPECT_EQ(read_csv(folder.path("s.csv")).back().back(), "-1");
  EXPECT_EQ(read_file(folder.path("run.ckpt")), checkpoint);
}

TEST(Resuming, AnEditOfTheWarmupStartsTheAveragesAfresh) {
  // The cart gives the far wall an impulse of 12 at times 1.5, 5.5, 9.5, ...
  Simulation first(scene_of(
      "dimensions = 1\nworld = {min = 0, max = 5}\nbody = [{width = 1, mass = 3, position = 1.5, velocity = 2}]"));
  first.advance_to(2);
  EXPECT_THAT(refusal([&] { first.set("run.warmup", 1.0); }), HasSubstr("has passed"));
  EXPECT_DOUBLE_EQ(number(first, "walls.xmax.force.x"), 12.0 / 2);
  for (const double warmup : {2.0, 5.0}) {
    Simulation edited = first;
    edited.set("run.warmup", warmup);
    Simulation resumed = Simulation::from_bytes(edited.to_bytes());
    resumed.advance_to(7);
    EXPECT_DOUBLE_EQ(number(resumed, "walls.xmax.force.x"), 12 / (7 - warmup));
  }
}

TEST(Resuming, ARerunThatWasInterruptedGoesOnBesideTheEarlierOutputs) {
  const Folder folder;
  const std::string outputs = " --every 100 --series s.csv --trajectory t.pvd";
  ASSERT_EQ(shell(folder, "carom run --until 1" + outputs).status, 0);
  const Process process(folder, "run --until 1e9 --checkpoint run.ckpt" + outputs);
  wait_for_file(folder.path("s.csv.partial"));
  process.send(SIGTERM);
  ASSERT_EQ(process.wait(), 130);
  EXPECT_EQ(read_csv(folder.path("s.csv")).back()[0], "1");
  fs::remove(folder.path("summary.json"));

  const std::string until =
      " --until " + std::to_string(read_checkpoint(folder.path("run.ckpt")).simulation.time() + 150);
  ASSERT_EQ(shell(folder, "carom resume run.ckpt" + until).status, 0);
  const Folder unbroken;
  ASSERT_EQ(shell(unbroken, "carom run" + until + outputs).status, 0);
  EXPECT_EQ(outputs_in(folder), outputs_in(unbroken));
}

TEST(Resuming, TheLibraryReplacesACheckpointButNoOtherFile) {
  Folder folder;
  const Simulation simulation(load_scene("pi"));
  const std::string path = folder.write("notes", "precious");
  EXPECT_THAT(refusal([&] { write_checkpoint(path, simulation, {}); }), HasSubstr("not a checkpoint"));
  EXPECT_EQ(read_file(path), "precious");
  write_checkpoint(path, simulation, {.end = 1}, true);
  write_checkpoint(path, simulation, {.end = 2});
  EXPECT_EQ(read_checkpoint(path).itinerary.end, 2);
}

TEST(Resuming, GoesOnWithAnOutputThatWasRenamedOrCopied) {
  const Folder folder;
  const Outcome outcome = shell(folder, R"(set -e
    carom run molecule --until 2 --every 0.5 --series whole.csv --trajectory whole.xyz
    carom run molecule --until 1 --every 0.5 --series a.csv --trajectory a.xyz --checkpoint run.ckpt
    mv a.csv b.csv; cp a.xyz b.xyz
    carom resume run.ckpt --until 2 --series b.csv --trajectory b.xyz)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_file(folder.path("b.csv")), read_file(folder.path("whole.csv")));
  EXPECT_EQ(read_file(folder.path("b.xyz")), read_file(folder.path("whole.xyz")));
  EXPECT_LT(fs::file_size(folder.path("a.xyz")), fs::file_size(folder.path("b.xyz")));
}

TEST(Resuming, ALongRunIsSavedSoonAfterItStarts) {
  const Folder folder;
  const Process process(folder, "run gas --until 1e9 --set run.seed=7 --checkpoint run.ckpt");
  wait_for_file(folder.path("run.ckpt"));
  process.send(SIGKILL);
  ASSERT_EQ(process.wait(), -SIGKILL);
  EXPECT_EQ(read_checkpoint(folder.path("run.ckpt")).simulation.scene().run.seed, 7);
}

TEST(Resuming, RefusesWhatIsNoWholeCheckpointByName) {
  Folder folder;
  ASSERT_EQ(shell(folder, "carom run pi --until 1 --checkpoint good.ckpt").status, 0);
  const std::string good = read_file(folder.path("good.ckpt"));
  const auto with_byte_changed = [&](std::size_t at) {
    return std::string(good).replace(at, 1, 1, static_cast<char>(good[at] + 1));
  };
  const std::vector<std::pair<std::string, const char*>> cases{{"", "empty"},
                                                               {good.substr(0, 5), "truncated"},
                                                               {good.substr(0, good.size() / 2), "truncated"},
                                                               {good.substr(0, good.size() - 1), "truncated"},
                                                               {with_byte_changed(good.size() / 2), "altered"},
                                                               {with_byte_changed(8), "format 3, which is newer"},
                                                               {std::string(built_in_text("pi")), "not a checkpoint"}};
  for (const auto& [bytes, fault] : cases) {
    folder.write("bad.ckpt", bytes);
    const Outcome outcome = shell(folder, "carom resume bad.ckpt --final end.csv");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("bad.ckpt"), HasSubstr(fault)));
    EXPECT_EQ(read_file(folder.path("bad.ckpt")), bytes);
  }
  EXPECT_THAT(folder.names(), testing::UnorderedElementsAre("good.ckpt", "bad.ckpt"));
}

TEST(Resuming, RefusesOptionsThatWouldLoseSomethingBeforeItTouchesAFile) {
  Folder folder;
  folder.write("scene.toml", rough_discs);
  ASSERT_EQ(
      shell(folder, "carom run scene.toml --until 1 --checkpoint run.ckpt --series s.csv --json >summary.json").status,
      0);
  const std::string checkpoint = read_file(folder.path("run.ckpt"));
  const auto files = outputs_in(folder);
  const std::vector<std::pair<std::string, const char*>> cases{
      {"run scene.toml --checkpoint scene.toml", "would overwrite the scene"},
      {"run scene.toml --checkpoint s.csv --series s.csv", "would overwrite the file of --series"},
      {"run scene.toml --checkpoint nowhere/run.ckpt --series s.csv", "cannot write nowhere/run.ckpt"},
      {"run scene.toml --checkpoint-every 1", "Add --checkpoint"},
      {"run scene.toml --checkpoint run.ckpt --checkpoint-every 0", "above 0"},
      {"resume run.ckpt --final scene.toml", "would overwrite the scene"},
      {"resume run.ckpt --checkpoint s.csv", "would overwrite the file of --series"},
      {"resume run.ckpt --until 0.5", "later --until"},
      {"resume run.ckpt --set fill1.count=3", "how the scene starts"},
      {"run run.ckpt", "carom resume run.ckpt"},
      {"resume gone.ckpt", "gone.ckpt"}};
  for (const auto& [arguments, fault] : cases) {
    const Outcome outcome = shell(folder, "carom " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(fault));
  }
  EXPECT_EQ(outputs_in(folder), files);
  EXPECT_EQ(read_file(folder.path("run.ckpt")), checkpoint);
}

TEST(Resuming, AFullDiskStopsTheRunAndLeavesTheLastCheckpointWhole) {
  Folder folder;
  folder.write("scene.toml", poured_grains);
  const Outcome unbroken = shell(folder, "carom run scene.toml --json --checkpoint last.ckpt");
  // Checkpoints grow with the pile's contacts, so a limit that the first just meets is passed later.
  shell(folder, "carom run scene.toml --until 0.5 --checkpoint run.ckpt");
  const std::string limit = std::to_string(fs::file_size(folder.path("run.ckpt")) / 1024 + 1);
  fs::remove(folder.path("run.ckpt"));
  const Outcome full =
      shell(folder, "ulimit -f " + limit + "; carom run scene.toml --checkpoint run.ckpt --checkpoint-every 0.5");
  EXPECT_EQ(full.status, 3);
  EXPECT_THAT(full.err, HasSubstr("could not write run.ckpt"));
  EXPECT_THAT(folder.names(), testing::UnorderedElementsAre("scene.toml", "last.ckpt", "run.ckpt"));
  EXPECT_EQ(facts_in(shell(folder, "carom resume run.ckpt --json").out), facts_in(unbroken.out));
}

}  // namespace
}  // namespace carom::test
