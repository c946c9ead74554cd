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

void add_entries(const std::vector<SummaryEntry>& entries, Json& document) {
  for (const SummaryEntry& entry : entries) {
    Json* place = &document;
    for (const std::string& key : entry.keys) place = &(*place)[key];
    *place = json_of(entry.value);
  }
}

std::string text_of(const Json& document) { return document.dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace

std::string to_json(const Summary& summary, const std::vector<SummaryEntry>& more) {
  Json document;
  add_entries(entries_of(summary), document);
  if (summary.walls.empty()) document["walls"] = Json::object();
  if (summary.joints.empty()) document["joints"] = Json::object();
  add_entries(more, document);
  return text_of(document);
}

std::string to_json(const std::vector<SummaryEntry>& entries) {
  Json document;
  add_entries(entries, document);
  return text_of(document);
}

}  // namespace carom
