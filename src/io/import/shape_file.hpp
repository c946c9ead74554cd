#pragma once

#include "carom/scene.hpp"
#include "io/files/line_reader.hpp"

namespace carom {

/// Reads a shape's `file` of spheres, or fills its `mesh`. Throws InputError.
LoadedShape read_shape(LineReader& file, const NamedShape& shape);

}  // namespace carom
