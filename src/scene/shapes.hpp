#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "carom/scene.hpp"
#include "geometry/shapes/outline.hpp"

namespace carom {

/// The edges of a shape as it is written. Its `radii` must fit its points.
std::vector<Edge> edges_of(const NamedShape& shape);

/// The outlines of a checked scene's shapes, by name. The scene's list must not change meanwhile.
class Outlines {
 public:
  explicit Outlines(const Scene& scene);

  /// Null if there is none of that name, as for a round body's, which is empty.
  [[nodiscard]] std::shared_ptr<const Outline> find(std::string_view name) const;
  /// The diameter of the circle that a body of that shape sweeps as it turns. Its own may be 0, for as it is written.
  [[nodiscard]] double swept_diameter(std::string_view name, double diameter) const;

 private:
  std::unordered_map<std::string_view, std::shared_ptr<const Outline>> index_;
};

}  // namespace carom
