#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <numeric>

#include "io/import/mesh/polygon.hpp"
#include "io/output/formats/formats.hpp"
#include "io/output/formats/frame_header.hpp"
#include "io/output/looks.hpp"

namespace carom {
namespace {

/// Writes values as they lie in memory, in base 64.
class Base64Writer {
 public:
  explicit Base64Writer(OutputFile& file) : file_(file) {}

  template <class Plain>
  void add(const Plain& value) {
    std::memcpy(&bytes_[size_], &value, sizeof value);
    size_ += sizeof value;
    if (size_ < chunk) return;
    encode(chunk);
    std::memmove(bytes_.data(), &bytes_[chunk], size_ -= chunk);
  }

  void finish() {
    bytes_[size_] = bytes_[size_ + 1] = 0;
    encode(size_);
  }

 private:
  static constexpr std::size_t chunk = 3 * 1024;

  void encode(std::size_t count) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<char, chunk / 3 * 4> text{};
    std::size_t length = 0;
    for (std::size_t i = 0; i < count; i += 3) {
      const unsigned group = unsigned{bytes_[i]} << 16U | unsigned{bytes_[i + 1]} << 8U | bytes_[i + 2];
      for (const unsigned shift : {18, 12, 6, 0}) text[length++] = digits[group >> shift & 63U];
    }
    for (std::size_t missing = (3 - count % 3) % 3; missing > 0; --missing) text[length - missing] = '=';
    file_.write({text.data(), length});
  }

  OutputFile& file_;
  std::array<unsigned char, chunk + sizeof(Vec)> bytes_{};
  std::size_t size_ = 0;
};

/// `list(add)` passes `count` items to `add`: Vecs, doubles or 64-bit whole numbers.
template <class Item, class List>
void write_array(OutputFile& file, std::string_view name, std::size_t count, const List& list) {
  file.write(fmt::format(R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="binary">)", name,
                         std::is_integral_v<Item> ? "Int64" : "Float64", std::is_same_v<Item, Vec> ? 3 : 1));
  Base64Writer data(file);
  data.add(std::uint64_t{count * sizeof(Item)});
  list([&](const Item& item) { data.add(item); });
  data.finish();
  file.write("</DataArray>\n");
}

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

/// The points are the bodies' centres, and then those of their outlines.
class VtpWriter {
 public:
  VtpWriter(const Simulation& simulation, OutputFile& file)
      : simulation_(simulation), file_(file), header_(simulation), points_(header_.count) {
    for (const Layout::Look& look : header_.layout.looks) {
      if (look.outline.empty() || cells_.contains(look.shape_name)) continue;
      cells_[look.shape_name] = cells_of(look.outline);
    }
    for_each_shape([&](std::size_t index, State) { points_ += look(index).outline.size(); });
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
        header_.count,
        cells_.empty() ? "" : fmt::format(R"( NumberOfLines="{}" NumberOfPolys="{}")", lines.cells, polygons.cells)));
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

  template <class Visit>
  void for_each_shape(const Visit& visit) const {
    if (cells_.empty()) return;
    for_each_body(simulation_, [&](std::size_t index, State body) {
      if (!look(index).outline.empty()) visit(index, body);
    });
  }

  /// Calls `visit(places, first)`, where `first` is the point at which that outline starts.
  template <class Visit>
  void for_each_cell(Part part, const Visit& visit) const {
    std::size_t first = header_.count;
    for_each_shape([&](std::size_t index, State) {
      for (const std::vector<std::size_t>& places : cells_.at(look(index).shape_name).*part) visit(places, first);
      first += look(index).outline.size();
    });
  }

  [[nodiscard]] CellCount count_of(Part part) const {
    CellCount count;
    for_each_cell(part, [&](const auto& places, std::size_t /*first*/) {
      ++count.cells;
      count.corners += places.size();
    });
    return count;
  }

  /// The points of an outline have their body's value, so that it can be coloured by that.
  template <class ValueOf>
  void write_values(std::string_view name, const ValueOf& value_of) {
    write_array<decltype(value_of(0, BodyState{}))>(file_, name, points_, [&](const auto& add) {
      for_each_body(simulation_, [&](std::size_t index, State body) { add(value_of(index, body)); });
      for_each_shape([&](std::size_t index, State body) {
        for (std::size_t i = 0; i < look(index).outline.size(); ++i) add(value_of(index, body));
      });
    });
  }

  /// Glyphs are sized by the scalars, and a shape should get none.
  void write_point_data() {
    file_.write(
        fmt::format("<PointData Scalars=\"{}\" Vectors=\"velocity\">\n", cells_.empty() ? "diameter" : "radius"));
    write_values("id", [](std::size_t index, State) { return std::uint64_t{FrameHeader::id_of(index)}; });
    write_values("type", [&](std::size_t index, State) { return std::int64_t{header_.type_of(index)}; });
    write_values("velocity", [](std::size_t, State body) { return body.velocity; });
    write_values("spin", [](std::size_t, State body) { return body.spin; });
    write_values("diameter", [](std::size_t, State body) { return body.diameter; });
    write_values("radius",
                 [&](std::size_t index, State body) { return look(index).outline.empty() ? body.diameter / 2 : 0; });
    write_values("mass", [](std::size_t, State body) { return body.mass; });
    if (header_.layout.has_angles) write_values("angle", [](std::size_t, State body) { return body.angle; });
    file_.write("</PointData>\n");
  }

  void write_points() {
    file_.write("<Points>\n");
    write_array<Vec>(file_, "position", points_, [&](const auto& add) {
      for_each_body(simulation_, [&](std::size_t, State body) { add(body.position); });
      for_each_shape([&](std::size_t index, State body) {
        for (const Vec& point : placed_outline(look(index), body)) add(point);
      });
    });
    file_.write("</Points>\n");
  }

  /// A point is not shown unless it is a cell too.
  void write_centres() {
    const auto count_from = [&](std::string_view name, std::size_t first) {
      write_array<std::uint64_t>(file_, name, header_.count, [&](const auto& add) {
        for (std::size_t point = 0; point < header_.count; ++point) add(first + point);
      });
    };
    file_.write("<Verts>\n");
    count_from("connectivity", 0);
    count_from("offsets", 1);
    file_.write("</Verts>\n");
  }

  void write_cells(std::string_view tag, Part part, const CellCount& count) {
    if (cells_.empty()) return;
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
  std::size_t points_;
  std::map<std::string, OutlineCells> cells_;  ///< by the shape's name
};

}  // namespace

void write_vtp(const Simulation& simulation, OutputFile& file) { VtpWriter(simulation, file).write(); }

}  // namespace carom
