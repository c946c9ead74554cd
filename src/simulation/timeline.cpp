#include "carom/timeline.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>

#include "base/text.hpp"
#include "math/constants.hpp"
#include "scene/keys/key_path.hpp"
#include "simulation/state.hpp"

namespace carom {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

Options recording(Options options) {
  options.record_events = true;
  return options;
}

/// The time from which two lists of edits lead to different runs.
double first_difference(const std::deque<Edit>& ours, const std::vector<Edit>& theirs) {
  const auto [one, other] = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end());
  return std::min(one != ours.end() ? one->time : infinity, other != theirs.end() ? other->time : infinity);
}

void give_motion(Simulation& simulation, std::size_t body, const BodyState& state) {
  // A joint that has been swung to another angle would forbid the old velocity.
  const std::vector<JointPose> joints = simulation.joints();
  const auto ties = [&](const JointPose& joint) {
    return joint.holds && (joint.bodies[0] == body || joint.bodies[1] == body);
  };
  if (!simulation.is_present(body) || std::any_of(joints.begin(), joints.end(), ties)) return;
  const std::string name = simulation.body_name(body);
  const int dimensions = simulation.scene().dimensions;
  if (state.velocity != Vec{}) simulation.set(name + ".velocity", Value(state.velocity, dimensions));
  if (state.spin != Vec{}) simulation.set(name + ".spin", dimensions == 3 ? Value(state.spin, 3) : Value(state.spin.z));
}

void set_loads(Simulation& simulation, std::size_t body, const Vec& thrust, const Vec& torque) {
  const std::string name = simulation.body_name(body);
  if (simulation.scene().bodies[body].thrust != thrust) simulation.set(name + ".thrust", Value(thrust, 2));
  if (simulation.scene().bodies[body].torque != torque) simulation.set(name + ".torque", Value(torque.z));
}

}  // namespace

bool operator==(const Edit& a, const Edit& b) {
  return a.time == b.time && a.kind == b.kind && a.target == b.target && a.point == b.point &&
         to_string(a.value) == to_string(b.value);
}

Timeline::Timeline(Scene scene, Options options) : Timeline(Simulation(std::move(scene), recording(options))) {}

Timeline::Timeline(Simulation start) : present_{std::move(start)}, latest_(time()), snapshots_{present_} {}

void Timeline::apply_burn(const Edit& edit, Moment& moment) {
  Simulation simulation = moment.simulation;  // it takes several changes, and any may be refused
  std::optional<Burn> burn = moment.burn;
  const std::optional<std::size_t> body =
      edit.kind == Edit::fire ? std::optional(simulation.body_index(edit.target)) : std::nullopt;
  if (burn && burn->body != body) {
    set_loads(simulation, burn->body, burn->thrust, burn->torque);
    burn.reset();
  }
  if (body) {
    const Scene& scene = simulation.scene();
    if (scene.dimensions != 2 || *body >= scene.bodies.size())
      throw InputError("only a [[body]] of a 2D scene has thrusters.");
    const Value::List* push = edit.value.list();
    const auto is_number = [](const Value& item) { return item.number() != nullptr; };
    if (push == nullptr || push->size() != 3 || !std::all_of(push->begin(), push->end(), is_number))
      throw InputError("fire needs a thrust and a torque, as in fire body1 [0, 5, 0].");
    if (!burn) burn = {*body, scene.bodies[*body].thrust, scene.bodies[*body].torque};
    const Vec thrust{*(*push)[0].number(), *(*push)[1].number()};
    set_loads(simulation, *body, burn->thrust + thrust, burn->torque + Vec{0, 0, *(*push)[2].number()});
  }
  moment.simulation = std::move(simulation);
  moment.burn = burn;
}

void Timeline::apply(const Edit& edit, Moment& moment) {
  Simulation& simulation = moment.simulation;
  if (edit.kind == Edit::set) {
    simulation.set(edit.target, edit.value);
  } else if (edit.is_of_thrusters()) {
    apply_burn(edit, moment);
  } else if (edit.kind == Edit::hold) {
    const std::size_t body = simulation.body_index(edit.target);
    const bool has_it = simulation.is_holding() && moment.grab.body == body;
    const Grab grab = has_it ? moment.grab : Grab{body, simulation.time(), simulation.body(body)};
    simulation.hold(body, position_in(edit.value, simulation.scene().dimensions), edit.point);
    moment.grab = grab;
  } else if (simulation.is_holding()) {
    simulation.release();
    if (moment.grab.time == simulation.time()) give_motion(simulation, moment.grab.body, moment.grab.state);
  }
}

const Timeline::Moment& Timeline::snapshot_before(double time) const {
  const auto after = std::find_if(snapshots_.begin() + 1, snapshots_.end(),
                                  [&](const Moment& snapshot) { return snapshot.simulation.time() > time; });
  return *(after - 1);
}

bool Timeline::replay_toward(Moment& moment, double time) const {
  const std::size_t next = moment.edits - edits_forgotten_;
  if (next == edits_.size() || edits_[next].time > time) return moment.simulation.advance_toward(time);
  if (moment.simulation.advance_toward(edits_[next].time)) {
    apply(edits_[next], moment);
    ++moment.edits;
  }
  return false;
}

Simulation Timeline::at(double time) const {
  time = std::max(time, earliest());
  Moment moment = snapshot_before(time);
  while (!replay_toward(moment, time)) moment.simulation.take_events();
  return std::move(moment.simulation);
}

void Timeline::collect_collisions() {
  for (Event& event : present_.simulation.take_events()) {
    if (event.breakage != Breakage::unbroken) continue;
    if (present_.collisions++ < collisions_forgotten_ + collisions_.size()) continue;  // it is being replayed
    collisions_.push_back(std::move(event));
    if (collisions_.size() <= most_collisions) continue;
    collisions_.pop_front();
    ++collisions_forgotten_;
  }
}

/// Snapshots are spaced by the clock. That only decides how long going back takes, never what it gives.
void Timeline::take_snapshot() {
  const auto bodies = static_cast<double>(now().body_count());
  if (present_.computed - snapshots_.back().computed < 0.02 + 5e-6 * bodies) return;
  snapshots_.push_back(present_);
  if (static_cast<double>(snapshots_.size()) <= std::clamp(1e5 / (bodies + 1), 4.0, 256.0)) return;

  // The one to go leaves the smallest gap for its age, so the recent past stays quick to reach.
  const auto gap_for_age = [&](std::size_t i) {
    return (snapshots_[i + 1].computed - snapshots_[i - 1].computed) / (present_.computed - snapshots_[i - 1].computed);
  };
  std::size_t least = 1;
  for (std::size_t i = 2; i + 1 < snapshots_.size(); ++i) least = gap_for_age(i) < gap_for_age(least) ? i : least;
  snapshots_.erase(snapshots_.begin() + static_cast<std::ptrdiff_t>(least));
}

bool Timeline::move_toward(double time) {
  time = std::max(time, earliest());
  const Moment& snapshot = snapshot_before(time);
  if (time < this->time() || snapshot.simulation.time() > this->time()) present_ = snapshot;

  const auto started = Clock::now();
  const double from = this->time();
  bool arrived = false;
  try {
    arrived = replay_toward(present_, time);
    if (arrived && now().body_count() > 0) (void)now().body(0);  // looking ahead can fail too
  } catch (const RunError&) {
    present_ = snapshot_before(from);
    while (!replay_toward(present_, from)) collect_collisions();
    collect_collisions();
    throw;
  } catch (const InputError&) {
    // An edit that was handed in, and has never been made, can be refused. It must not block the way for good.
    if (this->time() >= latest_) edits_.resize(present_.edits - edits_forgotten_);
    throw;
  }
  collect_collisions();
  present_.computed += seconds_since(started);
  if (this->time() > latest_) {
    latest_ = this->time();
    take_snapshot();
  }
  return arrived;
}

void Timeline::end_future() {
  latest_ = time();
  edits_.resize(present_.edits - edits_forgotten_);
  while (snapshots_.size() > 1 &&
         (snapshots_.back().simulation.time() > time() || snapshots_.back().edits > present_.edits)) {
    snapshots_.pop_back();
  }
  collisions_forgotten_ = std::min(collisions_forgotten_, present_.collisions);
  collisions_.resize(present_.collisions - collisions_forgotten_);
}

bool Timeline::can_replace_edits(const std::vector<Edit>& edits) const {
  return edits_forgotten_ == 0 && first_difference(edits_, edits) > earliest();
}

void Timeline::replace_edits(const std::vector<Edit>& edits) {
  if (const double parting = first_difference(edits_, edits); parting <= latest_ && latest_ > earliest()) {
    while (!move_toward(std::nextafter(parting, 0.0))) {
    }
    end_future();
  }
  edits_.assign(edits.begin(), edits.end());
}

Scene Timeline::coasting_scene() const {
  Scene scene = now().unstaged_scene();
  if (const std::optional<Burn>& burn = present_.burn) {
    scene.bodies[burn->body].thrust = burn->thrust;
    scene.bodies[burn->body].torque = burn->torque;
  }
  return scene;
}

bool Timeline::coast() {
  const bool is_at_end = time() == latest_ && present_.edits - edits_forgotten_ == edits_.size();
  const auto last = std::find_if(edits_.rbegin(), edits_.rend(), std::mem_fn(&Edit::is_of_thrusters));
  if (!(last == edits_.rend() ? present_.burn.has_value() : last->kind == Edit::fire)) return false;
  if (is_at_end) {
    record({Edit::coast});
  } else {
    edits_.push_back({.kind = Edit::coast, .time = std::max(latest_, edits_.empty() ? 0 : edits_.back().time)});
  }
  return true;
}

/// A hold or a burn that is being replayed would lose its end with the future. A burn also gives way to a new load.
std::vector<Edit> Timeline::endings_before(const Edit& edit) const {
  const bool has_future = time() < latest_ || present_.edits - edits_forgotten_ < edits_.size();
  const std::string key = edit.kind == Edit::set ? lower_case(KeyPath(edit.target).key) : "";
  std::vector<Edit> endings;
  if (has_future && now().is_holding() && edit.kind != Edit::hold && edit.kind != Edit::release)
    endings.push_back({Edit::release});
  if (present_.burn && !edit.is_of_thrusters() && (has_future || key == "thrust" || key == "torque"))
    endings.push_back({Edit::coast});
  return endings;
}

void Timeline::edit(Edit edit) {
  if (edit.kind == Edit::release && !now().is_holding()) return;
  if (const std::vector<Edit> endings = endings_before(edit); !endings.empty()) {
    Moment trial = present_;
    for (const Edit& ending : endings) apply(ending, trial);
    apply(edit, trial);
    for (const Edit& ending : endings) record(ending);
  }
  record(std::move(edit));
}

void Timeline::record(Edit edit) {
  const auto started = Clock::now();
  edit.time = time();
  apply(edit, present_);
  end_future();
  edits_.push_back(std::move(edit));
  ++present_.edits;
  collect_collisions();
  present_.computed += seconds_since(started);
  take_snapshot();

  while (edits_.size() > most_edits) {
    if (snapshots_.size() == 1) snapshots_.push_back(present_);
    snapshots_.erase(snapshots_.begin());
    for (; edits_forgotten_ < snapshots_.front().edits; ++edits_forgotten_) edits_.pop_front();
  }
}

}  // namespace carom
