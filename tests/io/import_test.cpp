#include "io/import/formats.hpp"
#include "support/imports.hpp"
#include "support/program.hpp"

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

TEST_F(Imports, BodiesComeInOrderOfIdWithSpheresMassesAndTheFilesBox) {
  Simulation simulation = start(two_spheres);
  EXPECT_EQ(motion_of(simulation), (std::vector<double>{2, -1, 0, 1, 0, 0, 0, 0, 2, 6, 1, 0, -1, 0.5, 0, 0, 0, 0}));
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
  const std::string labelled =
      "t\n2 atoms\nAtom Type Labels\n1 C\n2 H\nMasses\nC 12\nH 1\nAtoms\n1 C 2 2 0\n2 H 5 5 0\n";
  EXPECT_EQ(start(labelled, "diameter = 2").body(0).mass, 12);
  const Simulation by_type = start(atoms, "diameter = 2\n[material.type2]\ndensity = 5");
  EXPECT_DOUBLE_EQ(by_type.body(0).mass, pi);
  EXPECT_DOUBLE_EQ(by_type.body(1).mass, 5 * pi);
}

TEST_F(Imports, ReadFilesAsPeopleSaveThem) {
  const std::vector<double> expected = motion_of(start(two_spheres));
  for (const std::string& data :
       {gzipped(two_spheres), "\xEF\xBB\xBF" + replaced(two_spheres, "\n", "\r\n"), replaced(two_spheres, "\n", "\r"),
        replaced(two_spheres, " ", " \t"), replaced(two_spheres, "\n+$", ""), replaced(two_spheres, " # sphere", ""),
        replaced(two_spheres, " ", "\u00A0"), replaced(two_spheres, "types", "types\n0 bonds\n1 extra bond per atom"),
        as_utf16(two_spheres, false), replaced(two_spheres, "Atoms", "Pair Coeffs # x\n\n1 1 1\n\nAtoms")}) {
    EXPECT_EQ(motion_of(start(data)), expected);
  }
}

TEST_F(Imports, EachAtomStyleGivesTheSameSpheres) {
  const auto with = [](const std::string& atoms) { return replaced(two_spheres, "Atoms[^V]*", "Atoms # " + atoms); };
  const std::string edges = "10 0 0 avec\n0 10 0 bvec\n0 -5 -0.5 abc origin\n";
  const std::string by_edges = replaced(two_spheres, "0 10 xlo[^A]*", edges);
  expect_bodies(everything_about(start(two_spheres)),
                {with("bpm/sphere\n9 1 2 2 3 6 1 0\n4 2 1 1 6 2 -1 0\n"),
                 with("hybrid molecular sphere/kk\n9 2 6 1 0 0 2 3\n4 1 2 -1 0 0 1 6\n"),
                 with("atom-ID type x y z density radius\n9 2 6 1 0 3 1\n4 1 2 -1 0 6 0.5\n"),
                 with("my grains\n9 2 2 3 6 1 1e-17\n4 1 1 6 2 -1 0\n"), by_edges});
  EXPECT_EQ(start(by_edges).layout().max, start(two_spheres).layout().max);
  EXPECT_THAT(start(with("bpm/sphere\n9 1 2 2 3 6 1 0\n4 1 1 1 6 2 -1 0\n")).warnings(),
              testing::ElementsAre(HasSubstr("column mol")));
  expect_refusals({{with("hybrid\n9 2 6 1 0 2 3\n4 1 2 -1 0 1 6\n"), "Add its sub-styles"},
                   {with("hybrid sphere ellipsoid\n"), "style ellipsoid"},
                   {with("\n9 1 2 -0.5 6 1 0\n4 1 1 0.5 2 -1 0\n"), "several atom styles"},
                   {with("\n9 1 2 6 1 0\n4 1 1 2 -1 0\n"), "several atom styles"},
                   {with("\n9 1 2 0.5 6 1 0\n4 1 1 0.5 2 -1 0\nMasses\n1 1\n2 1\n"), "several atom styles"},
                   {replaced(by_edges, "0 10 0 bvec", "1 10 0 bvec"), "tilted"},
                   {replaced(two_spheres, "4 1 0 0 0 0 2", "4 1 0 0 3 0 2"), "spin about an axis"},
                   {replaced(replaced(two_spheres, "a title", "via write_data"), "\n$", ""), "may be cut short"}});
}

TEST_F(Imports, ALabelAndItsNumberAreOneType) {
  const std::string head = "t\n2 atoms\nAtom Type Labels\n1 C\n2 H\n";
  const std::string atoms = "Atoms\n1 C 2 2 0\n2 2 5 5 0\n";
  const Simulation weighed = start(head + "Masses\n1 12\nH 3\n" + atoms, "diameter = 2");
  EXPECT_EQ(weighed.body(0).mass, 12);
  EXPECT_EQ(weighed.body(1).mass, 3);
  const Simulation made = start(head + atoms, "diameter = 2\n[material.type1]\ndensity = 5\n[material.H]\ndensity = 7");
  EXPECT_DOUBLE_EQ(made.body(0).mass, 5 * pi);
  EXPECT_DOUBLE_EQ(made.body(1).mass, 7 * pi);
}

TEST_F(Imports, CaromsOwnDataKeepsItsSidesAndShapes) {
  for (const auto& [shape, inertia] : {std::pair{"disc", 0.5}, std::pair{"sphere", 0.4}}) {
    folder.write("first.toml",
                 "dimensions = 2\nworld = {min = [0, 0], max = [8, inf], boundary = ['periodic', 'wall']}\n"
                 "body = [{position = [1, 2], radius = 1, mass = 3, spin = 2, shape = '" +
                     std::string(shape) + "'}]");
    shell(folder, "carom run first.toml --until 0 --final " + std::string(shape) + ".data");
    const Simulation second = start(read_file(folder.path(std::string(shape) + ".data")));
    EXPECT_EQ(second.layout().period, (Vec{8, 0}));
    EXPECT_EQ(second.layout().max.y, infinity);
    EXPECT_DOUBLE_EQ(second.body(0).mass, 3);
    EXPECT_DOUBLE_EQ(second.summary().energy.rotational, inertia * 3 * 4 / 2);
    EXPECT_THAT(second.warnings(), IsEmpty());
  }
}

TEST_F(Imports, NoPartOfADataFileIsLostInSilence) {
  EXPECT_EQ(start(replaced(two_spheres, "-", "−")).layout().min.y, -5);
  EXPECT_THAT(start(replaced(two_spheres, "Velocities", "Velocity")).warnings(),
              testing::ElementsAre(HasSubstr("section \"Velocity\" on line 15")));
  expect_refusals({{replaced(two_spheres, "0 10 xlo", "The box:\n0 10 xlo"), ":5: \"The box:\" cuts the header"},
                   {replaced(two_spheres, "ylo yhi", "ylo"), ":6: this is no line of a header"},
                   {replaced(two_spheres, "0 0 0 xy", "1 0 xy"), ":8: this is no line of a header"},
                   {replaced(two_spheres, "Atoms # sphere", ""), ":12: this is no line of a header"}});
}

TEST_F(Imports, FaultsAreNamedWithTheirLine) {
  expect_refusals({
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
      {replaced(two_spheres, "^.*\n\n", ""), "needs a title"},
      {gzipped(two_spheres).substr(0, 100), "cut short"},
  });
  EXPECT_THAT(refusal([&] { start(two_spheres, "", {"import1.file=gone"}); }), HasSubstr("no file"));
}

TEST_F(Imports, GzipFilesMayBeJoinedAndPaddedButNotDamaged) {
  const std::string first = gzipped("x,y,d,m\n0,0,1,2\n");
  const std::string second = gzipped("5,0,1,3\n");
  EXPECT_EQ(start(first + second + std::string(40'000, '\0')).body(1).mass, 3);
  folder.write("piped", first + second);
  EXPECT_THAT(shell(folder, "cat piped | carom run scene.toml --until 0 --set import1.file=/dev/stdin --final -").out,
              HasSubstr("body2,5,"));
  expect_refusals({{first + second.substr(0, second.size() - 1), "cut short"},
                   {first.substr(0, first.size() - 8) + "checksum", "damaged"}});
}

TEST_F(Imports, OtherKindsOfFileAreNamed) {
  expect_refusals({{"", "empty"},
                   {"PK\x03\x04 and so on", "Save the sheet as CSV"},
                   {"BZh91AY", "bzip2"},
                   {gzipped(gzipped(two_spheres)), "gzipped twice"},
                   {as_utf16(two_spheres, false).substr(2), "UTF-16 with no byte-order mark"},
                   {"solid cube\nendsolid\n", "no row names the columns"}});
}

TEST_F(Imports, WhatIsPastALimitIsRefused) {
  const std::string frame =
      "ITEM: NUMBER OF ATOMS\n0\n" + repeated("ITEM: " + std::string(900, 'x') + '\n', 2) + "ITEM: ATOMS x y radius\n";
  expect_refusals({{"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1000000000000\n", ":4: 1000000000000 atoms are more"},
                   {repeated("0\nProperties=pos:R:3\n0\nProperties=pos:R:2\n", 501), "columns change over 1000 times"},
                   {"1000000000000\n\nX 0 0 0\n", ":1: 1000000000000 atoms are more"},
                   {gzipped(repeated(frame, 1000), 100), "swells"},
                   {repeated('#' + std::string(999, ' ') + '\n', 9000), "8 MiB"},
                   {std::string(1U << 20U, 'x'), "longer than"},
                   {"x,y" + repeated(",note", 999) + "\n1,2\n", "at most 1000 columns"},
                   {"x,y,name\n1,2,\"" + repeated("and on\n", 200), ":2: a quote is never closed"}});

  Scene scene = scene_of("dimensions = 1");
  LineReader lines(folder.write("three.txt", "1 1\n2 1\n3 1\n"));
  EXPECT_THAT(refusal([&] { read_packing(lines, scene, {}, 2); }),
              HasSubstr(":3: this file's bodies are more than the 2"));
}

TEST_F(Imports, LinesAreWholeWhereverTheyFallInTheBuffer) {
  // Its nine units of UTF-16 shift along from one 64 KiB to the next, so that the pair and the CR LF get cut.
  const std::u16string wide = u"ab\U0001F3B1cde\r\n";
  const std::string narrow = "ab\U0001F3B1cde";
  constexpr int count = 40'000;
  const std::string little = as_utf16(wide, false);
  const std::string big = as_utf16(wide, true);
  for (const std::string& text :
       {repeated(narrow + "\r\n", count), little.substr(0, 2) + repeated(little.substr(2), count),
        big.substr(0, 2) + repeated(big.substr(2), count)}) {
    LineReader lines(folder.write("lines", text));
    int whole = 0;
    while (lines.next() == narrow) ++whole;
    EXPECT_EQ(whole, count);
    EXPECT_EQ(lines.line(), count);
  }
}

}  // namespace
}  // namespace carom::test
