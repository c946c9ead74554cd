#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/sweep.hpp"

// Calibration, as docs/engineering/calibration.md describes it.

namespace carom {

/// A setting, and the interval in which to look for it.
struct Unknown {
  std::string path;
  double low = 0;
  double high = 0;
  bool is_logarithmic = false;
};

/// A value that a run is to end with.
struct Target {
  std::string path;
  double value = 0;
  std::optional<double> tolerance = {};  ///< if left out, 1% of the value, or the scatter of the runs if that is more
};

/// Reads `PATH=LOW:HIGH` or `PATH=LOW:HIGH:log`. Throws InputError.
Unknown parse_unknown(std::string_view typed);
/// Reads `PATH=VALUE` or `PATH=VALUE+-TOLERANCE`, where the tolerance may be a percentage. Throws InputError.
Target parse_target(std::string_view typed);

struct FitOptions {
  std::optional<double> until = {};  ///< as a sweep's
  std::size_t runs = 0;              ///< the most to make; 0 for 20, and 20 for each unknown
  std::size_t batch = 0;             ///< that are made side by side; 0 for 2, and 2 for each unknown
};

struct FitResult {
  enum class Verdict : std::uint8_t {
    met,
    unreachable,  ///< no settings in the intervals meet all targets. These come closest
    unsettled,    ///< it takes more runs to say
  };
  struct Setting {
    double value = 0;
    double low =
        0;  ///< between these two the targets are met as well, within their tolerances, for some other settings
    double high = 0;
    bool is_pinned = true;  ///< false if values far apart would do
  };
  struct Reading {
    double value = 0;  ///< the mean of runs at the settings
    double standard_error = 0;
    double scatter = 0;  ///< the standard deviation of one run
    double tolerance = 0;
  };

  Verdict verdict = Verdict::unsettled;
  std::vector<Setting> settings;  ///< one for each unknown; none if too few runs have succeeded
  std::vector<Reading> readings;  ///< likewise for each target
  std::size_t runs = 0;
  std::size_t failed_runs = 0;
  std::string first_error;
};

/// A search for the settings at which a scene meets its targets. It asks for runs in batches, which depend on nothing
/// but the rows so far, so any threads or machines may make them.
class Fit {
 public:
  static constexpr std::size_t most_runs = 500;
  static constexpr std::size_t most_unknowns = 8;

  /// Throws InputError if a path, an interval or a tolerance is wrong, or if no run seems able to start.
  Fit(Scene scene, std::vector<Unknown> unknowns, std::vector<Target> targets, const FitOptions& options = {});
  /// Each run goes on from `outset` to `until`, as a sweep's does.
  Fit(const Simulation& outset, std::vector<Unknown> unknowns, std::vector<Target> targets, const FitOptions& options);
  Fit(const Fit&) = delete;
  Fit(Fit&& other) noexcept;
  Fit& operator=(const Fit&) = delete;
  Fit& operator=(Fit&& other) noexcept;
  ~Fit();

  [[nodiscard]] const std::vector<Unknown>& unknowns() const;
  [[nodiscard]] const std::vector<Target>& targets() const;
  /// The most runs that it will ask for.
  [[nodiscard]] std::size_t budget() const;

  [[nodiscard]] bool is_done() const;
  /// The runs to make next; once it is done, the last that were made.
  [[nodiscard]] const Sweep& batch() const;
  /// Takes a row for each of them, in order.
  void take(const std::vector<SweepRow>& rows);
  /// As things stand.
  [[nodiscard]] const FitResult& result() const;

  /// Makes all the runs that are left, one after another.
  const FitResult& run(const Options& options = {});

 private:
  struct Study;
  std::unique_ptr<Study> study_;
};

}  // namespace carom
