#include <algorithm>
#include <bit>

#include "io/output/file_names.hpp"
#include "io/output/formats/formats.hpp"
#include "io/output/formats/vtk_arrays.hpp"
#include "scene/check.hpp"

namespace carom {
namespace {

/// A cell for each facet of the walls that are there: a triangle, or in 2D a line.
class WallMapWriter {
 public:
  WallMapWriter(const Simulation& simulation, OutputFile& file)
      : file_(file), maps_(simulation.wall_maps()), corners_(simulation.scene().dimensions), time_(simulation.time()) {
    std::erase_if(maps_, [&](const WallMap& map) { return !simulation.wall_pose(map.wall).is_present; });
    for (const WallMap& map : maps_) cells_ += map.facets.size();
  }

  void write() {
    const char* cells = corners_ == 3 ? "Polys" : "Lines";
    file_.write(fmt::format(
        R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="{}" header_type="UInt64">
<PolyData>
<FieldData>
<DataArray Name="TimeValue" type="Float64" NumberOfTuples="1" format="ascii">{}</DataArray>
</FieldData>
<Piece NumberOfPoints="{}" NumberOf{}="{}">
<CellData Scalars="pressure">
)",
        std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian", time_, corners_ * cells_, cells,
        cells_));
    write_cell_data();
    file_.write("</CellData>\n<Points>\n");
    write_array<Vec>(file_, "position", corners_ * cells_, [&](const auto& add) {
      for_each_cell([&](const WallMap& map, std::size_t facet) {
        for (std::size_t corner = 0; corner < corners_; ++corner) add(map.facets[facet][corner]);
      });
    });
    file_.write(fmt::format("</Points>\n<{}>\n", cells));
    write_count("connectivity", corners_ * cells_, 0, 1);
    write_count("offsets", cells_, corners_, corners_);
    file_.write(fmt::format("</{}>\n</Piece>\n</PolyData>\n</VTKFile>\n", cells));
  }

 private:
  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    for (const WallMap& map : maps_) {
      for (std::size_t facet = 0; facet < map.facets.size(); ++facet) visit(map, facet);
    }
  }

  template <class ValueOf>
  void write_values(std::string_view name, const ValueOf& value_of) {
    write_array<std::invoke_result_t<ValueOf, WallMap, std::size_t>>(file_, name, cells_, [&](const auto& add) {
      for_each_cell([&](const WallMap& map, std::size_t facet) { add(value_of(map, facet)); });
    });
  }

  void write_cell_data() {
    const auto write_column = [&](std::string_view name, std::vector<double> WallMap::* column) {
      write_values(name, [&](const WallMap& map, std::size_t facet) { return (map.*column)[facet]; });
    };
    write_values("wall", [](const WallMap& map, std::size_t /*facet*/) { return std::uint64_t{map.wall + 1}; });
    write_column("area", &WallMap::area);
    write_column("pressure", &WallMap::pressure);
    write_column("shear", &WallMap::shear);
    write_column("impact_energy", &WallMap::impact_energy);
    write_column("wear", &WallMap::wear);
    write_values("wear_depth", [](const WallMap& map, std::size_t facet) {
      return map.area[facet] > 0 ? map.wear[facet] / map.area[facet] : 0;
    });
  }

  void write_count(std::string_view name, std::size_t count, std::size_t first, std::size_t stride) {
    write_array<std::uint64_t>(file_, name, count, [&](const auto& add) {
      for (std::size_t k = 0; k < count; ++k) add(first + k * stride);
    });
  }

  OutputFile& file_;
  std::vector<WallMap> maps_;
  std::size_t corners_;
  double time_;
  std::size_t cells_ = 0;
};

void write_wall_maps(const Simulation& simulation, OutputFile& file) { WallMapWriter(simulation, file).write(); }

std::string_view why_nothing_is_mapped(const Scene& scene) {
  if (scene.run.contacts == Contacts::hard) return "it needs soft contacts. Add --contacts soft.";
  if (std::ranges::none_of(scene.walls, has_facets))
    return "planes and round walls have no facets. Draw a wall with points, triangles or a mesh.";
  if (std::ranges::none_of(scene.walls, is_mapped))
    return "this run has kept no map. Start it with --walls, or set map = true for a wall from now on.";
  return {};
}

}  // namespace

void check_wall_maps(const Scene& scene, const std::string& path) {
  const std::string_view fault = extension_of(path).empty()
                                     ? "name a .pvd file for ParaView, or a .svg file for a picture."
                                     : why_nothing_is_mapped(scene);
  if (!fault.empty()) throw InputError(fmt::format("--walls {}: {}", path, fault));
}

std::unique_ptr<Output> make_wall_maps(const Output::Context& context) {
  check_wall_maps(context.simulation.scene(), context.path);
  return extension_of(context.path) == ".svg" ? make_wall_picture(context) : make_pvd(context, write_wall_maps);
}

}  // namespace carom
