#include "sampler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace carom::lab {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double blank = std::numeric_limits<double>::quiet_NaN();
constexpr Vec nowhere{blank, blank, blank};
constexpr std::size_t most_in_no_crowd = 60;

/// Runs a copy ahead, and adds the moments that show the collisions on the way. Returns how far it got: if there
/// are too many and it `may_wait`, only as far as the last that it added.
double add_collision_stops(Simulation scout, double end, bool may_wait, std::vector<double>& stops) {
  constexpr std::size_t most_stops = 400;
  const int parts = scout.body_count() <= Sampler::most_bodies ? 32 : 8;  // of a soft contact
  try {
    const double start = scout.time();
    const std::size_t stage = scout.stage();
    scout.advance_toward(end);
    if (scout.stage() != stage) stops.insert(stops.end(), {std::nextafter(scout.time(), 0.0), scout.time()});
    for (const auto& events : {scout.take_events(), scout.open_events()}) {
      for (const Event& event : events) {
        if (may_wait && stops.size() > most_stops && event.time > start) return std::min(event.time, scout.time());
        if (event.a >= Sampler::most_bodies || stops.size() > most_stops) continue;
        stops.push_back(std::nextafter(event.time, 0.0));
        stops.push_back(std::nextafter(event.time + event.duration, infinity));
        if (event.duration == 0 || event.duration > 8 * (end - event.time)) continue;
        for (int part = 1; part < parts; ++part) stops.push_back(event.time + part * event.duration / parts);
      }
    }
    return scout.time();
  } catch (const RunError&) {
    return end;  // the real run will fail there too, and say why
  }
}

/// The first bodies, whose normal forces are graphed. In a crowd those are dear, so only listed bodies have theirs.
std::size_t loaded_bodies(const Simulation& simulation) {
  const std::size_t count = simulation.body_count();
  return std::min(count <= most_in_no_crowd ? count : simulation.scene().bodies.size(), Sampler::most_bodies);
}

/// Whether to look for forces that jump between collisions.
bool has_force_jumps(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  return scene.run.contacts == Contacts::hard && simulation.body_count() <= Sampler::most_bodies &&
         (!scene.joints.empty() || (scene.dimensions > 1 && !scene.walls.empty()));
}

/// The columns of the first so many joints and springs, as for `visit`.
template <class Add>
void visit_links(const Simulation& simulation, const Summary& summary, std::size_t most, const Add& add) {
  for (std::size_t i = 0; i < std::min(summary.joints.size(), most); ++i) {
    const JointLoad& joint = summary.joints[i];
    const std::string owner = "joints." + joint.name + '.';
    if (joint.tension) add(owner, "tension", -1, *joint.tension);
    for (int axis = 0; axis < summary.dimensions; ++axis) add(owner, "force", axis, joint.force[axis]);
  }
  for (std::size_t i = 0; i < std::min(simulation.scene().springs.size(), most); ++i) {
    const std::string owner = simulation.scene().springs[i].name + '.';
    add(owner, "force", -1, *simulation.get(owner + "force").number());
  }
}

/// The columns of the sinks, the box and the probes, as for `visit`.
template <class Add>
void visit_measurements(const Summary& summary, bool has_soft_box, const Add& add) {
  const auto add_vector = [&](const std::string& owner, const char* key, const Vec& vector) {
    for (int axis = 0; axis < summary.dimensions; ++axis) add(owner, key, axis, vector[axis]);
  };
  for (const SinkReport& sink : summary.sinks) add("sinks." + sink.name + '.', "mass", -1, sink.mass);
  if (has_soft_box) {
    const Stress stress = summary.box.stress.value_or(Stress{blank, blank, blank, blank, blank, blank});
    add_vector("box.", "strain", summary.box.strain);
    add("box.stress.", "xx", -1, stress.xx);
    if (summary.dimensions > 1) add("box.stress.", "yy", -1, stress.yy);
    if (summary.dimensions > 2) add("box.stress.", "zz", -1, stress.zz);
    if (summary.dimensions > 1) add("box.stress.", "xy", -1, stress.xy);
    if (summary.dimensions > 1) add("box.", "shear_strain", -1, summary.box.shear_strain);
    add("", "packing", -1, summary.packing.value_or(blank));
    add("", "coordination", -1, summary.coordination);
  }
  for (const ProbeReading& probe : summary.probes) {
    const std::string owner = "probes." + probe.name + '.';
    add_vector(owner, "velocity", probe.velocity);
    for (const auto& [key, amount] : {std::pair{"count", static_cast<double>(probe.count)},
                                      {"mass", probe.mass},
                                      {"packing", probe.packing.value_or(blank)},
                                      {"temperature", probe.temperature},
                                      {"entered", probe.entered},
                                      {"left", probe.left},
                                      {"slope", probe.slope.value_or(blank)},
                                      {"mixing", probe.mixing.value_or(blank)}}) {
      add(owner, key, -1, amount);
    }
  }
}

}  // namespace

bool is_stepped(const Simulation& simulation) {
  return simulation.scene().run.contacts == Contacts::soft || simulation.summary().guarded > 0;
}

/// Calls add(owner, key, axis, value) for each column. The axis is -1 for a plain number.
template <class Add>
void Sampler::visit(const Simulation& simulation, const Add& add) const {
  const Summary summary = simulation.summary();
  const auto add_vector = [&](const std::string& owner, const char* key, const Vec& vector) {
    for (int axis = 0; axis < summary.dimensions; ++axis) add(owner, key, axis, vector[axis]);
  };
  const auto add_axial = [&](const std::string& owner, const char* key, const Vec& vector) {
    if (summary.dimensions == 2) add(owner, key, -1, vector.z);
    if (summary.dimensions == 3) add_vector(owner, key, vector);
  };
  add("", "time", -1, summary.time);
  std::vector<double> loads = loaded_bodies_ > 0 ? simulation.contact_loads() : std::vector<double>();
  loads.resize(loaded_bodies_);
  for (std::size_t i = 0; i < bodies_; ++i) {
    const BodyState body = simulation.is_present(i) ? simulation.body(i) : BodyState{nowhere, nowhere, nowhere};
    const std::string owner = simulation.body_name(i) + '.';
    add_vector(owner, "position", body.position);
    add_vector(owner, "velocity", body.velocity);
    add_vector(owner, "momentum", body.mass * body.velocity);
    add(owner, "speed", -1, norm(body.velocity));
    if (has_angles_) add(owner, "angle", -1, simulation.is_present(i) ? body.angle : blank);
    add_axial(owner, "spin", body.spin);
    if (i < loads.size()) add(owner, "normal_force", -1, simulation.is_present(i) ? loads[i] : blank);
    add(owner, "kinetic_energy", -1, body.kinetic_energy());
  }
  visit_links(simulation, summary, most_bodies, add);
  const Energy& energy = summary.energy;
  for (const auto& [key, amount] : {std::pair{"kinetic", energy.kinetic},
                                    {"potential", energy.potential},
                                    {"contact", energy.contact},
                                    {"total", energy.total},
                                    {"dissipated", energy.dissipated},
                                    {"work", energy.work},
                                    {"error", energy.error}}) {
    add("energy.", key, -1, amount);
  }
  if (summary.dimensions > 1) add("energy.", "rotational", -1, energy.rotational);
  for (const char* key : {"translational", "gravitational", "elastic"})
    add("energy.", key, -1, *simulation.get(std::string("energy.") + key).number());
  add_vector("momentum.", "total", summary.momentum.total);
  add_vector("momentum.", "external", summary.momentum.external);
  const Momentum angular = summary.angular_momentum.value_or(Momentum{nowhere, nowhere, nowhere});
  add_axial("angular_momentum.", "total", angular.total);
  add_axial("angular_momentum.", "external", angular.external);
  add("", "collisions", -1, static_cast<double>(summary.collisions));
  add("", "touching", -1, static_cast<double>(summary.touching));
  add("", "pressure", -1, summary.pressure.value_or(blank));
  if (has_sinks_ || pours_) add("", "bodies", -1, static_cast<double>(summary.bodies));
  if (has_sinks_) add("", "removed", -1, static_cast<double>(summary.removed));
  if (has_sinks_) add("", "removed_mass", -1, summary.removed_mass);
  visit_measurements(summary, has_soft_box_, add);

  for (const WallLoad& last : last_walls_) {
    const WallLoad wall = load_since(last, summary);
    const std::string owner = "walls." + wall.name + '.';
    add_vector(owner, "impulse", wall.impulse);
    add_vector(owner, "force", wall.force);
    if (turning_walls_.contains(wall.name)) add(owner, "torque", -1, wall.torque);
    if (loaded_walls_.contains(wall.name)) add_vector(owner, "displacement", wall.displacement);
    if (wearing_walls_.contains(wall.name)) add(owner, "wear", -1, wall.wear);
  }
}

/// A wall's impulse now, and its mean force and torque since the last row. Those are blank where no row comes before.
WallLoad Sampler::load_since(const WallLoad& last, const Summary& summary) const {
  // Edits can add and remove walls, but the columns stay those of the start.
  const auto found = std::find_if(summary.walls.begin(), summary.walls.end(),
                                  [&](const WallLoad& load) { return load.name == last.name; });
  WallLoad wall = found != summary.walls.end() ? *found : last;
  const double elapsed = summary.time >= sampled_until_ ? summary.time - sampled_until_ : blank;
  wall.force = is_jump_to(summary.time) ? last.force : (wall.impulse - last.impulse) / elapsed;
  wall.torque = is_jump_to(summary.time) ? last.torque : (wall.angular_impulse - last.angular_impulse) / elapsed;
  return wall;
}

/// The impulse of a hard hit is spread over the interval that follows it, not over no time at all.
bool Sampler::is_jump_to(double time) const {
  return time >= sampled_until_ && time - sampled_until_ <= 1e-6 * interval;
}

std::vector<double> Sampler::present(const Simulation& simulation) {
  std::vector<double> row;
  visit(simulation, [&](const std::string&, const char*, int, double value) { row.push_back(value); });
  return row;
}

void Sampler::sample(const Simulation& simulation) {
  const std::vector<double> row = present(simulation);
  rows_.insert(rows_.end(), row.begin(), row.end());
  const Summary summary = simulation.summary();
  if (!is_jump_to(summary.time)) {
    for (WallLoad& last : last_walls_) last = load_since(last, summary);
  }
  sampled_until_ = summary.time;
}

void Sampler::restart(const Timeline& timeline) {
  constexpr std::size_t most_walls = 8;
  const Scene& scene = timeline.now().scene();
  has_angles_ = timeline.now().layout().has_angles;
  bodies_ = std::min(timeline.now().body_count(), most_bodies);
  loaded_bodies_ = loaded_bodies(timeline.now());
  has_sinks_ = !scene.sinks.empty();
  pours_ = std::any_of(scene.fills.begin(), scene.fills.end(),
                       [](const Fill& fill) { return fill.rate || fill.mass_rate || !fill.stage.empty(); });
  has_soft_box_ = scene.run.contacts == Contacts::soft && timeline.now().layout().period != Vec{};
  turning_walls_ = loaded_walls_ = wearing_walls_ = {};
  for (const Wall& wall : scene.walls) {
    if (wall.rotate.rate != 0) turning_walls_.insert(wall.name);
    if (wall.force != Vec{} || !scene.stages.empty()) loaded_walls_.insert(wall.name);
    if (wall.wear_coefficient > 0) wearing_walls_.insert(wall.name);
  }
  last_walls_ = timeline.now().summary().walls;
  last_walls_.resize(std::min(last_walls_.size(), most_walls));
  for (WallLoad& wall : last_walls_) {
    wall.force = nowhere;
    wall.torque = blank;
  }
  sampled_until_ = timeline.time();
  jumps_ = {};
  columns_.clear();
  rows_.clear();
  visit(timeline.now(), [&](const std::string& owner, const char* key, int axis, double) {
    columns_.push_back(owner + key + (axis < 0 ? "" : std::string{'.', static_cast<char>('x' + axis)}));
  });
  sample(timeline.now());
}

void Sampler::note_edit(const Timeline& timeline) {
  if (timeline.latest() < sampled_until_ || timeline.time() == timeline.latest()) sample(timeline.now());
}

bool Sampler::move(Timeline& timeline, double goal) {
  if (timeline.time() < timeline.latest()) {
    const double known = std::min(goal, timeline.latest());
    return timeline.move_toward(known) && known == goal;
  }

  // A long run is sampled more thinly, and a scene that is dear to look at, less often.
  const std::size_t bodies = timeline.now().body_count();
  const double spacing = std::max(interval * (bodies > 300 ? 4 : 1), (goal - timeline.time()) / 1000);
  double end = std::min(goal, timeline.time() + 8 * spacing);
  if (end == timeline.time()) end = goal;
  std::vector<double> stops;
  for (int k = 1; k <= 8; ++k) stops.push_back((std::floor(timeline.time() / spacing) + k) * spacing);
  // Once collisions outnumber what the graphs can hold, the run no longer slows down to show each.
  // Grains that are stepped are never out of contact, so looking ahead would double their cost for nothing.
  if (bodies <= most_in_no_crowd || (bodies <= 600 && !is_stepped(timeline.now())))
    end = add_collision_stops(timeline.now(), end, timeline.collisions_forgotten() == 0, stops);
  std::sort(stops.begin(), stops.end());
  jumps_.forget_from(timeline.time());
  if (has_force_jumps(timeline.now())) {
    for (const double time : jumps_.scout(timeline.now(), stops, end, 1e-8 * interval)) stops.push_back(time);
    std::sort(stops.begin(), stops.end());
  }

  // The goal may lie past the end of the stages, which is only now found.
  const std::size_t stage = timeline.now().stage();
  for (const double stop : stops) {
    if (stop <= timeline.time() || stop > end) continue;
    if (!timeline.move_toward(stop)) return false;
    sample(timeline.now());
    if (timeline.now().stage() != stage) return stop == goal;
  }
  return timeline.move_toward(end) && end == goal;
}

std::vector<double> Sampler::take_rows() { return std::exchange(rows_, {}); }

}  // namespace carom::lab
