#include "journal.hpp"

#include <algorithm>
#include <array>

namespace carom::lab {
namespace {

constexpr std::array<std::string_view, 5> edit_kinds{"set", "hold", "release", "fire", "coast"};

Json entry_for(const Edit& edit) {
  Json entry{{"time", edit.time},
             {"kind", edit_kinds.at(edit.kind)},
             {"target", edit.target},
             {"value", to_string(edit.value)}};
  if (edit.point != Vec{}) entry["point"] = json_of(edit.point);
  return entry;
}

Edit edit_in(const Json& json) {
  const auto kind =
      std::find(edit_kinds.begin(), edit_kinds.end(), json.at("kind").get<std::string>()) - edit_kinds.begin();
  const bool is_ending = kind == Edit::release || kind == Edit::coast;
  const Value value = is_ending ? Value() : parse_value(json.at("value").get<std::string>());
  return {static_cast<Edit::Kind>(kind), json.at("target"), value, json.at("time"), point_in(json)};
}

}  // namespace

Json Journal::changes_in(const Console& console) {
  Json changes = {{"edits", Json::array()}};
  const auto tell = [&](const char* key, std::string& told, const std::string& text) {
    if (told != text) changes[key] = told = text;
  };
  tell("firstText", first_.text, console.first().text);
  tell("firstScript", first_.script, console.first().script);
  tell("text", next_.text, console.next().text);
  tell("script", next_.script, console.next().script);

  const std::deque<Edit>& edits = console.timeline().edits();
  const auto forgotten = std::min<std::size_t>(console.timeline().edits_forgotten(), edits_.size());
  const auto [told, fresh] =
      std::mismatch(edits_.begin() + static_cast<std::ptrdiff_t>(forgotten), edits_.end(), edits.begin(), edits.end());
  edits_.erase(told, edits_.end());
  changes["kept"] = edits_.size();
  for (auto edit = fresh; edit != edits.end(); ++edit)
    changes["edits"].push_back(entry_for(edits_.emplace_back(*edit)));
  return changes;
}

void restore(Console& console, const Json& request) {
  const Json& run = request.at("run");
  std::vector<Edit> edits;
  for (const Json& edit : run.at("edits")) edits.push_back(edit_in(edit));
  console.restore({run.at("firstText"), run.at("firstScript")}, {run.at("text"), run.at("script")}, edits,
                  request.at("time"), request.at("latest"));
}

}  // namespace carom::lab
