#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>
#include <string>
#include <vector>

#include "carom/carom.hpp"

// carom._core, which python/carom/_core.pyi describes. Arrays cross as plain bytes, so it is tied to no NumPy release.

namespace carom::python {

namespace py = pybind11;

void bind_scene(py::module_& module);
void bind_simulation(py::module_& module);
void bind_series(py::module_& module);

/// For each contact ten numbers and three words.
py::tuple network_rows_of(const Simulation& simulation);
py::dict field_arrays_of(const Simulation& simulation, std::optional<double> cell);
py::tuple rdf_columns_of(const Simulation& simulation, std::optional<double> reach, std::size_t shells);

/// How long a run goes before Python looks for Ctrl-C. Taking the GIL back from a busy thread costs 5 ms each time.
constexpr std::chrono::milliseconds slice{100};

/// Lets other Python threads run while it lives.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil(WithoutGil&&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  WithoutGil& operator=(WithoutGil&&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      // Python is exiting, and ends a daemon thread by unwinding it, which from here would abort the process.
      for (;;) pause();
    }
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

using ReleasesGil = py::call_guard<WithoutGil>;

template <class Item>
py::bytes bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

template <class Item>
std::vector<Item> items_of(std::string_view bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(Item));
  return items;
}

/// Files may hold text in any encoding.
inline py::str text_of(const std::string& text) { return py::bytes(text).attr("decode")("utf-8", "replace"); }

}  // namespace carom::python

// NOLINTBEGIN(readability-identifier-naming): the names are pybind11's
namespace pybind11::detail {

/// A Value is None, a bool, a float, a str, or a list of those.
template <>
struct type_caster<carom::Value> {
  PYBIND11_TYPE_CASTER(carom::Value, const_name("Value"));

  bool load(handle source, bool /*convert*/) {
    if (isinstance<bool_>(source)) value = source.cast<bool>();
    if (isinstance<float_>(source)) value = source.cast<double>();
    if (isinstance<str>(source)) value = std::string(reinterpret_borrow<str>(source));
    if (isinstance<list>(source)) value = source.cast<carom::Value::List>();
    return source.is_none() || !value.empty();
  }

  static handle cast(const carom::Value& source, return_value_policy /*policy*/, handle /*parent*/) {
    if (const bool* truth = source.truth()) return bool_(*truth).release();
    if (const double* number = source.number()) return float_(*number).release();
    if (const std::string* text = source.text()) return carom::python::text_of(*text).release();
    if (const carom::Value::List* items = source.list()) return pybind11::cast(*items).release();
    return none().release();
  }
};

template <>
struct type_caster<carom::Vec> {
  PYBIND11_TYPE_CASTER(carom::Vec, const_name("Vector"));

  bool load(handle source, bool /*convert*/) {
    const auto [x, y, z] = source.cast<std::array<double, 3>>();
    value = {x, y, z};
    return true;
  }

  static handle cast(const carom::Vec& source, return_value_policy /*policy*/, handle /*parent*/) {
    return pybind11::make_tuple(source.x, source.y, source.z).release();
  }
};

}  // namespace pybind11::detail
// NOLINTEND(readability-identifier-naming)
