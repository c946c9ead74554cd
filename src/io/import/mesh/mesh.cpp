#include "io/import/mesh/mesh.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/import/table/cells.hpp"

namespace carom {

std::vector<Triangle> read_triangles(LineReader& file) {
  std::vector<Triangle> triangles = is_stl(file) ? read_stl(file) : read_obj(file);
  if (triangles.empty()) file.refuse_at(0, "this file has no triangles. Export the mesh's faces as STL or OBJ.");
  return triangles;
}

double read_coordinate(const LineReader& file, std::string_view word) {
  std::optional<double> number = parse_number(word);
  if (!number) number = parse_typed_number(word);
  if (!number || !(std::abs(*number) <= limits::largest_number)) {
    file.refuse(fmt::format("a vertex needs three finite numbers, and \"{}\" is not one.", excerpt(word)));
  }
  return *number;
}

std::string too_many_triangles() {
  return fmt::format("a mesh may have at most {} triangles. Export it more coarsely.", limits::triangles);
}

}  // namespace carom
