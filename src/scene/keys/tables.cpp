#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "carom/error.hpp"
#include "scene/keys/fields.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

/// Whether a value holds a number that is refused for its size alone.
bool is_extreme(const Value& value) {
  if (const Value::List* items = value.list()) return std::any_of(items->begin(), items->end(), is_extreme);
  const double* number = value.number();
  return number != nullptr &&
         (std::abs(*number) > limits::largest_number || (*number > 0 && *number < limits::smallest_positive));
}

/// What is wrong with a name, or with one of a list of them.
std::optional<std::string> fault_in_names(const Value& value) {
  for (const Value& item : value.list() != nullptr ? *value.list() : Value::List{value}) {
    if (item.text() == nullptr) continue;
    if (auto fault = fault_in_name(*item.text())) return fault;
  }
  return std::nullopt;
}

/// The tables that do have a key, for one that was put in the wrong place.
std::vector<std::string> homes_of(std::string_view key) {
  std::vector<std::string> homes;
  for (const TableKind& kind : table_kinds()) {
    Scene sample;
    kind.add(sample);
    for (const Field& field : kind.fields(sample, 0)) {
      if (field.key == key) homes.push_back(kind.heading());
    }
  }
  return homes;
}

}  // namespace

std::string TableKind::heading() const {
  if (key.empty()) return "the top of the file";
  if (form == named) return fmt::format("[{}.NAME]", key);
  return form == single ? fmt::format("[{}]", key) : fmt::format("[[{}]]", key);
}

const TableKind& table_kind(std::string_view key) {
  const auto& kinds = table_kinds();
  return *std::find_if(kinds.begin(), kinds.end(), [&](const TableKind& kind) { return kind.key == key; });
}

std::string TableId::origin_key(std::string_view key) const { return fmt::format("{}/{}/{}", kind, index, key); }

Origin origin_of(const Scene& scene, const TableId& table, std::string_view key) {
  for (const std::string& entry : {table.origin_key(key), table.origin_key(), TableId{}.origin_key()}) {
    if (const auto found = scene.origins.find(entry); found != scene.origins.end()) return found->second;
  }
  const bool numbered = table_kind(table.kind).form != TableKind::single;
  return {numbered ? fmt::format("{} {}", table.kind, table.index + 1) : std::string()};
}

void refuse(const Origin& origin, const std::string& message) {
  if (origin.source.empty()) throw InputError(message);
  if (origin.line == 0) throw InputError(fmt::format("{}: {}", origin.source, message));
  throw InputError(fmt::format("{}:{}: {}", origin.source, origin.line, message), origin.line);
}

void refuse(const Scene& scene, const TableId& table, std::string_view key, const std::string& message) {
  refuse(origin_of(scene, table, key), message);
}

std::size_t find_field(const std::vector<Field>& fields, const TableKind& kind, std::string_view key,
                       const Origin& origin) {
  const std::string lower = lower_case(key);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].key == lower) return i;
  }
  std::vector<std::string> parts;
  for (const Field& field : fields) {
    if (field.key.starts_with(lower + '.'))
      parts.push_back(fmt::format("{} = ...", field.key.substr(lower.size() + 1)));
  }
  if (!parts.empty()) {
    refuse(origin,
           fmt::format("{0} has parts. In a file, write it as {0} = {{{1}}}. Elsewhere, set each part on its own.",
                       lower, fmt::join(parts, ", ")));
  }

  if (kind.key == "import" && lower.starts_with("columns.")) {
    refuse(origin, fmt::format(R"(columns has no key {}. The quantity goes first, then its heading, as in vx = "Ux".)",
                               excerpt(key.substr(key.find('.') + 1))));
  }

  std::vector<std::string> known;
  known.reserve(fields.size());
  for (const Field& field : fields) known.emplace_back(field.key);
  for (const TableKind& table : table_kinds()) {
    if (kind.key.empty() && !table.key.empty()) known.emplace_back(table.key);
  }
  const std::vector<std::string> homes = homes_of(lower);
  const std::string remedy = homes.empty() ? suggestion(key, known) : fmt::format("It belongs in {}.", listed(homes));
  refuse(origin, fmt::format("{} has no key {}. {}", kind.heading(), excerpt(key), remedy));
}

std::string_view main_key(const std::vector<Field>& fields, std::size_t index) {
  while (fields[index].need == Field::synonym) --index;
  return fields[index].key;
}

void assign(const Field& field, const Value& value, const Origin& origin) {
  if (field.accessor.set(value)) return;
  const bool takes_names = field.key == "name" || field.key == "material" || field.key == "between";
  if (const auto fault = takes_names ? fault_in_names(value) : std::nullopt) {
    refuse(origin, fmt::format("{} = {} will not do: {}", field.key, excerpt(to_string(value)), *fault));
  }
  std::string message =
      fmt::format("{} = {} will not do: it must be {}.", field.key, excerpt(to_string(value)), field.accessor.expects);
  if (is_extreme(value)) {
    message +=
        fmt::format(" Sizes run from {} to {}; change the units.", limits::smallest_positive, limits::largest_number);
  }
  refuse(origin, message);
}

}  // namespace carom
