#include <algorithm>
#include <chrono>
#include <limits>

#include "bindings.hpp"
#include "io/output/schedule.hpp"
#include "io/output/watched.hpp"

namespace carom::python {
namespace {

/// What `--series` would write, in memory.
class Series {
 public:
  Series(const Simulation& simulation, const std::vector<std::string>& paths, std::optional<double> every, double end)
      : watched_(simulation, paths),
        schedule_(simulation.time(), simulation.time(), simulation.time_of(end) - simulation.time(), every, 100),
        end_(end),
        columns_(watched_.names().size()) {
    sample(simulation);
  }

  /// True once the simulation is at the end.
  bool advance(Simulation& simulation) {
    const auto pause = std::chrono::steady_clock::now() + slice;
    while (simulation.time() < simulation.time_of(end_)) {
      if (std::chrono::steady_clock::now() > pause) return false;
      const double due = schedule_.next(simulation.time_of(end_));
      simulation.advance_toward(std::min(due, simulation.time_of(end_)));
      if (simulation.time() < due) continue;
      sample(simulation);
      schedule_.pass();
    }
    if (schedule_.lacks(simulation.time(), simulation.time())) sample(simulation);
    return true;
  }

  /// A column of numbers is bytes, with NaN where there is no value. Any other is a list.
  [[nodiscard]] py::dict columns() const {
    py::dict all;
    const std::vector<std::string> names = watched_.names();
    for (std::size_t i = 0; i < names.size(); ++i) {
      std::vector<double> numbers;
      for (const Value& value : columns_[i]) {
        if (value.number() != nullptr) numbers.push_back(*value.number());
        if (value.empty()) numbers.push_back(std::numeric_limits<double>::quiet_NaN());
      }
      all[py::str(names[i])] = numbers.size() == columns_[i].size() ? bytes_of(numbers) : py::cast(columns_[i]);
    }
    return all;
  }

 private:
  void sample(const Simulation& simulation) {
    std::vector<Value> row = watched_.measure(simulation);
    for (std::size_t i = 0; i < row.size(); ++i) columns_[i].push_back(std::move(row[i]));
    schedule_.note_sample(simulation.time());
  }

  Watched watched_;
  Schedule schedule_;
  double end_;
  std::vector<Value::List> columns_;
};

}  // namespace

void bind_series(py::module_& module) {
  py::class_<Series>(module, "Series")
      .def(py::init<const Simulation&, const std::vector<std::string>&, std::optional<double>, double>())
      .def("advance", &Series::advance, ReleasesGil())
      .def("columns", &Series::columns);
}

}  // namespace carom::python
