#include "bindings.hpp"
#include "io/output/looks.hpp"

namespace carom::python {

py::tuple network_rows_of(const Simulation& simulation) {
  std::vector<double> numbers;
  py::list words;
  for (const ContactPoint& contact : simulation.network()) {
    for (const Vec& v : {contact.point, contact.normal, contact.force}) numbers.insert(numbers.end(), {v.x, v.y, v.z});
    numbers.push_back(contact.normal_force());
    words.append(simulation.body_name(contact.a));
    words.append(contact.with_wall ? simulation.wall_name(contact.b) : simulation.body_name(contact.b));
    words.append(word_for(contact.kind));
  }
  return py::make_tuple(bytes_of(numbers), words);
}

py::dict field_arrays_of(const Simulation& simulation, std::optional<double> cell) {
  using py::literals::operator""_a;
  const FieldGrid grid = simulation.fields(cell);
  return py::dict("min"_a = grid.min, "spacing"_a = grid.spacing, "cells"_a = grid.cells,
                  "packing"_a = bytes_of(grid.packing), "velocity"_a = bytes_of(grid.velocity),
                  "temperature"_a = bytes_of(grid.temperature), "stress"_a = bytes_of(grid.stress));
}

py::tuple rdf_columns_of(const Simulation& simulation, std::optional<double> reach, std::size_t shells) {
  const RadialDistribution found = simulation.rdf(reach, shells);
  return py::make_tuple(bytes_of(found.r), bytes_of(found.g), bytes_of(found.neighbours));
}

}  // namespace carom::python
