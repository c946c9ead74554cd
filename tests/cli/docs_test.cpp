#include <sstream>

#include "support/program.hpp"

namespace carom::test {
namespace {

constexpr const char* silo = CAROM_SOURCE_DIR "/examples/silo/silo.toml";

/// The fenced blocks of one language in the README and the docs.
std::vector<std::string> examples_in(const std::string& language) {
  std::vector<std::filesystem::path> pages{CAROM_SOURCE_DIR "/README.md"};
  for (const char* folder : {CAROM_SOURCE_DIR "/docs", CAROM_SOURCE_DIR "/docs/engineering"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) pages.push_back(entry);
  }
  std::vector<std::string> examples;
  for (const auto& page : pages) {
    std::istringstream lines(page.extension() == ".md" ? read_file(page) : "");
    bool inside = false;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("```")) {
        inside = line == "```" + language;
        if (inside) examples.emplace_back();
      } else if (inside) {
        examples.back() += line + '\n';
      }
    }
  }
  return examples;
}

TEST(Docs, EverySceneRuns) {
  const std::vector<std::string> examples = examples_in("toml");
  ASSERT_FALSE(examples.empty());
  for (const std::string& example : examples) {
    if (example == read_file(silo)) continue;
    EXPECT_TRUE(run(parse_scene(example), 1).summary().balanced) << example;
  }
}

TEST(Docs, TheTutorialShowsItsSceneWhichHoldsItsGrainsAndThenDrains) {
  EXPECT_THAT(examples_in("toml"), testing::Contains(read_file(silo)));
  // A few large grains stand in for its many small ones.
  Simulation simulation(
      load_scene(silo, {"fill1.count=40", "fill1.diameter=0.02", "fill1.rate=400", "gate.until=0.5", "run.step=5e-5"}));
  simulation.advance_to(0.5);
  EXPECT_EQ(simulation.summary().bodies, 40);
  simulation.advance_to(1.2);
  EXPECT_EQ(simulation.summary().removed, 40);
  EXPECT_TRUE(balances(simulation, 0.01));
}

TEST(Docs, EveryCommandRuns) {
  const std::vector<std::string> examples = examples_in("sh");
  ASSERT_FALSE(examples.empty());
  for (const std::string& example : examples) {
    const Outcome outcome = shell(Folder(), "set -e\n" + example);
    EXPECT_EQ(outcome.status, 0) << example << outcome.err;
  }
}

TEST(Docs, TheKeyReferenceIsCurrent) {
  EXPECT_EQ(read_file(CAROM_SOURCE_DIR "/docs/scene-keys.md"), scene_reference())
      << "Run: build/carom scenes --keys > docs/scene-keys.md";
}

}  // namespace
}  // namespace carom::test
