#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "carom/error.hpp"
#include "soft/advice.hpp"
#include "soft/step/stepper.hpp"

// The ways in which a step can have no right answer. All ranks see the same tally, and so stop together.

namespace carom::soft {
namespace {

/// Whether a separation that has just changed by `move` came nearer than `core` on the way, from outside.
bool enters(const Vec& apart, const Vec& move, double core) {
  const Vec before = apart - move;
  if (squared(before) < squared(core) || dot(before, move) >= 0) return false;
  return squared(before + std::min(-dot(before, move) / squared(move), 1.0) * move) < squared(core);
}

/// A body's sphere, and how it moves.
std::pair<Place, Vec> sphere_in_motion(const Particles& particles, Index slot, Index sphere) {
  const Place& place = particles.place[slot];
  const Vec& velocity = particles.motion[slot].velocity;
  if (!particles.is_clump(slot)) return {place, velocity};
  const auto [arm, radius] = particles.sphere_of(slot, sphere);
  return {{place.position + arm, radius}, velocity + cross(particles.spin_of(slot), arm)};
}

}  // namespace

void Stepper::check_stability(double time, const StepTally& tally) const {
  if (tally.contacts.strongest <= particles_.grids.strongest_contact && progress_.top_speed < 1e100) return;
  const auto speed_in = [&](Index slot) { return norm(particles_.motion[slot].velocity); };
  double top_speed = 0;
  for (Index slot = 0; slot < particles_.size(); ++slot) top_speed = std::max(top_speed, speed_in(slot));
  top_speed = comm_.most(top_speed);
  Index fastest = world_->size() - 1;
  for (Index slot = 0; slot < particles_.size(); ++slot) {
    if (!(speed_in(slot) < top_speed)) fastest = std::min(fastest, particles_.body[slot]);
  }
  const std::string name = world_->names.of(static_cast<Index>(-comm_.most(-static_cast<double>(fastest))));
  throw RunError(fmt::format("the run blew up at time {:.6g}, with {} at a speed of {:.3g}. {}", time, name,
                             progress_.top_speed, remedy_for_overlap(settings_)));
}

/// Past these bounds the sums of forces would not be exact.
void Stepper::check_bonds(double time, const StepTally& tally) const {
  const ForceGrids& grids = particles_.grids;
  if (tally.counts.bond_force_squared <= squared(grids.strongest_contact) &&
      tally.counts.bond_torque_squared <= squared(grids.strongest_contact * grids.largest_diameter))
    return;
  throw RunError(fmt::format("at time {:.6g}, a bond is stretched to many times its length, or twisted as badly. {}",
                             time, remedy_for_strain(settings_)));
}

/// A body is through when its centre crosses a wall with two sides, when all of it is behind any other, or when it
/// reaches the core of another body. The books would balance all the same.
void Stepper::check_passing(double time, const StepTally& tally) {
  if (tally.contacts.deepest_share <= 0.5) return;
  if (comm_.is_divided() && !ghosts_need_motion_) decomposition_.ghosts.refresh(particles_, true);
  const double step = progress_.last_step;
  // A step that is too long throws bodies about, and the books will show that.
  const bool is_sound = step <= settings_.longest_step;
  // A core lies deeper than 1.95 of the smaller radius, and to look at every pair costs more than its force.
  const double travel = 2 * step * wearing_speed() / particles_.finest_radius;
  const bool may_reach_core = particles_.has_clumps() || tally.contacts.deepest_share + 2 * travel > 1.5;
  std::vector<Passing> found;
  const auto check_pair = [&](const SpherePair& pair) {
    const auto [a, velocity_a] = sphere_in_motion(particles_, pair.i, pair.sphere_i);
    const auto [b, velocity_b] = sphere_in_motion(particles_, pair.j, pair.sphere_j);
    const double core = (std::max(a.radius, b.radius) - 0.9 * std::min(a.radius, b.radius)) / 2;
    const Box& box = progress_.box.now();
    const Vec periods = box.periods_in(b.position - a.position);
    const Vec move = step * (velocity_b - velocity_a - box.flow.over(periods));
    if (!is_sound || !enters(b.position - a.position - periods, move, core)) return;
    const auto [body, other] = std::minmax(particles_.body[pair.i], particles_.body[pair.j]);
    found.push_back({body, other, false});
  };
  for (const Block& block : contacts_.blocks()) {
    for (const WallContact& contact : block.contacts.walls.keys()) {
      const auto [place, own_velocity] = sphere_in_motion(particles_, contact.i, contact.sphere);
      Vec velocity = own_velocity - progress_.walls[contact.j].pose.velocity_at(place.position);
      if (!progress_.slides.empty())
        velocity -= progress_.slides[contact.j].speed * world_->walls[contact.j].motion.load.way;
      const double approach = step * dot(velocity, contact.normal);
      const double limit = (world_->walls[contact.j].is_faceted() ? 1 : (is_sound ? 2 : infinity)) * place.radius;
      if (approach > 0 && contact.overlap + approach > limit)
        found.push_back({particles_.body[contact.i], contact.j, true});
    }
    if (!may_reach_core) continue;
    for (const Pair& pair : block.contacts.pairs.keys()) check_pair({pair});
    for (const SpherePair& pair : block.contacts.spheres.keys()) check_pair(pair);
  }
  if (comm_.any(!found.empty())) report_passing(time + step, std::move(found));
}

void Stepper::report_passing(double time, std::vector<Passing> found) const {
  found = comm_.share(std::move(found));
  const auto [body, other, is_wall] = *std::min_element(found.begin(), found.end());
  const std::string what = is_wall ? fmt::format("is driven through the wall {}", world_->walls[other].name)
                                   : fmt::format("and {} are driven through each other", world_->names.of(other));
  throw RunError(
      fmt::format("at time {:.6g}, {} {}. {}", time, world_->names.of(body), what, remedy_for_overlap(settings_)));
}

/// A chosen stiffness stands for rigid bodies, whose contacts only hold what an impact has brought. More than that has
/// been squeezed into them by a wall, with a force that Carom would have made up.
void Stepper::check_squeezing(double time, const StepTally& tally) {
  if (settings_.step > settings_.longest_step) return;
  Index presser = none;
  double force = 0;
  for (const Index wall : changing_walls_) {
    const WallMotion& motion = world_->walls[wall].motion;
    if (!tally.walls[wall].is_met || !motion.moves() || motion.load.acts() || time < motion.start) continue;
    if (const double own = norm(tally.walls[wall].force.value()); own > force)
      std::tie(presser, force) = std::pair(wall, own);
  }

  // Loose bodies put up their weight and their pressure, which friction and crowding multiply. An impact brings more,
  // but is over once sound has crossed the bodies.
  double load = settings_.steady_load + progress_.kinetic / (2 * particles_.smallest_radius);
  if (presser != none && settings_.has_welds) {  // what is stuck to a wall is shaken with it
    const WallMotion& motion = world_->walls[presser].motion;
    load += world_->free_mass * norm(motion.amplitude) * squared(2 * pi * motion.frequency);
  }
  double loose_force = 30 * load;
  if (force > loose_force) {
    // Springs that hold the energy E pull with no more than sqrt(2 E k) together.
    double stiffness = 0;
    for (const SpringElement& spring : world_->springs) stiffness += spring.stiffness;
    loose_force += 30 * std::sqrt(2 * progress_.springs.energy(*world_, particles_) * stiffness);
  }
  progress_.pressed_for = force > loose_force ? progress_.pressed_for + progress_.last_step : 0;
  if (presser == none) return;
  const bool is_lasting = progress_.pressed_for > 0 &&
                          progress_.pressed_for > 4 * settings_.contact_time * root(world_->size(), world_->dimensions);

  const double at_hand = std::max(settings_.energy_at_hand, progress_.top_kinetic);
  const double heating = settings_.energy_at_hand > 0 ? at_hand / settings_.energy_at_hand : 1;
  const bool all_are_squeezed = progress_.contact_energy > 2 * at_hand;
  const bool one_is_squeezed = squared(tally.contacts.deepest) > heating * squared(5 * settings_.intended_overlap);
  if (!is_lasting && !all_are_squeezed && !one_is_squeezed) return;
  throw RunError(fmt::format(
      "at time {:.6g}, the wall {} squeezes the bodies. The force then depends on how stiff they are, which the scene "
      "does not say. Set contact.stiffness, or give the materials a youngs_modulus.",
      time, world_->walls[presser].name));
}

/// Likewise for a box whose rates are given. Under a pressure each body holds less than one intended overlap's energy.
void Stepper::check_squeezing_by_box(double time) const {
  const double most_for_one = settings_.stiffness.value_or(infinity) * squared(2.5 * settings_.intended_overlap) / 2;
  if (progress_.contact_energy <= world_->size() * most_for_one + 2 * progress_.top_kinetic) return;
  throw RunError(
      fmt::format("at time {:.6g}, the box squeezes the bodies. The stress then depends on how stiff they are, which "
                  "the scene does "
                  "not say. Set contact.stiffness, or give the materials a youngs_modulus.",
                  time));
}

}  // namespace carom::soft
