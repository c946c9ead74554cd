#include "io/output/csv.hpp"
#include "io/output/output.hpp"
#include "io/output/paths.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

int first_spin_axis(int dimensions) { return dimensions == 3 ? 0 : (dimensions == 2 ? 2 : 3); }

void write_csv_heading(int dimensions, bool with_time, OutputFile& file) {
  CsvWriter csv(file);
  if (with_time) csv.text("time");
  csv.text("name");
  for (int axis = 0; axis < dimensions; ++axis) csv.text(axis_letters.substr(axis, 1));
  for (int axis = 0; axis < dimensions; ++axis) csv.text(fmt::format("v{}", axis_letters[axis]));
  for (int axis = first_spin_axis(dimensions); axis < 3; ++axis) csv.text(fmt::format("w{}", axis_letters[axis]));
  csv.text("diameter");
  csv.text("mass");
  csv.end_row();
}

void write_csv_rows(const Simulation& simulation, bool with_time, OutputFile& file) {
  const int dimensions = simulation.scene().dimensions;
  CsvWriter csv(file);
  for (std::size_t index = 0; index < simulation.body_count(); ++index) {
    if (!simulation.is_present(index)) continue;
    const BodyState body = simulation.body(index);
    if (with_time) csv.number(simulation.time());
    csv.text(simulation.body_name(index));
    for (int axis = 0; axis < dimensions; ++axis) csv.number(body.position[axis]);
    for (int axis = 0; axis < dimensions; ++axis) csv.number(body.velocity[axis]);
    for (int axis = first_spin_axis(dimensions); axis < 3; ++axis) csv.number(body.spin[axis]);
    csv.number(body.diameter);
    csv.number(body.mass);
    csv.end_row();
  }
}

class CsvTrajectory : public Output {
 public:
  using Output::Output;
  void begin() override { write_csv_heading(simulation().scene().dimensions, true, file()); }
  void sample() override { write_csv_rows(simulation(), true, file()); }
};

class CsvFinal : public Output {
 public:
  using Output::Output;
  void finish() override {
    write_csv_heading(simulation().scene().dimensions, false, file());
    write_csv_rows(simulation(), false, file());
  }
};

[[noreturn]] void not_built(const Output::Order& order) { throw InputError(order.path + ": this format is not built yet."); }

}  // namespace

std::unique_ptr<Output> make_trajectory(const Output::Order& order) {
  if (extension_of(order.path).size() > 1 && extension_of(order.path) != ".csv") not_built(order);
  return std::make_unique<CsvTrajectory>(order);
}
std::unique_ptr<Output> make_final(const Output::Order& order) {
  if (extension_of(order.path).size() > 1 && extension_of(order.path) != ".csv") not_built(order);
  return std::make_unique<CsvFinal>(order);
}
std::unique_ptr<Output> make_plot(const Output::Order& order) { not_built(order); }
std::unique_ptr<Output> make_movie(const Output::Order& order) { not_built(order); }

}  // namespace carom
