#include "lesson.hpp"

#include <chrono>
#include <utility>

#include "carom/lesson.hpp"
#include "scene/keys/fields.hpp"
#include "simulation/check_lesson.hpp"
#include "simulation/console/script.hpp"

namespace carom::lab {
namespace {

/// Each table of a kind as an object, by the keys of a scene file.
Json tables_of(const Scene& scene, std::string_view key) {
  const TableKind& kind = table_kind(key);
  Json tables = Json::array();
  for (std::size_t index = 0; index < kind.count(scene); ++index) {
    Json& table = tables.emplace_back();
    // Accessors are made for writing too; these are only read.
    for (const Field& field : kind.fields(const_cast<Scene&>(scene), index))
      table[std::string(field.key)] = json_of(field.accessor.get());
  }
  return tables;
}

Value value_from(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  Value::List items;
  for (const Json& item : json) items.push_back(value_from(item));
  return items;
}

void add_tables(Scene& scene, std::string_view key, const Json& tables) {
  const TableKind& kind = table_kind(key);
  for (const Json& table : tables) {
    kind.add(scene);
    for (const Field& field : kind.fields(scene, kind.count(scene) - 1)) {
      const Json value = table.value(std::string(field.key), Json());
      if (!value.is_null()) assign(field, value_from(value), {});
    }
  }
}

/// The scene as it would start, or as a request would have it.
Scene scene_asked_for(const Console& console, const Json& request) {
  Scene scene = console.planned();
  scene.origins.clear();
  if (request.contains("questions")) {
    scene.questions.clear();
    add_tables(scene, "question", request.at("questions"));
  }
  if (request.contains("ranges")) {
    scene.ranges.clear();
    add_tables(scene, "range", request.at("ranges"));
  }
  return request.contains("student") ? for_student(std::move(scene), request.at("student")) : scene;
}

Json given_paths_of(const Scene& scene) {
  Json paths = Json::array();
  for (const Given& given : unranged_givens(scene)) paths.push_back(given.path);
  return paths;
}

Json givens_of(const Scene& scene, const Json& paths) {
  const Simulation start(scene, {.threads = 1});
  Json givens = Json::object();
  for (const std::string path : paths) {
    try {
      if (const auto number = lone_number(start.get(path))) givens[path] = *number;
    } catch (const InputError&) {
      continue;  // the scene has changed since the page asked
    }
  }
  return givens;
}

/// The page can do nothing else meanwhile.
Json answers_of(const Scene& scene) {
  using std::chrono::steady_clock;
  const auto deadline = steady_clock::now() + std::chrono::seconds(30);
  const auto meanwhile = [&] {
    if (steady_clock::now() > deadline) throw RunError("this takes too long in a page. Ask about an earlier time.");
  };
  Json answers = Json::array();
  for (std::size_t i = 0; i < scene.questions.size(); ++i) {
    try {
      const Answer answer = answer_to(scene, i, meanwhile);
      answers.push_back({{"value", answer.value}, {"within", answer.within}, {"time", answer.time}});
    } catch (const Error& error) {
      answers.push_back({{"error", error.what()}});
    }
  }
  return answers;
}

}  // namespace

Json lesson_of(const Scene& scene) {
  Json photogates = Json::array();
  for (const auto& [from, to] : scene.view.photogates) photogates.push_back({json_of(from), json_of(to)});
  return {{"units", {{"length", scene.units.length}, {"mass", scene.units.mass}, {"time", scene.units.time}}},
          {"isForClass", scene.view.is_for_class},
          {"topic", scene.view.topic},
          {"show", scene.view.show},
          {"photogates", photogates},
          {"duration", scene.run.duration ? Json(*scene.run.duration) : Json()},
          {"questions", tables_of(scene, "question")},
          {"ranges", tables_of(scene, "range")}};
}

std::optional<Json> look_up_lesson(const Console& console, const Json& request) {
  const std::string op = request.at("op");
  if (op == "givens") return givens_of(scene_asked_for(console, request), request.at("paths"));
  if (op == "unrangedGivens") return given_paths_of(console.planned());
  if (op == "studentValues") return Json(values_for(console.planned(), request.at("student")));
  if (op == "answers") return answers_of(scene_asked_for(console, request));
  return std::nullopt;
}

void start_for_student(Console& console, const Json& request) {
  Scene scene = scene_asked_for(console, request);
  std::string script = "reset";
  for (const ValueRange& range : scene.ranges)
    script = followed_by(std::move(script), command_for({Edit::set, range.path, scene.get(range.path)}));
  console.start_again(std::move(scene), script);
}

/// No command adds a question, and none is needed to give the same motion.
void revise_lesson(Console& console, const Json& request) {
  console.start_again(scene_asked_for(console, request), "reset");
}

}  // namespace carom::lab
