#include <omp.h>
#include <pthread.h>

#include "bindings.hpp"

namespace carom::python {
namespace {

void raise_as(const char* kind, const Error& error) {
  const py::object type = py::module_::import("carom.errors").attr(kind);
  const py::object text = py::module_::import("carom.wording").attr("for_python")(text_of(error.what()));
  PyErr_SetObject(type.ptr(), text.ptr());
}

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const Error& error) {
    raise_as("RunError", error);
  }
}

}  // namespace
}  // namespace carom::python

PYBIND11_MODULE(_core, module) {  // NOLINT
  namespace python = carom::python;
  module.attr("version") = CAROM_VERSION;
  pybind11::register_local_exception_translator(python::translate);
  python::bind_scene(module);
  python::bind_simulation(module);
  python::bind_series(module);

  // multiprocessing forks, and the child would wait for ever on OpenMP's threads, which it does not inherit.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
}
