#include <fmt/core.h>

#include "scene/keys/fields.hpp"
#include "scene/stages.hpp"

namespace carom {
namespace {

/// On a track a vector is a bare number.
std::string text_of(const Value& value) {
  const Value::List* items = value.list();
  const bool is_bare = items != nullptr && items->size() == 1 && items->front().list() == nullptr;
  return to_string(is_bare ? items->front() : value);
}

}  // namespace

std::string to_toml(Scene scene) {
  std::string text;
  for (const TableKind& kind : table_kinds()) {
    Scene plain;
    plain.dimensions = scene.dimensions;
    kind.add(plain);
    const std::vector<Field> defaults = kind.fields(plain, 0);

    for (std::size_t index = 0; index < kind.count(scene); ++index) {
      const std::vector<Field> fields = kind.fields(scene, index);
      std::string keys;
      for (std::size_t i = 0; i < fields.size(); ++i) {
        const std::string value = text_of(fields[i].accessor.get());
        const bool is_default = fields[i].need == Field::optional && value == text_of(defaults[i].accessor.get());
        // Once rotate or vibrate is begun, its rate or frequency must be there even if it is 0.
        const std::string_view key = fields[i].key;
        const bool completes = value == "0" && key.find('.') != std::string_view::npos &&
                               keys.find(key.substr(0, key.find('.') + 1)) != std::string::npos;
        // Left out, a material may be taken to mean the scene's only one.
        const bool is_chosen = key == "material" && scene.origins.contains(TableId{kind.key, index}.origin_key(key));
        if (fields[i].need != Field::synonym && (!is_default || completes || is_chosen))
          keys +=
              fmt::format("{} = {}\n", fields[i].key, key == "set" ? inline_table_of(fields[i].accessor.get()) : value);
      }
      if (kind.form == TableKind::named) {
        text += fmt::format("\n[{}.{}]\n", kind.key, to_string(*kind.name(scene, index)));
      } else if (!kind.key.empty() && !keys.empty()) {
        text += fmt::format("\n{}\n", kind.heading());
      }
      text += keys;
    }
  }
  return text;
}

}  // namespace carom
