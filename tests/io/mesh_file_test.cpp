#include <zlib.h>

#include <bit>
#include <random>
#include <regex>

#include "io/import/mesh/polygon.hpp"
#include "math/constants.hpp"
#include "support/program.hpp"

// Reading meshes.

namespace carom::test {
namespace {

constexpr std::string_view ascii = R"(solid facet of a part
  facet normal 0 0 1
    outer loop
      vertex 0 0 0
      vertex 1.5 0 0
      vertex 0 2.5e+00 0
    endloop
  endfacet
endsolid facet of a part
)";

const std::vector<Triangle> one_triangle{{Vec{}, Vec{1.5}, Vec{0, 2.5}}};

std::string binary(std::uint32_t count, std::size_t records = 1, float x = 1.5F) {
  const auto bytes = [](std::uint32_t word) {
    std::string text;
    for (unsigned shift = 0; shift < 32; shift += 8) text += static_cast<char>(word >> shift);
    return text;
  };
  std::string file = "solid, though binary";
  file.resize(80, ' ');
  file += bytes(count);
  for (std::size_t record = 0; record < records; ++record) {
    for (const float number : {0.F, 0.F, 0.F, 0.F, 0.F, 0.F, x, 0.F, 0.F, 0.F, 2.5F, 0.F})
      file += bytes(std::bit_cast<std::uint32_t>(number));
    file += "\r\n";
  }
  return file;
}

std::string changed(const char* from, const char* to) {
  return std::regex_replace(std::string(ascii), std::regex(from), to);
}

class Stl : public testing::Test {
 protected:
  std::vector<Triangle> read(std::string_view content) {
    folder.write("part.stl", content);
    return *load_scene(scene).walls[0].mesh_triangles;
  }
  std::string refusal_for(std::string_view content) {
    return refusal([&] { read(content); });
  }

  Folder folder;
  std::string scene = folder.write("scene.toml", R"(dimensions = 3
run = {contacts = "soft", duration = 1}
wall = [{mesh = "part.stl", scale = 2, offset = [0, 0, -1]}]
body = [{diameter = 1, position = [1, 1, 0], velocity = [0, 0, -1]}])");
};

TEST_F(Stl, ReadsTextAsExportersWriteIt) {
  for (const std::string& text :
       {std::string(ascii), changed("\n", "\r\n"), changed("\n", "\r"), changed(" ", "\t"), changed("vertex", "VERTEX"),
        changed("\\.", ","), changed("e\\+", "D+"), changed("1\\.5", "+1.5"),
        changed("normal 0 0 1", "normal nan nan nan"), changed("end", "end "), changed("\n", " "),
        "solid part" + std::string(70, '\0') + std::string(ascii.substr(ascii.find('\n'))),
        "\xEF\xBB\xBF\n" + std::string(ascii)}) {
    EXPECT_EQ(read(text), one_triangle) << text;
  }
  EXPECT_EQ(read(std::string(ascii) + std::string(ascii)).size(), 2);
}

TEST_F(Stl, ReadsBinaryFilesEvenIfTheyStartWithSolid) {
  EXPECT_EQ(read(binary(1)), one_triangle);
  EXPECT_EQ(read(binary(0, 3)).size(), 3);
  EXPECT_EQ(read(binary(1) + std::string(378, '\0')), one_triangle);
  EXPECT_EQ(read(binary(20'000, 20'000)).back(), one_triangle[0]);
}

TEST_F(Stl, ReadsGzippedFiles) {
  gzFile file = gzopen(folder.path("part.stl").c_str(), "wb");
  const std::string content = binary(1);
  gzwrite(file, content.data(), content.size());
  gzclose(file);
  EXPECT_EQ(*load_scene(scene).walls[0].mesh_triangles, one_triangle);
}

TEST_F(Stl, RefusesWhatWouldLeaveAHole) {
  EXPECT_THAT(refusal_for(ascii.substr(0, 80)), HasSubstr("ends inside a facet"));
  EXPECT_THAT(refusal_for(changed("endsolid.*", "")), HasSubstr("cut short"));
  EXPECT_THAT(refusal_for(changed("1\\.5", "nan")), AllOf(HasSubstr("part.stl:5"), HasSubstr("finite")));
  EXPECT_THAT(refusal_for(changed("vertex 0 0 0", "")), HasSubstr("has 2 vertices"));
  EXPECT_THAT(refusal_for(changed("endloop", "vertex 1 1 1")), HasSubstr("more than three"));
  EXPECT_THAT(refusal_for(binary(2)), HasSubstr("ends after 1"));
  EXPECT_THAT(refusal_for(binary(1, 2)), HasSubstr("goes on past"));
  EXPECT_THAT(refusal_for(binary(4'000'000'000)), HasSubstr("at most 5000000"));
  EXPECT_THAT(refusal_for(binary(1, 1, INFINITY)), HasSubstr("triangle 1"));
  EXPECT_THAT(refusal_for("solid\nendsolid\n"), HasSubstr("no triangles"));
  EXPECT_THAT(refusal_for("ply\n"), HasSubstr("not an STL file"));
}

using Obj = Stl;

const std::string obj_vertices = "v 0 0 0\nv 1.5 0 0\nv 0 2.5 0\n";

TEST_F(Obj, ReadsFacesAsExportersWriteThem) {
  for (const char* faces : {"f 1 2 3", "f -3 -2 -1\r\n", "vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1 # a face\n",
                            "mtllib none.mtl\ng a\nusemtl b\nl 1 2\nf 1 2 \\\r\n\t3\nv 9 9 9 1 0 0\n"}) {
    EXPECT_EQ(read("# a part\r\n" + obj_vertices + faces), one_triangle) << faces;
  }
  EXPECT_EQ(read("v 0.3 0 0\n" + obj_vertices + "f 1 2 4")[0][0].x, 0.3);
}

TEST_F(Obj, RefusesWhatWouldLeaveAHole) {
  EXPECT_THAT(refusal_for(obj_vertices), HasSubstr("no triangles"));
  EXPECT_THAT(refusal_for(obj_vertices + "v 1 nan 0\n"), AllOf(HasSubstr(":4:"), HasSubstr("finite")));
  EXPECT_THAT(refusal_for(obj_vertices + "v 1 1"), HasSubstr("finite"));
  EXPECT_THAT(refusal_for(obj_vertices + "f 1 2"), HasSubstr("has 2 corners"));
  for (const char* corner : {"0", "4", "-4", "3x", "4294967299"}) {
    EXPECT_THAT(refusal_for(obj_vertices + "f 1 2 " + corner), HasSubstr("none of the 3 vertices"));
  }
  EXPECT_THAT(refusal_for(obj_vertices + "v 1.5 2.5 0\nf 1 2 3 4"), HasSubstr("crosses itself"));
  EXPECT_THAT(refusal_for(obj_vertices + "surf 0 1 0 1 1 2 3"), HasSubstr("free-form"));
}

/// Triangles that spill out of a polygon, or overlap, have more area than it.
double area_covered(const std::vector<Vec>& corners) {
  std::vector<Triangle> triangles;
  EXPECT_TRUE(triangulate(corners, triangles));
  double area = 0;
  for (const auto& [a, b, c] : triangles) area += norm(cross(b - a, c - a)) / 2;
  return area;
}

TEST(Polygons, TrianglesCoverAStarOfAnySizeExactly) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> reach(0.05, 1);
  for (int count = 4; count < 200; count += 3) {
    const double scale = std::pow(10.0, count % 13 - 6);
    const double angle = (count % 2 == 0 ? 2 : -2) * pi / count;
    const Vec center = scale * Vec{5, -3, 7};
    std::vector<Vec> corners;
    for (int i = 0; i < count; ++i) {
      const Vec along = std::cos(i * angle) * Vec{0.6, 0, 0.8} + std::sin(i * angle) * Vec{0, 1, 0};
      corners.push_back(center + scale * reach(random) * along);
    }
    double area = 0;
    for (int i = 0; i < count; ++i) area += norm(cross(corners[i] - center, corners[(i + 1) % count] - center)) / 2;
    EXPECT_NEAR(area_covered(corners) / area, 1, 1e-10) << count;
  }
}

TEST(Polygons, AThinArchHasEarsOnlyAtItsEnds) {
  constexpr int sides = 500;
  constexpr double angle = 5.0 / sides;
  std::vector<Vec> arch;
  for (int i = 0; i <= sides; ++i) arch.push_back(1.0001 * Vec{std::cos(i * angle), std::sin(i * angle)});
  for (int i = sides; i >= 0; --i) arch.push_back({std::cos(i * angle), std::sin(i * angle)});
  EXPECT_NEAR(area_covered(arch), sides * std::sin(angle) / 2 * (1.0001 * 1.0001 - 1), 1e-12);
}

TEST(Polygons, AHoleOnABridgeStaysOpen) {
  std::vector<Vec> frame{{0, 0}, {2, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
  for (std::size_t start = 0; start < frame.size(); ++start) {
    std::ranges::rotate(frame, frame.begin() + 1);
    EXPECT_DOUBLE_EQ(area_covered(frame), 12) << start;
  }
}

TEST_F(Stl, AMissingFileIsNamedAtItsLine) {
  EXPECT_THAT(refusal([&] { load_scene(scene); }), AllOf(HasSubstr("scene.toml:3"), HasSubstr("part.stl")));
}

TEST_F(Stl, IsScaledThenMovedAndGoesWithAPortableScene) {
  read(ascii);
  Simulation from_file = run(load_scene(scene), 1);
  EXPECT_NEAR(from_file.take_events().at(0).time, 0.5, 1e-9);
  EXPECT_EQ(motion_of(run(parse_scene(portable_scene_text(scene, {})), 1)), motion_of(from_file));
}

TEST_F(Stl, TheSummaryShowsItsExtentAndWhetherItWasTouched) {
  read(ascii);
  EXPECT_THAT(shell(folder, "carom run scene.toml --until 0.1").out,
              HasSubstr("1 triangles, from (0, 0, -1) to (3, 5, -1); nothing has touched it"));
  EXPECT_THAT(shell(folder, "carom run scene.toml").out, testing::Not(HasSubstr("nothing has touched")));
}

TEST_F(Stl, IsNeverOverwrittenByAnOutput) {
  read(ascii);
  Simulation simulation(load_scene(scene));
  EXPECT_THAT(refusal([&] { Recorder(simulation, {.final = folder.path("part.stl")}, 1); }),
              HasSubstr("overwrite a mesh"));
}

}  // namespace
}  // namespace carom::test
