#include <algorithm>
#include <array>
#include <chrono>
#include <limits>

#include "bindings.hpp"
#include "carom/joint_figure.hpp"
#include "io/output/looks.hpp"
#include "io/output/pictures/colors.hpp"

namespace carom::python {
namespace {

/// Throws what Python's signal handlers raise. Only the main thread runs them, and it looks once in each slice.
void heed_signals() {
  constexpr unsigned calls_per_look = 64;  // the clock costs as much as the work between two calls
  thread_local unsigned calls = 0;
  thread_local std::chrono::steady_clock::time_point next;
  if (++calls % calls_per_look != 0 || std::chrono::steady_clock::now() < next) return;
  next = std::chrono::steady_clock::now() + slice;
  if (gettid() != getpid()) return;
  const py::gil_scoped_acquire locked;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

Options options_of(int threads, bool events) {
  return {.threads = threads, .record_events = events, .memory = available_memory(), .while_placing = heed_signals};
}

Simulation start_of(Scene scene, int threads, bool events) {
  const WithoutGil unlocked;
  return Simulation(std::move(scene), options_of(threads, events));
}

bool advance_a_while(Simulation& simulation, double time) {
  const auto pause = std::chrono::steady_clock::now() + slice;
  while (!simulation.advance_toward(time)) {
    if (std::chrono::steady_clock::now() > pause) return false;
  }
  return true;
}

std::vector<std::int64_t> present_bodies(const Simulation& simulation) {
  std::vector<std::int64_t> indices;
  for (std::size_t index = 0; index < simulation.body_count(); ++index) {
    if (simulation.is_present(index)) indices.push_back(static_cast<std::int64_t>(index));
  }
  return indices;
}

/// The components from `first` up to `end` of one vector of each present body.
template <Vec BodyState::* Member>
py::bytes vectors_of(const Simulation& simulation, int first, int end) {
  std::vector<double> numbers;
  numbers.reserve(simulation.body_count() * (end - first));
  for (const std::int64_t index : present_bodies(simulation)) {
    const Vec vector = simulation.body(index).*Member;
    for (int axis = first; axis < end; ++axis) numbers.push_back(vector[axis]);
  }
  return bytes_of(numbers);
}

template <double BodyState::* Member>
py::bytes numbers_of(const Simulation& simulation) {
  std::vector<double> numbers;
  for (const std::int64_t index : present_bodies(simulation)) numbers.push_back(simulation.body(index).*Member);
  return bytes_of(numbers);
}

py::list names_of(const Simulation& simulation) {
  py::list names;
  for (const std::int64_t index : present_bodies(simulation)) names.append(simulation.body_name(index));
  return names;
}

py::list materials_of(const Simulation& simulation) {
  const Layout layout = simulation.layout();
  py::list materials;
  for (const std::int64_t index : present_bodies(simulation)) materials.append(look_of(layout, index).material);
  return materials;
}

/// The points of all outlines as they are now, and how many of them are each body's.
py::tuple outlines_of(const Simulation& simulation) {
  const Layout layout = simulation.layout();
  std::vector<Vec> points;
  std::vector<std::int64_t> counts;
  for (const std::int64_t index : present_bodies(simulation)) {
    const std::vector<Vec> placed = placed_outline(look_of(layout, index), simulation.body(index));
    points.insert(points.end(), placed.begin(), placed.end());
    counts.push_back(std::ssize(placed));
  }
  return py::make_tuple(bytes_of(points), bytes_of(counts));
}

py::bytes orientations_of(const Simulation& simulation) {
  std::vector<Quaternion> orientations;
  for (const std::int64_t index : present_bodies(simulation))
    orientations.push_back(simulation.body(index).orientation);
  return bytes_of(orientations);
}

/// The spheres of all bodies as they are now, and how many of them are each body's. A round one is its own.
py::tuple spheres_of(const Simulation& simulation) {
  const Layout layout = simulation.layout();
  std::vector<ClumpSphere> spheres;
  std::vector<std::int64_t> counts;
  for (const std::int64_t index : present_bodies(simulation)) {
    const BodyState body = simulation.body(index);
    std::vector<ClumpSphere> placed = placed_spheres(look_of(layout, index), body);
    if (placed.empty()) placed.push_back({body.position, body.diameter / 2});
    spheres.insert(spheres.end(), placed.begin(), placed.end());
    counts.push_back(std::ssize(placed));
  }
  return py::make_tuple(bytes_of(spheres), bytes_of(counts));
}

/// The numbers of each bond's bodies, and its ends.
py::tuple bonds_of(const Simulation& simulation) {
  std::vector<std::array<std::size_t, 2>> bodies;
  std::vector<std::array<Vec, 2>> ends;
  for (const BondPose& bond : simulation.bonds()) {
    bodies.push_back(bond.bodies);
    ends.push_back(bond.ends);
  }
  return py::make_tuple(bytes_of(bodies), bytes_of(ends));
}

/// For each event two names and six numbers. Clumps add z, and bonds the stress that broke one and what it released.
py::tuple batch_of(const Simulation& simulation, const std::vector<Event>& events) {
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  const Scene& scene = simulation.scene();
  std::vector<double> numbers;
  py::list names;
  for (const Event& event : events) {
    const Vec& point = event.point;
    numbers.insert(numbers.end(),
                   {event.time, event.impulse, event.duration, event.overlap, point.x, point.y, point.z});
    if (!scene.bonds.empty()) {
      numbers.push_back(static_cast<double>(event.breakage));
      numbers.push_back(event.breakage == Breakage::unbroken ? none : event.loss);
    }
    names.append(simulation.body_name(event.a));
    names.append(event.with_wall ? simulation.wall_name(event.b) : simulation.body_name(event.b));
  }
  return py::make_tuple(bytes_of(numbers), names);
}

/// It appends them itself, since Ctrl-C could lose a result on its way back.
void take_events_into(Simulation& simulation, py::list& batches) {
  const std::vector<Event> events = simulation.take_events();
  if (!events.empty()) batches.append(batch_of(simulation, events));
}

py::dict scenery_of(const Simulation& simulation) {
  using py::literals::operator""_a;
  const Layout layout = simulation.layout();
  py::list walls;
  for (std::size_t index = 0; index < layout.walls.size(); ++index) {
    const Layout::Wall& wall = layout.walls[index];
    const WallPose pose = simulation.wall_pose(index);
    if (!pose.is_present) continue;
    walls.append(py::dict("point"_a = wall.point, "normal"_a = wall.normal, "axis"_a = wall.axis,
                          "radius"_a = wall.radius, "triangles"_a = bytes_of(wall.triangles), "pivot"_a = pose.pivot,
                          "turning_axis"_a = pose.axis, "angle"_a = pose.angle, "shift"_a = pose.shift));
  }
  std::vector<std::array<Vec, 2>> springs;
  for (std::size_t index = 0; index < simulation.scene().springs.size(); ++index) {
    if (simulation.scene().springs[index].stiffness > 0) springs.push_back(simulation.spring_ends(index));
  }
  const JointFigure joints = joint_figure_of(simulation);
  std::vector<Rgb> palette;
  palette.reserve(layout.looks.size());
  for (const Layout::Look& look : layout.looks) {
    palette.push_back(parse_color(look.color).value_or(look.fixed ? color::wall : series_color(palette.size())));
  }
  std::vector<Rgb> colors;
  for (const std::int64_t index : present_bodies(simulation)) colors.push_back(palette[layout.look_of[index]]);
  return py::dict("min"_a = layout.min, "max"_a = layout.max, "gravity"_a = simulation.scene().world.gravity,
                  "walls"_a = walls, "springs"_a = bytes_of(springs), "rods"_a = bytes_of(joints.rods),
                  "ropes"_a = bytes_of(joints.ropes), "pins"_a = bytes_of(joints.pins), "colors"_a = bytes_of(colors));
}

/// For each force its body, its kind, what exerts it, and its three components.
py::list forces_of(const Simulation& simulation) {
  constexpr std::array kinds{"weight", "normal", "friction", "spring",    "tension",
                             "joint",  "drag",   "applied",  "attraction"};
  py::list rows;
  for (const BodyForce& acting : simulation.forces()) {
    std::string by;
    if (acting.by_body) by = simulation.body_name(*acting.by_body);
    if (acting.by_wall) by = simulation.wall_name(*acting.by_wall);
    rows.append(py::make_tuple(simulation.body_name(acting.body), kinds.at(acting.kind), by, acting.force.x,
                               acting.force.y, acting.force.z));
  }
  return rows;
}

/// For each its name, and then its arrays in the order of their members.
py::list wall_maps_of(const Simulation& simulation) {
  py::list maps;
  for (const WallMap& map : simulation.wall_maps()) {
    maps.append(py::make_tuple(map.name, bytes_of(map.facets),
                               py::make_tuple(bytes_of(map.area), bytes_of(map.pressure), bytes_of(map.shear),
                                              bytes_of(map.impact_energy), bytes_of(map.wear))));
  }
  return maps;
}

void write_bodies(Simulation& simulation, const std::string& path, bool overwrite) {
  Recorder(simulation, {.final = path, .overwrite = overwrite}, simulation.time()).finish();
}

void save_checkpoint(const Simulation& simulation, const std::string& path, bool overwrite) {
  check_writable(path, overwrite);
  check_apart(simulation.scene(), {}, "--checkpoint", path);
  const double end = simulation.scene().stages.empty() ? simulation.end().value_or(0) : end_of_stages;
  write_checkpoint(path, simulation, {.end = std::max(simulation.time(), end)}, overwrite);
}

Simulation restored(const std::string& bytes, int threads, bool events) {
  return Simulation::from_bytes(bytes, options_of(threads, events));
}

py::bytes checkpoint_bytes(const std::string& path) {
  return read_checkpoint(path, options_of(0, false)).simulation.to_bytes();
}

}  // namespace

void bind_simulation(py::module_& module) {
  // carom.Simulation lets one thread at a time in.
  py::class_<Simulation>(module, "Simulation")
      .def(py::init(&start_of))
      .def(
          "copy", [](const Simulation& simulation) { return simulation; }, ReleasesGil())
      .def("advance_toward", advance_a_while, ReleasesGil())
      .def("time", &Simulation::time)
      .def("dimensions", [](const Simulation& simulation) { return simulation.scene().dimensions; })
      .def("duration", &Simulation::end)
      .def("has_stages", [](const Simulation& simulation) { return !simulation.scene().stages.empty(); })
      .def("time_of", &Simulation::time_of)
      .def("is_balanced", [](const Simulation& simulation) { return simulation.summary().balanced; })
      .def("summary_json", [](const Simulation& simulation) { return to_json(simulation.summary()); })
      .def("warnings",
           [](const Simulation& simulation) {
             const std::vector<std::string> warnings = simulation.warnings();
             return Value::List(warnings.begin(), warnings.end());
           })
      .def("get", &Simulation::get)
      .def("set", &Simulation::set)
      .def("indices", [](const Simulation& simulation) { return bytes_of(present_bodies(simulation)); })
      .def("names", names_of)
      .def("materials", materials_of)
      .def("positions", vectors_of<&BodyState::position>)
      .def("velocities", vectors_of<&BodyState::velocity>)
      .def("spins", vectors_of<&BodyState::spin>)
      .def("diameters", numbers_of<&BodyState::diameter>)
      .def("masses", numbers_of<&BodyState::mass>)
      .def("angles", numbers_of<&BodyState::angle>)
      .def("inertias", numbers_of<&BodyState::inertia>)
      .def("principal_inertias", vectors_of<&BodyState::principal_inertia>)
      .def("orientations", orientations_of)
      .def("outlines", outlines_of)
      .def("spheres", spheres_of)
      .def("bonds", bonds_of)
      .def("has_orientations", [](const Simulation& simulation) { return simulation.layout().has_orientations; })
      .def("has_bonds", [](const Simulation& simulation) { return !simulation.scene().bonds.empty(); })
      .def("has_angles", [](const Simulation& simulation) { return simulation.layout().has_angles; })
      .def("has_shapes", [](const Simulation& simulation) { return !simulation.scene().shapes.empty(); })
      .def("take_events_into", take_events_into)
      .def("open_events", [](const Simulation& simulation) { return batch_of(simulation, simulation.open_events()); })
      .def("forces", forces_of)
      .def("wall_maps", wall_maps_of)
      .def("network", network_rows_of)
      .def("fields", field_arrays_of)
      .def("rdf", rdf_columns_of)
      .def("scenery", scenery_of)
      .def("write_bodies", write_bodies, ReleasesGil())
      .def("save_checkpoint", save_checkpoint, ReleasesGil())
      .def("to_bytes", [](const Simulation& simulation) { return py::bytes(simulation.to_bytes()); });
  module.def("restore", restored, ReleasesGil());
  module.def("checkpoint_bytes", checkpoint_bytes);
}

}  // namespace carom::python
