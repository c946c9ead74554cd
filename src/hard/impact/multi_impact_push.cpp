#include <algorithm>
#include <optional>

#include "hard/impact/crush.hpp"
#include "hard/impact/multi_impact.hpp"

// How the normal impulses of simultaneous impacts are found and given, however little room it has; and the guard's
// lift.

namespace carom::hard {
namespace {

/// How fast a piston moves toward the body of a contact. Zero for anything else.
double advance_on(const Trajectories& trajectories, const Contact& contact) {
  const bool is_piston = contact.other.is_wall() && trajectories.surfaces()[contact.other.index()].is_piston();
  return is_piston ? dot(trajectories.velocity_of_wall(contact.other), contact.normal) : 0;
}

}  // namespace

double MultiImpactSolver::fastest_speed() const {
  double fastest = 0;
  for (const SolverBody& solver_body : solver_bodies_) {
    fastest = std::max(
        {fastest, largest_component(solver_body.velocity), solver_body.radius * largest_component(solver_body.spin)});
  }
  return fastest;
}

/// Finds the impulses of the problem in hand. False if there are none.
bool MultiImpactSolver::try_to_solve(const Trajectories& trajectories) {
  posed_ = rows_;
  if (solver_.solve(rows_, inverse_mass_)) return true;

  // A row that is straight to eight digits looks wedged to the solver, so it is asked for a little less.
  double scale = fastest_speed();
  for (const ImpulseSolver::Row& row : posed_) scale = std::max(scale, row.wanted);
  for (const Contact& contact : contacts_) {
    if (const double speed = advance_on(trajectories, contact); speed > 0) scale = std::min(scale, 1e3 * speed);
  }
  for (const double share : {1e-13, 1e-11, 1e-9, 1e-8, 1e-7, 1e-6}) {
    rows_ = posed_;
    for (ImpulseSolver::Row& row : rows_) row.wanted -= share * scale;
    if (solver_.solve(rows_, inverse_mass_)) return true;
  }
  return false;
}

/// The same, but stops the run if there are none.
void MultiImpactSolver::solve(const Trajectories& trajectories, const Precise& now) {
  if (try_to_solve(trajectories)) return;
  for (const Contact& contact : contacts_) {
    if (advance_on(trajectories, contact) <= 0) continue;
    report_crush(trajectories, trajectories.surfaces()[contact.other.index()].wall, contact.body, now);
  }
  report_wedge(trajectories, bodies_[0], now);
}

void MultiImpactSolver::push_rows() {
  for (const ImpulseSolver::Row& row : rows_)
    push(solver_bodies_[row.body], solver_bodies_[row.other], row.impulse * row.normal);
}

/// Gives the bodies impulses that are no collision, and returns their work. It is summed body by body, as
/// J . (v + v') / 2, since along a nearly straight chain the impulses are huge and all but cancel.
double MultiImpactSolver::transmit_rows(const Trajectories& trajectories, ImpactLog& log) {
  before_ = solver_bodies_;
  push_rows();
  double work = 0;
  for (std::size_t member = 0; member < bodies_.size(); ++member) {
    const Vec impulse = (solver_bodies_[member].velocity - before_[member].velocity) / inverse_mass_[member];
    work += dot(impulse, solver_bodies_[member].velocity + before_[member].velocity) / 2;
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Contact& contact = contacts_[asked_[i].contact];
    log.transmit(trajectories, contact, rows_[i].impulse);
    work -=
        rows_[i].impulse * dot(contact.normal, trajectories.velocity_of_wall(contact.other));  // booked as the wall's
  }
  return work;
}

/// How fast a body must move for the contacts that close faster than `noise` to open at unit speed, with no other one
/// closing. It is large for a nearly straight chain from wall to wall, or round the box. For a straight one it is
/// infinite, and a bounce would rattle for ever.
double MultiImpactSolver::leverage(const World& world, double noise) {
  const bool is_anchored = solver_bodies_.size() > bodies_.size();
  if (contacts_.size() < 2 || !(world.box.any_periodic() || is_anchored)) return 1;
  ask([&](std::size_t i) { return std::optional(contacts_[i].touching && -parting_speed(i) > noise ? 1.0 : 0.0); });
  return solver_.solve(rows_, inverse_mass_) ? solver_.largest_kick(rows_, inverse_mass_) : infinity;
}

/// Poses the problem of raising each contact to a share of its least parting speed. False if all have that already.
bool MultiImpactSolver::ask_for_lift(double share) {
  bool needed = false;
  ask([&](std::size_t i) {
    const double least = share * least_[i];
    const double rise = least - parting_speed(i);
    needed = needed || (least > 0 && rise > 1e-6 * least);
    return std::optional(least > 0 ? rise : std::min(rise, 0.0));
  });
  return needed;
}

/// Sets each contact's least parting speed. Returns the speed at which those bodies would hop if they had room.
double MultiImpactSolver::choose_least_speeds(const Trajectories& trajectories, const Precise& now) {
  least_.assign(contacts_.size(), 0);
  double usual = 0;
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    const Contact& contact = contacts_[i];
    const bool may_press = trajectories.forces().any() || (contact.other.is_wall() && !contact.is_flat());
    if (!may_press || !contact.touching || contact.can_last) continue;
    least_[i] = Guard::least_parting_speed(trajectories, contact, relative_velocity(i), now);
    if (least_[i] > 0) usual = std::max({usual, least_[i], Guard::hopping_speed(trajectories, contact, now)});
  }
  return usual;
}

/// A body that slides on a wall is driven along it by friction. Made to hop instead, it presses on nothing beside it.
void MultiImpactSolver::unseat_sliding(Trajectories& trajectories) {
  for (const Index body : bodies_) {
    const RestingContact* rest = trajectories.rest_of(body);
    if (rest == nullptr || rest->mode == RestingContact::smooth || rest->mode == RestingContact::rolling) continue;
    trajectories.set_rest(body, nullptr);
    for (Contact& contact : contacts_) contact.can_last = contact.can_last && contact.body != body;
  }
}

/// Raises every pressed contact that cannot last to its least parting speed at once, and makes no other one close.
bool MultiImpactSolver::lift(Trajectories& trajectories, ImpactLog& log, const Precise& now) {
  double usual = choose_least_speeds(trajectories, now);
  if (!ask_for_lift(1)) return false;
  if (!try_to_solve(trajectories)) {
    // A straight row from wall to wall cannot open. It need not, if next to nothing presses along it.
    unseat_sliding(trajectories);
    usual = choose_least_speeds(trajectories, now);
    for (double& least : least_) least = least < usual / 256 ? 0 : least;
    if (!ask_for_lift(1)) return false;
    solve(trajectories, now);
  }
  // To open a contact of a nearly straight row, a body would be shot out sideways. Such a lift is scaled down.
  if (const double kick = solver_.largest_kick(rows_, inverse_mass_); kick > 16 * usual) {
    if (!ask_for_lift(16 * usual / kick)) return false;
    solve(trajectories, now);
  }
  log.ledger.work += transmit_rows(trajectories, log);
  ++log.guarded;
  return true;
}

}  // namespace carom::hard
