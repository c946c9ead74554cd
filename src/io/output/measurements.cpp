#include <algorithm>
#include <bit>

#include "io/files/csv.hpp"
#include "io/output/file_names.hpp"
#include "io/output/formats/formats.hpp"
#include "io/output/formats/vtk_arrays.hpp"
#include "io/output/looks.hpp"
#include "scene/names.hpp"

// The outputs of --network, --fields and --rdf.

namespace carom {
namespace {

void begin_vtk_file(OutputFile& file, std::string_view type, std::string_view attributes, double time) {
  file.write(fmt::format(
      R"(<?xml version="1.0"?>
<VTKFile type="{0}" version="1.0" byte_order="{1}" header_type="UInt64">
<{0}{2}>
<FieldData>
<DataArray Name="TimeValue" type="Float64" NumberOfTuples="1" format="ascii">{3}</DataArray>
</FieldData>
)",
      type, std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian", attributes, time));
}

/// An array with a value for each item.
template <class Item, class ValueOf = std::identity>
void write_each(OutputFile& file, std::string_view name, const std::vector<Item>& items, const ValueOf& value_of = {}) {
  using Written = std::remove_cvref_t<std::invoke_result_t<ValueOf, const Item&>>;
  write_array<Written>(file, name, items.size(), [&](const auto& add) {
    for (const Item& item : items) add(std::invoke(value_of, item));
  });
}

void write_network_csv(const Simulation& simulation, OutputFile& file) {
  const int dimensions = simulation.scene().dimensions;
  CsvWriter csv(file);
  for (const char* heading : {"a", "b", "kind"}) csv.text(heading);
  for (const char* prefix : {"", "n", "f"}) {
    for (int axis = 0; axis < dimensions; ++axis) csv.text(fmt::format("{}{}", prefix, axis_letters[axis]));
  }
  csv.text("normal_force");
  csv.end_row();
  for (const ContactPoint& contact : simulation.network()) {
    csv.text(simulation.body_name(contact.a));
    csv.text(contact.with_wall ? simulation.wall_name(contact.b) : simulation.body_name(contact.b));
    csv.text(word_for(contact.kind));
    for (const Vec& vector : {contact.point, contact.normal, contact.force}) {
      for (int axis = 0; axis < dimensions; ++axis) csv.number(vector[axis]);
    }
    csv.number(contact.normal_force());
    csv.end_row();
  }
}

/// A line between the centres for each contact. Its values are those of both its ends, since ParaView's tubes can only
/// be sized by a point's.
void write_network_vtp(const Simulation& simulation, OutputFile& file) {
  using Contact = const ContactPoint&;
  const std::vector<ContactPoint> network = simulation.network();
  const std::size_t ends = 2 * network.size();
  const auto write_at_ends = [&]<class ValueOf>(std::string_view name, const ValueOf& value_of) {
    write_array<std::invoke_result_t<ValueOf, Contact>>(file, name, ends, [&](const auto& add) {
      for (std::size_t end = 0; end < ends; ++end) add(value_of(network[end / 2]));
    });
  };
  begin_vtk_file(file, "PolyData", "", simulation.time());
  file.write(fmt::format("<Piece NumberOfPoints=\"{}\" NumberOfLines=\"{}\">\n", ends, network.size()));
  file.write("<PointData Scalars=\"normal_force\" Vectors=\"force\">\n");
  write_at_ends("a", [](Contact contact) { return std::uint64_t{contact.a + 1}; });
  write_at_ends(
      "b", [](Contact contact) { return static_cast<std::int64_t>(contact.b + 1) * (contact.with_wall ? -1 : 1); });
  write_at_ends("kind", [](Contact contact) { return std::uint64_t{contact.kind}; });
  write_at_ends("point", [](Contact contact) { return contact.point; });
  write_at_ends("normal", [](Contact contact) { return contact.normal; });
  write_at_ends("force", [](Contact contact) { return contact.force; });
  write_at_ends("normal_force", [](Contact contact) { return contact.normal_force(); });
  file.write("</PointData>\n<Points>\n");
  write_array<Vec>(file, "position", ends, [&](const auto& add) {
    for (std::size_t end = 0; end < ends; ++end) add(network[end / 2].ends[end % 2]);
  });
  file.write("</Points>\n<Lines>\n");
  write_array<std::uint64_t>(file, "connectivity", ends, [&](const auto& add) {
    for (std::size_t end = 0; end < ends; ++end) add(end);
  });
  write_array<std::uint64_t>(file, "offsets", network.size(), [&](const auto& add) {
    for (std::size_t end = 2; end <= ends; end += 2) add(end);
  });
  file.write("</Lines>\n</Piece>\n</PolyData>\n</VTKFile>\n");
}

void write_rdf(const Simulation& simulation, OutputFile& file) {
  const RadialDistribution found = simulation.rdf();
  CsvWriter csv(file);
  for (const char* heading : {"r", "g", "neighbours"}) csv.text(heading);
  csv.end_row();
  for (std::size_t shell = 0; shell < found.r.size(); ++shell) {
    for (const double value : {found.r[shell], found.g[shell], found.neighbours[shell]}) csv.number(value);
    csv.end_row();
  }
}

/// A file that is written whole as the run ends.
class ClosingOutput : public Output {
 public:
  ClosingOutput(const Context& context, FrameWriter write) : Output(context), write_(std::move(write)) {}

  void finish() override { write_(simulation(), file()); }

 private:
  FrameWriter write_;
};

/// A body that flies far off must not cost the run, so then the cells are of Carom's choosing.
FieldGrid fields_at_best(const Simulation& simulation, std::optional<double> cell) {
  try {
    return simulation.fields(cell);
  } catch (const InputError&) {
    return simulation.fields();
  }
}

void write_vti(const Simulation& simulation, const FieldGrid& grid, OutputFile& file) {
  std::string extent;
  Vec spacing = grid.spacing;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_real = axis < simulation.scene().dimensions;
    extent += fmt::format("{}0 {}", axis > 0 ? " " : "", is_real ? grid.cells[axis] : 0);
    if (!is_real) spacing[axis] = spacing.x;
  }
  begin_vtk_file(file, "ImageData",
                 fmt::format(R"( WholeExtent="{}" Origin="{} {} {}" Spacing="{} {} {}")", extent, grid.min.x,
                             grid.min.y, grid.min.z, spacing.x, spacing.y, spacing.z),
                 simulation.time());
  file.write(fmt::format("<Piece Extent=\"{}\">\n<CellData Scalars=\"packing\" Vectors=\"velocity\">\n", extent));
  write_each(file, "packing", grid.packing);
  write_each(file, "velocity", grid.velocity);
  write_each(file, "temperature", grid.temperature);
  write_each(file, "stress", grid.stress, [](Stress stress) {
    std::swap(stress.xz, stress.yz);  // VTK has yz before xz
    return stress;
  });
  file.write("</CellData>\n</Piece>\n</ImageData>\n</VTKFile>\n");
}

}  // namespace

std::unique_ptr<Output> make_network(const Output::Context& context) {
  return std::make_unique<ClosingOutput>(context,
                                         extension_of(context.path) == ".vtp" ? write_network_vtp : write_network_csv);
}

std::unique_ptr<Output> make_rdf(const Output::Context& context) {
  return std::make_unique<ClosingOutput>(context, write_rdf);
}

std::unique_ptr<Output> make_fields(const Output::Context& context) {
  if (extension_of(context.path) != ".pvd")
    throw InputError(fmt::format("--fields {}: it writes a frame at a time. Name a .pvd file.", context.path));
  const auto cell = std::make_shared<std::optional<double>>(context.outputs.cell);
  try {
    if (*cell) (void)context.simulation.fields(*cell);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--cell: {}", error.what()));
  }
  const auto write_frame = [cell](const Simulation& simulation, OutputFile& file) {
    write_vti(simulation, fields_at_best(simulation, *cell), file);
  };
  const auto transfer_cell = [cell, path = context.path](Archive& archive) {
    const std::optional<double> asked = *cell;
    archive(*cell);
    archive.require(cell->value_or(1) > 0);
    if (!asked || asked == *cell) return;
    throw InputError(
        fmt::format("{} was begun with other cells. Leave --cell out to go on with it, or name another file.", path));
  };
  return make_pvd(context, write_frame, ".vti", transfer_cell);
}

}  // namespace carom
