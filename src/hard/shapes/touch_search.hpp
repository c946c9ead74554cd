#pragma once

#include "hard/search/forecast.hpp"
#include "hard/shapes/manifold.hpp"
#include "hard/shapes/sweep.hpp"

namespace carom::hard {

/// Finds when two solids that are near each other next touch. The gap between a nose and a face is a polynomial, and
/// its roots are tried in turn until one lies on both features. None is passed, however thin or fast they are.
class TouchSearch {
 public:
  /// Time is s = (t - now) / unit. `probes`, if not null, receives those of the bisection that finds the touch.
  TouchSearch(const Trajectories& trajectories, Index body, Neighbour other, const Precise& now, double bisect_step,
              std::vector<double>* probes);

  [[nodiscard]] const Solid& own() const { return own_; }
  [[nodiscard]] const Solid& other() const { return other_; }

  /// `sweep` is the body's motion in the other's frame. It holds up to the delay `limit`.
  [[nodiscard]] Forecast run(Sweep sweep, double unit, double limit);

 private:
  void try_noses(const Sweep& sweep, bool are_own);
  void try_pair(const VecSeries& path, double radius, const Face& face, double scale, FeaturePair features);
  void try_entering(const VecSeries& path, const Face& face, double blur);
  void try_roots(const Polynomial& gap, double blur, FeaturePair features);
  [[nodiscard]] double fall_of(const Polynomial& gap, double from);
  [[nodiscard]] bool is_touch(FeaturePair features, double s, bool was_closed) const;
  void end_at(double s, bool is_contact);

  const Trajectories& trajectories_;
  Index body_;
  Neighbour neighbour_;
  Precise now_;
  double bisect_step_;
  std::vector<double>* probes_;
  std::vector<double> tried_;
  Solid own_;
  Solid other_;
  double unit_ = 1;
  double end_ = infinity;  ///< nothing later need be found
  Forecast found_;
};

}  // namespace carom::hard
