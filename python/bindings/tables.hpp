#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bindings.hpp"

// A scene's tables by kind, place and key, as src/scene/keys/fields.cpp declares them. What throws changes nothing.

namespace carom::python {

using Entries = std::vector<std::pair<std::string, Value>>;

/// What an import of bodies from arrays has in place of a file's name.
constexpr std::string_view arrays_file = "<arrays>";

/// Adds a table and returns its place. `name` is that of a `[material.NAME]` or a `[shape.NAME]`.
std::size_t add_table(Scene& scene, const std::string& kind, const std::string& name, const Entries& entries);
/// Adds an import of bodies from arrays of doubles, each with a row a body. The empty ones are left out.
/// That of shapes counts through `shapes` from 1.
std::size_t add_arrays(Scene& scene, const Entries& entries, const py::dict& arrays,
                       const std::vector<std::string>& shapes);

Value get_key(Scene& scene, const std::string& kind, std::size_t index, const std::string& key);
void set_key(Scene& scene, const std::string& kind, std::size_t index, const std::string& key, const Value& value);
void set_path(Scene& scene, const std::string& path, const Value& value);

/// The keys of a table that do not have their default values.
Entries given_entries(Scene& scene, const std::string& kind, std::size_t index);

/// For pickling. The state has the bodies of imports and the triangles of meshes, so it needs no file.
py::tuple state_of(Scene scene);
Scene scene_from(const py::tuple& state);

}  // namespace carom::python
