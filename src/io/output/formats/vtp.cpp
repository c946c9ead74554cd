#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "io/import/mesh/polygon.hpp"
#include "io/output/formats/formats.hpp"
#include "io/output/formats/frame_header.hpp"
#include "io/output/formats/vtk_arrays.hpp"
#include "io/output/looks.hpp"

namespace carom {
namespace {

/// Each is a list of places in an outline.
using VtkCells = std::vector<std::vector<std::size_t>>;

/// The cells of one outline.
struct OutlineCells {
  VtkCells lines;
  VtkCells polygons;
};

/// VTK draws a polygon as a fan from its first corner, so a concave one must come as triangles.
OutlineCells cells_of(const std::vector<Vec>& outline) {
  std::vector<std::size_t> round(outline.size());
  std::iota(round.begin(), round.end(), 0);
  OutlineCells cells{{round}, {round}};
  cells.lines[0].push_back(0);

  const auto turns_left = [&](std::size_t i) {
    const Vec& corner = outline[(i + 1) % outline.size()];
    return cross(corner - outline[i], outline[(i + 2) % outline.size()] - corner).z >= 0;
  };
  std::vector<Triangle> triangles;
  if (std::ranges::all_of(round, turns_left) || !triangulate(outline, triangles)) return cells;
  cells.polygons.clear();
  for (const Triangle& triangle : triangles) {
    std::vector<std::size_t>& places = cells.polygons.emplace_back();
    for (const Vec& corner : triangle) places.push_back(std::ranges::find(outline, corner) - outline.begin());
  }
  return cells;
}

/// One point of the file.
struct VtkPoint {
  std::size_t index = 0;  ///< of the body whose values it has, so that it can be coloured by them
  const BodyState& body;
  Vec place;
  double radius = 0;  ///< of its glyph
  double bond_radius = 0;
};

/// The points are the bodies' centres, then those of their outlines or of their clumps' spheres, and then the ends of
/// the bonds. Those are apart from the centres, so that a bond across a periodic side does not span the box.
class VtpWriter {
 public:
  VtpWriter(const Simulation& simulation, OutputFile& file)
      : simulation_(simulation),
        file_(file),
        header_(simulation),
        bonds_(simulation.bonds()),
        vertices_(header_.count) {
    for (const Layout::Look& look : header_.layout.looks) {
      if (look.outline.empty() || cells_.contains(look.shape_name)) continue;
      cells_[look.shape_name] = cells_of(look.outline);
    }
    for_each_shape([&](std::size_t index, State) {
      points_ += look(index).outline.size();
      vertices_ += look(index).spheres.size();
    });
    points_ += vertices_ + 2 * bonds_.size();
    if (bonds_.empty()) return;
    bonded_.resize(simulation.body_count());
    for_each_body(simulation, [&](std::size_t index, State body) { bonded_[index] = body; });
  }

  void write() {
    const CellCount lines = count_of(&OutlineCells::lines);
    const CellCount polygons = count_of(&OutlineCells::polygons);
    file_.write(fmt::format(
        R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="{}" header_type="UInt64">
<PolyData>
<FieldData>
<DataArray Name="TimeValue" type="Float64" NumberOfTuples="1" format="ascii">{}</DataArray>
</FieldData>
<Piece NumberOfPoints="{}" NumberOfVerts="{}"{}>
)",
        std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian", simulation_.time(), points_,
        vertices_,
        has_cells() ? fmt::format(R"( NumberOfLines="{}" NumberOfPolys="{}")", lines.cells, polygons.cells) : ""));
    write_point_data();
    write_points();
    write_centres();
    write_cells("Lines", &OutlineCells::lines, lines);
    write_cells("Polys", &OutlineCells::polygons, polygons);
    file_.write("</Piece>\n</PolyData>\n</VTKFile>\n");
  }

 private:
  using State = const BodyState&;
  using Part = VtkCells OutlineCells::*;

  struct CellCount {
    std::size_t cells = 0;
    std::size_t corners = 0;
  };

  [[nodiscard]] const Layout::Look& look(std::size_t index) const { return look_of(header_.layout, index); }

  [[nodiscard]] bool has_cells() const { return !cells_.empty() || !simulation_.scene().bonds.empty(); }

  template <class Visit>
  void for_each_shape(const Visit& visit) const {
    if (!has_shapes(header_.layout)) return;
    for_each_body(simulation_, [&](std::size_t index, State body) {
      if (!look(index).shape_name.empty()) visit(index, body);
    });
  }

  template <class Visit>
  void for_each_point(const Visit& visit) const {
    for_each_body(simulation_, [&](std::size_t index, State body) {
      visit({index, body, body.position, look(index).shape_name.empty() ? body.diameter / 2 : 0});
    });
    for_each_shape([&](std::size_t index, State body) {
      for (const Vec& corner : placed_outline(look(index), body)) visit({index, body, corner});
      for (const auto& [centre, radius] : placed_spheres(look(index), body)) visit({index, body, centre, radius});
    });
    for (const BondPose& bond : bonds_) {
      for (std::size_t end = 0; end < 2; ++end)
        visit({bond.bodies[end], bonded_[bond.bodies[end]], bond.ends[end], 0, bond.radius});
    }
  }

  /// Calls `visit(places, first)`, where `first` is the point at which that outline or bond starts.
  template <class Visit>
  void for_each_cell(Part part, const Visit& visit) const {
    std::size_t first = vertices_;
    for_each_shape([&](std::size_t index, State) {
      if (look(index).outline.empty()) return;
      for (const std::vector<std::size_t>& places : cells_.at(look(index).shape_name).*part) visit(places, first);
      first += look(index).outline.size();
    });
    const std::vector<std::size_t> ends{0, 1};
    for (; part == &OutlineCells::lines && first < points_; first += ends.size()) visit(ends, first);
  }

  [[nodiscard]] CellCount count_of(Part part) const {
    CellCount count;
    for_each_cell(part, [&](const auto& places, std::size_t /*first*/) {
      ++count.cells;
      count.corners += places.size();
    });
    return count;
  }

  template <class ValueOf>
  void write_values(std::string_view name, const ValueOf& value_of) {
    write_array<std::invoke_result_t<ValueOf, VtkPoint>>(file_, name, points_, [&](const auto& add) {
      for_each_point([&](const VtkPoint& point) { add(value_of(point)); });
    });
  }

  /// Glyphs are sized by the scalars, and a shape's centre or a bond's end should get none.
  void write_point_data() {
    using At = const VtkPoint&;
    const Layout& layout = header_.layout;
    const bool has_bonds = !simulation_.scene().bonds.empty();
    file_.write(fmt::format("<PointData Scalars=\"{}\" Vectors=\"velocity\">\n",
                            has_shapes(layout) || has_bonds ? "radius" : "diameter"));
    write_values("id", [](At point) { return std::uint64_t{FrameHeader::id_of(point.index)}; });
    write_values("type", [&](At point) { return std::int64_t{header_.type_of(point.index)}; });
    write_values("velocity", [](At point) { return point.body.velocity; });
    write_values("spin", [](At point) { return point.body.spin; });
    write_values("diameter", [](At point) { return point.body.diameter; });
    write_values("radius", [](At point) { return point.radius; });
    write_values("mass", [](At point) { return point.body.mass; });
    if (layout.has_angles) write_values("angle", [](At point) { return point.body.angle; });
    if (layout.has_orientations) write_values("orientation", [](At point) { return point.body.orientation; });
    if (has_bonds) write_values("bond_radius", [](At point) { return point.bond_radius; });
    file_.write("</PointData>\n");
  }

  void write_points() {
    file_.write("<Points>\n");
    write_values("position", [](const VtkPoint& point) { return point.place; });
    file_.write("</Points>\n");
  }

  /// A point is not shown unless it is a cell too.
  void write_centres() {
    const auto count_from = [&](std::string_view name, std::size_t first) {
      write_array<std::uint64_t>(file_, name, vertices_, [&](const auto& add) {
        for (std::size_t point = 0; point < vertices_; ++point) add(first + point);
      });
    };
    file_.write("<Verts>\n");
    count_from("connectivity", 0);
    count_from("offsets", 1);
    file_.write("</Verts>\n");
  }

  void write_cells(std::string_view tag, Part part, const CellCount& count) {
    if (!has_cells()) return;
    file_.write(fmt::format("<{}>\n", tag));
    write_array<std::uint64_t>(file_, "connectivity", count.corners, [&](const auto& add) {
      for_each_cell(part, [&](const auto& places, std::size_t first) {
        for (const std::size_t place : places) add(first + place);
      });
    });
    write_array<std::uint64_t>(file_, "offsets", count.cells, [&](const auto& add) {
      std::size_t end = 0;
      for_each_cell(part, [&](const auto& places, std::size_t /*first*/) { add(end += places.size()); });
    });
    file_.write(fmt::format("</{}>\n", tag));
  }

  const Simulation& simulation_;
  OutputFile& file_;
  FrameHeader header_;
  std::vector<BondPose> bonds_;
  std::vector<BodyState> bonded_;  ///< every body, if there are bonds
  std::size_t vertices_;           ///< the points that are cells by themselves
  std::size_t points_ = 0;
  std::map<std::string, OutlineCells> cells_;  ///< by the shape's name
};

}  // namespace

void write_vtp(const Simulation& simulation, OutputFile& file) { VtpWriter(simulation, file).write(); }

}  // namespace carom
