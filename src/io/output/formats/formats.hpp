#pragma once

#include <cstdint>
#include <functional>

#include "io/output/output.hpp"

// The bodies as they are now, in each format. Nothing is held in memory but the row at hand.

namespace carom {

/// The columns of a CSV file besides those that every one has.
struct CsvColumns {
  bool time = false;
  bool angle = false;
  bool orientation = false;
  bool shape = false;
  bool material = false;
  bool against_flow = false;  ///< velocities leave out the flow of the box, as a scene's do

  /// Those of `--final`.
  static CsvColumns of(const Layout& layout);
};

void write_csv_heading(int dimensions, const CsvColumns& columns, OutputFile& file);
/// Those of the bodies whose numbers are `wanted`, or of all.
void write_csv_rows(const Simulation& simulation, const CsvColumns& columns, OutputFile& file,
                    const std::function<bool(std::size_t)>& wanted = {});

void write_lammps_data(const Simulation& simulation, OutputFile& file);
void write_lammps_dump(const Simulation& simulation, std::uint64_t frame, OutputFile& file);
void write_xyz(const Simulation& simulation, OutputFile& file);
void write_vtp(const Simulation& simulation, OutputFile& file);

using FrameWriter = std::function<void(const Simulation&, OutputFile&)>;

// These two write further files beside their own.
/// `transfer_settings` keeps in a bookmark whatever the frames depend on.
std::unique_ptr<Output> make_pvd(const Output::Context& context, FrameWriter write_frame = write_vtp,
                                 std::string_view extension = ".vtp",
                                 std::function<void(Archive&)> transfer_settings = {});
std::unique_ptr<Output> make_final_scene(const Output::Context& context);

/// The walls' maps at the end, as SVG.
std::unique_ptr<Output> make_wall_picture(const Output::Context& context);

}  // namespace carom
