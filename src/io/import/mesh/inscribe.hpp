#pragma once

#include <vector>

#include "io/import/mesh/closed_mesh.hpp"

namespace carom {

/// At most `count` spheres inside a mesh, each chosen in turn to cover the most that the others have not. There are
/// none if it is too thin. Refuses the `file` if parts of the mesh are inside each other.
std::vector<ClumpSphere> inscribe_spheres(const ClosedMesh& mesh, std::size_t count, const LineReader& file);

}  // namespace carom
