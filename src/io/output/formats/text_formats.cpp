#include <algorithm>

#include "geometry/matter.hpp"
#include "io/files/csv.hpp"
#include "io/output/formats/formats.hpp"
#include "io/output/formats/frame_header.hpp"
#include "io/output/looks.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

int first_spin_axis(int dimensions) { return dimensions == 3 ? 0 : (dimensions == 2 ? 2 : 3); }

/// As LAMMPS has it: periodic, fixed or shrink-wrapped, for the low side and the high. In 2D it wants z periodic.
std::string boundary_flags(const FrameHeader& header, int dimensions) {
  std::string flags;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_periodic = header.layout.period[axis] > 0 || (axis == 2 && dimensions < 3);
    flags += ' ';
    for (const double side : {header.walled.low[axis], header.walled.high[axis]}) {
      flags += is_periodic ? 'p' : (std::isfinite(side) ? 'f' : 's');
    }
  }
  return flags;
}

/// A lattice cannot have one side alone, so it has no length along an axis that lacks either.
std::string lattice_keys(const FrameHeader& header) {
  Vec origin;
  Vec side;
  std::string periodic;
  for (int axis = 0; axis < 3; ++axis) {
    periodic += header.layout.period[axis] > 0 ? " T" : " F";
    const double length = header.walled.high[axis] - header.walled.low[axis];
    if (std::isinf(length)) continue;
    origin[axis] = header.walled.low[axis];
    side[axis] = length;
  }
  const std::string lattice = fmt::format(R"(Lattice="{} 0 0 {} {} 0 0 0 {}" Origin="{} {} {}" )", side.x,
                                          header.layout.shear_offset, side.y, side.z, origin.x, origin.y, origin.z);
  return fmt::format(R"({}pbc="{}")", side == Vec{} ? "" : lattice, periodic.substr(1));
}

/// Those of a tilted box take in its leaning corners, and are followed by its tilts.
void write_dump_bounds(const FrameHeader& header, OutputFile& file) {
  for (int axis = 0; axis < 3; ++axis) {
    const double tilt = axis == 0 ? header.layout.shear_offset : 0;
    const double low = header.box.low[axis];
    const double high = header.box.high[axis];
    file.write(header.is_tilted ? fmt::format("{} {} {}\n", low + std::min(tilt, 0.0), high + std::max(tilt, 0.0), tilt)
                                : fmt::format("{} {}\n", low, high));
  }
}

void write_orientation(const Quaternion& orientation, CsvWriter& row) {
  for (const double part : {orientation.w, orientation.x, orientation.y, orientation.z}) row.number(part);
}

/// The angle or the orientation, and the shape, as cells that follow the mass in a row that blanks divide.
class ShapeCells {
 public:
  explicit ShapeCells(const Layout& layout) : layout_(layout) {
    if (!has_shapes(layout)) return;
    for (const Layout::Look& look : layout.looks) words_.push_back(as_one_word(shape_name_of(look)));
  }

  [[nodiscard]] std::string headings(const char* angle, const char* orientation, const char* shape) const {
    return fmt::format("{}{}{}", layout_.has_angles ? angle : "", layout_.has_orientations ? orientation : "",
                       words_.empty() ? "" : shape);
  }

  void write(std::size_t index, const BodyState& body, CsvWriter& row) const {
    if (layout_.has_angles) row.number(body.angle);
    if (layout_.has_orientations) write_orientation(body.orientation, row);
    if (!words_.empty()) row.text(words_[layout_.look_of[index]]);
  }

 private:
  const Layout& layout_;
  std::vector<std::string> words_;  ///< for each look
};

}  // namespace

CsvColumns CsvColumns::of(const Layout& layout) {
  const auto is_of_another = [&](const Layout::Look& look) { return look.material != layout.looks[0].material; };
  return {.angle = layout.has_angles,
          .orientation = layout.has_orientations,
          .shape = has_shapes(layout),
          .material = std::ranges::any_of(layout.looks, is_of_another)};
}

void write_csv_heading(int dimensions, const CsvColumns& columns, OutputFile& file) {
  CsvWriter csv(file);
  if (columns.time) csv.text("time");
  csv.text("name");
  for (int axis = 0; axis < dimensions; ++axis) csv.text(axis_letters.substr(axis, 1));
  for (int axis = 0; axis < dimensions; ++axis) csv.text(fmt::format("v{}", axis_letters[axis]));
  for (int axis = first_spin_axis(dimensions); axis < 3; ++axis) csv.text(fmt::format("w{}", axis_letters[axis]));
  csv.text("diameter");
  csv.text("mass");
  if (columns.angle) csv.text("angle");
  if (columns.orientation) {
    for (const char* heading : {"qw", "qx", "qy", "qz"}) csv.text(heading);
  }
  if (columns.shape) csv.text("shape");
  if (columns.material) csv.text("material");
  csv.end_row();
}

void write_csv_rows(const Simulation& simulation, const CsvColumns& columns, OutputFile& file,
                    const std::function<bool(std::size_t)>& wanted) {
  const int dimensions = simulation.scene().dimensions;
  const Layout layout = columns.shape || columns.material || columns.against_flow ? simulation.layout() : Layout{};
  CsvWriter csv(file);
  for_each_body(simulation, [&](std::size_t index, const BodyState& body) {
    if (wanted && !wanted(index)) return;
    if (columns.time) csv.number(simulation.time());
    csv.text(simulation.body_name(index));
    for (int axis = 0; axis < dimensions; ++axis) csv.number(body.position[axis]);
    const Vec velocity = columns.against_flow ? velocity_against_flow(layout, body) : body.velocity;
    for (int axis = 0; axis < dimensions; ++axis) csv.number(velocity[axis]);
    for (int axis = first_spin_axis(dimensions); axis < 3; ++axis) csv.number(body.spin[axis]);
    csv.number(body.diameter);
    csv.number(body.mass);
    if (columns.angle) csv.number(body.angle);
    if (columns.orientation) write_orientation(body.orientation, csv);
    if (columns.shape) csv.text(shape_name_of(look_of(layout, index)));
    if (columns.material) csv.text(look_of(layout, index).material);
    csv.end_row();
  });
}

void write_lammps_data(const Simulation& simulation, OutputFile& file) {
  const FrameHeader header(simulation);
  // An import reads the title, and takes the bodies for discs or blocks unless it says otherwise.
  const int dimensions = simulation.scene().dimensions;
  const auto is_sphere = [](const Layout::Look& look) { return look.shape == Shape::sphere; };
  const bool says_spheres = dimensions < 3 && std::ranges::all_of(header.layout.looks, is_sphere);
  file.write(fmt::format("LAMMPS data file from Carom at time {}{}, for atom_style sphere and boundary{}\n\n",
                         simulation.time(), says_spheres ? " with spheres" : "", boundary_flags(header, dimensions)));
  file.write(fmt::format("{} atoms\n{} atom types\n\n", header.count, header.types));
  for (int axis = 0; axis < 3; ++axis) {
    file.write(fmt::format("{0} {1} {2}lo {2}hi\n", header.box.low[axis], header.box.high[axis], axis_letters[axis]));
  }
  if (header.is_tilted) file.write(fmt::format("{} 0 0 xy xz yz\n", header.layout.shear_offset));
  if (header.count == 0) return;  // LAMMPS refuses an empty section

  CsvWriter row(file, ' ');
  file.write("\nAtoms # sphere\n\n");
  for_each_body(simulation, [&](std::size_t index, const BodyState& body) {
    row.whole(FrameHeader::id_of(index));
    row.whole(header.type_of(index));
    row.number(body.diameter);
    row.number(body.mass / size_of(Shape::sphere, body.diameter));
    row.vector(body.position);
    row.end_row();
  });
  file.write("\nVelocities\n\n");
  for_each_body(simulation, [&](std::size_t index, const BodyState& body) {
    row.whole(FrameHeader::id_of(index));
    row.vector(body.velocity);
    row.vector(body.spin);
    row.end_row();
  });
}

void write_lammps_dump(const Simulation& simulation, std::uint64_t frame, OutputFile& file) {
  // The time is a column and not an ITEM: TIME, since many readers count on a header of nine lines.
  const FrameHeader header(simulation);
  file.write(fmt::format("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS{}{}\n", frame, header.count,
                         header.is_tilted ? " xy xz yz" : "", boundary_flags(header, simulation.scene().dimensions)));
  write_dump_bounds(header, file);
  const ShapeCells shapes(header.layout);
  file.write(fmt::format("ITEM: ATOMS id type x y z vx vy vz omegax omegay omegaz diameter mass{} time\n",
                         shapes.headings(" angle", " qw qx qy qz", " shape")));
  CsvWriter row(file, ' ');
  for_each_body(simulation, [&](std::size_t index, const BodyState& body) {
    row.whole(FrameHeader::id_of(index));
    row.whole(header.type_of(index));
    for (const Vec& vector : {body.position, body.velocity, body.spin}) row.vector(vector);
    row.number(body.diameter);
    row.number(body.mass);
    shapes.write(index, body, row);
    row.number(simulation.time());
    row.end_row();
  });
}

void write_xyz(const Simulation& simulation, OutputFile& file) {
  const FrameHeader header(simulation);
  const ShapeCells shapes(header.layout);
  file.write(fmt::format(
      "{}\n{} Properties=species:S:1:pos:R:3:velo:R:3:omega:R:3:radius:R:1:masses:R:1{}:id:I:1:type:I:1 Time={}\n",
      header.count, lattice_keys(header), shapes.headings(":angle:R:1", ":qw:R:1:qx:R:1:qy:R:1:qz:R:1", ":shape:S:1"),
      simulation.time()));
  CsvWriter row(file, ' ');
  for_each_body(simulation, [&](std::size_t index, const BodyState& body) {
    row.text("X");  // the element that is none
    for (const Vec& vector : {body.position, body.velocity, body.spin}) row.vector(vector);
    row.number(body.diameter / 2);
    row.number(body.mass);
    shapes.write(index, body, row);
    row.whole(FrameHeader::id_of(index));
    row.whole(header.type_of(index));
    row.end_row();
  });
}

}  // namespace carom
