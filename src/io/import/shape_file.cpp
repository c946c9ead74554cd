#include "io/import/shape_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/import/formats.hpp"
#include "io/import/mesh/inscribe.hpp"
#include "io/import/mesh/mesh.hpp"

namespace carom {
namespace {

LoadedShape read_spheres(LineReader& file, const NamedShape& shape) {
  Scene space;
  space.dimensions = 3;
  // All of the spheres are one clump, whatever the file says.
  Import import{.file = shape.file};
  import.columns.ignore = {"mol", "id_multisphere", "clumpId"};
  const Packing packing = read_packing(file, space, import, 1e6);
  if (packing.diameter.empty())
    file.refuse_at(0, "a shape needs spheres with sizes. Write a row of x y z radius for each.");
  LoadedShape loaded;
  for (std::size_t i = 0; i < packing.position.size(); ++i)
    loaded.spheres.push_back({shape.scale * packing.position[i], shape.scale * packing.diameter[i] / 2});
  return loaded;
}

MassProperties mass_properties_of(const Moments& moments, const Vec& middle) {
  const Vec centre = moments.first / moments.size;
  const Tensor spread = moments.shifted(-centre).second;
  const auto [x, y, z] = (Tensor::diagonal(spread.trace()) - spread).rows;
  return {moments.size, middle + centre, {x.x, y.y, z.z, x.y, x.z, y.z}};
}

double widest_gap(const std::vector<Vec>& vertices, const std::vector<ClumpSphere>& spheres) {
  double widest = 0;
  for (const Vec& vertex : vertices) {
    double gap = infinity;
    for (std::size_t i = 0; i < spheres.size() && gap > widest; ++i)
      gap = std::min(gap, norm(vertex - spheres[i].centre) - spheres[i].radius);
    widest = std::max(widest, gap);
  }
  return widest;
}

LoadedShape fill_mesh(LineReader& file, const NamedShape& shape) {
  constexpr double least_covered = 0.1;
  std::vector<Triangle> triangles = read_triangles(file);
  if (triangles.size() > limits::shape_triangles) {
    file.refuse_at(0, fmt::format("a shape's mesh may have at most {} triangles. Export it more coarsely.",
                                  limits::shape_triangles));
  }
  for (Triangle& triangle : triangles) {
    for (Vec& corner : triangle) corner = shape.scale * corner;
  }
  const ClosedMesh mesh(triangles, file);
  const Moments moments = mesh.moments();
  if (!(moments.size >= limits::smallest_positive && moments.size <= limits::largest_number)) {
    file.refuse_at(0, fmt::format("this mesh encloses a volume of {:.3g}, which must be from {} to {}. Give it some "
                                  "thickness, or another scale.",
                                  moments.size, limits::smallest_positive, limits::largest_number));
  }

  LoadedShape loaded{inscribe_spheres(mesh, shape.count, file), mass_properties_of(moments, mesh.middle)};
  loaded.covered = union_of(loaded.spheres).moments.size / moments.size;
  if (loaded.covered < least_covered) {
    file.refuse_at(0, fmt::format("this mesh is too thin for {} spheres, which fill only {:.2g}% of it. Raise the "
                                  "count of [shape.{}], which may be up to {}, or thicken the mesh.",
                                  shape.count, 100 * loaded.covered, shape.name, limits::clump_spheres));
  }
  loaded.gap = widest_gap(mesh.vertices, loaded.spheres);
  for (ClumpSphere& sphere : loaded.spheres) sphere.centre += mesh.middle;
  return loaded;
}

}  // namespace

LoadedShape read_shape(LineReader& file, const NamedShape& shape) {
  return shape.mesh.empty() ? read_spheres(file, shape) : fill_mesh(file, shape);
}

}  // namespace carom
