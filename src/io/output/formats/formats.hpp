#pragma once

#include <cstdint>

#include "io/output/output.hpp"

// The bodies as they are now, in each format. Nothing is held in memory but the row at hand.

namespace carom {

/// The columns that a CSV file has besides those of `--final`.
enum class ExtraColumn : std::uint8_t { none, time, material };

void write_csv_heading(int dimensions, ExtraColumn extra, OutputFile& file);
/// Those of the bodies from `first` on.
void write_csv_rows(const Simulation& simulation, ExtraColumn extra, OutputFile& file, std::size_t first = 0);

void write_lammps_data(const Simulation& simulation, OutputFile& file);
void write_lammps_dump(const Simulation& simulation, std::uint64_t frame, OutputFile& file);
void write_xyz(const Simulation& simulation, OutputFile& file);
void write_vtp(const Simulation& simulation, OutputFile& file);

// These two write further files beside their own.
std::unique_ptr<Output> make_pvd(const Output::Context& context);
std::unique_ptr<Output> make_final_scene(const Output::Context& context);

}  // namespace carom
