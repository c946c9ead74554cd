#include <algorithm>
#include <array>

#include "io/files/csv.hpp"
#include "io/output/output.hpp"
#include "io/output/watched.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

struct EnergyColumn {
  const char* path;
  double Energy::* member;
};

constexpr std::array<EnergyColumn, 8> energies{{{"energy.kinetic", &Energy::kinetic},
                                                {"energy.rotational", &Energy::rotational},
                                                {"energy.potential", &Energy::potential},
                                                {"energy.contact", &Energy::contact},
                                                {"energy.total", &Energy::total},
                                                {"energy.dissipated", &Energy::dissipated},
                                                {"energy.work", &Energy::work},
                                                {"energy.error", &Energy::error}}};

bool is_in_every_series(const std::string& path) {
  return path == "time" || path.starts_with("momentum.total.") ||
         std::any_of(energies.begin(), energies.end(), [&](const EnergyColumn& column) { return column.path == path; });
}

std::vector<std::string> further_columns(const Output::Context& context) {
  std::vector<std::string> paths = Watched(context.simulation, context.outputs.watch).names();
  std::erase_if(paths, is_in_every_series);
  return paths;
}

/// The time, the energies, the momentum, and the watched paths.
class SeriesOutput : public Output {
 public:
  explicit SeriesOutput(const Context& context)
      : Output(context), watched_(context.simulation, further_columns(context)) {}

  void begin() override {
    csv_.text("time");
    for (const EnergyColumn& column : energies) csv_.text(column.path);
    for (int axis = 0; axis < simulation().scene().dimensions; ++axis) {
      csv_.text(fmt::format("momentum.total.{}", axis_letters[axis]));
    }
    for (const std::string& path : watched_.names()) csv_.text(path);
    csv_.end_row();
  }

  void sample() override {
    const Summary summary = simulation().summary();
    csv_.number(summary.time);
    for (const EnergyColumn& column : energies) csv_.number(summary.energy.*column.member);
    for (int axis = 0; axis < summary.dimensions; ++axis) csv_.number(summary.momentum.total[axis]);
    for (const Value& value : watched_.measure(simulation())) csv_.value(value);
    csv_.end_row();
  }

  void transfer(Archive& archive) override { watched_.transfer(archive, file().path()); }

 private:
  Watched watched_;
  CsvWriter csv_{file()};
};

}  // namespace

std::unique_ptr<Output> make_series(const Output::Context& context) { return std::make_unique<SeriesOutput>(context); }

}  // namespace carom
