#include "carom/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "geometry/walls/polyline.hpp"
#include "hard/hard_solver.hpp"
#include "scene/check.hpp"
#include "scene/idle_keys.hpp"
#include "scene/keys/fields.hpp"
#include "setup/moved_box.hpp"
#include "setup/parent.hpp"
#include "simulation/bulk.hpp"
#include "simulation/check_lesson.hpp"
#include "simulation/ranks/root_rank.hpp"
#include "simulation/stages/director.hpp"
#include "simulation/stages/foresight.hpp"
#include "simulation/state.hpp"
#include "simulation/yields.hpp"
#include "soft/soft_solver.hpp"
#include "world/forces.hpp"

namespace carom {
namespace {

constexpr double steps_per_audit = 4096;
constexpr int most_halvings = 3;

Layout::Wall outline_of(const RigidWall& wall, const Vec& origin) {
  if (wall.form == Primitive::plane) return {wall.name, wall.offset * wall.normal + origin, wall.normal};
  if (wall.form == Primitive::tube) return {wall.name, wall.point + origin, {}, wall.normal, wall.radius};
  Layout::Wall outline{wall.name};
  for (Index facet = 0; facet < wall.facets->size(); ++facet) {
    for (const Triangle& part : flattened((*wall.facets)[facet])) {
      for (Vec& corner : outline.triangles.emplace_back(part)) corner += origin;
    }
  }
  return outline;
}

Layout::Look look_of(const Kind& kind) {
  Layout::Look look{kind.shape, kind.fixed, kind.color, kind.material, {}, kind.shape_name};
  if (kind.outline) look.outline = kind.outline->flattened();
  for (Vec& point : look.outline) point = point / kind.outline->diameter;
  if (kind.clump) look.spheres = kind.clump->spheres;
  for (ClumpSphere& sphere : look.spheres)
    sphere = {sphere.centre / kind.clump->diameter, sphere.radius / kind.clump->diameter};
  return look;
}

Layout::Probe figure_of_probe(const std::string& name, const ProbeRegion& region, const Vec& origin) {
  const auto [centre, axis, radius] = region.cylinder.value_or(ProbeRegion::Cylinder{});
  return {name, region.low + origin, region.high + origin, centre + origin, axis, radius};
}

}  // namespace

void check_view(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  const auto check = [&](const char* key, const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      try {
        (void)simulation.get(path);
      } catch (const InputError& error) {
        refuse(scene, {"view"}, key, fmt::format("in {}, {}", key, error.what()));
      }
    }
  };
  check("graph", scene.view.graph);
  check("controls", scene.view.controls);
  check_lesson(simulation);
}

template <class Job>
auto Simulation::State::attempt(const Job& job) {
  if (!failure.empty()) throw RunError(failure);
  const auto started = std::chrono::steady_clock::now();
  try {
    auto result = job();
    seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    return result;
  } catch (const RunError& error) {
    failure = error.what();
    throw;
  }
}

bool Simulation::State::is_fixture(Index body) const {
  if (body < scene->bodies.size()) return scene->bodies[body].fixed;
  const Kind& kind = world->kinds[world->kind[body]];
  return (kind.stands_in_for == none ? kind : world->kinds[kind.stands_in_for]).fixed;
}

void Simulation::State::start_solver(Observation start) {
  start.ledger.probes.resize(world->probes.size());
  start.least_stiffness = staging.stiffness;
  auto make_solver = scene->run.contacts == Contacts::soft ? soft::make_solver : hard::make_solver;
  if (is_divided()) make_solver = lead_from_start;
  solver = OwnedSolver(make_solver(*scene, world, std::move(start), options));
  tolerance = std::max(tolerance, solver->method().tolerance);
  solver_start = time;
  plan_audit();
}

void Simulation::State::plan_audit() {
  const Method method = solver->method();
  double interval =
      method.may_halve_step && halvings < most_halvings ? steps_per_audit * method.step.value_or(0) : infinity;
  if (world->box.periodic_volume() > 0 && world->free_mass > 0) {
    // Drag changes the momentum ever more slowly, so the legs can grow.
    const double relaxation = world->free_mass / world->size() / world->drag;
    interval = std::min(interval, std::max(relaxation / 2, (time - solver_start) / 8));
    if (world->has_sources_or_sinks())
      interval = std::min(interval, steps_per_audit / 16 * method.step.value_or(infinity));
  }
  next_audit = time + interval > time ? time + interval : infinity;
}

void Simulation::State::audit() {
  if (auto& mark = baseline.warmed_up; mark && (world->drag > 0 || world->has_sources_or_sinks())) {
    mark->drift = mark->drift.followed_to(*world, observe(), holdings_of(*world, observe()));
  }
  if (solver->method().may_halve_step && halvings < most_halvings) {
    // Each halving quarters the error that a collision adds, and is made when a quarter more of the tolerance is used.
    const double allowed = tolerance * (halvings + 1) / (most_halvings + 1);
    if (!carom::summarise(*world, observe(), baseline, allowed).balanced) {
      ++halvings;
      observation.reset();
      solver->halve_step();
      while (attempt([&] { return solver->advance(time); }) < time) {
      }
    }
  }
  plan_audit();
}

const Observation& Simulation::State::observe() {
  if (observation) return *observation;
  observation = attempt([&] { return solver->observe(time); });
  observation->ledger.work += edit_work;
  observation->ledger.receive(edit_impulse);
  observation->ledger.external_angular += edit_angular_impulse;
  return *observation;
}

std::vector<std::string> Simulation::State::warnings() const {
  if (!idle_keys) idle_keys = idle_key_warnings(staging.unstaged(*scene));
  std::vector<std::string> all = world->warnings;
  all.insert(all.end(), idle_keys->begin(), idle_keys->end());
  all.insert(all.end(), staging.warnings.begin(), staging.warnings.end());
  for (std::string& warning : solver->warnings()) all.push_back(std::move(warning));
  return all;
}

const Summary& Simulation::State::summarise() {
  Summary& made = summarise_but_probes();
  if (made.probes.empty()) made.probes = read_probes();
  return made;
}

Summary& Simulation::State::summarise_but_probes() {
  if (summary) return *summary;
  const Method method = solver->method();
  Summary made = carom::summarise(*world, observe(), baseline, loosest_tolerance());
  if (!std::isfinite(made.energy.total + made.energy.error + made.momentum.error)) {
    throw RunError(fmt::format("by time {} the energy is past the range of numbers. Choose other units.", time));
  }

  made.contacts = scene->run.contacts;
  add_wall_readings(*world, observe(), baseline, made);
  made.step = method.step;
  made.stiffness = method.stiffness;
  made.safe_step = method.safe_step;
  made.contact_time = method.contact_time;
  if (const auto rayleigh = rayleigh_time(*scene, *world); rayleigh && method.step)
    made.rayleigh_share = *method.step / *rayleigh;
  made.threads = method.threads;
  made.ranks = method.ranks;
  made.simd = method.simd;
  made.seconds = seconds;
  if (!scene->stages.empty())
    made.stage = scene->stages[std::min<std::size_t>(staging.present, scene->stages.size() - 1)].name;
  for (const NamedShape& shape : scene->shapes) {
    if (!shape.mesh.empty() && shape.loaded)
      made.shapes.push_back({shape.name, shape.loaded->spheres.size(), shape.loaded->covered, shape.loaded->gap});
  }
  made.fills = fill_yields(*scene, *world, observe().frame);
  made.sinks = sink_reports(*scene, *world, observe(), baseline);
  made.warnings = warnings();
  for (std::string& warning : stray_warnings(*scene, *world, observe())) made.warnings.push_back(std::move(warning));
  if (!made.balanced) {
    made.warnings.push_back(fmt::format("{}, so do not trust this run. {}", fault_in_books(*world, observe(), made),
                                        solver->remedy_for_imbalance()));
  }
  return summary.emplace(std::move(made));
}

Simulation::Simulation(Scene scene, const Options& options) : state_(std::make_unique<State>()) {
  const Parent* parent = parent_of(scene);
  const bool inherits_chosen_stiffness =
      parent != nullptr && !scene.contact.stiffness && !parent->written.contact.stiffness;
  const std::vector<std::string> remarks = inherit_tables(scene);
  check_scene(scene);
  use_only_material(scene);
  State& state = *state_;
  State::Director::admit_first(scene, state.staging);
  Setup setup = build_world(scene, options.memory, options.while_placing);
  setup.world.warnings.insert(setup.world.warnings.end(), remarks.begin(), remarks.end());
  state.staging.stiffness = stiffness_for_all_stages(scene, setup, options.while_placing);
  if (inherits_chosen_stiffness) check_inherited_stiffness(scene, setup, options.while_placing);
  const bool has_histories = parent != nullptr && scene.run.contacts == Contacts::soft;
  scene.parent.reset();
  check_shrinking(scene, setup.world);
  state.idle_keys = idle_key_warnings(scene);
  for (Import& import : scene.imports) import.packing.reset();
  state.scene = std::make_shared<const Scene>(std::move(scene));
  state.world = std::make_shared<const World>(std::move(setup.world));

  const Holdings held = holdings_of(*state.world, setup.frame);
  Observation start;
  start.frame = std::move(setup.frame);
  start.histories = std::move(setup.histories);
  start.ledger.walls.resize(state.world->walls.size());
  start.ledger.widen_scales(held.kinetic, held.spring, held.momentum_size);
  if (state.warmup() == 0) state.baseline.warmed_up = {0, start.ledger, {*state.world, start, held}};

  state.options = options;
  // Ranks take histories only as a checkpoint holds them, so such a run is divided once it has started.
  if (has_histories) state.options.ranks = nullptr;
  state.start_solver(std::move(start));
  const double contact_energy = state.scene->run.contacts == Contacts::soft ? state.observe().contact_energy : 0;
  state.baseline.origin_potential = origin_potential_of(*state.world);
  state.baseline.energy = held.kinetic + (held.spring + held.field) + contact_energy;
  if (has_histories) {
    // Inherited contacts may have slipped or parted at once, under this scene's rules. Only a box's flow is work.
    const Observation& now = state.observe();
    const double flow_work = holdings_of(*state.world, now.frame).kinetic - held.kinetic;
    state.baseline.energy += now.ledger.dissipated.value() - now.ledger.work.value() + flow_work;
  }
  state.baseline.momentum = held.momentum;
  state.baseline.angular_momentum = held.angular_momentum;
  state.baseline.widen_angular_scales(held);
  check_view(*this);
  if (state.options.ranks != options.ranks) state_ = state.moved_to(options.ranks);
  State::Director(*this).open();
}

Simulation::Simulation(std::unique_ptr<State> state) : state_(std::move(state)) {}
Simulation::Simulation(const Simulation& other) : state_(std::make_unique<State>(*other.state_)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(const Simulation& other) { return *this = Simulation(other); }
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::advance(double duration) { advance_to(time() + duration); }

void Simulation::advance_to(double time) {
  while (!advance_toward(time)) {
  }
}

void Simulation::State::move_toward(double goal) {
  observation.reset();
  summary.reset();
  const double stop = std::min({goal, next_audit, baseline.warmed_up ? infinity : warmup(), staging.next_stop(*scene)});
  const bool may_end_early = staging.vigil.next_look < infinity;
  if (!scene->stages.empty()) solver->set_horizon(may_end_early ? staging.deadline(*scene) : 0);
  time = std::max(time, attempt([&] {
                    if (const auto step = solver->method().step; step && stop < goal && !may_end_early)
                      check_step_count(goal - time, *step);
                    return solver->advance(stop);
                  }));
  if (time == warmup() && !baseline.warmed_up) baseline.warmed_up = mark_at(*world, observe());
  if (time == next_audit) audit();
}

bool Simulation::advance_toward(double time) {
  if (!(time_of(time) >= state_->time) || std::isinf(time_of(time))) {
    throw InputError(fmt::format("cannot advance from time {} to {}. Give a later time.", state_->time, time));
  }
  // A few bodies get from one look at a stage's condition to the next in no time.
  const std::size_t first_stage = stage();
  for (std::size_t looks = 1 + 64 / (1 + body_count() / 4); looks > 0 && state_->time < time_of(time); --looks) {
    const double due = state_->staging.next_stop(scene());
    if (state_->time < due) state_->move_toward(time_of(time));
    if (state_->time < due) break;
    State::Director(*this).attend();
    if (stage() != first_stage) break;
  }
  return state_->time == time_of(time);
}

bool Simulation::is_holding() const { return state_->held != none; }
double Simulation::time() const { return state_->time; }

Summary Simulation::summary() const {
  Summary made = state_->summarise();
  for (const auto& ended : state_->staging.ended) made.stages.push_back(*ended);
  return made;
}

std::vector<std::string> Simulation::warnings() const { return state_->warnings(); }
const Scene& Simulation::scene() const { return *state_->scene; }
std::size_t Simulation::body_count() const { return state_->world->size(); }

std::size_t Simulation::fill_count(std::size_t fill) const {
  for (const Feed& feed : state_->world->feeds) {
    if (feed.fill == fill) return feed.count;
  }
  return scene().fills.at(fill).count;
}

bool Simulation::is_present(std::size_t index) const {
  const World& world = *state_->world;
  return index < world.size() &&
         (!world.has_sources_or_sinks() || state_->observe().frame.has(static_cast<Index>(index)));
}

BodyState Simulation::body(std::size_t index) const {
  const World& world = *state_->world;
  const double diameter = world.diameter.at(index);
  const auto number = static_cast<Index>(index);
  const Frame& rows = state_->observe().rows_with(number);
  const double inertia = world.dimensions > 1 ? world.inertia(number) : 0;
  BodyState body{.position = rows.position_of(number) + world.origin,
                 .velocity = rows.velocity_of(number),
                 .spin = rows.spin_of(number),
                 .diameter = diameter,
                 .mass = world.mass[index],
                 .angle = rows.angle_of(number),
                 .inertia = inertia,
                 .orientation = rows.orientation_of(number),
                 .principal_inertia = {inertia, inertia, inertia}};
  if (const Clump* clump = world.clump(number)) {
    const double scale = body.mass * squared(diameter);
    body.principal_inertia = scale * clump->gyration;
    body.angular_momentum = scale * clump->momentum_of(body.spin, body.orientation);
  } else if (body.spin != Vec{}) {  // one that cannot turn has no finite inertia
    body.angular_momentum = inertia * body.spin;
  }
  return body;
}

std::string Simulation::body_name(std::size_t index) const { return state_->world->names.of(index); }
std::string Simulation::wall_name(std::size_t index) const { return state_->world->walls.at(index).name; }

std::size_t Simulation::body_index(const std::string& name) const {
  const auto index = state_->world->names.find(name);
  if (index && *index < body_count()) return *index;
  std::vector<std::string> known;
  for (std::size_t i = 0; i < std::min<std::size_t>(body_count(), 100); ++i) known.push_back(body_name(i));
  throw InputError(fmt::format("there is no body called {}. {}", excerpt(name), suggestion(name, known)));
}

Layout Simulation::layout() const {
  const World& world = *state_->world;
  const Box box = world.deformation.moves() ? state_->observe().frame.box.value_or(world.box) : world.box;
  Layout layout{box.low + world.origin, box.high + world.origin, box.period};
  layout.shear_offset = box.shift;
  layout.strain_rate = box.flow.stretch;
  layout.shear_rate = box.flow.shear;
  for (const RigidWall& wall : world.walls) layout.walls.push_back(outline_of(wall, world.origin));
  for (const Kind& kind : world.kinds) layout.looks.push_back(look_of(kind));
  for (std::size_t index = 0; index < world.probes.size(); ++index)
    layout.probes.push_back(figure_of_probe(scene().probes[index].name, world.probes[index].region, world.origin));
  layout.look_of = world.kind;
  layout.has_angles = world.has_angles;
  layout.has_orientations = world.has_clumps;
  if (state_->held != none) layout.looks[world.kind[state_->held]].fixed = state_->is_fixture(state_->held);
  return layout;
}

std::vector<double> Simulation::contact_loads() const {
  return state_->attempt([&] { return state_->solver->contact_loads(state_->time); });
}

std::vector<ContactForce> Simulation::State::contact_forces() {
  return attempt([&] { return solver->contact_forces(time); });
}

std::vector<Event> Simulation::take_events() {
  std::vector<Event> events = state_->solver->take_events();
  events.insert(events.begin(), state_->earlier_events.begin(), state_->earlier_events.end());
  state_->earlier_events.clear();
  return events;
}

std::vector<Event> Simulation::open_events() const {
  return state_->attempt([&] { return state_->solver->open_events(state_->time); });
}

}  // namespace carom
