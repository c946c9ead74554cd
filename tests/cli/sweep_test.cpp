#include "carom/sweep.hpp"

#include "cli/parallel/sweep_pool.hpp"
#include "support/program.hpp"

namespace carom::test {
namespace {

using testing::ElementsAre;

// A ball of mass 1 and speed 1 meets one that rests.
constexpr std::string_view ball_and_target = R"(dimensions = 2
run.duration = 3
body = [{name = "a", position = [0, 0], velocity = [1, 0], diameter = 1, mass = 1},
        {name = "b", position = [2, 0], diameter = 1, mass = 1}]
)";

class SweepCommand : public testing::Test {
 protected:
  SweepCommand() { folder.write("two.toml", ball_and_target); }
  Outcome sweep(const std::string& arguments) { return shell(folder, "carom sweep two.toml " + arguments); }
  std::vector<std::vector<std::string>> table(const std::string& text) { return read_csv(folder.write("t.csv", text)); }

  Folder folder;
};

std::string values_of(const std::string& typed) { return to_string(parse_variation(typed).values); }

TEST(Variation, IsLinearLogarithmicOrListed) {
  EXPECT_EQ(values_of("a.mass=0.1:0.5:5"), "[0.1, 0.2, 0.3, 0.4, 0.5]");
  EXPECT_EQ(values_of("a.mass=0.2:-0.1:4"), "[0.2, 0.1, 0, -0.1]");
  EXPECT_EQ(*parse_variation("a.mass=0:1:4").values[1].number(), 1.0 / 3);
  EXPECT_EQ(values_of("a.mass=1e-3:10:5:log"), "[0.001, 0.01, 0.1, 1, 10]");
  EXPECT_EQ(values_of("fill1.count=10:100:3:log"), "[10, 32, 100]");
  EXPECT_EQ(values_of("a.mass = 1/2, 2:3:2"), "[0.5, 2, 3]");
  EXPECT_EQ(values_of(R"(title=hard,"a: b, c",[0,-1])"), R"(["hard", "a: b, c", [0, -1]])");
}

TEST_F(SweepCommand, GivesEachCombinationInOrderOnAnyNumberOfThreads) {
  const std::string arguments = "--vary b.mass=1:4:4 --vary contact.restitution=1,0.5 --watch b.velocity collisions";
  const Outcome outcome = sweep(arguments + " --threads 3");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, sweep(arguments + " --threads 1").out);
  const auto rows = table(outcome.out);
  ASSERT_EQ(rows.size(), 9);
  EXPECT_THAT(rows[0],
              ElementsAre("b.mass", "contact.restitution", "b.velocity.x", "b.velocity.y", "collisions", "error"));
  std::size_t row = 1;
  for (const double mass : {1, 2, 3, 4}) {
    for (const double restitution : {1.0, 0.5}) {
      EXPECT_EQ(std::stod(rows[row][0]), mass);
      EXPECT_EQ(std::stod(rows[row][1]), restitution);
      EXPECT_NEAR(std::stod(rows[row++][2]), (1 + restitution) / (1 + mass), 1e-14);
    }
  }
}

TEST_F(SweepCommand, TakesWordsVectorsAndTheOptionsOfRun) {
  EXPECT_EQ(sweep("--vary run.contacts=hard,soft --vary 'a.velocity=[-1,0]' --until 2 --set b.mass=7 "
                  "--watch contacts --watch time --watch b.mass")
                .out,
            "run.contacts,a.velocity,contacts,time,b.mass,error\n"
            "hard,\"[-1, 0]\",hard,2,7,\nsoft,\"[-1, 0]\",soft,2,7,\n");
  EXPECT_EQ(sweep("--vary a.position.x=-9 --contacts soft --watch contacts").out,
            "a.position.x,contacts,error\n-9,soft,\n");
  EXPECT_EQ(sweep("--vary a.position.x=-9 --watch a.position.x").out,
            "a.position.x,final.a.position.x,error\n-9,-6,\n");
}

TEST_F(SweepCommand, SaysWhyAnAverageIsMissing) {
  const Outcome outcome = shell(folder, "carom sweep gas --vary run.warmup=0,5 --until 0.1 --watch pressure");
  EXPECT_THAT(outcome.err, HasSubstr("row 2: there are no averages until run.warmup = 5"));
}

TEST_F(SweepCommand, TheSceneMayComeLast) {
  EXPECT_EQ(shell(folder, "carom sweep --vary a.mass=2 --watch time two.toml").out, "a.mass,time,error\n2,3,\n");
  EXPECT_EQ(shell(folder, "carom sweep --watch collisions --vary big.mass=100 pi").out,
            "big.mass,collisions,error\n100,31,\n");
}

TEST_F(SweepCommand, AFailedRunKeepsItsRowAndTheRest) {
  const Outcome outcome = sweep("--vary b.position.x=0.5,2,far,3 --watch b.velocity.x");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("\n0.5,,[^\n]*overlap[^\n]*\n2,1,\nfar,,[^\n]+\n3,1,\n$"));
  EXPECT_THAT(outcome.err, HasSubstr("2 of 4 runs failed"));
}

TEST_F(SweepCommand, BooksThatDoNotBalanceMarkTheirRowAndCostNoEarlierPlot) {
  folder.write("p.svg", "earlier");
  const Outcome outcome = shell(folder,
                                "carom sweep --contacts soft --set contact.stiffness=1e4 --vary run.step=1e-4,1e-2 "
                                "--until 10 --watch time --plot p.svg");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, testing::ContainsRegex(",10,\n0.01,10,[^\n]*do not trust[^\n]*\n$"));
  EXPECT_THAT(outcome.err, HasSubstr("p.svg.partial"));
  EXPECT_EQ(read_file(folder.path("p.svg")), "earlier");
}

TEST_F(SweepCommand, MistakesAreRefusedBeforeAnythingRuns) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "--vary is required"},
      {"--vary b.mas=1:2:1000000", "mass"},
      {"--vary b.mass=1,2 --watch b.speeed", "--watch b.speeed"},
      {"--vary b.mass=-1,-2", "--vary b.mass"},
      {"--vary b.mass", "FROM:TO:COUNT"},
      {"--vary b.mass=1,,2", "missing"},
      {"--vary b.mass=1:2:0.1", "how many"},
      {"--vary b.mass=0:2:3:log", "cross 0"},
      {"--vary b.mass=1:2:2000 --vary a.mass=1:2:2000", "limit of 1000000"},
      {"--vary b.mass=1 --vary b.mass=2", "twice"},
      {"--vary b.width=0.5 --vary b.Diameter=0.2", "twice"},
      {"--vary RUN.contacts=hard,soft --contacts soft", "disagree"},
      {"--vary run.duration=1,2 --until 3", "--until"},
      {"--vary run.contacts=hard,soft --plot p.svg", "numbers"},
      {"--vary b.mass=1,2 --plot two.toml", "overwrite"},
      {"--vary b.mass=1,2 --plot -", "standard output"},
      {"--vary b.mass=1,2 --plot nowhere/p.svg", "nowhere"}};
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = sweep(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_THAT(outcome.out, IsEmpty());
  }
  EXPECT_THAT(folder.names(), ElementsAre("two.toml"));
}

TEST_F(SweepCommand, RowsComeAsTheyFinishAndOutlastAnInterrupt) {
  // The second run would take years. The signal is sent once the first row is out.
  const Outcome outcome = shell(folder, R"(
carom sweep --vary run.duration=1,1e15 --watch time --plot p.svg > rows.csv &
for try in $(seq 2000); do grep -qs '^1,' rows.csv && break; sleep 0.01; done
cat rows.csv
kill -INT $!
wait $!)");
  EXPECT_EQ(outcome.status, 130);
  EXPECT_EQ(outcome.out, "run.duration,time,error\n1,1,\n");
  EXPECT_EQ(read_file(folder.path("rows.csv")), outcome.out);
  EXPECT_THAT(folder.names(), ElementsAre("p.svg", "rows.csv", "two.toml"));
}

TEST_F(SweepCommand, ThePlotHasALineForEachOtherValue) {
  ASSERT_EQ(sweep("--vary run.contacts=hard,soft --vary b.mass=1:100:3:log --watch b.speed --plot p.svg").status, 0);
  EXPECT_THAT(read_file(folder.path("p.svg")),
              AllOf(HasSubstr(">run.contacts = hard<"), HasSubstr(">run.contacts = soft<"), HasSubstr(">b.mass<"),
                    HasSubstr(">b.speed<")));
}

TEST_F(SweepCommand, AVariedImportIsReadAgain) {
  folder.write("one.csv", "x,y,diameter\n0,0,1\n");
  folder.write("two.csv", "x,y,diameter\n0,0,1\n5,0,1\n");
  folder.write("two.toml", "dimensions = 2\n[[import]]\nfile = \"one.csv\"\n");
  EXPECT_EQ(
      sweep("--vary import1.file=two.csv,one.csv --vary import1.scale=3 --until 0 --watch bodies body1.diameter").out,
      "import1.file,import1.scale,bodies,body1.diameter,error\ntwo.csv,3,2,3,\none.csv,3,1,3,\n");
}

TEST(SweepPool, RunsGoSideBySideOnlyIfThereIsMemoryForBoth) {
  // The first run would take years, so the second can end only beside it.
  const Sweep runs(load_scene("colliding-blocks"), {parse_variation("run.duration=1e15,0")}, {"time"});
  const auto second_ends = [&](double room, int waits) {
    cli::SweepPool pool(runs, {.threads = 2, .memory = room * runs.memory_for(0)});
    while (waits-- > 0) {
      if (pool.collect().contains(1)) return true;
    }
    return false;
  };
  EXPECT_TRUE(second_ends(2, 2000));
  EXPECT_FALSE(second_ends(1.9, 4));
}

}  // namespace
}  // namespace carom::test
