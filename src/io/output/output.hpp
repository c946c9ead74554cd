#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/archive.hpp"
#include "carom/error.hpp"
#include "carom/files.hpp"
#include "io/files/output_file.hpp"

namespace carom {

void transfer(Archive& archive, Mark& mark);

/// One of the files that a run writes. Making it and restoring it may throw InputError, and change nothing on the disk.
/// What it writes before `finish` does not depend on when the run will end, so that any run can be taken further.
class Output {
 public:
  /// What it is made from.
  struct Context {
    Simulation& simulation;
    const std::string& path;
    const Outputs& outputs;
  };

  explicit Output(const Context& context) : simulation_(context.simulation), file_(context.path) {}
  Output(const Output&) = delete;
  Output(Output&&) = delete;
  Output& operator=(const Output&) = delete;
  Output& operator=(Output&&) = delete;
  virtual ~Output() = default;

  /// Writes what comes first in a new file.
  virtual void begin() {}
  /// After each stretch of the run.
  virtual void follow() {}
  virtual void sample() {}
  /// Writes what is still under way at the end of a run that has not failed.
  virtual void close() {}
  /// Writes what comes last.
  virtual void finish() {}
  /// Once all outputs are written: from now on its files stay, as partial ones if they never get their names.
  virtual void set_aside() { file_.set_aside(); }
  [[nodiscard]] virtual bool would_replace() const { return file_.would_replace(); }
  /// Gives its files their names.
  virtual void commit() { file_.commit(); }

  /// What it needs to go on, besides the file itself.
  virtual void transfer(Archive& /*archive*/) {}

  OutputFile& file() { return file_; }

 protected:
  Simulation& simulation() { return simulation_; }

 private:
  Simulation& simulation_;
  OutputFile file_;
};

std::unique_ptr<Output> make_events(const Output::Context& context);
std::unique_ptr<Output> make_series(const Output::Context& context);
std::unique_ptr<Output> make_trajectory(const Output::Context& context);
std::unique_ptr<Output> make_plot(const Output::Context& context);
std::unique_ptr<Output> make_movie(const Output::Context& context);
std::unique_ptr<Output> make_final(const Output::Context& context);
std::unique_ptr<Output> make_wall_maps(const Output::Context& context);
std::unique_ptr<Output> make_network(const Output::Context& context);
std::unique_ptr<Output> make_fields(const Output::Context& context);
std::unique_ptr<Output> make_rdf(const Output::Context& context);

struct OutputKind {
  std::string_view option;
  std::string Outputs::* path;
  std::string_view extensions;  ///< a name with none takes the first
  bool is_sampled;
  std::unique_ptr<Output> (*make)(const Output::Context&);
  bool is_at_end = false;  ///< it is written whole as the run ends
};

/// Bookmarks know the kinds by their places here, so a new one goes last.
inline constexpr std::array<OutputKind, 10> output_kinds{{
    {"--events", &Outputs::events, ".csv", false, make_events},
    {"--series", &Outputs::series, ".csv", true, make_series},
    {"--trajectory", &Outputs::trajectory, ".csv .dump .lammpstrj .xyz .pvd", true, make_trajectory},
    {"--plot", &Outputs::plot, ".svg", true, make_plot},
    {"--movie", &Outputs::movie, ".gif", true, make_movie},
    {"--final", &Outputs::final, ".csv .data .dump .lammpstrj .xyz .vtp .toml", false, make_final, true},
    {"--network", &Outputs::network, ".csv .vtp", false, make_network, true},
    {"--fields", &Outputs::fields, ".pvd", true, make_fields},
    {"--rdf", &Outputs::rdf, ".csv", false, make_rdf, true},
    {"--walls", &Outputs::walls, ".pvd .svg", true, make_wall_maps},
}};

}  // namespace carom
