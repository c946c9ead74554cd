#include "carom/lesson.hpp"
#include "scene/keys/fields.hpp"
#include "scene/names.hpp"
#include "tables.hpp"

namespace carom::python {
namespace {

/// Each kind of table: its key, its form, and for each of its fields the key, what it expects and its help.
py::list describe_tables() {
  constexpr std::array forms{"single", "named", "repeated"};
  py::list kinds;
  for (const TableKind& kind : table_kinds()) {
    Scene sample;
    kind.add(sample);
    py::list fields;
    for (const Field& field : kind.fields(sample, 0)) {
      fields.append(py::make_tuple(field.key, field.accessor.expects, field.help));
    }
    kinds.append(py::make_tuple(kind.key, forms.at(kind.form), fields));
  }
  return kinds;
}

py::list built_in_names() {
  py::list names;
  for (const BuiltInScene& scene : built_in_scenes()) names.append(scene.name);
  return names;
}

Scene load_unless_checkpoint(const std::string& name) {
  if (is_checkpoint(name)) throw InputError(name + " is a checkpoint, not a scene. Open it with carom.resume.");
  return load_scene(name);
}

Scene parse_with_files(const std::string& text) {
  Scene scene = parse_scene(text);
  load_imports(scene);
  return scene;
}

Value get_path(Scene& scene, const std::string& path) {
  name_the_unnamed(scene);
  return scene.get(path);
}

/// It runs a copy, so that other threads may have the scene meanwhile. Ctrl-C is heard.
py::tuple answer_of(const Scene& shared, std::size_t question) {
  const Scene scene = shared;  // NOLINT(performance-unnecessary-copy-initialization)
  Answer answer;
  {
    const py::gil_scoped_release released;
    answer = answer_to(scene, question, [] {
      const py::gil_scoped_acquire acquired;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
  }
  return py::make_tuple(answer.value, answer.within, answer.time);
}

}  // namespace

void bind_scene(py::module_& module) {
  module.attr("arrays_file") = arrays_file;
  module.attr("largest_number") = limits::largest_number;
  module.attr("smallest_positive") = limits::smallest_positive;
  module.def("describe_tables", describe_tables);
  module.def("built_in_names", built_in_names);

  // The GIL stays held wherever a scene is touched, so threads may share one.
  py::class_<Scene>(module, "Scene")
      .def(py::init())
      .def(py::init(&scene_from))
      .def("__reduce__",
           [](const Scene& scene) { return py::make_tuple(py::type::of<Scene>(), py::make_tuple(state_of(scene))); })
      .def("copy", [](const Scene& scene) { return scene; })
      .def("count", [](const Scene& scene, const std::string& kind) { return table_kind(kind).count(scene); })
      .def("add_table", add_table)
      .def("add_arrays", add_arrays)
      .def("get_key", get_key)
      .def("set_key", set_key)
      .def("get_path", get_path)
      .def("set_path", set_path)
      .def("given_entries", given_entries)
      .def("for_student", for_student)
      .def("answer", answer_of)
      .def("unit_of", [](const Scene& scene, const std::string& path) { return unit_of(scene, path); })
      .def("to_toml", [](const Scene& scene) { return text_of(to_toml(scene)); })
      .def("portable_text", [](const Scene& scene) { return py::bytes(portable_scene_text(scene)); });
  module.def("load_scene", load_unless_checkpoint, ReleasesGil());
  module.def("parse_scene", parse_with_files, ReleasesGil());
}

}  // namespace carom::python
