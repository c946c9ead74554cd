#include "math/elementary.hpp"
#include "support/imports.hpp"

// The keys of clumps, cohesion and bonds.

namespace carom::test {
namespace {

constexpr const char* two_grains = R"(dimensions = 3
run.contacts = "soft"
body = [{name = "a", position = [0, 0, 0], diameter = 1}, {name = "b", position = [1, 0, 0], diameter = 1}]
)";
constexpr const char* dimer_table = "[shape.it]\nspheres = [[0, 0, 0, 0.5], [1, 0, 0, 0.5]]\n";

std::string grains_refusal(const std::string& more, const std::vector<std::string>& settings = {}) {
  return refusal_of(two_grains + more, settings);
}

TEST(GrainKeys, RefuseABadClumpByName) {
  const std::string it = "[shape.it]\n";
  const std::string one = it + "spheres = [[0, 0, 0, 1]]\n";
  for (const auto& [keys, fault] : std::vector<std::pair<std::string, std::string>>{
           {it, "needs just one of spheres"},
           {one + "mesh = 'a.stl'", "needs just one of spheres"},
           {it + "spheres = [[0, 0, 1]]", "[x, y, z, radius]"},
           {it + "spheres = [[0, 0, 0, -1]]", "a radius above 0"},
           {it + "spheres = [[0, 0, 0, 1], [1, 0, 0, 1e-9]]", "a millionth"},
           {it + "spheres = [" + repeated("[0, 0, 0, 1],", 1001) + "]", "1001 spheres, and the limit is 1000"},
           {one + "scale = 2", "scale is for a file or a mesh"},
           {one + "count = 2", "count is how many spheres fill a mesh"},
           {one + "solid.volume = 2", "six numbers of inertia"},
           {one + "solid = {volume = 2, inertia = [1, 1, 3, 0, 0, 0]}", "no solid has this inertia"}}) {
    EXPECT_THAT(grains_refusal(keys), HasSubstr(fault));
  }
  EXPECT_THAT(grains_refusal(one, {"run.contacts=hard"}), HasSubstr("[shape.it] is a clump, which needs soft"));
  EXPECT_THAT(refusal_of("dimensions = 2\n" + one), HasSubstr("needs dimensions = 3"));
  EXPECT_THAT(grains_refusal(it + "mesh = 'a.stl'", {"a.shape=it"}), HasSubstr("Call load_imports"));
  EXPECT_THAT(grains_refusal("", {"a.orientation=[0, 1, 0, 0]"}), HasSubstr("only a clump has an orientation"));
  EXPECT_THAT(grains_refusal(one, {"a.shape=it", "a.orientation=[0, 0, 0, 0]"}), HasSubstr("not zero"));
}

TEST(GrainKeys, RefuseCohesionAndBondsThatCannotBeHonoured) {
  const std::string moduli = "[material.default]\nyoungs_modulus = 1e6\n";
  const std::string wet = "contact.bridge = {volume = 1e-3, surface_tension = 0.07}\n";
  const std::string bond = "[[bond]]\nyoungs_modulus = 1e6\n";
  for (const auto& [keys, fault] : std::vector<std::pair<std::string, std::string>>{
           {"contact.surface_energy = 1", "JKR, which needs Hertz's law and its moduli"},
           {"contact.surface_energy = 1\npair = [{between = ['default', 'wall'], cohesion = 1}]\n" + moduli,
            "two models of the same pull"},
           {"contact.bridge.volume = 1e-3", "needs a surface_tension"},
           {"contact.bridge.surface_tension = 1", "needs a volume"},
           {"contact.bridge = {volume = 0.53, surface_tension = 1}", "larger than its grains"},
           {"contact.bridge = {volume = 1e-3, surface_tension = 1, contact_angle = 30}", "radians"},
           {"[[bond]]\ngap = 1", "needs the key youngs_modulus"},
           {bond + "between = ['default', 'sand']", "there is no [material.sand]"},
           {bond + "pairs = [['a', 'c']]", "no body called c"},
           {bond + "pairs = [['a', 'a']]", "bonded to itself"},
           {bond + "pairs = [['a', 'b']]\ngap = 1", "Keep one way"},
           {bond + "gap = 99\n[[fill]]\ncount = 250\ndiameter = 0.1\nmin = [2, 2, 2]\nmax = [9, 9, 9]",
            "more than 100 bonds for each body"}}) {
    EXPECT_THAT(grains_refusal(keys), HasSubstr(fault));
  }
  for (const std::string& keys : {wet, bond, std::string("contact.cohesion = 1\n")}) {
    EXPECT_THAT(grains_refusal(keys, {"run.contacts=hard"}), HasSubstr("needs soft contacts"));
    EXPECT_THAT(refusal_of("dimensions = 1\n" + keys), HasSubstr("a track has blocks"));
    EXPECT_THAT(refusal_of("dimensions = 2\nrun.contacts = 'soft'\nshape.box.size = [1, 1]\n" + keys),
                HasSubstr("an outline such as [shape.box]"));
  }
}

TEST(GrainKeys, WarnOfWhatCanHaveNoEffect) {
  const auto warnings = [](const std::string& more, const std::vector<std::string>& settings) {
    return Simulation(scene_of(two_grains + more, settings)).warnings();
  };
  EXPECT_THAT(warnings("", {"contact.twisting_friction=0.1", "run.contacts=hard"}),
              testing::ElementsAre(HasSubstr("twisting_friction has no effect under hard contacts")));
  EXPECT_THAT(warnings("[[bond]]\nyoungs_modulus = 1", {"b.position.x=1.01"}),
              testing::ElementsAre(HasSubstr("bond1 bonds nothing")));
}

TEST(GrainKeys, HavePathsAndSurviveBeingWritten) {
  const Scene scene =
      scene_of(two_grains + std::string(dimer_table) + "[[bond]]\nyoungs_modulus = 1\npairs = [['a', 'b']]",
               {"contact.bridge.volume=1e-3", "contact.bridge.surface_tension=2", "a.shape=it", "a.orientation.z=1",
                "a.name=first", "b.position.x=3", "bond1.shear_strength=5"});
  const Simulation simulation(parse_scene(to_toml(scene)));
  EXPECT_EQ(number(simulation, "contact.bridge.surface_tension"), 2);
  EXPECT_EQ(number(simulation, "bond1.shear_strength"), 5);
  EXPECT_EQ(simulation.scene().bonds.at(0).pairs.at(0)[0], "first");
  for (const auto& [part, value] : {std::pair{"w", std::sqrt(0.5)}, {"x", 0.0}, {"y", 0.0}, {"z", std::sqrt(0.5)}})
    EXPECT_NEAR(number(simulation, std::string("first.orientation.") + part), value, 1e-15) << part;
  // Scaled to the volume of a unit sphere, it is two of half that volume, which touch.
  const double radius = 0.5 / std::cbrt(2);
  EXPECT_NEAR(number(simulation, "first.inertia.x"), pi / 6 * 0.4 * squared(radius), 1e-15);
  EXPECT_NEAR(number(simulation, "first.inertia.z"), pi / 6 * 1.4 * squared(radius), 1e-15);
}

}  // namespace
}  // namespace carom::test
