#include "support/support.hpp"

namespace carom::test {
namespace {

const std::string puck = R"(dimensions = 2
[[body]]
name = "puck"
diameter = 1
position = [1, 1]
)";

struct Fault {
  std::string text;
  std::vector<std::string> words;
};

TEST(Scene, EachFaultIsRefusedWithItsLineKeyAndRemedy) {
  const std::string box = "[world]\nmin = [0, 0]\nmax = [4, 4]\n";
  const std::vector<Fault> faults{
      {puck + "mass = -1", {"test.toml:6:", "mass", "above 0"}},
      {puck + "mass = nan", {":6:", "mass"}},
      {puck + "mass = 1e300", {":6:", "units"}},
      {puck + "mass = \"2\"", {":6:", "number"}},
      {puck + "velocity = [1, 2, 3]", {":6:", "velocity", "2 numbers"}},
      {puck + "velocity = [1, inf]", {":6:", "velocity"}},
      {puck + "velocty = [1, 2]", {":6:", "velocty", "Did you mean velocity?"}},
      {puck + "restitution = 1", {":6:", "belongs in [contact]"}},
      {puck + "radius = 1", {":6:", "radius", "line 4"}},
      {puck + "Name = \"again\"", {":6:", "line 3"}},
      {puck + "material = \"glas\"\n[material.glass]", {":6:", "Did you mean glass?"}},
      {puck + "shape = \"block\"", {":6:", "track"}},
      {puck + "color = \"<b>\"", {":6:", "colour"}},
      {puck + "fixed = true\nvelocity = [1, 0]", {":7:", "fixed"}},
      {puck + "mass = 0,5", {":6:", "TOML", "0.5"}},
      {puck + "[[body]]\ndiameter = 1", {":6:", "position"}},
      {puck + "[[wall]]\nname = \"puck\"\npoint = [0, 0]\nnormal = [1, 0]", {":7:", "puck", "in use"}},
      {puck + "[[wall]]\npoint = [0, 0]\nnormal = [0, 0]", {":8:", "normal"}},
      {puck + "[[wall]]\npoint = [0, 0]\nnormal = [-1, 0]", {":5:", "puck", "wrong side", "wall1"}},
      {puck + "[[spring]]\nfrom = \"pluck\"\nto = [0, 0]\nstiffness = 1\nlength = 1", {":7:", "Did you mean puck?"}},
      {puck + "[[body]]\ndiameter = 1\nposition = [1.5, 1]", {":8:", "puck and body1 overlap", "soft"}},
      {puck + "[[body]]\ndiameter = 1\nposition = [1, 1]\n[run]\ncontacts = \"soft\"", {":8:", "same centre"}},
      {puck + "[contact]\nslack = 1", {":7:", "slack"}},
      {puck + "[contact]\nrestitution = 1.5", {":7:", "from 0 to 1"}},
      {puck + "[world]\nboundary = \"periodic\"", {":7:", "min and a max"}},
      {puck + "[world]\nmin = [0, 0]\nmax = [4, -4]", {":8:", "above min"}},
      {puck + "[world]\nmin = [0.8, 0]", {":5:", "xmin", "soft"}},
      {puck + box + "boundary = \"periodic\"\nattraction = 1", {":10:", "attraction"}},
      {puck + box + "boundary = \"periodic\"\n[[body]]\ndiameter = 3\nposition = [3, 3]", {":8:", "two largest"}},
      {puck + box + "boundary = \"periodic\"\n[[wall]]\npoint = [0, 0]\nnormal = [1, 0]", {":12:", "periodic x"}},
      {puck + box + "[[fill]]\ncount = 100\ndiameter = 1", {":10:", "does not fit"}},
      {puck + box + "[[fill]]\ncount = 1e12\ndiameter = 1e-9", {":10:", "count", "1e+08"}},
      {puck + box + "[[fill]]\ncount = 9e7\ndiameter = 1e-9", {":10:", "count", "GB"}},
      {puck + "[[fill]]\ncount = 1\ndiameter = 1", {":6:", "bounds"}},
      {puck + "[[run]]", {":6:", "[run]"}},
      {"dimensions = 2\n[body]\ndiameter = 1", {":2:", "[[body]]"}},
      {"[run]\nduration = 1", {"dimensions is missing"}},
      {"dimensions = 4", {":1:", "1, 2 or 3"}},
      {"warp = 1\nformat = 2", {":2:", "format", "newer"}},
      {"dimensions = 1\nx = " + std::string(100'000, '['), {":2:", "nested"}},
      {std::string((16U << 20U) + 1, '#'), {"16 MiB"}},
  };
  for (const Fault& fault : faults) {
    const std::string message = refusal_of(fault.text);
    for (const std::string& word : fault.words) EXPECT_THAT(message, HasSubstr(word)) << fault.text.substr(0, 300);
  }
}

TEST(Scene, DeepDottedKeysAreRefusedButDotsInTextAreNot) {
  std::string key = "a";
  for (int i = 0; i < 100'000; ++i) key += ".'a'";
  EXPECT_THAT(refusal_of(key + " = 1"), HasSubstr("nested"));
  const std::string noise = std::string(50, '.') + std::string(50, '[');
  EXPECT_EQ(refusal_of("dimensions = 1 # " + noise + "\ntitle = \"\\\"" + noise + "\"\nabout = '''\n" + noise + "'''"),
            "accepted");
}

TEST(Scene, WhatATableOrALawStillNeedsIsNamed) {
  EXPECT_THAT(refusal_of(puck + "[[sink]]"), HasSubstr("needs the key min"));
  EXPECT_THAT(refusal_of(puck + "[contact]\nlaw = \"hertz\"", {"run.contacts=soft"}), HasSubstr("youngs_modulus"));
}

TEST(Scene, ReadsFilesAsEditorsSaveThem) {
  std::string utf16 = "\xFF\xFE";
  for (const char16_t unit : std::u16string_view(u"dimensions = 1\r\ntitle = \"é€😀\"\r\n")) {
    utf16 += {static_cast<char>(unit & 0xFFU), static_cast<char>(unit >> 8U)};
  }
  Folder folder;
  const auto title_in = [&](const std::string& bytes) { return load_scene(folder.write("saved.toml", bytes)).title; };
  EXPECT_EQ(title_in(utf16), "é€😀");
  EXPECT_EQ(title_in("\xEF\xBB\xBF" + std::string("dimensions = 1\r\ntitle = \"é€\"")), "é€");
  EXPECT_EQ(title_in("dimensions = 1\rtitle = \"\xE9 \x80\x81\"\r"), "é €?");
  EXPECT_EQ(title_in("dimensions = 1\ntitle = \"\xC3\xA9\" # caf\xE9"), "Ã©");
  EXPECT_EQ(parse_scene("DIMENSIONS = 1.0\n[Run]\nContacts = \"SOFT\"").run.contacts, Contacts::soft);
}

TEST(Scene, OneBuiltInCodeIsCheckedLikeAFile) {
  Scene scene;
  scene.dimensions = 1;
  scene.bodies.push_back({.diameter = 1, .mass = -2});
  EXPECT_THAT(refusal([&] { run(scene, 0); }), HasSubstr("body 1: mass = -2"));
  scene.bodies[0] = {.velocity = {1, 1}, .diameter = 1};
  EXPECT_THAT(refusal([&] { run(scene, 0); }), HasSubstr("velocity"));
}

TEST(Scene, MassIsDensityTimesSize) {
  EXPECT_DOUBLE_EQ(run(scene_of(puck, {"material.default.density=3"}), 0).body(0).mass, 3 * pi / 4);
  EXPECT_DOUBLE_EQ(run(scene_of(puck, {"puck.shape=sphere", "puck.radius=1"}), 0).body(0).mass, 4 * pi / 3);
  EXPECT_DOUBLE_EQ(run(scene_of(puck, {"puck.mass=2", "puck.spin=4"}), 0).summary().energy.rotational, 2);
}

TEST(Paths, SetAndGetReachEveryKindOfTable) {
  Scene scene = scene_of(puck + "[material.Glass]\n[[wall]]\npoint = [0, 0]\nnormal = [1, 0]\n[[fill]]\ndiameter = 1");
  for (const char* path : {"World.Drag", "puck.MASS", "puck.position.y", "wall1.point.x", "material.Glass.density",
                           "material.default.density", "fill1.count", "run.step", "world.max.x"}) {
    scene.set(path, parse_value("6/2"));
    EXPECT_EQ(to_string(scene.get(path)), "3") << path;
  }
  EXPECT_EQ(to_string(scene.get("world.max")), "[3, inf]");
  scene.set("world.boundary", parse_value("[open, \"Periodic\"]"));
  EXPECT_EQ(to_string(scene.get("world.boundary")), R"(["open", "periodic"])");
}

TEST(Paths, ARefusedValueChangesNothing) {
  Scene scene = scene_of(puck);
  EXPECT_THAT(refusal([&] { scene.set("puck.position", parse_value("[5, x]")); }), HasSubstr("position"));
  EXPECT_THAT(refusal([&] { scene.set("puck.position.z", 5); }), HasSubstr("no z component"));
  EXPECT_THAT(refusal([&] { scene.set("Puck.mass", 5); }), HasSubstr("Did you mean puck?"));
  EXPECT_THAT(refusal([&] { scene.set("dimensions", 3); }), HasSubstr("cannot be set"));
  EXPECT_EQ(scene.bodies[0].position, (Vec{1, 1}));
}

TEST(Paths, ANameMayHoldDotsOrBeATablesName) {
  Scene scene =
      scene_of(puck, {"puck.name=world", "world.mass=4", "world.drag=2", "world.name=a.x", "a.x.velocity.x=7"});
  EXPECT_EQ(scene.bodies[0].mass, 4);
  EXPECT_EQ(scene.world.drag, 2);
  EXPECT_EQ(number(run(scene, 0), "a.x.momentum.x"), 28);
}

TEST(Names, UnnamedBodiesAreNumberedAroundThoseInUse) {
  const Simulation simulation = run(scene_of(R"(dimensions = 1
body = [{name = "body3", width = 1, position = -9}, {width = 1, position = -7}, {name = "x", width = 1, position = -5}]
fill = [{count = 3, diameter = 1, min = 0, max = 30, pattern = "lattice"}])"),
                                    0);
  std::string names;
  for (std::size_t i = 0; i < 6; ++i) names += simulation.body_name(i) + ' ';
  EXPECT_EQ(names, "body3 body1 x body2 body4 body5 ");
  EXPECT_NEAR(number(simulation, "body4.position.x"), 15, 1e-12);
  EXPECT_THAT(refusal([&] { (void)simulation.get("body6.mass"); }), HasSubstr("body6"));
}

TEST(BuiltInScenes, EachRunsCleanlyUnderBothModels) {
  for (const BuiltInScene& built_in : built_in_scenes()) {
    Scene scene = parse_scene(built_in.text);
    const double duration = scene.stages.empty() ? scene.run.duration.value_or(0) : scene.stages[0].duration;
    EXPECT_FALSE(scene.about.empty());
    EXPECT_GT(duration, 0);
    // Hard contacts refuse its meshes, pouring, clumps, bonds or pressed box.
    const bool is_machine = scene.run.contacts == Contacts::soft &&
                            (!scene.walls.empty() || !scene.shapes.empty() || scene.world.pressure != Vec{});
    for (const Contacts contacts : {Contacts::hard, Contacts::soft}) {
      if (is_machine && contacts == Contacts::hard) continue;
      scene.run.contacts = contacts;
      const Summary summary = run(scene, duration / 20).summary();
      EXPECT_TRUE(summary.balanced) << built_in.name;
    }
  }
}

TEST(Scene, WhatPastingDoesToTextIsNamed) {
  EXPECT_THAT(refusal_of("```toml\ndimensions = 1\n```"), HasSubstr("code fence"));
  EXPECT_THAT(refusal_of("dimensions\u00A0= 1"), HasSubstr("no-break space"));
  EXPECT_THAT(refusal_of("dimensions = 1\ntitle = “Blocks”"), HasSubstr("curly quotes"));
  EXPECT_THAT(refusal_of("dimensions = 1\n[world]\ngravity = −1"), HasSubstr("minus sign"));
  EXPECT_THAT(refusal_of("dimensions = 1\n[[import]]\nfile = \"C:\\grains.csv\""), HasSubstr("backslash"));
}

}  // namespace
}  // namespace carom::test
