#include "math/constants.hpp"
#include "support/imports.hpp"

// The formats that hold a series of frames: LAMMPS dumps and XYZ.

namespace carom::test {
namespace {

std::string dump_frame(const std::string& atoms, const std::string& flags = "pp ff pp") {
  return "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS " + flags +
         "\n-4 12\n0 8\n-0.5 0.5\nITEM: ATOMS " + atoms;
}

const std::string dump_atoms =
    "id type x y z vx vy omegaz radius mass\n9 2 8 6 0 0 -1 0 1 8\n4 1 0 2 0 0.5 0 3 0.5 2\n";
const std::string xyz_frame =
    "2\nLattice=\"16 0 0 0 8 0 0 0 1\" Origin=\"-4 0 -0.5\" pbc=\"T F T\" "
    "Properties=species:S:1:pos:R:3:velo:R:3:omega:R:3:radius:R:1:masses:R:1:id:I:1\n"
    "X 8 6 0 0 -1 0 0 0 0 1 8 9\nX 0 2 0 0.5 0 0 0 0 3 0.5 2 4\n";
const std::vector<double> frame_bodies{0, 2, 0, 0.5, 0,  0, 0, 0, 3, 1, 2,  //
                                       8, 6, 0, 0,   -1, 0, 0, 0, 0, 2, 8};

TEST_F(Imports, ADumpGivesItsLastFrameWhateverItsColumns) {
  const std::string dump = dump_frame(dump_atoms);
  expect_bodies(frame_bodies,
                {dump, gzipped(dump), replaced(dump, " ", "\u00A0"), replaced(dump, "\n", " \r\n"),
                 "ITEM: UNITS\nsi\nITEM: TIME\n0.5\n" + dump, dump_frame("x y radius vx\n1 1 1 7\n5 5 1 7\n") + dump,
                 replaced(dump_frame(dump_atoms, "xy xz yz pp ff pp"), "12\n0 8\n-0.5 0.5", "12 0\n0 8 0\n-0.5 0.5 0"),
                 replaced(dump_frame(dump_atoms, "abc origin pp ff pp"), "-4 12\n0 8\n-0.5 0.5",
                          "16 0 0 -4\n0 8 0 0\n0 0 1 -0.5"),
                 dump_frame("type type mol x y vx vy omegaz radius diameter shapex blockiness1 mass\n"
                            "1 1 0 0 2 0.5 0 3 0.5 1 0.5 2 2\n1 1 0 8 6 0 -1 0 1 2 1 2 8\n"),
                 dump_frame("xu yu vx vy omegaz radius mass\n32 2 0.5 0 3 0.5 2\n-8 6 0 -1 0 1 8\n"),
                 dump_frame("xsu ysu vx vy omegaz radius mass\n1.25 .25 0.5 0 3 0.5 2\n-.25 .75 0 -1 0 1 8\n")});
  expect_bodies(frame_bodies,
                {dump_frame("mass diameter v_x omegaz vy vx ys xs\n2 1 9 3 0 0.5 0.25 0.25\n8 2 9 0 -1 0 0.75 0.75\n")},
                "v_x");
  const Simulation by_density = start(dump_frame("type x y radius density\n1 1 1 1 3\n2 5 5 1 6\n"));
  EXPECT_DOUBLE_EQ(by_density.body(1).mass, 8 * pi);  // a sphere's
}

TEST_F(Imports, TheFilesBoxAndFlagsApplyWhereTheSceneGivesNone) {
  for (const std::string& file : {dump_frame(dump_atoms), xyz_frame}) {
    Simulation simulation = start(file);
    simulation.set("world.drag", 1.0);
    const Layout layout = simulation.layout();
    EXPECT_EQ(layout.period, (Vec{16, 0}));
    EXPECT_EQ(layout.min.x, -4);
    ASSERT_EQ(layout.walls.size(), 2);
    EXPECT_EQ(layout.walls[1].point.y, 8);
    EXPECT_EQ(Simulation(parse_scene(portable_scene_text(folder.path("scene.toml")))).layout().period, (Vec{16, 0}));
    EXPECT_EQ(start(file, "[world]\nboundary = \"wall\"").layout().walls.size(), 4);
  }
  const Layout poured = start(dump_frame(dump_atoms, "pp fm pp")).layout();
  EXPECT_EQ(poured.min.y, 0);
  EXPECT_EQ(poured.max.y, infinity);

  folder.write("other", dump_frame(dump_atoms, "ff ff pp"));
  EXPECT_THAT(refusal([&] { start(xyz_frame, "[[import]]\nfile = \"other\""); }), HasSubstr("disagree"));
}

TEST_F(Imports, XyzGivesItsLastFrameWhateverItsProperties) {
  const std::string with_momenta =
      "2\nProperties=Z:I:1:pos:R:3:stress:R:4:momenta:R:3:masses:R:1:omega:R:3:diameter:R:1\n"
      "18 0 2 0 9 9 9 9 1 0 0 2 0 0 3 1\n18 8 6 0 9 9 9 9 0 -8 0 8 0 0 0 2\n";
  expect_bodies(frame_bodies, {xyz_frame, replaced(xyz_frame, " ", "\u00A0"), "1\n\nAr 1 1 0\n" + xyz_frame + "\n\n",
                               replaced(xyz_frame, "\n", "\r\n"),
                               replaced(xyz_frame, "Lattice=\"16 0 0 0 8 0 0 0 1\"",
                                        "note=\"pbc=no\" lattice = [[16, 0, 0], [4.9e-16, 8, 0], [0, 0, 0]]"),
                               replaced(xyz_frame, "Lattice=\"16 0 0 0 8 0 0 0 1\"", R"("Lattice"="16 8 1")")});
  expect_bodies(frame_bodies, {with_momenta}, "atomic number Z, stress.1, stress.2, stress.3, stress.4");
  EXPECT_EQ(start(replaced(xyz_frame, "\"T F T\"", "T")).layout().period, (Vec{16, 8}));
  EXPECT_EQ(start("1\nfour words of comment\n3 1 2 0\n", "diameter = 2").body(0).position, (Vec{1, 2}));
  const Simulation plain =
      start("2\nany comment at all\nAr 1 2 0\nPb 5 2 0\n", "diameter = 2\n[material.Pb]\ndensity = 11");
  EXPECT_EQ(plain.body(1).position, (Vec{5, 2}));
  EXPECT_DOUBLE_EQ(plain.body(0).mass, pi);
  EXPECT_DOUBLE_EQ(plain.body(1).mass, 11 * pi);
  EXPECT_EQ(start("1\nAtoms. Timestep: 0\n3 1 2 0\n", "diameter = 2").body(0).position, (Vec{1, 2}));
}

TEST_F(Imports, FaultsInFramesAreNamedWithTheirLine) {
  const std::string dump = dump_frame(dump_atoms);
  expect_refusals({
      {replaced(dump, "-4 12", "-4 12 0.5"), ":6: the box is tilted"},
      {replaced(dump_frame(dump_atoms, "abc origin pp pp pp"), "-4 12", "16 1 0 -4"), ":6: the box is tilted"},
      {dump.substr(0, dump.size() - 1), ":11: the file stops at 2 with no line end"},
      {dump_frame("mol x y radius\n7 0 2 1\n7 2 2 1\n"), "share the mol 7"},
      {dump_frame("x y radius shapex shapey\n0 2 1 1 0.5\n2 2 1 1 1\n"),
       ":10: by its shapey, this body is a superquadric"},
      {dump_frame("x y radius blockiness1\n0 2 1 2\n2 2 1 8\n"), ":11: by its blockiness1"},
      {"1\nLattice=\"9 9 9\" pbc=F\nX -1 2 0\n", "no Origin"},
      {"1\nTimestep=0 Lattice=\"9 9 9\" pbc=F\nX 1 2 0\n", "no Origin"},
      {dump + dump.substr(0, dump.find("4 1 0")), "ends after 1 of its 2 atoms"},
      {dump + "ITEM: TIMESTEP\n5\n", "cut short"},
      {dump.substr(0, dump.size() - 7), ":11: this row has 8 columns"},
      {dump + "5 1 4 4 0 0 0 0 1 1\n", ":12: this frame has more"},
      {dump_frame("\n1 1 0.5 0.5 0.5\n"), ":9: the columns have no names"},
      {replaced(dump, "ITEM: BOX", "BOX"), ":5: \"BOX BOUNDS pp ff pp\" stands where"},
      {dump_frame("id fx fy\n"), ":9: no column gives x"},
      {replaced(dump, "OF ATOMS", "OF ENTRIES"), "dump custom"},
      {replaced(xyz_frame, "16 0 0 0 8", "16 0 0 1 8"), ":2: the box is tilted"},
      {replaced(xyz_frame, "^2", "3"), "ends after 2 of its 3 atoms"},
      {replaced(xyz_frame, "^2", "1"), ":4: a frame should start here"},
      {replaced(xyz_frame, ":id:I:1", ":id"), ":2: Properties must be triples"},
      {replaced(xyz_frame, "T F T", "T F"), ":2: pbc must have 3 values"},
      {"1\nProperties=pos:R:3:momenta:R:3\n0 0 0 1 0 0\n", "momenta but no masses"},
      {"1\n\nX 0 0 0 0.5\n", ":3: the columns after z have no names"},
  });
}

}  // namespace
}  // namespace carom::test
