#include "support/support.hpp"

// What is refused of walls and pairs, and what needs soft contacts.

namespace carom::test {
namespace {

const std::string disc = "dimensions = 2\n[[body]]\nname = \"puck\"\ndiameter = 1\nposition = [1, 1]\n";
const std::string one_sphere = "dimensions = 3\n[[body]]\nname = \"ball\"\ndiameter = 1\nposition = [1, 1, 1]\n";
const std::string block = "dimensions = 1\n[[body]]\nname = \"block\"\nwidth = 1\nposition = 1\n";
const std::string plane = "[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\n";

struct Refused {
  std::string text;
  std::vector<std::string> words;
};

void expect_refused(const std::vector<Refused>& faults) {
  for (const Refused& fault : faults) {
    const std::string message = refusal_of(fault.text);
    for (const std::string& word : fault.words) EXPECT_THAT(message, HasSubstr(word)) << fault.text;
  }
}

TEST(WallKeys, EachFaultIsRefusedWithItsLine) {
  const std::string ring = "[world]\nmin = [0, 0]\nmax = [4, 4]\nboundary = \"periodic\"\n";
  expect_refused({
      {disc + "[[wall]]\nuntil = 1", {":6:", "no shape"}},
      {disc + plane + "radius = 3", {":9:", "two shapes"}},
      {disc + plane + "material = \"ice\"", {":9:", "material.ice"}},
      {disc + plane + "until = -1", {":9:", "until"}},
      {disc + plane + "scale = 2", {":9:", "mesh"}},
      {disc + "[[wall]]\nradius = 3", {":6:", "center"}},
      {disc + "[[wall]]\ncenter = [1, 1]\nradius = 0", {":8:", "radius"}},
      {disc + "[[wall]]\ncenter = [1, 1]\nradius = 0.5", {":5:", "puck", "no room"}},
      {disc + "[[wall]]\ncenter = [9, 9]\nradius = 2", {":5:", "puck", "wrong side"}},
      {disc + "[[wall]]\npoints = [[0, 0]]", {":7:", "points"}},
      {disc + "[[wall]]\npoints = [[0, 0], [0, 0]]", {":7:", "all the same"}},
      {disc + "[[wall]]\npoints = [[0, 0.75], [2, 0.75]]", {":5:", "0.25 into", "soft"}},
      {disc + ring + "[[wall]]\ncenter = [1, 1]\nradius = 2", {":10:", "periodic x"}},
      {one_sphere + "[[wall]]\ncenter = [0, 0, 0]\nradius = 3", {":6:", "axis"}},
      {one_sphere + "[[wall]]\npoints = [[0, 0, 0], [1, 0, 0]]", {":7:", "in 2D"}},
      {block + "[[wall]]\ncenter = 0\nradius = 3", {":6:", "track"}},
  });
}

TEST(WallKeys, APaddleMayTurnWhereverItsCornersClearThePeriodicSides) {
  const auto paddle = [](const std::string& corner) {
    return R"(dimensions = 3
run = {contacts = "soft"}
world = {min = [0, 0, 0], max = [10, 10, 30], boundary = ["periodic", "periodic", "wall"]}
body = [{position = [1, 1, 1], diameter = 1}]
[[wall]]
rotate = {center = [5, 5, 0], axis = [0, 0, 1], rate = 1}
triangles = [[[5, 5, 5], [5, 5, 25], )" +
           corner + "]]";
  };
  EXPECT_NO_THROW(Simulation(scene_of(paddle("[9.4, 5, 25]"))));
  expect_refused({{paddle("[8.3, 8.3, 25]"), {"periodic x"}}});  // 4.67 from the axis, and a radius more
}

TEST(PairKeys, EachFaultIsRefusedWithItsLine) {
  const std::string pair = "[[pair]]\nbetween = [\"default\", \"wall\"]\n";
  expect_refused({
      {disc + "[[pair]]\nfriction = 1", {":6:", "between"}},
      {disc + "[[pair]]\nbetween = [\"default\"]", {":7:", "between"}},
      {disc + "[[pair]]\nbetween = [\"default\", \"glas\"]\n[material.glass]", {":7:", "Did you mean glass?"}},
      {disc + pair + "friction = -1", {":8:", "friction"}},
      {disc + pair + "tangential_restitution = 2", {":8:", "from 0 to 1"}},
      {disc + pair + "slack = 0.1", {":8:", "slack", "[contact]"}},
      {disc + pair + "[[pair]]\nbetween = [\"wall\", \"default\"]", {":9:", "already"}},
  });
}

TEST(PairKeys, AtMost250MaterialsMayHavePairs) {
  Scene scene = scene_of(disc, {"puck.material=default"});
  const auto add_material = [&] {
    const std::string name = "m" + std::to_string(scene.materials.size());
    scene.materials.push_back({.name = name});
    scene.pairs.push_back({.between = {name, name}, .restitution = 0.5});
  };
  while (scene.materials.size() < 250) add_material();
  EXPECT_EQ(refusal([&] { run(scene, 0); }), "accepted");
  add_material();
  EXPECT_THAT(refusal([&] { run(scene, 0); }), HasSubstr("at most 250"));
}

TEST(SoftOnlyKeys, AreRefusedUnderHardContactsAtTheirLine) {
  const std::string remedy = "run.contacts = \"soft\"";
  expect_refused({
      {one_sphere + "[[wall]]\nmesh = \"bowl.stl\"", {":7:", "mesh", remedy}},
      {disc + "[[sink]]\nmin = [5, 5]\nmax = [6, 6]", {":6:", "sink", remedy}},
      {disc + "[[fill]]\ncount = 2\ndiameter = 1\nmin = [3, 3]\nmax = [9, 9]\nrate = 1", {":11:", "rate", remedy}},
  });
}

}  // namespace
}  // namespace carom::test
