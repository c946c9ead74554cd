#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace carom::test {
namespace {

using testing::ElementsAre;
using Json = nlohmann::json;

/// It meets the walls at 1.5, 3.5, 5.5, ..., each time with an impulse of 12.
constexpr std::string_view shuttle = R"(dimensions = 1
run = {duration = 4}
world = {min = 0, max = 5}
body = [{name = "cart", width = 1, mass = 3, position = 1.5, velocity = 2}])";

class Program : public testing::Test {
 protected:
  void SetUp() override { folder.write("shuttle.toml", shuttle); }
  Outcome carom(const std::string& arguments) { return shell(folder, "carom " + arguments); }
  Folder folder;
};

TEST_F(Program, TheSummaryHasItsFactsForPeopleAndForPrograms) {
  EXPECT_THAT(carom("run shuttle.toml").out, AllOf(HasSubstr("2 of them with walls"), HasSubstr("The books balance")));
  const Json summary = Json::parse(carom("run shuttle.toml --json --until 2 --set cart.mass=1 --watch cart.speed").out);
  EXPECT_EQ(summary["time"], 2);
  EXPECT_EQ(summary["walls"]["xmax"]["force"], Json::array({2}));
  EXPECT_EQ(summary["energy"]["total"], 2);
  EXPECT_EQ(summary["watched"]["cart.speed"], 2);
  EXPECT_TRUE(summary["step"].is_null());
}

TEST_F(Program, TheEnvironmentCanNarrowTheInstructionSet) {
  const std::string command = "carom run shuttle.toml --json --contacts soft";
  const Outcome refused = shell(folder, "CAROM_SIMD=MMX " + command);
  EXPECT_EQ(refused.status, 2);
  ASSERT_THAT(refused.err, HasSubstr("CAROM_SIMD is MMX"));
  // The message ends with the narrowest on offer.
  const std::size_t last_word = refused.err.rfind(' ') + 1;
  const std::string narrowest = refused.err.substr(last_word, refused.err.rfind('.') - last_word);
  const Json narrow = Json::parse(shell(folder, "CAROM_SIMD=" + narrowest + " " + command).out);
  EXPECT_EQ(narrow["simd"], narrowest);
  EXPECT_EQ(narrow["energy"], Json::parse(shell(folder, command).out)["energy"]);
}

/// The step is about as long as a contact.
constexpr const char* coarse_shuttle =
    " shuttle.toml --set run.contacts=soft --set contact.stiffness=1e4 --set run.step=0.04";

TEST_F(Program, BooksThatDoNotBalanceExitThreeWithTheSummaryAndTheOutputs) {
  const Outcome outcome = carom(std::string("run --final f.csv --checkpoint run.ckpt") + coarse_shuttle);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("do NOT balance"));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("too long"), HasSubstr("do not trust")));
  EXPECT_THAT(folder.names(), ElementsAre("f.csv", "run.ckpt", "shuttle.toml"));

  const Outcome resumed = carom("resume run.ckpt --json");
  EXPECT_EQ(resumed.status, 3);
  EXPECT_EQ(Json::parse(resumed.out)["balanced"], false);

  const Outcome steered = shell(folder, std::string("echo 'run 4; time; reset' | carom console") + coarse_shuttle);
  EXPECT_EQ(steered.status, 3);
  EXPECT_THAT(steered.err, HasSubstr("do not trust"));
}

TEST_F(Program, ARerunThatGoesWrongLeavesEarlierOutputsAndNamesItsOwn) {
  const std::string outputs = " --final f.toml --series s.csv --trajectory t.pvd --every 1e7";
  const std::vector<std::pair<std::string, int>> reruns{
      {std::string("carom run") + coarse_shuttle + outputs, 3},
      {"carom run --contacts soft --set contact.stiffness=1e6 --set run.step=0.05" + outputs, 3},
      {"carom run shuttle.toml --until 1e15" + outputs +
           " &\nfor try in $(seq 1000); do [ -e s.csv.partial ] && break; sleep 0.01; done\nkill -INT $!\nwait $!",
       130}};
  const auto results = [&] { return shell(folder, "cat f.toml s.csv t.pvd t_frames/*.vtp").out; };
  for (const auto& [rerun, status] : reruns) {
    ASSERT_EQ(carom("run shuttle.toml" + outputs).status, 0);
    ASSERT_THAT(folder.names(), ElementsAre("f.toml", "s.csv", "shuttle.toml", "t.pvd", "t_frames"));
    const std::string before = results();
    const Outcome outcome = shell(folder, rerun);
    EXPECT_EQ(outcome.status, status) << rerun;
    EXPECT_EQ(results(), before) << rerun;
    EXPECT_THAT(outcome.err, HasSubstr("s.csv.partial, t.pvd.partial"));
    EXPECT_EQ(read_csv(folder.path("s.csv.partial")).at(1).at(0), "0");
    EXPECT_THAT(read_file(folder.path("t_frames/frame_000000.vtp.partial")), HasSubstr("</VTKFile>"));
  }
}

TEST_F(Program, WhatNoRerunCouldMakeAgainIsReplacedOnlyWhenAskedFor) {
  ASSERT_EQ(shell(folder, R"(set -e
    carom run shuttle.toml --checkpoint saved --final edited.toml --series s.csv
    sed -i 's/mass = 3/mass = 4/' edited.toml; cp shuttle.toml bare; echo 'dimensions = [' > draft.toml)")
                .status,
            0);
  const std::vector<std::pair<std::string, std::string>> risks{{"--final", "shuttle.toml"},
                                                               {"--final", "edited.toml"},
                                                               {"--final", "draft.toml"},
                                                               {"--series", "bare"},
                                                               {"--events", "saved"},
                                                               {"--checkpoint", "saved"},
                                                               {"--checkpoint", "shuttle.toml"},
                                                               {"--checkpoint", "s.csv"}};
  for (const auto& [option, name] : risks) {
    const std::string before = read_file(folder.path(name));
    const std::string command = std::string("run --until 1 ").append(option).append(" ").append(name);
    const Outcome outcome = carom(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(name), HasSubstr("--overwrite")));
    EXPECT_EQ(read_file(folder.path(name)), before);
    EXPECT_EQ(carom(command + " --overwrite").status, 0) << command;
    EXPECT_NE(read_file(folder.path(name)), before);
    folder.write(name, before);
  }
  EXPECT_EQ(carom("run shuttle.toml --final shuttle.toml --overwrite").status, 2);
}

TEST_F(Program, ATableHasStandardOutputToItself) {
  for (const std::string name : {"-", "/dev/stdout", "/dev/fd/1"}) {
    const Outcome outcome = carom("run shuttle.toml --final " + name);
    EXPECT_EQ(outcome.out, "name,x,vx,diameter,mass\ncart,1.5,2,1,3\n");
    EXPECT_THAT(outcome.err, HasSubstr("The books balance"));
    EXPECT_EQ(carom("run shuttle.toml --series - --final " + name).status, 2);
  }
  EXPECT_EQ(Json::parse(carom("run shuttle.toml --json --events -").err)["collisions"], 2);
  EXPECT_EQ(carom("run shuttle.toml --series /dev/null --events /dev/null >/dev/null").err, "");
}

TEST_F(Program, EveryCommandFailsIfItsOutputIsLost) {
  for (const std::string command : {"run", "compare --until 0.1 --stiffness 1e4", "console <<< time", "scenes",
                                    "sweep --vary run.duration=1", "--help", "--version", "--man-page"}) {
    EXPECT_EQ(carom(command + " >/dev/full").status, 3) << command;
  }
}

TEST_F(Program, WritesItsThreeTables) {
  ASSERT_EQ(carom("run shuttle.toml --final f.csv --events e.csv --series s.csv --every 1.9 --watch cart.position "
                  "--watch walls.xmax.force")
                .status,
            0);
  EXPECT_EQ(read_file(folder.path("f.csv")), "name,x,vx,diameter,mass\ncart,1.5,2,1,3\n");
  EXPECT_EQ(read_file(folder.path("e.csv")),
            "time,a,b,impulse,duration,overlap,x\n1.5,cart,xmax,12,0,0,5\n3.5,cart,xmin,12,0,0,0\n");
  const auto rows = read_csv(folder.path("s.csv"));
  ASSERT_EQ(rows.size(), 5);
  EXPECT_EQ(rows[0][10], "cart.position");
  EXPECT_EQ(rows[4][0], "4");
  EXPECT_DOUBLE_EQ(std::stod(rows[2][10]), 3.7);
  EXPECT_DOUBLE_EQ(std::stod(rows[2][11]), 12 / 1.9);
  EXPECT_EQ(rows[3][11], "0");
}

TEST_F(Program, NamesStayTextInCsv) {
  ASSERT_EQ(carom(R"(run shuttle.toml --set 'cart.name==SUM(1,"2")' --final f.csv)").status, 0);
  EXPECT_THAT(read_file(folder.path("f.csv")), HasSubstr("\n\"'=SUM(1,\"\"2\"\")\",1.5,"));
}

TEST_F(Program, BadInputExitsTwoAndTouchesNoFile) {
  folder.write("f.csv", "precious");
  const std::vector<std::pair<std::string, std::string>> faults{
      {"shuttle.toml --set cart.mass=0", "--set cart.mass=0: mass"},
      {"shuttle.toml --set cart.mass", "PATH=VALUE"},
      {"shuttle.toml --set cart.position=9", "cart is on the wrong side"},
      {"shuttle.toml --watch energy.kinetik", "Did you mean energy.kinetic?"},
      {"shuttle.toml --until -1", "--until"},
      {"shuttle.toml --until nan", "--until"},
      {"shuttle.toml --contacts firm", "\"soft\""},
      {"shuttle.toml --threads 0", "--threads"},
      {"shuttle.toml --every 1", "--series"},
      {"shuttle.toml --series s.csv --every 0", "--every"},
      {"shuttle.toml --series nowhere/s.csv", "cannot write nowhere/s.csv"},
      {"shuttle.toml --events ./f.csv", "would overwrite"},
      {"shuttle.toml --events shuttle.toml", "would overwrite the scene"},
      {"shuttle.toml --frobnicate", "--frobnicate"},
      {"missing.toml", "no such file"},
      {"molecul", "Did you mean molecule?"},
      {"/dev/zero", "16 MiB"},
      {"f.csv", "[[import]] with file = \"f.csv\""},
  };
  for (const auto& [arguments, words] : faults) {
    const Outcome outcome = carom("run --final f.csv " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_EQ(read_file(folder.path("f.csv")), "precious");
  EXPECT_THAT(folder.names(), ElementsAre("f.csv", "shuttle.toml"));
}

TEST_F(Program, AFailedRunExitsThreeAndKeepsItsHistory) {
  const Outcome outcome =
      carom("run --contacts soft --set contact.stiffness=1e6 --set run.step=0.05 --series s.csv --final f.csv");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(folder.names(), ElementsAre("s.csv", "shuttle.toml"));
  EXPECT_EQ(carom("run shuttle.toml --final /dev/full").status, 3);
}

TEST_F(Program, AnInterruptLeavesCompleteOutputs) {
  // The signal is sent once the run has opened its files.
  const Outcome outcome = shell(folder, R"(
carom run shuttle.toml --until 1e15 --json --final f.csv --events e.csv --series s.csv --every 1e7 &
for try in $(seq 1000); do compgen -G 's.csv.*' >/dev/null && break; sleep 0.01; done
kill -INT $!
wait $!)");
  ASSERT_EQ(outcome.status, 130);
  const Json summary = Json::parse(outcome.out);
  EXPECT_THAT(folder.names(), ElementsAre("e.csv", "f.csv", "s.csv", "shuttle.toml"));
  EXPECT_EQ(read_csv(folder.path("e.csv")).size() - 1, summary["collisions"]);
  EXPECT_EQ(std::stod(read_csv(folder.path("s.csv")).back()[0]), summary["time"]);
}

TEST_F(Program, APrintedSceneRunsLikeTheBuiltInOne) {
  EXPECT_THAT(carom("scenes").out, HasSubstr("newtons-cradle"));
  ASSERT_EQ(
      shell(folder, "carom scenes molecule > m.toml; carom run m.toml --final a.csv; carom run molecule --final b.csv")
          .status,
      0);
  EXPECT_EQ(read_file(folder.path("a.csv")), read_file(folder.path("b.csv")));
}

TEST_F(Program, CompareListsEachStiffnessAndThenHard) {
  // pi sqrt(3 / 300) = 0.314
  EXPECT_THAT(carom("compare shuttle.toml --stiffness 300,3e4").out,
              testing::ContainsRegex("300 +0.314 .*\n +3e.04 +0.0314 .*\n +hard"));
}

TEST_F(Program, CompareFailsIfOneOfItsRunsDoesButGoesOn) {
  const Outcome outcome = carom("compare shuttle.toml --stiffness 1e50,300");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("300 +0.314 .*\n +hard"));
}

TEST_F(Program, HelpAndVersionGoToStandardOutput) {
  EXPECT_THAT(carom("--version").out, testing::MatchesRegex("carom [0-9.]+\n"));
  EXPECT_THAT(carom("run --help").out, HasSubstr("--set PATH=VALUE"));
}

}  // namespace
}  // namespace carom::test
