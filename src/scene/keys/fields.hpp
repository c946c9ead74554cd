#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "carom/scene.hpp"
#include "scene/keys/accessors.hpp"

// Each key of a scene is declared once, in fields.cpp. Reading, checking, paths and the reference all come from there.

namespace carom {

/// What setting a key does to a run that is under way.
enum class Effect : std::uint8_t {
  label,      ///< nothing: the solver goes on undisturbed
  averaging,  ///< the same, but averages start afresh
  staging,    ///< the same as a label, unless the key's stage has begun
  parameter,  ///< a new solver goes on from the present
  motion,     ///< the same, with one body moving otherwise
  matter,     ///< the same, with one body's mass changed
  geometry,   ///< the same, and the scene must still be able to start
  start,      ///< it only says how the scene starts, so it is refused
  file,       ///< the same, and files must be read again
};

struct Field {
  enum Need : std::uint8_t {
    optional,
    required,
    synonym,  ///< another way to give the field above it
  };

  std::string_view key;  ///< with a dot if it is in an inline table: "rotate.rate"
  Effect effect;
  Accessor accessor;
  std::string_view help;
  Need need = optional;
};

/// One kind of table in a scene file.
struct TableKind {
  enum Form : std::uint8_t {
    single,    ///< [run]
    named,     ///< [material.NAME]
    repeated,  ///< [[body]]
  };

  std::string_view key;  ///< empty for the top of the file
  Form form;
  std::size_t (*count)(const Scene&);
  void (*add)(Scene&);
  std::string* (*name)(Scene&, std::size_t index);  ///< null where such tables have no name of their own
  std::vector<Field> (*fields)(Scene&, std::size_t index);

  /// As it is written in a file: "[[body]]".
  [[nodiscard]] std::string heading() const;
};

const std::vector<TableKind>& table_kinds();
const TableKind& table_kind(std::string_view key);

/// What a path calls a table: "world", "material.glass", "block1", "fill1".
std::string owner_name(Scene& scene, const TableKind& kind, std::size_t index);

/// One table of one scene.
struct TableId {
  std::string_view kind;
  std::size_t index = 0;

  /// The entry of `Scene::origins` for one of its keys, or for its heading.
  [[nodiscard]] std::string origin_key(std::string_view key = {}) const;
};

/// Where a key was given; failing that, its table; failing that, the file.
Origin origin_of(const Scene& scene, const TableId& table, std::string_view key);

/// Throws an InputError that names the place.
[[noreturn]] void refuse(const Origin& origin, const std::string& message);
[[noreturn]] void refuse(const Scene& scene, const TableId& table, std::string_view key, const std::string& message);

/// The place of a key among a table's fields, in any letter case. Refuses a key that is not there.
std::size_t find_field(const std::vector<Field>& fields, const TableKind& kind, std::string_view key,
                       const Origin& origin);

/// The key that a field's origin is filed under: its own, or that of the field it is a synonym of.
std::string_view main_key(const std::vector<Field>& fields, std::size_t index);

/// Stores a value in a field, or refuses it.
void assign(const Field& field, const Value& value, const Origin& origin);

}  // namespace carom
