#include <algorithm>
#include <utility>

#include "scene/check.hpp"
#include "setup/joints.hpp"
#include "setup/mend.hpp"
#include "setup/moved_box.hpp"
#include "setup/placing.hpp"
#include "simulation/bulk.hpp"
#include "simulation/state.hpp"
#include "world/probes.hpp"

// An edit makes a new world and a new solver, which go on from the present with the old ledger.

namespace carom {
namespace {

void renumber_walls(const World& old, const World& world, Ledger& ledger) {
  std::vector<WallAccount> accounts(world.walls.size());
  for (Index wall = 0; wall < old.walls.size(); ++wall) {
    if (const Index now = renumber_wall(old, world, wall); now != none) accounts[now] = ledger.walls[wall];
  }
  ledger.walls = std::move(accounts);
}

/// For contact histories and events. Those with a wall that is no more are dropped.
template <class Contact>
void renumber_walls(const World& old, const World& world, std::vector<Contact>& contacts) {
  for (Contact& contact : contacts) {
    if (contact.with_wall) contact.b = renumber_wall(old, world, contact.b);
  }
  std::erase_if(contacts, [](const Contact& contact) { return contact.b == none; });
}

/// Makes the springs' spans follow their ends, and wraps what has left a periodic box.
void tidy_up(const World& old, const Frame& before, Setup& setup) {
  const World& world = setup.world;
  Frame& frame = setup.frame;
  for (std::size_t i = 0; i < world.springs.size(); ++i) {
    const Vec was = plain_span(old.springs[i], arms_of_spring(before, i), before);
    frame.spring_span[i] = plain_span(world.springs[i], arms_of_spring(frame, i), frame) +
                           world.box.periods_in(before.spring_span[i] - was);
  }
  turn_bonds(old, before, setup);
  if (!world.has_clumps) frame.orientation.clear();
  for (Index body = 0; body < world.size(); ++body) {
    frame.position[body] -= world.box.excess(frame.position[body]);
    if (!world.fixed(body)) continue;
    frame.velocity[body] = {};
    if (body < frame.spin.size()) frame.spin[body] = {};
  }
}

/// A held body is a fixed one. One from a fill gets a kind of its own for the while, at the end of the list.
void change_hold(const Scene& scene, Index was_held, Index hold, World& world) {
  if (was_held != none && was_held >= scene.bodies.size()) {
    world.kind[was_held] = world.kinds.back().stands_in_for;
    world.kinds.pop_back();
  }
  if (hold == none) return;
  if (hold >= scene.bodies.size()) {
    world.kinds.push_back(world.kinds[world.kind[hold]]);
    world.kinds.back().stands_in_for = std::exchange(world.kind[hold], static_cast<Index>(world.kinds.size() - 1));
  }
  world.kinds[world.kind[hold]].fixed = true;
}

bool admits_a_wall(const Scene& old, const Scene& revised) {
  const auto waits = [](const Wall& wall) { return !wall.stage.empty(); };
  return std::count_if(revised.walls.begin(), revised.walls.end(), waits) <
         std::count_if(old.walls.begin(), old.walls.end(), waits);
}

}  // namespace

std::unique_ptr<Simulation::State> Simulation::State::revise(Scene revised, Index hold, const Change& change) {
  // An edit looks at all bodies together, so for the while rank 0 has them all.
  if (is_divided()) return moved_to(nullptr)->revise(std::move(revised), hold, change)->moved_to(options.ranks);

  const Observation& before = observe();
  keep_imported_box(*world, revised);
  check_scene(revised);
  if (moved_box_of(*world, before.frame, time)) check_moved_sides_are_kept(*world, *scene, revised);
  Setup setup = revise_world(revised, *world, before.frame, time);
  change_hold(revised, held, hold, setup.world);
  follow_walls(*world, setup);
  change(setup);
  tidy_up(*world, before.frame, setup);
  add_up(setup.world);
  check_sizes(revised, setup.world, {});
  check_sheared_height(revised, setup.world);
  check_moduli(revised, setup.world, {});
  check_bridges(revised, setup.world);
  if (revised.run.contacts == Contacts::hard || setup.frame.position != before.frame.position ||
      admits_a_wall(*scene, revised))
    check_start(revised, setup, {});
  // What is changed before time moves is the scene's new start.
  const bool has_past = time > 0 || !revised.run.from.empty();
  if (time == 0) adopt_as_start(setup, revised);
  if (!has_past) add_bonds(revised, setup);

  auto next = std::make_unique<State>();
  next->scene = std::make_shared<const Scene>(std::move(revised));
  next->world = std::make_shared<const World>(std::move(setup.world));
  next->baseline = baseline;
  next->staging = staging;
  next->staging.look_afresh(time);
  next->options = options;
  next->held = hold;
  next->time = time;
  next->seconds = seconds;
  next->tolerance = time > 0 ? loosest_tolerance() : 0;

  Observation start{time, std::move(setup.frame), before.ledger, 0, before.touching, before.steps, before.guarded};
  if (time > 0) book_edit_in_probes(*world, before.frame, *next->world, start.frame, start.ledger);
  if (!scene->contact.stiffness && time > 0) start.chosen_stiffness = solver->method().stiffness;
  std::vector<Event> cut_short = time > 0 ? solver->open_events(time) : std::vector<Event>();
  if (next->scene->run.contacts == Contacts::soft) start.open_events.swap(cut_short);
  renumber_walls(*world, *next->world, start.ledger);
  if (has_past) start.histories = solver->histories(time);
  renumber_walls(*world, *next->world, start.histories);
  renumber_walls(*world, *next->world, start.open_events);
  // The warning about overlap stands until its remedy is taken.
  if (time > 0 && next->scene->contact.stiffness == scene->contact.stiffness)
    start.deepest_share = before.deepest_share;
  if (auto& mark = next->baseline.warmed_up; mark) renumber_walls(*world, *next->world, mark->ledger);
  next->start_solver(std::move(start));

  const Observation& after = next->observe();
  const Holdings had = holdings_of(*world, before.frame);
  const Holdings has = holdings_of(*next->world, after.frame);
  // The new solver may have booked some of the change itself, as it let contacts slip or go.
  const double booked = (after.ledger.work - before.ledger.work) - (after.ledger.dissipated - before.ledger.dissipated);
  next->edit_work = (has.kinetic - had.kinetic) + (after.contact_energy - before.contact_energy) - booked +
                    (potential_of(*next->world, has, after.ledger) - potential_of(*world, had, before.ledger));
  next->edit_impulse = has.momentum - had.momentum;
  if (next->world->deformation.moves()) next->edit_impulse -= after.ledger.external - before.ledger.external;
  next->edit_angular_impulse = has.angular_momentum - had.angular_momentum;
  next->baseline.widen_angular_scales(had);
  next->baseline.widen_angular_scales(has);
  if (auto& mark = next->baseline.warmed_up; mark) {
    mark->drift = mark->drift.followed_to(*world, before, had).followed_to(*next->world, after, has);
    if (const double volume = world->box.periodic_volume(); before.frame.box && volume > 0)
      rescale_since(*mark, before.ledger, next->world->box.periodic_volume() / volume);
  }
  next->observation.reset();

  // Nothing after this can fail.
  next->earlier_events = std::move(earlier_events);
  for (const auto& events : {solver->take_events(), cut_short}) {
    next->earlier_events.insert(next->earlier_events.end(), events.begin(), events.end());
  }
  renumber_walls(*world, *next->world, next->earlier_events);
  return next;
}

}  // namespace carom
