#pragma once

#include <utility>

#include "math/elementary.hpp"
#include "math/vec_series.hpp"

namespace carom::hard {

/// How one solid moves in the frame of another, as Taylor series: its point q is at shift + R (q - pivot).
class Sweep {
 public:
  /// It is not turned at first unless `heading` says so, whatever the first term of `angle`.
  Sweep(const VecSeries& shift, const Angle& heading, const Series& angle);

  /// How the other moves in this one's frame.
  [[nodiscard]] Sweep inverse() const;
  /// The path of a point of its own.
  [[nodiscard]] VecSeries path_of(const Vec& point) const;
  /// A path in the frame that it moves in, as seen from its own, but for the shift.
  [[nodiscard]] VecSeries turned_back(const VecSeries& path) const;

  [[nodiscard]] bool turns() const { return cosine_.size > 1 || sine_.size > 1; }
  /// About the most that term k adds up to s = `end`, a power of two, for a point this far from the pivot.
  [[nodiscard]] double size_of_term(int k, double lever, double end) const;
  /// Drops the last terms, as far as each adds less than `negligible`.
  void shorten(double lever, double end, double negligible);
  [[nodiscard]] const Vec& pivot() const { return pivot_; }

 private:
  VecSeries shift_;
  Vec pivot_;
  Series cosine_;
  Series sine_;
};

}  // namespace carom::hard
