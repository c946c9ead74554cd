#include <fmt/core.h>

#include <cmath>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/describe.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {
namespace {

class Interrupted : public std::exception {};

/// Five stiffnesses, each ten times the last: from the scene's own, or from just below the one that Carom would choose.
std::vector<double> ladder(const Comparison& comparison, bool scene_has_stiffness) {
  const double usual = comparison.usual_stiffness();
  const double first = scene_has_stiffness ? usual : std::pow(10, std::floor(std::log10(usual)) - 1);
  return {first, first * 1e1, first * 1e2, first * 1e3, first * 1e4};
}

/// The column of angles is left out where they are not followed.
class TrialTable {
 public:
  explicit TrialTable(bool has_angles) : has_angles_(has_angles) {}

  void print(const std::vector<std::string>& cells, bool is_balanced = true) const {
    fmt::print("{:>9} {:>9} {:>11} {:>10} {:>9} {:>9} {:>9}{} {:>7}{}\n", cells[0], cells[1], cells[2], cells[3],
               cells[4], cells[5], cells[6], has_angles_ ? fmt::format(" {:>9}", cells[7]) : "", cells[8],
               is_balanced ? "" : "  does NOT balance");
  }

 private:
  bool has_angles_;
};

std::string brief(double number) { return fmt::format("{:.3g}", number); }

/// False if the run failed, or its books do not balance.
bool print_trial(const Comparison& comparison, double stiffness, const TrialTable& table,
                 std::set<std::string>& warnings) {
  try {
    const SoftTrial trial = comparison.soft(stiffness);
    const Summary& summary = trial.summary;
    table.print({fmt::format("{:.4g}", stiffness), summary.contact_time ? brief(*summary.contact_time) : "none",
                 with_commas(summary.steps), with_commas(summary.collisions), brief(summary.max_overlap),
                 brief(trial.position_difference), brief(trial.velocity_difference),
                 brief(trial.angle_difference.value_or(0)), fmt::format("{:.1e}", summary.energy.error)},
                summary.balanced);
    warnings.insert(summary.warnings.begin(), summary.warnings.end());
    return summary.balanced;
  } catch (const RunError& error) {
    fmt::print("{:>9.4g} {}\n", stiffness, error.what());
    return false;
  }
}

template <class Run>
Comparison start_comparison(const Scene& scene, const Options& options, const Run& run_to_end) {
  try {
    return Comparison(scene, options, run_to_end);
  } catch (const InputError& error) {
    if (scene.run.contacts == Contacts::hard) throw;
    throw InputError(fmt::format("{}\nA scene must run under hard contacts too, to be compared.", error.what()));
  }
}

}  // namespace

int compare(const CompareRequest& request) {
  const Scene scene = request.source.load();
  for (const double stiffness : request.stiffnesses) Scene().set("contact.stiffness", stiffness, "--stiffness");
  const double end = request.source.end_of(scene);
  catch_interrupts();
  Options options = request.source.options();
  options.while_placing = [] {
    if (is_interrupted()) throw Interrupted();
  };
  bool has_angles = false;
  const auto run_to_end = [&](Simulation& simulation) {
    has_angles = simulation.layout().has_angles;
    ProgressBar progress;
    while (!simulation.advance_toward(end)) {
      if (is_interrupted()) throw Interrupted();
      progress.show(simulation.time(), end);
    }
  };

  try {
    const Comparison comparison = start_comparison(scene, options, run_to_end);
    const Summary hard = comparison.hard();
    std::set<std::string> warnings(hard.warnings.begin(), hard.warnings.end());
    fmt::print("Soft contacts against hard, to time {:.6g}\n\n", hard.time);
    const TrialTable table(has_angles);
    table.print({"", "shortest", "steps", "", "deepest", "position", "velocity", "angle", "energy"});
    table.print({"stiffness", "contact", "needed", "collisions", "overlap", "off by", "off by", "off by", "error"});
    bool are_all_sound = hard.balanced;
    const auto& given = request.stiffnesses;
    for (const double stiffness : given.empty() ? ladder(comparison, scene.contact.stiffness.has_value()) : given) {
      flush_standard_output();
      are_all_sound &= print_trial(comparison, stiffness, table, warnings);
    }
    table.print(
        {"hard", "0", "0", with_commas(hard.collisions), "0", "0", "0", "0", fmt::format("{:.1e}", hard.energy.error)},
        hard.balanced);
    fmt::print(
        "\n\"Off by\" is the root mean square over the bodies at the end. It falls tenfold\n"
        "for each hundredfold in stiffness. If it levels off, either the motion is\n"
        "chaotic (shorten it with --until), or three bodies touch at once, where the\n"
        "two models really differ.\n");
    flush_standard_output();
    for (const std::string& warning : warnings) fmt::print(stderr, "carom: warning: {}\n", warning);
    return are_all_sound ? status::done : status::failed;
  } catch (const Interrupted&) {
    return status::interrupted;
  }
}

}  // namespace carom::cli
