#include "support/program.hpp"

namespace carom::test {
namespace {

constexpr std::string_view settling_discs = R"(
dimensions = 2
run = {contacts = "soft", duration = 1}
world = {min = [0, 0], max = [6, 9], gravity = [0, -30]}
contact = {restitution = 0.2, friction = 0.3, stiffness = 1e4}
fill = [{count = 20, diameter = [0.8, 1]}]
probe = [{name = "low", min = [0, 0], max = [6, 2]}]
)";

TEST(MeasurementFiles, TheNetworkHasARowForEachContactWithNamesAsText) {
  Folder folder;
  folder.write("s.toml", R"(
    dimensions = 1
    world = {min = [0], gravity = [-10]}
    contact = {restitution = 0}
    body = [{name = "=low", diameter = 1, mass = 1, position = [0.5]}, {name = "top", diameter = 1, mass = 2, position = [1.5]}])");
  ASSERT_EQ(shell(folder, "carom run s.toml --until 1 --network n.csv").status, 0);
  const auto rows = read_csv(folder.path("n.csv"));
  ASSERT_EQ(rows.size(), 3);
  EXPECT_THAT(rows[0], testing::ElementsAre("a", "b", "kind", "x", "nx", "fx", "normal_force"));
  EXPECT_THAT(rows[1], testing::ElementsAre("'=low", "top", "contact", "1", "1", "20", "20"));
  EXPECT_THAT(rows[2], testing::ElementsAre("'=low", testing::_, "contact", "0", "-1", "-30", "30"));
}

TEST(MeasurementFiles, AResumedRunWritesWhatAnUnbrokenOneDoes) {
  Folder folder;
  folder.write("s.toml", settling_discs);
  const Outcome outcome = shell(folder, R"(set -e
    mkdir whole parts
    files="--network n.vtp --fields f.pvd --cell 1.5 --every 0.25 --rdf g.csv --series s.csv --watch probes.low.entered"
    (cd whole; carom run ../s.toml $files)
    cd parts
    carom run ../s.toml $files --until 0.5 --checkpoint ../half.carom
    if carom resume ../half.carom --until 1 --cell 2; then exit 1; fi
    carom resume ../half.carom --until 1
    diff -r . ../whole
    test -s f_frames/frame_000004.vti)");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("was begun with other cells"));
}

TEST(MeasurementFiles, AreRefusedBeforeAnythingIsTouched) {
  Folder folder;
  folder.write("s.toml", settling_discs);
  for (const auto& [options, message] : {std::pair{"--network s.toml", "would overwrite the scene"},
                                         {"--network a.csv --rdf a.csv", "would overwrite the file of --network"},
                                         {"--fields a.pvd --trajectory a.pvd", "would overwrite"},
                                         {"--network a.xyz", "Name a .csv or .vtp file"},
                                         {"--fields -", "Name a .pvd file"},
                                         {"--fields a.pvd --cell 0", "above 0"},
                                         {"--fields a.pvd --cell 1e-5", "past the limit"},
                                         {"--cell 1", "Add --fields"}}) {
    const Outcome outcome = shell(folder, std::string("carom run s.toml ") + options);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_THAT(folder.names(), testing::ElementsAre("s.toml"));
  }
}

}  // namespace
}  // namespace carom::test
