#include <cmath>
#include <nlohmann/json.hpp>

#include "carom/files.hpp"

namespace carom {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Value& value) {
  if (const bool* truth = value.truth()) return *truth;
  if (const std::string* text = value.text()) return *text;
  if (const double* number = value.number()) {
    const bool is_whole = *number == std::floor(*number) && std::abs(*number) < 1e15;
    return is_whole ? Json(static_cast<std::int64_t>(*number)) : Json(*number);
  }
  if (value.list() == nullptr) return nullptr;
  Json items = Json::array();
  for (const Value& item : *value.list()) items.push_back(json_of(item));
  return items;
}

}  // namespace

std::string to_json(const Summary& summary, const std::vector<SummaryEntry>& more) {
  Json document;
  const auto add = [&](const SummaryEntry& entry) {
    Json* place = &document;
    for (const std::string& key : entry.keys) place = &(*place)[key];
    *place = json_of(entry.value);
  };
  for (const SummaryEntry& entry : entries_of(summary)) add(entry);
  if (summary.walls.empty()) document["walls"] = Json::object();
  if (summary.joints.empty()) document["joints"] = Json::object();
  for (const SummaryEntry& entry : more) add(entry);
  return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace carom
