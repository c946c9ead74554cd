#include <fmt/core.h>

#include "io/output/looks.hpp"
#include "math/rotation.hpp"
#include "support/imports.hpp"
#include "support/program.hpp"

// Clumps and bonds, in the files that are read and written.

namespace carom::test {
namespace {

/// A box about `middle`, wound outward.
std::vector<Triangle> brick_of(const Vec& sides, const Vec& middle = {}, const Quaternion& turn = {}) {
  std::vector<Triangle> triangles;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-1.0, 1.0}) {
      const auto corner = [&](double u, double v) {
        Vec at;
        at[axis] = side;
        at[(axis + 1) % 3] = u * side;
        at[(axis + 2) % 3] = v;
        return middle + rotated(Vec{at.x * sides.x, at.y * sides.y, at.z * sides.z} / 2, turn);
      };
      triangles.push_back({corner(-1, -1), corner(1, -1), corner(1, 1)});
      triangles.push_back({corner(-1, -1), corner(1, 1), corner(-1, 1)});
    }
  }
  return triangles;
}

std::vector<Triangle> inside_out(std::vector<Triangle> triangles, std::size_t count = 12) {
  for (std::size_t k = 0; k < count; ++k) std::swap(triangles[k][0], triangles[k][1]);
  return triangles;
}

class GrainFiles : public testing::Test {
 protected:
  /// The path of a scene with one body, whose shape has these keys.
  std::string one_clump(const std::string& keys) {
    return folder.write("scene.toml",
                        "dimensions = 3\nrun = {contacts = 'soft', step = 1e-3}\n"
                        "body = [{name = 'a', shape = 'it', position = [0, 0, 0], spin = [1, 2, 3]}]\n[shape.it]\n" +
                            keys);
  }

  std::string one_mesh(const std::vector<std::vector<Triangle>>& shells, const std::string& more = "") {
    std::string text;
    for (const auto& shell : shells) {
      for (const Triangle& triangle : shell) {
        for (const Vec& corner : triangle) text += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
        text += "f -3 -2 -1\n";
      }
    }
    folder.write("shape.obj", text);
    return one_clump("mesh = 'shape.obj'\n" + more);
  }

  Folder folder;
};

TEST_F(GrainFiles, AMeshKeepsItsMassAndInertiaHoweverItIsPlacedAndWound) {
  const Quaternion turn = normalised({5, 1, -2, 3});
  const std::vector<Triangle> brick = brick_of({4, 3, 2}, {100, -7, 3}, turn);
  for (const std::size_t reversed : {0, 5, 12}) {
    const Simulation simulation(load_scene(one_mesh({inside_out(brick, reversed)}, "scale = 0.5")));
    const BodyState body = simulation.body(0);
    EXPECT_NEAR(body.mass, 3, 1e-12);
    EXPECT_LT(norm(body.principal_inertia - Vec{3.25, 5, 6.25} / 4), 1e-12);
    // Each sphere is inside, and touches two faces or more.
    for (const auto& [centre, radius] : placed_spheres(simulation.layout().looks[0], body)) {
      const Vec own = rotated_back(centre, turn);
      std::vector<double> room;
      for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-1, 1}) room.push_back(Vec{1, 0.75, 0.5}[axis] - side * own[axis]);
      }
      std::ranges::sort(room);
      EXPECT_NEAR(room[0], radius, 1e-9);
      EXPECT_NEAR(room[1], radius, 1e-9);
    }
  }
}

TEST_F(GrainFiles, TheFitIsReportedAndImprovesWithTheCount) {
  const std::string cube = one_mesh({brick_of({2, 2, 2})}, "count = 1");
  const Simulation one(load_scene(cube));
  EXPECT_NEAR(number(one, "shapes.it.covered"), pi / 6, 1e-12);
  EXPECT_NEAR(number(one, "shapes.it.gap"), std::sqrt(3) - 1, 1e-12);
  const Outcome swept = shell(
      folder, "carom sweep scene.toml --until 0 --vary shape.it.count=9,100 --watch shapes.it.covered > fits.csv");
  ASSERT_EQ(swept.status, 0) << swept.err;
  const auto rows = read_csv(folder.path("fits.csv"));
  const std::size_t covered = std::ranges::find(rows.at(0), "shapes.it.covered") - rows[0].begin();
  EXPECT_GT(std::stod(rows.at(1).at(covered)), 0.65);
  EXPECT_GT(std::stod(rows.at(2).at(covered)), 0.85);
  EXPECT_THAT(Simulation(load_scene(one_mesh({brick_of({8, 1, 1})}, "count = 4"))).warnings(),
              testing::ElementsAre(HasSubstr("fill only 26% of its mesh")));
}

TEST_F(GrainFiles, AHollowMeshHasTheMassOfItsShell) {
  const Scene scene = load_scene(one_mesh({brick_of({3, 3, 3}), inside_out(brick_of({1, 1, 1}))}));
  EXPECT_NEAR(Simulation(scene).body(0).mass, 26, 1e-12);
}

TEST_F(GrainFiles, AMeshThatIsNoSolidIsRefused) {
  const auto fault_of = [&](const std::vector<std::vector<Triangle>>& shells) {
    return refusal([&] { load_scene(one_mesh(shells)); });
  };
  std::vector<Triangle> open = brick_of({1, 1, 1});
  open.pop_back();
  EXPECT_THAT(fault_of({open}), AllOf(HasSubstr("shape.obj"), HasSubstr("needs a closed mesh, and this one is open")));
  EXPECT_THAT(fault_of({brick_of({1, 1, 1}), brick_of({1, 1, 1}, {0.5, 0.1, 0.1})}), HasSubstr("inside each other"));
  EXPECT_THAT(fault_of({brick_of({100, 100, 1})}), HasSubstr("too thin for 20 spheres"));
  EXPECT_THAT(fault_of({{open[0]}, inside_out({open[0]}, 1)}), HasSubstr("encloses a volume of"));
}

TEST_F(GrainFiles, SpheresComeFromAFileAsFromAList) {
  const Simulation listed(load_scene(one_clump("spheres = [[0, 0, 0, 1], [1, 0.5, 0, 0.75]]")));
  for (const char* text : {"0 0 0 2\n2 1 0 1.5\n", "x,y,z,diameter,mol\n0,0,0,4,1\n2,1,0,3,1\n"}) {
    folder.write("spheres.txt", text);
    const Simulation read(load_scene(one_clump("file = 'spheres.txt'\nscale = 0.5")));
    EXPECT_EQ(read.layout().looks[0].spheres, listed.layout().looks[0].spheres) << text;
  }
  EXPECT_THAT(shell(folder, "carom run scene.toml --until 0 --events spheres.txt").err, HasSubstr("a shape's file"));
  folder.write("spheres.txt", "x,y,z\n0,0,0\n");
  EXPECT_THAT(refusal([&] { load_scene(folder.path("scene.toml")); }), HasSubstr("needs spheres with sizes"));
}

TEST_F(GrainFiles, AFilledMeshNeedsNoFileInACheckpointOrTheLab) {
  const std::string path = one_mesh({brick_of({2, 1.5, 1}, {1, 2, 3}, normalised({5, 1, -2, 3}))});
  Simulation original(load_scene(path));
  Simulation portable(parse_scene(portable_scene_text(path, {})));
  std::filesystem::remove(folder.path("shape.obj"));
  Simulation restored = Simulation::from_bytes(original.to_bytes());
  for (Simulation* simulation : {&original, &portable, &restored}) simulation->advance_to(0.05);
  EXPECT_NE(original.body(0).spin, (Vec{1, 2, 3}));
  EXPECT_EQ(motion_of(portable), motion_of(original));
  EXPECT_EQ(motion_of(restored), motion_of(original));
  EXPECT_EQ(number(restored, "shapes.it.covered"), number(original, "shapes.it.covered"));
}

TEST_F(GrainFiles, AWatchedOrientationHasAColumnForEachComponent) {
  one_clump("spheres = [[0, 0, 0, 1], [0, 0, 1, 1]]");
  shell(folder, "carom run scene.toml --set a.spin=[0,0,2] --until 1 --watch a.orientation --series turns.csv");
  const auto rows = read_csv(folder.path("turns.csv"));
  ASSERT_FALSE(rows.empty());
  const std::size_t w = rows[0].size() - 4;
  EXPECT_EQ(rows[0][w], "a.orientation.w");
  EXPECT_NEAR(std::stod(rows.back()[w]), std::cos(1), 1e-6);
  EXPECT_NEAR(std::stod(rows.back()[w + 3]), std::sin(1), 1e-6);
}

TEST_F(GrainFiles, EveryTableOfClumpsReadsBackWhole) {
  const std::string shapes = R"(dimensions = 3
    run.contacts = "soft"
    contact.stiffness = 1e4
    shape.dimer.spheres = [[0, 0, 0, 0.5], [0.6, 0, 0, 0.4]]
  )";
  const Scene scene = scene_of(shapes + R"(world = {min = [0, 0, 0], max = [9, 9, 9]}
    fill = [{count = 5, shape = "dimer", diameter = [1, 2], temperature = 1}, {count = 2, diameter = 1}])");
  Simulation written(scene);
  for (const std::string name : {"end.csv", "end.dump", "end.xyz", "end.toml"}) {
    Recorder(written, {.final = folder.path(name)}, 0).finish();
    const std::string importer = folder.write("back.toml", fmt::format("{}import = [{{file = '{}'}}]", shapes, name));
    const Simulation read(load_scene(name == "end.toml" ? folder.path(name) : importer));
    EXPECT_EQ(motion_of(read), motion_of(written)) << name;
    EXPECT_EQ(read.body(4).principal_inertia, written.body(4).principal_inertia) << name;
    EXPECT_EQ(read.body(6).principal_inertia, written.body(6).principal_inertia) << name;
  }
  EXPECT_THAT(read_file(folder.path("end.csv")), HasSubstr("diameter,mass,qw,qx,qy,qz,shape\n"));

  const std::string importer = shapes + "import = [{file = 'end.csv', shape = 'dimer'}]";
  for (const auto& [table, fault] : {std::pair{"x,y,z,qx,qy,qz\n0,0,0,0,0,1\n", "all of the columns qw"},
                                     {"x,y,z,qw,qx,qy,qz\n0,0,0,0,0,0,0\n", "not zero"}}) {
    folder.write("end.csv", table);
    EXPECT_THAT(refusal([&] { Simulation(load_scene(folder.write("back.toml", importer))); }), HasSubstr(fault));
  }
}

TEST_F(GrainFiles, ABrokenBondIsAnEventAndStaysBrokenInTheNextScene) {
  folder.write("chain.toml", R"(dimensions = 3
    run = {contacts = "soft", step = 1e-5}
    contact.stiffness = 1e4
    bond = [{gap = 0.5, youngs_modulus = 1e6, tensile_strength = 100, damping_ratio = 0}]
    body = [{name = "a", position = [0, 0, 0], diameter = 1, mass = 1e6},
            {name = "b", position = [1.1, 0, 0], diameter = 1, mass = 1e6},
            {name = "c", position = [2.1, 0, 0], diameter = 1, mass = 1, velocity = [0.2, 0, 0]}])");
  const Outcome outcome = shell(folder, "carom run chain.toml --until 0.01 --events events.csv --final next.toml");
  EXPECT_THAT(outcome.out, HasSubstr("1 hold, 1 broken"));
  const auto rows = read_csv(folder.path("events.csv"));
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT(rows[0], testing::ElementsAre("time", "a", "b", "impulse", "duration", "overlap", "broke", "released",
                                            "x", "y", "z"));
  EXPECT_THAT(rows[1], testing::IsSupersetOf({"b", "c", "tension"}));
  // stress^2 x volume / 2 E, but for the stretch of one step.
  EXPECT_NEAR(std::stod(rows[1][7]) / (100 * 100 * pi / 4 / 2e6), 1, 0.04);

  const std::vector<BondPose> kept = Simulation(load_scene(folder.path("next.toml"))).bonds();
  ASSERT_EQ(kept.size(), 1);
  EXPECT_THAT(kept[0].bodies, testing::ElementsAre(0, 1));
}

}  // namespace
}  // namespace carom::test
