#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "carom/scene.hpp"
#include "geometry/shapes/clump.hpp"
#include "geometry/shapes/outline.hpp"

namespace carom {

/// The edges of a shape as it is written. Its `radii` must fit its points.
std::vector<Edge> edges_of(const NamedShape& shape);

/// Whether a shape's spheres come from `load_imports`.
inline bool names_a_file(const NamedShape& shape) { return !shape.file.empty() || !shape.mesh.empty(); }
/// Of a checked shape in 3D. Throws InputError if its file has not been read.
Clump clump_of(const Scene& scene, std::size_t shape);
/// Makes a shape that has been loaded need no file.
void write_out(NamedShape& shape);

/// A named shape at the size at which it is written: an outline or a clump. A round body has neither.
struct ShapeGeometry {
  std::shared_ptr<const Outline> outline;
  std::shared_ptr<const Clump> clump;

  [[nodiscard]] bool is_round() const { return !outline && !clump; }
  [[nodiscard]] double diameter() const { return outline ? outline->diameter : clump->diameter; }
  [[nodiscard]] double reach() const { return outline ? outline->reach : clump->reach; }
  [[nodiscard]] double girth() const { return outline ? outline->girth : clump->girth; }
};

/// The shapes of a checked scene, by name. Each is worked out when it is first asked for, so the scene's list must not
/// change meanwhile.
class NamedShapes {
 public:
  explicit NamedShapes(const Scene& scene);

  [[nodiscard]] bool has(std::string_view name) const { return index_.contains(name); }
  /// It is round if there is none of that name, as for a round body's, which is empty.
  [[nodiscard]] const ShapeGeometry& find(std::string_view name) const;
  /// The diameter of the ball that a body of that shape sweeps as it turns. Its own may be 0, for as it is written.
  [[nodiscard]] double swept_diameter(std::string_view name, double diameter) const;

 private:
  const Scene& scene_;
  std::unordered_map<std::string_view, std::size_t> index_;
  mutable std::vector<ShapeGeometry> made_;
};

}  // namespace carom
