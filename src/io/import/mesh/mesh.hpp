#pragma once

#include <string>
#include <vector>

#include "carom/scene.hpp"
#include "io/files/line_reader.hpp"

// The files of walls. Their normals, colours and materials are not used. Each reader throws InputError.

namespace carom {

/// Reads a mesh of any format, which it tells from the content.
std::vector<Triangle> read_triangles(LineReader& file);

bool is_stl(LineReader& file);
/// ASCII or binary.
std::vector<Triangle> read_stl(LineReader& file);
/// Wavefront's polygons, cut into triangles.
std::vector<Triangle> read_obj(LineReader& file);

/// A coordinate in text, or a refusal.
double read_coordinate(const LineReader& file, std::string_view word);
std::string too_many_triangles();

}  // namespace carom
