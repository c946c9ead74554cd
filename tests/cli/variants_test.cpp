#include <cmath>

#include "support/program.hpp"

namespace carom::test {
namespace {

using testing::ElementsAre;

class Variants : public testing::Test {
 protected:
  Variants() {
    // They meet at time 1.
    folder.write("two.toml", R"(dimensions = 2
run.duration = 3
body = [{name = "a", position = [0, 0], velocity = [1, 0], diameter = 1, mass = 1},
        {name = "b", position = [2, 0], diameter = 1, mass = 1}]
)");
    folder.write("few.toml", R"(dimensions = 2
run = {duration = 1, seed = 7}
world = {min = [0, 0], max = [8, 8]}
fill = [{count = 10, diameter = 1, temperature = 1}]
)");
    // It coasts at 1, and then gains 1 in each unit of time.
    folder.write("staged.toml", R"(dimensions = 2
body = [{name = "a", position = [0, 0], velocity = [1, 0], diameter = 1, mass = 1}]
probe = [{name = "far", min = [3, -1], max = [99, 1]}]
stage = [{name = "coast", duration = 1, set = {world.drag = 0}}, {name = "push", duration = 2, set = {world.gravity.x = 1}}]
)");
  }
  std::vector<std::vector<std::string>> table_of(const std::string& command) {
    const Outcome outcome = shell(folder, command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_csv(Folder().write("t.csv", outcome.out));
  }

  Folder folder;
};

TEST_F(Variants, EachRunWritesTheFilesThatItWouldAlone) {
  const auto files = [](const std::string& name) {
    return " --final " + name + ".csv --events " + name + "e.csv --series " + name + "s.csv --trajectory " + name +
           ".xyz --plot " + name + ".svg --movie " + name + ".gif --every 1 --watch b.speed";
  };
  const auto rows =
      table_of("carom sweep two.toml --vary b.mass=1,3 --plot all.svg --checkpoint '{run}.ckpt'" + files("r{run}"));
  EXPECT_THAT(rows[0], ElementsAre("run", "b.mass", "b.speed", "error"));
  EXPECT_EQ(rows[2][0], "2");
  ASSERT_EQ(shell(folder, "carom run two.toml --set b.mass=3" + files("alone")).status, 0);
  for (const std::string ending : {".csv", "e.csv", "s.csv", ".xyz", ".svg", ".gif"}) {
    EXPECT_EQ(read_file(folder.path("r2" + ending)), read_file(folder.path("alone" + ending))) << ending;
    EXPECT_NE(read_file(folder.path("r1" + ending)), read_file(folder.path("r2" + ending))) << ending;
  }
  EXPECT_THAT(read_file(folder.path("all.svg")), HasSubstr(">b.mass<"));
  EXPECT_EQ(shell(folder, "carom resume 1.ckpt --until 4").status, 0);
}

TEST_F(Variants, FilesThatRunsWouldShareAreRefusedBeforeAnyIsWritten) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"--final heap.csv", "heap_{run}.csv"},
      {"--checkpoint end.ckpt", "end_{run}.ckpt"},
      {"--final '{run}.csv' --series '1{run}.csv'", "by run 1 and by run 11"},
      {"--final 'nowhere/{run}.csv'", "nowhere"},
      {"--series -", "standard output"},
      {"--every 1", "--series"},
      {"--repeat 2 --vary run.seed=1,2", "varies the seed itself"}};
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = shell(folder, "carom sweep two.toml --vary b.mass=1:2:12 " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_THAT(folder.names(), ElementsAre("few.toml", "staged.toml", "two.toml"));
}

TEST_F(Variants, RepeatsGiveTheMeanOfTheSeedsAndItsStandardError) {
  const std::string sweep = "carom sweep few.toml --vary contact.restitution=1,0.5 --watch energy.kinetic ";
  const auto each = table_of(sweep + "--vary run.seed=7:10:4");
  const auto means = table_of(sweep + "--repeat 4 --threads 3");
  ASSERT_EQ(means.size(), 3);
  EXPECT_THAT(means[0],
              ElementsAre("contact.restitution", "energy.kinetic", "energy.kinetic.standard_error", "runs", "error"));
  double sum = 0;
  double squares = 0;
  for (std::size_t row = 5; row < 9; ++row) {
    sum += std::stod(each[row][2]);
    squares += std::pow(std::stod(each[row][2]), 2);
  }
  EXPECT_NEAR(std::stod(means[2][1]), sum / 4, 1e-12);
  EXPECT_NEAR(std::stod(means[2][2]), std::sqrt((squares - sum * sum / 4) / 12), 1e-10);
  EXPECT_EQ(means[2][3], "4");
  EXPECT_THAT(shell(folder, "carom sweep two.toml --repeat 2").err, HasSubstr("run.seed is varied, but has no effect"));
}

TEST(Repeats, ThoseThatFailedAreLeftOutAndNamed) {
  const SweepRow mean = mean_of({{{1, "soft"}}, {{100, "soft"}, "it blew up"}, {{3, "soft"}}});
  EXPECT_EQ(to_string(mean.results), R"([2, "soft"])");
  EXPECT_EQ(*mean.standard_errors[0].number(), 1);
  EXPECT_EQ(mean.sound_runs, 2);
  EXPECT_EQ(mean.error, "repeat 2: it blew up");
}

TEST_F(Variants, ASweepGoesOnFromACheckpoint) {
  ASSERT_EQ(shell(folder, "carom run two.toml --until 0.5 --checkpoint half.ckpt --series s1.csv").status, 0);
  const std::string sweep = "carom sweep half.ckpt --vary contact.restitution=0,0.5 ";
  EXPECT_EQ(shell(folder, sweep + "--set a.velocity.x=2 --until 2 --watch b.speed time").out,
            "contact.restitution,b.speed,time,error\n0,1,2,\n0.5,1.5,2,\n");
  const std::vector<std::pair<std::string, std::string>> mistakes{{"", "later --until"},
                                                                  {"--until 2 --vary run.seed=1,2", "run.from"},
                                                                  {"--until 2 --repeat 2", "run.from"},
                                                                  {"--until 2 --series 's{run}.csv'", "belongs to"}};
  for (const auto& [arguments, message] : mistakes)
    EXPECT_THAT(shell(folder, sweep + arguments).err, HasSubstr(message));
}

TEST_F(Variants, TheConsoleGoesOnFromACheckpointAndResetsToIt) {
  ASSERT_EQ(shell(folder, "carom run two.toml --until 0.5 --checkpoint half.ckpt").status, 0);
  const auto console = [&](const std::string& line) {
    return shell(folder, "echo '" + line + "' | carom console half.ckpt");
  };
  const Outcome outcome = console("time; run 1; b.speed; contact.restitution = 0; reset; time; run 1; b.speed");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "0.5\n1\n0.5\n0.5\n");
  EXPECT_THAT(console("run.seed = 3").err, HasSubstr("run.from"));
}

TEST_F(Variants, ASweepVariesAndWatchesStages) {
  EXPECT_EQ(shell(folder,
                  "carom sweep staged.toml --vary push.set.world.gravity.x=-1,2 --watch stages.coast.momentum.total "
                  "stages.push.probes.far.count a.velocity.x")
                .out,
            "push.set.world.gravity.x,stages.coast.momentum.total.x,stages.coast.momentum.total.y,"
            "stages.push.probes.far.count,a.velocity.x,error\n-1,1,0,0,-1,\n2,1,0,1,5,\n");
  EXPECT_THAT(shell(folder, "carom sweep staged.toml --vary world.drag=1,2").err, HasSubstr("coast.set.world.drag"));
}

TEST_F(Variants, ACheckpointInAStageGoesOnThroughTheRest) {
  ASSERT_EQ(shell(folder, "carom run staged.toml --until 0.5 --checkpoint half.ckpt").status, 0);
  EXPECT_EQ(shell(folder, "carom sweep half.ckpt --vary push.duration=1,3 --watch time a.speed").out,
            "push.duration,time,a.speed,error\n1,2,2,\n3,4,4,\n");
  EXPECT_THAT(shell(folder, "carom sweep half.ckpt --vary coast.set.world.drag=1,2").err, HasSubstr("has begun"));
  EXPECT_EQ(shell(folder,
                  "echo 'run 2; a.speed; reset; time; push.set.world.gravity.x = 2; run 2; a.speed; reset; run 2; "
                  "a.speed' | carom console half.ckpt")
                .out,
            "2.5\n0.5\n4\n4\n");
  for (const std::string source : {"half.ckpt", "staged.toml"}) {
    EXPECT_THAT(
        shell(folder, "carom fit " + source + " --vary push.duration=1:9 --target stages.push.momentum.total.x=5").out,
        HasSubstr("--set push.duration=4\n"));
  }
}

TEST_F(Variants, EachRunWritesItsOwnMeasurements) {
  folder.write("tray.toml", R"(dimensions = 2
run = {duration = 0.5, contacts = "soft"}
world = {min = [0, -1], max = [8, 8], gravity = [0, -10]}
wall = [{points = [[0, 0], [8, 0]]}]
fill = [{count = 20, diameter = 1, min = [0, 0]}]
)");
  const auto files = [](const std::string& name) {
    return " --every 0.5 --walls " + name + "w.pvd --fields " + name + "f.pvd --network " + name + "n.csv --rdf " +
           name + "g.csv";
  };
  table_of("carom sweep tray.toml --vary world.drag=0,1" + files("r{run}"));
  ASSERT_EQ(shell(folder, "carom run tray.toml --set world.drag=1" + files("alone")).status, 0);
  EXPECT_EQ(shell(folder,
                  "set -e; cmp r2n.csv alonen.csv; cmp r2g.csv aloneg.csv; for k in w f; do cat r2${k}_frames/* > a; "
                  "cat alone${k}_frames/* | cmp a -; done")
                .status,
            0);
  EXPECT_EQ(shell(folder, "carom sweep two.toml --vary b.mass=1,2 --walls '{run}.pvd'").status, 2);
}

TEST_F(Variants, NoRunReplacesACheckpointThatAnotherStartsFrom) {
  folder.write("next.toml", "dimensions = 2\nrun.duration = 1\n");
  table_of("carom sweep two.toml --vary b.mass=1,3 --checkpoint '{run}.ckpt'");
  EXPECT_EQ(shell(folder, "carom sweep next.toml --vary run.from=1.ckpt,2.ckpt --watch b.speed").out,
            "run.from,b.speed,error\n1.ckpt,1,\n2.ckpt,0.5,\n");
  EXPECT_THAT(
      shell(folder, "carom sweep next.toml --vary run.from=2.ckpt,1.ckpt --checkpoint '{run}.ckpt' --overwrite").err,
      HasSubstr("would overwrite the checkpoint of run.from"));
}

TEST_F(Variants, AFitFindsTheMassAndRestitutionThatGaveTwoVelocities) {
  // For a mass of 3 and a restitution of 0.6, b leaves at (1 + e) / (1 + m) and a at 1 - m times that.
  Fit fit(load_scene(folder.path("two.toml")),
          {parse_unknown("b.mass=0.5:10:log"), parse_unknown("contact.restitution=0:1")},
          {parse_target("b.velocity.x=0.4"), parse_target("a.velocity.x=-0.2")});
  const FitResult result = fit.run();
  EXPECT_EQ(result.verdict, FitResult::Verdict::met);
  EXPECT_NEAR(result.settings[0].value, 3, 1e-3);
  EXPECT_NEAR(result.settings[1].value, 0.6, 1e-3);
  EXPECT_TRUE(result.settings[0].is_pinned && result.settings[1].is_pinned);
}

TEST_F(Variants, AFitIsTheSameOnAnyThreadsAndListsItsRuns) {
  const std::string fit =
      "carom fit few.toml --vary world.drag=0:1 --target energy.kinetic=4 --table runs.csv --json --threads ";
  const Outcome outcome = shell(folder, fit + "3");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_EQ(outcome.out, shell(folder, fit + "1").out);
  const auto rows = read_csv(folder.path("runs.csv"));
  EXPECT_THAT(rows[0], ElementsAre("world.drag", "run.seed", "energy.kinetic", "error"));
  EXPECT_THAT(outcome.out, HasSubstr("\"runs\": " + std::to_string(rows.size() - 1)));
}

TEST_F(Variants, AFitSaysWhatItCannotDo) {
  const std::string fit = "carom fit two.toml --vary b.mass=1:5 ";
  const Outcome too_fast = shell(folder, fit + "--target b.speed=1.5");
  EXPECT_EQ(too_fast.status, 3);
  EXPECT_THAT(too_fast.out, AllOf(HasSubstr("cannot be met"), HasSubstr("b.mass is at the end of its interval")));
  EXPECT_THAT(shell(folder, fit + "--vary b.diameter=0.5:1 --target b.speed=0.5").out,
              AllOf(HasSubstr("do not pin b.diameter"), Not(HasSubstr("do not pin b.mass"))));
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"--target b.speeed=1", "--target b.speeed"},
      {"--target b.velocity=1", "not one number"},
      {"--target b.speed", "PATH=VALUE"},
      {"--target b.speed=1+-0", "above 0"},
      {"--target b.speed=1 --vary a.mass=2:1", "less than"},
      {"--target b.speed=1 --vary a.mass=1:2:5", "LOW:HIGH"},
      {"--target b.speed=1 --vary contact.restitution=0:2", "--vary contact.restitution"},
      {"--target b.speed=1 --runs 3", "from 9"},
      {"--target b.speed=1 --table two.toml", "overwrite"}};
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = shell(folder, fit + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace carom::test
