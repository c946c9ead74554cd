#include "lab.hpp"

#include <chrono>
#include <utility>

#include "carom/explain.hpp"

namespace carom::lab {
namespace {

using Clock = std::chrono::steady_clock;

/// A frame's share of computing. A scene that needs more slows down.
constexpr auto budget = std::chrono::milliseconds(7);

/// The page keeps snapshots too, so a scene may take a part of the 2 GB that WebAssembly has.
constexpr Options options{.threads = 1, .record_events = true, .record_searches = true, .memory = 1e8};

Scene read(const std::string& text, const std::string& source) {
  Scene scene = parse_scene(text, source);
  if (!scene.imports.empty()) {
    throw InputError(source + ": a page cannot read the file of an [[import]]. Open this scene with carom lab SCENE.");
  }
  return scene;
}

Value vector_in(const Json& numbers) {
  Value::List items;
  for (const Json& number : numbers) items.emplace_back(number.get<double>());
  return items;
}

}  // namespace

Lab::Lab()
    : console_(parse_scene(built_in_scenes().front().text), std::string(built_in_scenes().front().text), options,
               {.move = [this](Timeline& timeline, double time) { return sampler_.move(timeline, time); }}) {
  notice_changes();
}

/// The requests that change nothing.
std::optional<Json> Lab::look_up(const Json& request) {
  const std::string op = request.at("op");
  const Timeline& timeline = console_.timeline();
  if (op == "collisions") return collisions_of(timeline, request.at("count"));
  if (op == "ticks") return ticks_of(timeline);
  if (op == "explain") return explanation_of(timeline, request.at("number"));
  if (op == "completions") return console_.completions();
  if (op == "sceneText") return console_.scene_text();
  if (op == "url") return console_.url();
  if (op == "gallery") return gallery();
  return std::nullopt;
}

void Lab::act(const Json& request) {
  const std::string op = request.at("op");
  const Simulation& now = console_.timeline().now();
  if (op == "tick") {
    tick(request.at("seconds"), request.at("speed"));
  } else if (op == "command") {
    console_.submit(request.at("line").get<std::string>());
    tick(0, request.at("speed"));
  } else if (op == "interrupt") {
    console_.cancel();
    console_.submit(request.at("line").get<std::string>());
    tick(0, request.at("speed"));
  } else if (op == "load") {
    const std::string text = request.at("text");
    console_.load(read(text, request.at("source")), text);
    console_.cancel();
  } else if (op == "set") {
    console_.edit({Edit::set, request.at("path"), parse_value(request.at("value").get<std::string>())});
  } else if (op == "setVelocity") {
    console_.edit({Edit::set, now.body_name(request.at("body")) + ".velocity", vector_in(request.at("velocity"))});
  } else if (op == "hold") {
    console_.edit({Edit::hold, now.body_name(request.at("body")), vector_in(request.at("at"))});
  } else if (op == "release") {
    console_.edit({Edit::release});
  } else if (op == "add") {
    console_.add_body();
  } else if (op == "remove") {
    console_.remove_body(now.body_name(request.at("body")));
  } else if (op == "ghost") {
    wants_ghost_ = request.at("on");
    ghost_.reset();
  } else if (op == "linkParts") {
    console_.host().link_start = request.at("start");
    console_.host().link_end = request.at("end");
  }
}

void Lab::tick(double seconds, double speed) {
  const auto deadline = Clock::now() + budget;
  Timeline& timeline = console_.timeline();
  sampler_.interval = speed / 120;
  do {
    busy_ = !console_.work();
    notice_changes();
  } while (busy_ && Clock::now() < deadline);

  pace_ = 1;
  if (busy_ || !console_.playing || seconds == 0) return;
  const double from = timeline.time();
  const double goal = from + seconds * speed;
  const bool ghost_lags = ghost_ && ghost_->time() < from;
  try {
    while (!ghost_lags && !sampler_.move(timeline, goal) && Clock::now() < deadline) {
    }
  } catch (const RunError&) {
    console_.playing = false;
    throw;
  }
  pace_ = goal > from ? (timeline.time() - from) / (goal - from) : 1;
}

void Lab::notice_changes() {
  const Timeline& timeline = console_.timeline();
  const bool restarted = starts_ != console_.starts();
  if (restarted) sampler_.restart(timeline);
  if (!restarted && edits_ != timeline.edits_made()) sampler_.note_edit(timeline);
  if (restarted || edits_ != timeline.edits_made()) {
    setting_changed_ = true;
    ghost_.reset();
  }
  if (ghost_ && ghost_->time() > timeline.time()) ghost_.reset();
  starts_ = console_.starts();
  edits_ = timeline.edits_made();
}

/// The ghost sets out from the present under the other contact model.
void Lab::move_ghost() {
  const Simulation& now = console_.timeline().now();
  try {
    if (!ghost_) {
      ghost_ = now;
      ghost_->set("run.step", "auto");
      ghost_->set("run.contacts", now.scene().run.contacts == Contacts::hard ? "soft" : "hard");
    }
    const auto deadline = Clock::now() + budget;
    while (!ghost_->advance_toward(now.time()) && Clock::now() < deadline) ghost_->take_events();
    ghost_->take_events();
  } catch (const Error& error) {
    wants_ghost_ = false;
    ghost_.reset();
    throw InputError(std::string("the ghost cannot go on: ") + error.what());
  }
}

Json Lab::frame() {
  const Timeline& timeline = console_.timeline();
  const Simulation& now = timeline.now();
  const bool shows_ghost = ghost_ && ghost_->time() == now.time();
  pack_bodies(now, numbers_);
  if (shows_ghost) pack_bodies(*ghost_, numbers_);
  const std::vector<double> rows = sampler_.take_rows();
  numbers_.insert(numbers_.end(), rows.begin(), rows.end());

  Json springs = Json::array();
  for (std::size_t i = 0; i < now.scene().springs.size(); ++i) {
    const Spring& spring = now.scene().springs[i];
    const auto [from, to] = now.spring_ends(i);
    if (spring.stiffness > 0 || spring.damping > 0) springs.push_back({json_of(from), json_of(to)});
  }
  Json replies = Json::array();
  for (const Console::Reply& reply : console_.take_replies())
    replies.push_back({{"text", reply.text}, {"isError", reply.is_error}});
  const CentreOfMass centre = centre_of_mass(now);

  Json frame{{"start", starts_},
             {"earliest", timeline.earliest()},
             {"latest", timeline.latest()},
             {"playing", console_.playing},
             {"busy", busy_ || (ghost_ && !shows_ghost)},
             {"pace", pace_},
             {"wantsGhost", wants_ghost_},
             {"hasGhost", shows_ghost},
             {"summary", summary_of(now)},
             {"springs", springs},
             {"centre", json_of(centre.position)},
             {"centreVelocity", json_of(centre.velocity)},
             {"present", sampler_.present(now)},
             {"replies", replies}};
  if (std::exchange(setting_changed_, false)) {
    frame["setting"] = setting_of(now);
    frame["setting"]["columns"] = sampler_.columns();
  }
  return frame;
}

std::string Lab::answer(const std::string& request) {
  Json answer = Json::object();
  const auto attempt = [&](const auto& action) {
    try {
      action();
    } catch (const InputError& error) {
      answer["error"] = {{"text", error.what()}, {"line", error.line()}};
    } catch (const std::exception& error) {
      answer["error"] = {{"text", error.what()}, {"line", 0}};
    }
  };
  numbers_.clear();
  bool is_query = false;
  attempt([&] {
    const Json parsed = Json::parse(request);
    if (auto result = look_up(parsed)) {
      answer["result"] = std::move(*result);
      is_query = true;
    } else {
      act(parsed);
    }
  });
  if (!is_query) {
    attempt([&] {
      notice_changes();
      if (wants_ghost_) move_ghost();
    });
    attempt([&] { answer["frame"] = frame(); });
  }
  return answer.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace carom::lab
