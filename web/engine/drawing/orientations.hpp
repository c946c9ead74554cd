#pragma once

#include <vector>

#include "carom/simulation.hpp"

namespace carom::lab {

/// Whether any contact of the scene has friction.
bool has_friction(const Scene& scene);
/// Whether anything in it spins, or can come to.
bool has_spin(const Simulation& simulation);

/// How far each body has turned, for the picture alone. Round bodies move the same however they are turned, so
/// without `Layout::has_angles` the engine keeps only their spins, and these are summed here from frame to frame.
class Orientations {
 public:
  void forget() { turns_.clear(); }
  void follow(const Simulation& simulation);
  /// Each body's spin, and then its orientation as a quaternion x, y, z, w.
  void pack(std::vector<double>& numbers) const;

 private:
  struct Turn {
    Vec spin;
    Vec vector;
    double scalar = 1;

    void rotate(const Vec& rotation);
  };

  std::vector<Turn> turns_;
  double time_ = 0;
};

}  // namespace carom::lab
