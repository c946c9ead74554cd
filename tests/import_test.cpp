#include <zlib.h>

#include <regex>

#include "support.hpp"

namespace carom::test {
namespace {

const std::string two_spheres = R"(a title with 7 atoms in it

2 atoms
2 atom types
0 10 xlo xhi
-5 5 ylo yhi
-0.5 0.5 zlo zhi
0 0 0 xy xz yz

Atoms # sphere

9 2 2.0 3.0e+000 6 1 0 0 1 0
4 1 1.0 6.0 2 -1 0 0 0 0  # the first by id

Velocities

4 1 0 0 0 0 2
9 -1 0.5 0 0 0 0
)";

std::string replaced(const std::string& text, const std::string& pattern, const std::string& with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

class Imports : public testing::Test {
 protected:
  Simulation start(const std::string& data, const std::string& more = "",
                   const std::vector<std::string>& settings = {}) {
    folder.write("bodies", data);
    return Simulation(
        load_scene(folder.write("scene.toml", "dimensions = 2\n[[import]]\nfile = \"bodies\"\n" + more), settings));
  }

  std::string gzipped(const std::string& text) {
    gzFile file = gzopen(folder.path("packed").c_str(), "wb1");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return read_file(folder.path("packed"));
  }

  Folder folder;
};

TEST_F(Imports, BodiesComeInOrderOfIdWithSpheresMassesAndTheFilesBox) {
  Simulation simulation = start(two_spheres);
  EXPECT_EQ(motion_of(simulation), (std::vector<double>{2, -1, 0, 1, 0, 0, 6, 1, 0, -1, 0.5, 0}));
  EXPECT_DOUBLE_EQ(simulation.body(0).mass, pi);
  EXPECT_DOUBLE_EQ(simulation.body(1).mass, 4 * pi);
  EXPECT_DOUBLE_EQ(simulation.summary().energy.rotational, pi / 10 * 4 / 2);
  simulation.advance(5.5);
  EXPECT_DOUBLE_EQ(number(simulation, "walls.xmin.impulse.x"), -8 * pi);
}

TEST_F(Imports, ScaleAndShapeApply) {
  const BodyState body = start(two_spheres, "scale = 2\nshape = \"disc\"").body(0);
  EXPECT_EQ(body.position, (Vec{4, -2}));
  EXPECT_DOUBLE_EQ(body.mass, 6 * pi);
}

TEST_F(Imports, AtomicFilesTakeTheirSizeFromTheScene) {
  const std::string atoms = "t\n2 atoms\n0 9 xlo xhi\n0 9 ylo yhi\nAtoms\n1 1 2 2 0\n2 2 5 5 0\n";
  EXPECT_THAT(refusal([&] { start(atoms); }), HasSubstr("diameter"));
  EXPECT_EQ(start(atoms + "Masses\n1 7\n2 8\n", "diameter = 2").body(1).mass, 8);
  const Simulation by_type = start(atoms, "diameter = 2\n[material.type2]\ndensity = 5");
  EXPECT_DOUBLE_EQ(by_type.body(0).mass, pi);
  EXPECT_DOUBLE_EQ(by_type.body(1).mass, 5 * pi);
}

TEST_F(Imports, ReadFilesAsPeopleSaveThem) {
  const std::vector<double> expected = motion_of(start(two_spheres));
  for (const std::string& data :
       {gzipped(two_spheres), "\xEF\xBB\xBF" + replaced(two_spheres, "\n", "\r\n"), replaced(two_spheres, "\n", "\r"),
        replaced(two_spheres, " ", " \t"), replaced(two_spheres, "\n+$", ""), replaced(two_spheres, " # sphere", ""),
        replaced(two_spheres, "Atoms", "Pair Coeffs # x\n\n1 1 1\n\nAtoms")}) {
    EXPECT_EQ(motion_of(start(data)), expected);
  }
}

TEST_F(Imports, FaultsAreNamedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {replaced(two_spheres, "0 0 0 xy", "1 0 0 xy"), ":8: the box is tilted"},
      {replaced(two_spheres, "2 atoms", "3 atoms"), "says 3 atoms, but the Atoms section has 2"},
      {replaced(two_spheres, "2 atoms", "1 atoms"), "section has more"},
      {replaced(two_spheres, "2 atoms", "1e12 atoms"), ":3: 1e12 atoms are more than"},
      {replaced(two_spheres, "2 atoms", "2 atoms\n1 bonds"), ":4: the file has bonds"},
      {replaced(two_spheres, "2 2.0", "2 -2.0"), ":12: the diameter in column 3"},
      {replaced(two_spheres, "2 2.0", "2 2,0"), ":12: the diameter in column 3 is 2,0"},
      {replaced(two_spheres, " 6 1 0 0 1 0", " 6 1"), ":12: this row has 6 columns"},
      {replaced(two_spheres, "9 2 2.0", "4 2 2.0"), "id 4 twice"},
      {replaced(two_spheres, "9 -1", "8 -1"), ":18: no atom above has the id 8"},
      {replaced(two_spheres, "# sphere", "# ellipsoid"), "style ellipsoid"},
      {replaced(two_spheres, " 6 1 0 ", " 6 1 3 "), "dimensions = 3"},
      {"ITEM: TIMESTEP\n0\n", "dump"},
      {"x,y\n1,2\n", "LAMMPS data files alone"},
      {"", "LAMMPS data files alone"},
      {gzipped(two_spheres).substr(0, 100), "cut short"},
      {gzipped(std::string(30U << 20U, '\n')), "8 MiB"},
      {std::string(1U << 20U, 'x'), "longer than"},
  };
  for (const auto& fault : faults) EXPECT_THAT(refusal([&] { start(fault.first); }), HasSubstr(fault.second));
  EXPECT_THAT(refusal([&] { start(two_spheres, "", {"import1.file=gone"}); }), HasSubstr("no file"));
}

}  // namespace
}  // namespace carom::test
