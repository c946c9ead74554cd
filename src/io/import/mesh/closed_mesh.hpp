#pragma once

#include <vector>

#include "geometry/shapes/moments.hpp"
#include "io/files/line_reader.hpp"

namespace carom {

/// A mesh that encloses a solid.
struct ClosedMesh {
  Vec middle;  ///< of its box, in the file. The rest is measured from there, which keeps its digits
  std::vector<Vec> vertices;
  std::vector<Triangle> triangles;  ///< anticlockwise, seen from outside

  /// The triangles may be wound either way. Refuses the `file` if they leave a hole.
  ClosedMesh(const std::vector<Triangle>& written, const LineReader& file);

  [[nodiscard]] Moments moments() const;
};

}  // namespace carom
