#pragma once

#include "carom/scene.hpp"
#include "io/line_reader.hpp"

namespace carom {

/// Reads a LAMMPS or LIGGGHTS data file that has at most `most_bodies` atoms. Throws InputError.
Packing read_lammps_data(LineReader& lines, double most_bodies);

}  // namespace carom
