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

void add_fact(const SummaryEntry& entry, Json& document) {
  Json* place = &document;
  for (const std::string& key : entry.keys) {
    if (!place->is_object()) *place = Json::object();
    place = &(*place)[key];
  }
  *place = json_of(entry.value);
}

void add_facts(const std::vector<SummaryEntry>& entries, Json& document) {
  for (const SummaryEntry& entry : entries) add_fact(entry, document);
  for (const char* group : {"walls", "joints"}) {
    if (!document.contains(group)) document[group] = Json::object();
  }
}

std::string text_of(const Json& document) { return document.dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace

std::string to_json(const Summary& summary, const std::vector<SummaryEntry>& more) {
  Json document;
  add_facts(entries_of(summary), document);
  if (!summary.stage.empty()) document["stages"] = Json::object();
  for (const StageSummary& stage : summary.stages) {
    Json& block = document["stages"][stage.name] = {{"met", stage.met}};
    add_facts(stage.entries, block);
  }
  for (const SummaryEntry& entry : more) add_fact(entry, document);
  return text_of(document);
}

std::string to_json(const std::vector<SummaryEntry>& entries) {
  Json document;
  for (const SummaryEntry& entry : entries) add_fact(entry, document);
  return text_of(document);
}

}  // namespace carom
