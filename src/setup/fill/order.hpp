#pragma once

#include <span>
#include <string>

#include "scene/shapes.hpp"
#include "setup/fill/grading.hpp"
#include "world/world.hpp"

// How much a fill puts where: its region, and the number and the sizes of its bodies.

namespace carom {

/// The smallest and the largest of a fill's bodies.
std::array<double, 2> diameters_of(const Fill& fill, const ShapeGeometry& shape);

/// Refuses one that has no bounds, or no room for a body. The world needs only its box and its walls.
Region region_of(const Scene& scene, std::size_t index, const ShapeGeometry& shape, const World& world);

/// What one fill asks for.
class Order {
 public:
  Order(const Scene& scene, std::size_t index, const ShapeGeometry& shape, const Region& region, const World& world);

  /// Unless it is counted, the bodies that are drawn may be a few more or fewer.
  [[nodiscard]] double expected_count() const;
  [[nodiscard]] const Grading& grading() const { return grading_; }
  /// In the order in which they are made. Refuses an amount that comes to none.
  [[nodiscard]] std::vector<double> draw_diameters(Random& random) const;

 private:
  const Scene& scene_;
  std::size_t index_;
  Grading grading_;
  Measure measure_;
  double total_ = 0;
};

/// The same for any fill of a checked scene, before there is a world.
double expected_count(const Scene& scene, std::size_t index);

/// The key that says how much a fill has.
const char* amount_key(const Fill& fill);

/// The share of a feed's mass that is in bodies up to each of its sieve's sizes, on the scale of the sieve's own
/// shares.
std::vector<double> passing_of(const Fill::Sieve& sieve, std::span<const double> diameters,
                               std::span<const double> masses);

/// Warns where whole bodies are too coarse to follow a sieve curve.
void warn_of_coarse_grading(const Fill& fill, const Feed& feed, World& world);

/// Has each pour go on under an edited scene, from what was due at `time`.
void retime_pours(const Scene& scene, double time, World& world);

}  // namespace carom
