#pragma once

#include <optional>
#include <vector>

#include "carom/fit.hpp"
#include "io/fit/landscape.hpp"
#include "math/random.hpp"

namespace carom {

/// Chooses a fit's runs and judges them, knowing nothing of scenes. It is history matching (Craig and others 1997):
/// each batch tries the best settings so far, and those that the surrogates cannot yet rule out.
class Search {
 public:
  struct Run {
    std::vector<double> settings;
    std::vector<double> results;  ///< one for each target; none if it failed
  };

  /// If runs `are_exact`, the same settings always give the same results, and only a run itself can meet the targets.
  Search(std::vector<Unknown> unknowns, std::vector<Target> targets, bool are_exact);

  /// The fewest runs from which anything is concluded.
  [[nodiscard]] std::size_t first_batch() const { return 4 * unknowns_.size() + 4; }
  /// The settings of the next runs.
  std::vector<std::vector<double>> propose(std::size_t count);
  void take(const std::vector<Run>& runs);

  [[nodiscard]] const FitResult& result() const { return result_; }
  /// Whether more runs would add nothing to it.
  [[nodiscard]] bool is_done() const { return is_done_; }

 private:
  struct Trial {
    Shares point;
    std::vector<double> results;
  };

  [[nodiscard]] std::vector<double> settings_at(const Shares& point) const;
  [[nodiscard]] Shares shares_of(const std::vector<double>& settings) const;
  /// The nearest point that can be run.
  [[nodiscard]] Shares rounded(const Shares& point) const { return shares_of(settings_at(point)); }
  [[nodiscard]] bool is_likely_to_fail(const Shares& point) const;

  void scatter_candidates();
  [[nodiscard]] std::vector<Shares> spread_out(std::size_t count) const;
  [[nodiscard]] std::vector<Shares> close_in(std::size_t count) const;

  void survey();
  void find_solutions();
  [[nodiscard]] const Shares& rival() const;
  [[nodiscard]] const Trial& closest_run() const;
  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] bool may_be_met_elsewhere() const;
  [[nodiscard]] FitResult::Setting setting_at(const Shares& answer, std::size_t unknown) const;
  void judge();

  std::vector<Unknown> unknowns_;
  std::vector<Target> targets_;
  bool are_exact_;
  Random random_{1};
  std::vector<Trial> trials_;
  std::vector<Shares> candidates_;
  Landscape landscape_;            ///< it has no aims until enough runs have succeeded
  Shares best_;                    ///< with the least misfit to be expected
  std::optional<Shares> tested_;   ///< what was best when the last batch was chosen, and so was run
  std::vector<Shares> solutions_;  ///< local minima that are about as good as that
  FitResult result_;
  bool is_done_ = false;
};

/// Whether a setting is a whole number.
bool is_whole(const Unknown& unknown);

}  // namespace carom
