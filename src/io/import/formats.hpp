#pragma once

#include "io/import/packer.hpp"

// One reader for each format. Each leaves the bodies of the last frame in the packer, or throws InputError.

namespace carom {

/// Reads a file of any format, which it tells from the content, with at most `most_bodies` bodies.
Packing read_packing(LineReader& lines, const Scene& scene, const Import& import, double most_bodies);

/// CSV and its kin, and columns of plain numbers such as `x y z r`.
void read_table(LineReader& lines, Packer& packer);
void read_lammps_data(LineReader& lines, Packer& packer);
void read_lammps_dump(LineReader& lines, Packer& packer);
void read_xyz(LineReader& lines, Packer& packer);
/// Whether a comment is that of extended XYZ.
bool has_xyz_keys(std::string_view comment);

/// Whether the scene itself says what the sides of its box are.
bool gives_boundary(const Scene& scene);

}  // namespace carom
