#include <fmt/core.h>

#include "scene/keys/fields.hpp"

namespace carom {
namespace {

std::string default_of(const Field& field) {
  if (field.need == Field::required) return "required";
  const Value value = field.accessor.get();
  if (field.need == Field::synonym || value.empty()) return "";
  return value.list() != nullptr ? "zero" : fmt::format("`{}`", to_string(value));
}

}  // namespace

std::string scene_reference() {
  std::string page =
      "# Scene keys\n\n"
      "Every key of a [scene file](scenes.md). `carom scenes --keys` prints this page.\n";
  for (const TableKind& kind : table_kinds()) {
    Scene sample;
    kind.add(sample);
    page += kind.key.empty() ? "\n## The top of the file\n" : fmt::format("\n## `{}`\n", kind.heading());
    page += "\n| key | value | default | meaning |\n|---|---|---|---|\n";
    for (const Field& field : kind.fields(sample, 0)) {
      page +=
          fmt::format("| `{}` | {} | {} | {} |\n", field.key, field.accessor.expects, default_of(field), field.help);
    }
  }
  return page;
}

}  // namespace carom
