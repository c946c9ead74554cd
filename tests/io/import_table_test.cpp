#include "support/imports.hpp"

namespace carom::test {
namespace {

using testing::ElementsAre;

const std::string sheet = "name,x,y,vx,vy,wz,diameter,mass\nred,1.5,-2.25,0.5,0,3,1,1250.5\nblue,7,4.125,0,-1,0,2,8\n";
const std::vector<double> sheet_bodies{1.5, -2.25, 0, 0.5, 0,  0, 0, 0, 3, 1, 1250.5,  //
                                       7,   4.125, 0, 0,   -1, 0, 0, 0, 0, 2, 8};
const std::string sheet_rows = sheet.substr(sheet.find('\n'));
const std::string german_sheet = replaced(replaced(sheet, ",", ";"), "\\.", ",");

TEST_F(Imports, ASheetReadsTheSameHoweverItIsSaved) {
  const std::string tabs = replaced(sheet, ",", "\t");
  const std::string quoted = replaced(sheet, "[^,\n]+", "\"$&\"");
  expect_bodies(sheet_bodies, {sheet,
                               tabs,
                               quoted,
                               german_sheet,
                               gzipped(sheet),
                               replaced(sheet, ",", ";"),
                               replaced(sheet, ",", " | "),
                               replaced(sheet, ",", "   "),
                               replaced(sheet, ",", "\t\t"),
                               replaced(quoted, ",", ", "),
                               replaced(quoted, "\\.", ","),
                               replaced(tabs, "\\.", ","),
                               "sep=;\r\n" + replaced(german_sheet, "\n", "\r\n"),
                               "sep=:\n" + replaced(sheet, ",", ":"),
                               "\xEF\xBB\xBF" + replaced(sheet, "\n", "\r") + '\x1A',
                               as_utf16(replaced(tabs, "\n", "\r\n"), false),
                               as_utf16(sheet, true),
                               replaced(sheet, "\n", ",,\n,,,,\n  \n"),
                               replaced(sheet, "-", "−"),
                               replaced(sheet, "1250.5", "+1.2505E+03\u00A0"),
                               replaced(sheet, "1250.5", "1.2505D3"),
                               "# " + sheet,
                               "```csv\n" + sheet + "# the end\n```"});
}

TEST_F(Imports, TitlesAndUnitsAroundTheHeadingsAreUnderstood) {
  expect_bodies(sheet_bodies, {"Grid of 2 x 1 m,,,\n,,,\n" + sheet, "2\n" + sheet, "100 atoms\n" + sheet,
                               "Saved,2024-01-05\nBy,\"A, B\"\n\n" + sheet, ",Position,,Velocity\n" + sheet,
                               replaced(sheet, "mass\n", "mass\n,mm,mm,mm/s,mm/s,rad/s,mm,g\n"),
                               replaced(sheet, "mass\n", "mass\n,-,-,-,-,-,-,-\n")});
}

TEST_F(Imports, ColumnsGoByTheirUsualNames) {
  std::vector<std::string> files;
  for (const char* headings :
       {"NAME,X,Y,VX,VY,WZ,Diameter,Mass", "Name,Position.X,Position.Y,Velocity X,Velocity Y,Spin,Width,M",
        "name,x (m),y [m],v_x (m/s),v_y/m/s,omega_z (rad/s),d_m,mass in kg",
        "name,xpos,ypos,xvel,yvel,omegaz,diam,masses",
        "name,Points:0,Points:1,Velocity:0,Velocity:1,Omega:2,Particle diameter,mass",
        "name,\"x\n(m)\",y,u,v,wz,diameter,mass"}) {
    files.push_back(headings + sheet_rows);
  }
  files.push_back("name,Points_0,Points_1,U:0,U:1,wz,d,m" + sheet_rows);
  expect_bodies(sheet_bodies, files);
  expect_bodies(
      sheet_bodies,
      {",mass,Radius,note,wz,vy,vx,y,x,ID\n0,8,1,\"a,\nb\",0,-1,0,4.125,7,12\n1,1250.5,.5,,3,0,.5,-2.25,1.5,3\n"},
      "note, number 1 (no heading)");

  EXPECT_EQ(start("x,y,r,g,b\n0,0,255,1,1\n", "diameter = 2").body(0).diameter, 2);
  EXPECT_DOUBLE_EQ(start("x,y,r,density\n0,0,2,3\n").body(0).mass, 12 * pi);  // a disc's
  dimensions = 1;
  EXPECT_EQ(motion_of(start("position;velocity;width\n1,5;-2;1\n")),
            (std::vector<double>{1.5, 0, 0, -2, 0, 0, 0, 0, 0}));
}

TEST_F(Imports, PlainNumbersAreXYZAndRadius) {
  dimensions = 3;
  const std::string plain = "1 2 3 0.5\n4 5.5 6 1\n";
  const std::vector<double> bodies = everything_about(start(plain));
  EXPECT_THAT(std::vector(bodies.begin() + 11, bodies.end()),
              ElementsAre(4, 5.5, 6, 0, 0, 0, 0, 0, 0, 2, testing::DoubleEq(4 * pi / 3)));
  expect_bodies(
      bodies, {replaced(plain, " ", ","), replaced(plain, " ", "\u00A0"), replaced(plain, "\\.", ","), "2\n" + plain,
               "My packing\n\n" + plain, "# made by x at 10 o'clock\n" + replaced(plain, "\n", "  # a ball\n% more\n"),
               "#format x_y_z_r\n# a comment\n" + replaced(plain, " ", "\t"),
               "#format id_x_y_z_r_matId\n1\t4\t5.5\t6\t1\t-1\n0\t1\t2\t3\t0.5\t0\n",
               "# columns: x y z d\n1 2 3 1\n4 5.5 6 2\n", "x (m) y (m) z (m) r (m)\n" + plain});
  expect_bodies(bodies, {"#format x_y_z_r_attrs\n" + replaced(plain, "\n", " 7 8\n")}, "attrs, number 6 (no heading)");
  EXPECT_EQ(start("##PERIODIC:: 7 8 9\n" + replaced(plain, "\n", " -1\n")).layout().period, (Vec{7, 8, 9}));

  dimensions = 2;
  EXPECT_EQ(start("1 2 3\n").body(0).diameter, 6);
  EXPECT_EQ(start("1 2 0\n", "diameter = 5").body(0).diameter, 5);
}

TEST_F(Imports, WhatIsAmbiguousInATableIsRefusedByItsCause) {
  expect_refusals({
      {"x\ty\tr\n1,250\t2\t1\n", ":2: the comma in 1,250 could be a decimal mark or part thousands"},
      {"x;y;r\n1,5;0;1\n12.000;0;1\n", "12.000 on line 3 has a point and 1,5 on line 2 a comma"},
      {replaced(sheet, "1250.5", "\"1,250.5\""), "no thousands separator"},
      {replaced(sheet, "\\.", ","), ":2: this row has 12 cells, but there are 8 columns"},
      {replaced(sheet, "7,4.125", "7,"), ":3: the position in column 3 is empty"},
      {replaced(sheet, "1.5", "NaN"), ":2: the position in column 2 is NaN"},
      {"x,y,r\n1,1,1\n#N/A,5,1\n", ":3: the position in column 1 is #N/A"},
      {"name,x,y,r\na,n/a,n/a,n/a\nb,1,1,1\n", ":2: this row is neither"},
      {sheet + "Total,8.5,1.875,0.5,-1,3,3,1258.5\n", ":4: the row called Total"},
      {"x (m),y (m),d (mm)\n0,0,1\n", ":1: the column x (m) measures in m, but d (mm) in mm"},
      {"x,y,d\ncm,cm,mm\n0,0,1\n", "one unit of length"},
      {"x,y,d,spin [rpm]\n0,0,1,1\n", "radians"},
      {"x,y,r,X\n0,0,1,1\n", "columns 1 and 4 both give x"},
      {"x,y,radius,d\n0,0,1,2\n5,0,1,1\n", ":3: columns 3 and 4 both give the size"},
      {"x;y;r\n12.000;0;1\n", ":2: among semicolons, the point in 12.000"},
      {"x (mm),y,d,density [kg/m³]\n0,0,1,1\n", "scale = 0.001"},
      {"x,y,d,vx (m/s),vy (m/min)\n0,0,1,1,1\n", "one unit of time"},
      {"x,height,r\n0,0,1\n", "no column gives y"},
      {"xs,ys,r\n0,0,1\n", "fraction of the box"},
      {"a,b,c,size\n1,2,0,4\n", ":1: no row names the columns"},
      {"#DIV/0!,2,0,4\n9,9,0,1\n", ":1: this row is neither"},
      {"about 1 2 0 4\n9 9 0 1\n", ":1: this row is neither"},
      {"x;y;r\n12\u00A0000;0;1\n", "no thousands separator"},
      {"1 2 0 4 5\n", "these 5 columns have no headings"},
      {"# x y z diameter of my grains\n1 2 0 4\n", "speaks of diameters"},
      {"1 2 0 1\n5 5 1\n", ":2: this row has 3 columns"},
      {"3\n1 2 0 1\n5 5 0 1\n", "count 3, but has 2"},
      {"id,x,y,r\n1,0,0,1\n1,5,5,1\n", "id 1 twice"},
      {"time,x,y,r\n1,0,0,1\n0,5,5,1\n", ":3: the column time goes back"},
  });
}

TEST_F(Imports, WhatIsLeftUnusedDrawsAWarning) {
  const auto warnings_of = [&](const char* data) { return start(data).warnings(); };
  EXPECT_THAT(warnings_of("x,y,r,weight\n0,0,1,5\n"), ElementsAre(HasSubstr("left out: weight.")));
  EXPECT_THAT(warnings_of("x,y,r,time\n0,0,1,0\n5,0,1,1\n"), ElementsAre(HasSubstr("2 frames")));
  EXPECT_THAT(warnings_of("x,y,r,material\n0,0,1,lead\n"), ElementsAre(HasSubstr("no [material.lead]")));
  EXPECT_THAT(warnings_of("name,x,y,r\na,0,0,1\na,5,0,1\n"), ElementsAre(HasSubstr("again on line 3")));
  EXPECT_THAT(warnings_of("time,name,x,y,r\n0,a,0,0,1\n1,b,5,0,1\n"), ElementsAre(HasSubstr("2 frames")));
  EXPECT_THAT(warnings_of("x,y,r,Ux,Uy,xu,v_1,v_2,v_3\n0,0,1,1,1,1,1,1,1\n"),
              ElementsAre(HasSubstr("left out: Ux, Uy, xu, v_1, v_2, v_3.")));
  EXPECT_THAT(warnings_of("x;y;r\n12.000;0;0.500\n"), IsEmpty());
  EXPECT_THAT(warnings_of("x,y,r\n"), ElementsAre(HasSubstr("no bodies")));
  EXPECT_DOUBLE_EQ(start("x,y,r,material\n0,0,1,lead\n", "[material.lead]\ndensity = 11").body(0).mass, 11 * pi);
  EXPECT_DOUBLE_EQ(start("x,y,r,material\n0,0,1,304\n", "[material.304]\ndensity = 8").body(0).mass, 8 * pi);
}

TEST_F(Imports, ATypeFindsItsMaterialInAnyLetterCase) {
  const std::string steel = "[material.steel]\ndensity = 8\n";
  EXPECT_DOUBLE_EQ(start("x,y,r,type\n0,0,1,Steel\n", steel).body(0).mass, 8 * pi);
  EXPECT_THAT(refusal([&] { start("x,y,r,type\n0,0,1,Steel\n", steel + "[material.STEEL]"); }),
              HasSubstr("could be the material"));
}

TEST_F(Imports, AScaleCanReconcileLengthsWithADensity) {
  EXPECT_DOUBLE_EQ(start("x (mm),y,r,rho (kg/m2)\n0,0,2,5\n", "scale = 0.001").body(0).mass, 5 * pi * 4e-6);
}

TEST_F(Imports, TheSceneCanNameTheColumns) {
  const std::string file = "east,north,x,Ux,half,d,note\n1,2,9,3,0.5,7,a\n";
  const std::string keys = "columns = {x = 'east', y = 'north', vx = 'Ux', radius = 'half', ignore = ['x', 'note']}";
  const Simulation simulation = start(file, keys);
  EXPECT_EQ(motion_of(simulation), (std::vector<double>{1, 2, 0, 3, 0, 0, 0, 0, 0}));
  EXPECT_EQ(simulation.body(0).diameter, 1);
  EXPECT_THAT(simulation.warnings(), ElementsAre(HasSubstr("left out: d.")));
  EXPECT_EQ(start(file, keys, {"import1.columns.y=d"}).body(0).position.y, 7);
  EXPECT_EQ(parse_scene(to_toml(simulation.scene())).imports[0].columns, simulation.scene().imports[0].columns);
  EXPECT_THAT(refusal([&] { start(file, keys, {"import1.columns.vx=ux"}); }), HasSubstr("Did you mean Ux?"));
  EXPECT_THAT(refusal([&] { start(file, "columns.Ux = 'vx'"); }), HasSubstr("The quantity goes first"));
}

TEST_F(Imports, NamesAreKeptAndTheRestAreNumbered) {
  const std::string listed_body = "[[body]]\nposition = [0, 9]\ndiameter = 1\n";
  Simulation simulation = start(
      "name,x,y,r\nbody7,0,0,1\n#1,2,0,1\n\"'=a,\"\"b\"\"\",4,0,1\n,6,0,1\nM\xFCller,8,0,1\n,10,0,1\n", listed_body);
  simulation.set("Müller.mass", 3.0);
  const std::vector<std::string> names{"body1", "body2", "#1", "=a,\"b\"", "body3", "Müller", "body4"};
  ASSERT_EQ(simulation.body_count(), names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    EXPECT_EQ(simulation.body_name(i), names[i]);
    EXPECT_EQ(simulation.body_index(names[i]), i);
  }
  EXPECT_EQ(simulation.body(5).mass, 3);
  EXPECT_EQ(start("id,x,y,r\nP-1,0,0,1\n").body_name(0), "P-1");
  EXPECT_THAT(refusal([&] { start(sheet, listed_body + "name = \"red\""); }), HasSubstr("already in use"));
}

}  // namespace
}  // namespace carom::test
