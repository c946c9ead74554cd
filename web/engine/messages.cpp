#include "messages.hpp"

#include <algorithm>
#include <array>

#include "carom/lesson.hpp"
#include "drawing/scenery.hpp"
#include "sampler.hpp"
#include "scene/check.hpp"
#include "simulation/check_lesson.hpp"

namespace carom::lab {
namespace {

constexpr std::size_t most_named = 40;

/// Nothing for a value that Carom chooses, or that is of a body with no table.
std::optional<double> written_in(const Scene& scene, const std::string& path) {
  try {
    return lone_number(scene.get(path));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Json look_of(const Layout::Look& look) {
  Json outline = Json::array();
  for (const Vec& point : look.outline) outline.push_back({point.x, point.y});
  Json spheres = Json::array();
  for (const ClumpSphere& sphere : look.spheres)
    spheres.push_back({{"centre", json_of(sphere.centre)}, {"radius", sphere.radius}});
  return {{"round", look.shape != Shape::block},
          {"fixed", look.fixed},
          {"color", look.color},
          {"outline", outline},
          {"spheres", spheres}};
}

Json card_of(std::string_view text) {
  const Scene scene = parse_scene(text);
  return {{"title", scene.title},
          {"about", scene.about},
          {"dimensions", scene.dimensions},
          {"topic", scene.view.topic},
          {"isForClass", scene.view.is_for_class}};
}

/// When the present averages begin.
double warmup_of(const Simulation& simulation) {
  const std::vector<Stage>& stages = simulation.scene().stages;
  if (stages.empty()) return simulation.scene().run.warmup;
  const std::size_t stage = std::min(simulation.stage(), stages.size() - 1);
  return (stage > 0 ? simulation.stage_ends()[stage - 1] : 0) + stages[stage].warmup;
}

Json terms_of(const Ride& ride) {
  return {{"time", ride.time},       {"body", ride.body},
          {"wall", ride.wall},       {"mass", ride.mass},
          {"gravity", ride.gravity}, {"cosine", ride.cosine},
          {"speed", ride.speed},     {"curvature", ride.curvature},
          {"lift", ride.lift},       {"normalForce", ride.normal_force}};
}

}  // namespace

Json json_of(const Vec& vector) { return {vector.x, vector.y, vector.z}; }

Vec point_in(const Json& edit) {
  const auto [x, y, z] = edit.value("point", std::array<double, 3>{});
  return {x, y, z};
}

Json json_of(const Value& value) {
  if (const bool* truth = value.truth()) return *truth;
  if (const std::string* text = value.text()) return *text;
  if (const double* number = value.number()) return *number;
  if (value.list() == nullptr) return nullptr;
  Json items = Json::array();
  for (const Value& item : *value.list()) items.push_back(json_of(item));
  return items;
}

Json setting_of(const Simulation& simulation, const Layout& layout) {
  constexpr std::array colorings{"material", "speed", "force"};
  const Scene& scene = simulation.scene();
  Json looks = Json::array();
  for (const Layout::Look& look : layout.looks) looks.push_back(look_of(look));
  Json names = Json::array();
  for (std::size_t i = 0; i < std::min(simulation.body_count(), most_named); ++i)
    names.push_back(simulation.body_name(i));
  Json setting{{"title", scene.title},
               {"about", scene.about},
               {"dimensions", scene.dimensions},
               {"probes", probes_of(layout)},
               {"hasFacets", std::any_of(scene.walls.begin(), scene.walls.end(), has_facets)},
               {"hasMaps", std::any_of(scene.walls.begin(), scene.walls.end(), is_mapped)},
               {"sinks", sinks_of(scene)},
               {"inlets", inlets_of(scene)},
               {"curves", curves_of(scene)},
               {"warmup", warmup_of(simulation)},
               {"looks", looks},
               {"lookOf", layout.look_of},
               {"hasAngles", layout.has_angles},
               {"names", names},
               {"listed", scene.bodies.size()},
               {"slack", scene.contact.slack},
               {"bisects", scene.run.locate == Locate::bisect},
               {"stepIsGiven", scene.run.step.has_value()},
               {"speed", scene.view.speed},
               {"graph", scene.view.graph},
               {"color", colorings.at(static_cast<std::size_t>(scene.view.color))}};
  setting.update(box_of(layout));
  return setting;
}

Json summary_of(const Simulation& simulation) {
  Json document = {{"walls", Json::object()}};
  for (const SummaryEntry& entry : entries_of(simulation.summary())) {
    Json* place = &document;
    for (const std::string& key : entry.keys) place = &(*place)[key];
    *place = json_of(entry.value);
  }
  return document;
}

Json stages_of(const Scene& scene, const std::vector<double>& ends, double latest) {
  Json stages = Json::array();
  for (std::size_t i = 0; i < std::min(ends.size() + 1, scene.stages.size()); ++i) {
    stages.push_back({{"name", scene.stages[i].name},
                      {"from", i > 0 ? ends[i - 1] : 0},
                      {"to", i < ends.size() ? ends[i] : latest}});
  }
  return stages;
}

Json controls_of(const Simulation& simulation, const Scene& planned) {
  const Scene& scene = simulation.scene();
  Json controls = Json::array();
  for (const std::string& path : slider_paths(scene)) {
    const std::optional<double> value = lone_number(simulation.get(path));
    if (value)
      controls.push_back({{"path", path}, {"value", *value}, {"start", written_in(planned, path).value_or(*value)}});
  }
  return controls;
}

Json springs_of(const Simulation& simulation) {
  Json springs = Json::array();
  for (std::size_t i = 0; i < simulation.scene().springs.size(); ++i) {
    const Spring& spring = simulation.scene().springs[i];
    auto [from, to] = simulation.spring_ends(i);
    if (!spring.pulls && norm(to - from) > spring.length) to = from + spring.length / norm(to - from) * (to - from);
    if (spring.stiffness > 0 || spring.damping > 0) springs.push_back({json_of(from), json_of(to)});
  }
  return springs;
}

Json riding_of(const Simulation& simulation, const Jumps& jumps) {
  const Scene& scene = simulation.scene();
  if (simulation.body_count() > Sampler::most_bodies || !has_still_curve(scene) || !scene.shapes.empty())
    return nullptr;
  std::optional<Ride> ride;
  for (std::size_t body = 0; body < simulation.body_count() && !ride; ++body) ride = ride_of(simulation, body);
  const Ride* take_off = jumps.take_off_before(simulation.time());
  return {{"now", ride ? terms_of(*ride) : Json()}, {"takeOff", take_off != nullptr ? terms_of(*take_off) : Json()}};
}

Json names_of(const Simulation& simulation, const Json& bodies) {
  Json names = Json::array();
  for (const Json& body : bodies) names.push_back(simulation.body_name(body));
  return names;
}

void pack_bodies(const Simulation& simulation, std::vector<double>& numbers) {
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState body = simulation.body(i);
    const Vec& x = body.position;
    const Vec& v = body.velocity;
    const double presence = simulation.is_present(i) ? 1 : 0;
    numbers.insert(numbers.end(),
                   {x.x, x.y, x.z, v.x, v.y, v.z, body.diameter, body.mass, presence, body.angle, body.inertia});
  }
}

Json gallery(const std::string& given) {
  Json scenes = Json::array();
  bool is_built_in = given.empty();
  for (const BuiltInScene& built_in : built_in_scenes()) {
    scenes.push_back(card_of(built_in.text));
    scenes.back().update({{"name", built_in.name}, {"text", built_in.text}});
    is_built_in = is_built_in || built_in.text == given;
  }
  if (!is_built_in) scenes.insert(scenes.begin(), card_of(given));
  return scenes;
}

}  // namespace carom::lab
