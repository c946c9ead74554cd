#include "lab.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "building/build.hpp"
#include "carom/explain.hpp"
#include "carom/rewrite.hpp"
#include "collisions.hpp"
#include "drawing/belts.hpp"
#include "drawing/joints.hpp"
#include "drawing/loads.hpp"
#include "drawing/scenery.hpp"
#include "lesson/lesson.hpp"
#include "seeing/forces.hpp"
#include "thrusters.hpp"

namespace carom::lab {
namespace {

using Clock = std::chrono::steady_clock;

/// A frame's share of computing. A scene that needs more slows down.
constexpr auto budget = std::chrono::milliseconds(7);

/// Scenes that are stepped are mostly short of time, so they get more: half of the frame, where drawing makes that
/// long.
Clock::duration budget_for(const Simulation& simulation, double frame_seconds) {
  if (!is_stepped(simulation)) return budget;
  return std::chrono::milliseconds(static_cast<int>(std::clamp(500 * frame_seconds, 12.0, 50.0)));
}

/// The page keeps snapshots too, so a scene may take a part of the 2 GB that WebAssembly has.
constexpr Options options{.threads = 1, .record_events = true, .record_searches = true, .memory = 1e8};

Scene read(const std::string& text, const std::string& source) {
  Scene scene = parse_scene(text, source);
  const auto refuse = [&](const std::string& what) {
    throw InputError(source + ": a page cannot read the file of " + what + ". Open this scene with carom lab SCENE.");
  };
  if (!scene.imports.empty()) refuse("an [[import]]");
  if (!scene.run.from.empty()) {
    throw InputError(source +
                     ": a page cannot read the checkpoint of run.from. `carom run SCENE --until 0 --final start.toml` "
                     "writes a scene that it can open, without the contacts' histories.");
  }
  for (const Wall& wall : scene.walls) {
    if (!wall.mesh.empty()) refuse("a mesh");
    if (!wall.motion.empty()) refuse("a wall's motion");
  }
  for (const NamedShape& shape : scene.shapes) {
    if (!shape.mesh.empty() || !shape.file.empty()) refuse("a shape");
  }
  return scene;
}

/// A scene for the class stops by itself at its duration, so that there is time to read it, and any scene does at the
/// end of its stages. Play then goes on.
double end_of_showing(const Simulation& now) {
  constexpr double never = std::numeric_limits<double>::infinity();
  const double end = now.end().value_or(never);
  return (now.scene().view.is_for_class || !now.scene().stages.empty()) && now.time() < end ? end : never;
}

Value vector_in(const Json& numbers) {
  Value::List items;
  for (const Json& number : numbers) items.emplace_back(number.get<double>());
  return items;
}

Json merged(const Json& request) {
  const auto text = [&](const char* key) { return request.at(key).get<std::string>(); };
  try {
    return merge_scenes(text("into"), text("from"), text("to"));
  } catch (const InputError&) {
    return nullptr;
  }
}

}  // namespace

Lab::Lab()
    : console_(
          parse_scene(built_in_scenes().front().text), std::string(built_in_scenes().front().text), options,
          {.move = [this](Timeline& timeline, double time) { return move(timeline, time); }, .keeps_set_ups = true}) {
  notice_changes();
}

/// The requests that change nothing.
std::optional<Json> Lab::look_up(const Json& request) {
  const std::string op = request.at("op");
  const Timeline& timeline = console_.timeline();
  if (op == "collisions") return collisions_of(timeline);
  if (op == "latestCollisions") return latest_collisions_of(timeline, request.at("count"));
  if (op == "ticks") return ticks_of(timeline);
  if (op == "explain") return explanation_of(timeline, request.at("number"));
  if (op == "foreseenForce") return foreseen_force(timeline.now());
  if (op == "completions") return console_.completions();
  if (op == "names") return names_of(timeline.now(), request.at("bodies"));
  if (op == "design") return design_of(console_);
  if (op == "merge") return merged(request);
  if (op == "gallery") return gallery(request.at("given"));
  return look_up_lesson(console_, request);
}

void Lab::act(const Json& request) {
  const std::string op = request.at("op");
  const Simulation& now = console_.timeline().now();
  if (op == "tick") {
    tick(request.at("seconds"));
  } else if (op == "speed") {
    speed_factor_ = request.at("factor");
  } else if (op == "play") {
    console_.playing = true;
  } else if (op == "command" || op == "interrupt") {
    if (op == "interrupt") console_.cancel();
    console_.submit(request.at("line").get<std::string>());
    tick(0);
  } else if (op == "load") {
    const std::string text = request.at("text");
    console_.load(read(text, request.at("source")), text);
    console_.cancel();
  } else if (op == "restore" || op == "build") {
    (op == "build" ? build : restore)(console_, request);
    notice_changes();
    tick(0);
  } else if (op == "set") {
    console_.set(request.at("path"), request.at("value").get<std::string>());
  } else if (op == "setVelocity") {
    console_.edit({Edit::set, now.body_name(request.at("body")) + ".velocity", vector_in(request.at("velocity"))});
  } else if (op == "hold") {
    console_.edit({.kind = Edit::hold,
                   .target = now.body_name(request.at("body")),
                   .value = vector_in(request.at("at")),
                   .point = point_in(request)});
  } else if (op == "nudge") {
    nudge(request.at("body"), request.at("by"));
  } else if (op == "release") {
    console_.edit({Edit::release});
  } else if (op == "fire") {
    console_.edit(burn_for(now, request));
    console_.cancel();
    console_.playing = true;
  } else if (op == "coast") {
    console_.edit({Edit::coast});
  } else if (op == "add") {
    console_.add_body();
  } else if (op == "remove") {
    console_.remove_body(now.body_name(request.at("body")));
  } else if (op == "student") {
    start_for_student(console_, request);
  } else if (op == "lesson") {
    revise_lesson(console_, request);
  } else if (op == "ghost") {
    ghost_.reset();
    if (request.at("on")) ghost_.emplace(now.time());
  } else if (op == "loads") {
    wants_loads_ = request.at("on");
  } else if (op == "forces") {
    wants_forces_ = request.at("on");
  } else if (op == "chains") {
    wants_chains_ = request.at("on");
  } else if (op == "wallLoad") {
    wall_quantity_ = request.at("quantity");
  } else if (op == "photogates") {
    photogates_.place(request.at("beams"));
  }
}

void Lab::nudge(std::size_t body, const Json& by) {
  const Simulation& now = console_.timeline().now();
  Vec target = now.body(body).position;
  for (int axis = 0; axis < now.scene().dimensions; ++axis) target[axis] += by.at(axis).get<double>();
  console_.edit({Edit::hold, now.body_name(body), Value(target, now.scene().dimensions)});
  console_.edit({Edit::release});
}

/// Stops at the next edit, since the sampler cannot foresee it.
bool Lab::move(Timeline& timeline, double goal) {
  const std::size_t next = timeline.edits_made() - timeline.edits_forgotten();
  const double stop = next < timeline.edits().size() ? std::min(timeline.edits()[next].time, goal) : goal;
  const bool has_arrived = stop > timeline.time() ? sampler_.move(timeline, stop) : timeline.move_toward(stop);
  notice_changes();
  return has_arrived && stop == goal;
}

void Lab::tick(double seconds) {
  Timeline& timeline = console_.timeline();
  const auto deadline = Clock::now() + budget_for(timeline.now(), seconds);
  const auto speed = [&] { return speed_factor_ * timeline.now().scene().view.speed; };
  do {
    sampler_.interval = speed() / 120;
    busy_ = !console_.work();
    notice_changes();
  } while (busy_ && Clock::now() < deadline);

  pace_ = 1;
  if (busy_ || !console_.playing || seconds == 0) return;
  const double from = timeline.time();
  const double wanted = from + seconds * speed();
  const bool will_stop = end_of_showing(timeline.now()) < end_of_stages;
  // A stage that ends early brings the end nearer.
  const auto end = [&] { return will_stop ? timeline.now().end().value_or(wanted) : end_of_stages; };
  const bool ghost_lags = ghost_ && ghost_->beside(timeline) == nullptr;
  try {
    while (!ghost_lags && timeline.time() < end() && !move(timeline, std::min(wanted, end())) &&
           Clock::now() < deadline) {
    }
  } catch (const RunError&) {
    console_.playing = false;
    throw;
  }
  if (timeline.time() >= end()) console_.playing = false;
  const double goal = std::min(wanted, end());
  pace_ = goal > from ? (timeline.time() - from) / (goal - from) : 1;
}

void Lab::notice_changes() {
  const Timeline& timeline = console_.timeline();
  const Console::Counts& counts = console_.counts();
  const bool is_new = counts.timelines != counts_.timelines;
  const bool has_changed = counts.changes != counts_.changes;
  if (is_new) sampler_.restart(timeline);
  if (is_new) orientations_.forget();
  if (is_new) photogates_.forget();
  if (is_new || has_changed) photogates_.note_edit();
  if (timeline.time() == timeline.latest()) stage_ends_ = timeline.now().stage_ends();
  if (has_changed || edits_ != timeline.edits_made() || stage_ != timeline.now().stage()) {
    if (!is_new) sampler_.note_edit(timeline);
    has_spin_ = (has_spin_ && !is_new) || has_spin(timeline.now());
    setting_changed_ = true;
  }
  if (has_changed && ghost_) ghost_->forget();
  counts_ = counts;
  edits_ = timeline.edits_made();
  stage_ = timeline.now().stage();
}

void Lab::move_ghost() {
  try {
    if (ghost_) ghost_->follow(console_.timeline(), Clock::now() + budget);
  } catch (const Error& error) {
    ghost_.reset();
    throw InputError(std::string("the ghost cannot go on: ") + error.what());
  }
}

/// Returns where each part ends.
Json Lab::pack_numbers(const Simulation* ghost) {
  const Simulation& now = console_.timeline().now();
  const auto append = [&](const std::vector<double>& more) {
    numbers_.insert(numbers_.end(), more.begin(), more.end());
  };
  Json ends;
  pack_bodies(now, numbers_);
  ends["bodies"] = numbers_.size();
  if (has_spin_) {
    orientations_.follow(now);
    orientations_.pack(numbers_);
  }
  ends["spins"] = numbers_.size();
  if (wants_loads_) append(now.contact_loads());
  ends["loads"] = numbers_.size();
  if (ghost != nullptr) {
    pack_bodies(*ghost, numbers_);
    // It may be in another stage, and have other bodies. A row of zeros is one that is not there.
    numbers_.resize(ends["loads"].get<std::size_t>() + ends["bodies"].get<std::size_t>());
  }
  ends["ghost"] = numbers_.size();
  pack_joints(now, numbers_, ends);
  if (wants_chains_) pack_chains(now, numbers_);
  ends["chains"] = numbers_.size();
  if (!wall_quantity_.empty()) pack_wall_load(now, wall_quantity_, numbers_);
  ends["wallLoad"] = numbers_.size();
  append(sampler_.take_rows());
  return ends;
}

/// A mesh can be large, so the walls are left out while the page has them already.
void Lab::add_setting(Json& frame) {
  const Simulation& now = console_.timeline().now();
  Layout layout = now.layout();
  Json setting = setting_of(now, layout);
  setting.update(lesson_of(now.scene()));
  setting["swings"] = swings_of(now, layout);
  setting["belts"] = belts_of(now.scene(), layout);
  setting["pairs"] = pairs_of(now.scene());
  setting["hasSpin"] = has_spin_;
  setting["columns"] = sampler_.columns();
  frame["setting"] = std::move(setting);
  if (!have_same_shapes(walls_, layout.walls)) frame["shapes"] = shapes_of(layout.walls);
  walls_ = std::move(layout.walls);
}

Json Lab::frame() {
  const Timeline& timeline = console_.timeline();
  const Simulation& now = timeline.now();
  const Simulation* ghost = ghost_ ? ghost_->beside(timeline) : nullptr;
  const Json ends = pack_numbers(ghost);

  Json replies = Json::array();
  for (const Console::Reply& reply : console_.take_replies())
    replies.push_back({{"text", reply.text}, {"isError", reply.is_error}, {"isLink", reply.is_link}});
  const CentreOfMass centre = centre_of_mass(now);
  const std::optional<double> goal = console_.goal();

  Json frame{{"start", counts_.starts},
             {"timeline", counts_.timelines},
             {"earliest", timeline.earliest()},
             {"latest", timeline.latest()},
             {"playing", console_.playing},
             {"busy", busy_ || (ghost_ && ghost == nullptr) || photogates_.lags(timeline)},
             {"goal", goal ? Json(*goal) : Json()},
             {"pace", pace_},
             {"wantsGhost", ghost_.has_value()},
             {"hasGhost", ghost != nullptr},
             {"summary", summary_of(now)},
             {"stages", stages_of(now.scene(), stage_ends_, timeline.latest())},
             {"ends", ends},
             {"controls", controls_of(now, console_.planned())},
             {"springs", springs_of(now)},
             {"thrusts", thrusts_of(now)},
             {"centre", json_of(centre.position)},
             {"centreVelocity", json_of(centre.velocity)},
             {"present", sampler_.present(now)},
             {"riding", riding_of(now, sampler_.jumps())},
             {"springEnergy", now.spring_energy()},
             {"forces", wants_forces_ ? forces_of(now) : Json()},
             {"passages", photogates_.passages_until(now.time())},
             {"replies", replies}};
  if (std::exchange(setting_changed_, false)) add_setting(frame);
  if (told_.changes != counts_.changes) {
    frame["run"] = journal_.changes_in(console_);
    frame["run"]["isFresh"] = told_.loads != counts_.loads;
  }
  told_ = counts_;
  if (has_moving_box(now.scene())) frame["box"] = box_of(now.layout());
  frame["poses"] = poses_of(now, walls_.size());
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
      move_ghost();
      photogates_.follow(console_.timeline(), Clock::now() + budget);
    });
    attempt([&] { answer["frame"] = frame(); });
  }
  return answer.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace carom::lab
