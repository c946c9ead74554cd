#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "carom/simulation.hpp"

namespace carom {

/// One soft run, held against the hard run of the same scene.
struct SoftTrial {
  Summary summary;
  double position_difference = 0;  ///< root mean square over the bodies, at the end
  double velocity_difference = 0;
  std::optional<double> angle_difference;  ///< likewise in radians, where angles are followed
};

/// Runs a scene under hard contacts, and then under soft ones of any stiffness.
class Comparison {
 public:
  /// Advances a simulation to the end of the comparison. The caller can show progress there, or throw to stop.
  using Runner = std::function<void(Simulation&)>;

  Comparison(Scene scene, const Options& options, Runner runner);

  [[nodiscard]] Summary hard() const { return hard_.summary(); }

  /// The scene's own stiffness, or the one that Carom would choose.
  [[nodiscard]] double usual_stiffness() const;

  /// Runs the scene with this stiffness and the step that it needs.
  [[nodiscard]] SoftTrial soft(double stiffness) const;

 private:
  Scene scene_;
  Options options_;
  Runner runner_;
  Simulation hard_;
};

}  // namespace carom
