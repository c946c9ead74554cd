#pragma once

#include <span>
#include <vector>

#include "base/communicator.hpp"
#include "geometry/bounds.hpp"
#include "soft/neighbours/block.hpp"

namespace carom::soft {

/// Cuts space into a box for each rank, by halving the ranks and their work again and again (Berger and Bokhari 1987).
/// Where the cuts lie has no effect on the motion.
class Domains {
 public:
  /// Work this much above the mean is not worth moving.
  static constexpr double fair_enough = 1.02;

  explicit Domains(const Box& box) : box_(box) {}

  /// Stretches the domains with a box that has moved.
  void follow(const Box& box);

  /// Moves the cuts if the work is uneven. Before there are blocks, all bodies count alike.
  void balance(const Communicator& comm, const Particles& particles, const std::vector<Block>& blocks);

  [[nodiscard]] int owner_of(const Vec& point) const;
  /// Whether a point is within `reach` of a rank's domain, across periodic sides too.
  [[nodiscard]] bool is_near(int rank, const Vec& point, double reach) const;
  /// How far a point is inside a rank's domain, from any other. It is negative outside, where it is too small in size
  /// by up to the root of 3.
  [[nodiscard]] double depth_in(int rank, const Vec& point) const;

 private:
  struct Sample {
    Vec position;
    double work = 0;
  };
  struct Cut {
    int axis = 0;
    double at = 0;
  };

  [[nodiscard]] static std::vector<Sample> sample(const Particles& particles, const std::vector<Block>& blocks,
                                                  Index wanted);
  [[nodiscard]] int longest_axis(std::span<Sample> samples) const;
  void cut(std::span<Sample> samples, const Bounds& bounds, int first_rank, int ranks);
  [[nodiscard]] double depth_along(int axis, const Bounds& bounds, double x) const;
  /// The largest that `measure` is for a point and, in a sheared box, for its images above and below.
  template <class Measure>
  [[nodiscard]] double most_among_rows(const Vec& point, const Measure& measure) const;

  Box box_;
  std::vector<Bounds> bounds_;  ///< for each rank
  std::vector<Cut> cuts_;       ///< each under the first rank above it
};

}  // namespace carom::soft
