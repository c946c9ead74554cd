#include "simulation/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "scene/check.hpp"
#include "simulation/bulk.hpp"
#include "simulation/measure/grains.hpp"
#include "simulation/yields.hpp"
#include "world/forces.hpp"

namespace carom {
namespace {

double ratio(double imbalance, double scale) { return scale > 0 ? imbalance / scale : 0; }

WallLoad load_on(const RigidWall& wall, const WallAccount& account, const WallAccount* at_warmup, double span) {
  constexpr double absent = std::numeric_limits<double>::quiet_NaN();
  const bool has_axis = wall.motion.axis != Vec{};
  WallLoad load{wall.name,
                account.impulse.value(),
                {absent, absent, absent},
                absent,
                has_axis ? account.angular_impulse.value() : absent};
  if (at_warmup == nullptr) return load;
  load.force = (account.impulse - at_warmup->impulse) / span;
  if (has_axis) load.torque = (account.angular_impulse - at_warmup->angular_impulse) / span;
  return load;
}

JointLoad load_on(const JointElement& joint, const JointState& state, bool holds) {
  JointLoad load{joint.name, holds ? state.force : Vec{}};
  if (has_length(joint.kind))
    load.tension = load.force == Vec{} ? 0 : -dot(load.force, Clearance::of_offset(state.span).normal);
  return load;
}

Ledger ledger_with_scales(const Observation& seen, const Holdings& held) {
  Ledger ledger = seen.ledger;
  ledger.widen_scales(held.kinetic + seen.contact_energy, held.spring, held.momentum_size);
  return ledger;
}

/// Steps turn the rounding of positions into speeds, and where nothing else moves those are all that there is.
double momentum_of_rounding(const Observation& seen, const Holdings& held) {
  return seen.time > 0 ? 0x1p14 * epsilon * held.mass * held.lever * static_cast<double>(seen.steps) / seen.time : 0;
}

/// The error is judged about the world's origin, which is among the bodies, since a far-off one only adds rounding. Its
/// scale is the size of the terms, or what the momentum in play could come to at the longest lever.
Momentum angular_books(const World& world, const Holdings& held, const Ledger& ledger, const Baseline& baseline,
                       double least_momentum) {
  const Vec external = ledger.external_angular.value();
  const double momentum = std::max({ledger.momentum_scale, ledger.external_size, least_momentum});
  const double scale = std::max(
      {held.angular_size, baseline.angular_size, norm(external), std::max(held.lever, baseline.lever) * momentum});
  return {baseline.angular_momentum + cross(world.origin, baseline.momentum),
          held.angular_momentum + cross(world.origin, held.momentum),
          external + cross(world.origin, ledger.external.value()),
          ratio(norm(held.angular_momentum - external - baseline.angular_momentum), scale)};
}

/// No dashpot, slider or impact gives energy back, so `dissipated` is only below 0 by the error of its sums, and by
/// what it took to lift resting bodies out of the overlaps that steps leave. Returns the energy made, if it is far
/// more.
double energy_from_nothing(const World& world, const Holdings& held, const Ledger& ledger) {
  const double made = -ledger.dissipated.value();
  if (!(made > 0.02 * ledger.energy_scale)) return 0;
  constexpr double overlap = 1e-3;
  double lifting = (world.attraction > 0 ? overlap : 64 * epsilon) * held.field_size;
  for (Index body = 0; body < world.size(); ++body) {
    if (!world.fixed(body)) lifting += overlap * world.reach(body) * world.mass[body] * norm(world.gravity);
  }
  for (const Load& load : world.loads)
    lifting += overlap * (world.reach(load.body) * (norm(load.force) + norm(load.thrust)) + norm(load.torque));
  return made > lifting ? made : 0;
}

}  // namespace

void Baseline::widen_angular_scales(const Holdings& held) {
  angular_size = std::max(angular_size, held.angular_size);
  lever = std::max(lever, held.lever);
}

Drift::Drift(const World& world, const Observation& seen, const Holdings& held)
    : time(seen.time), mass(held.mass), momentum(held.momentum) {
  if (!world.has_sources_or_sinks()) moment = held.moment + seen.ledger.wrapped_moment;
}

/// This is exact for a momentum that is steady, or grows steadily as under gravity.
Drift Drift::followed_to(const World& world, const Observation& seen, const Holdings& held) const {
  Drift next(world, seen, held);
  next.virial = virial;
  next.flux = flux;
  const double span = next.time - time;
  // In a box that moves, the solver leaves it out.
  if (!(span > 0 && mass + next.mass > 0) || world.deformation.moves()) return next;
  const Vec mean = moment && next.moment ? (*next.moment - *moment) / span : (momentum + next.momentum) / 2;
  const double variance = has_obstacles(world) ? 0 : squared(next.momentum - momentum) / 12;
  next.virial += span * (squared(mean) + variance) / ((mass + next.mass) / 2);
  if (seen.nets_drift) return next;
  const double weight = 2 * span / (mass + next.mass);
  next.flux += Dyad::square(weight, mean) + Dyad::square(variance > 0 ? weight / 12 : 0, next.momentum - momentum);
  return next;
}

Holdings holdings_of(const World& world, const Observation& seen) {
  return holdings_of(world, seen.frame, seen.pager ? &*seen.pager : nullptr);
}

Baseline::Mark mark_at(const World& world, const Observation& seen) {
  return {seen.time, seen.ledger, {world, seen, holdings_of(world, seen)}};
}

double potential_of(const World& world, const Holdings& held, const Ledger& ledger) {
  return held.spring + held.field - dot(world.gravity, ledger.wrapped_moment);
}

double origin_potential_of(const World& world) { return -world.free_mass * dot(world.gravity, world.origin); }

double judged_angular_error(const Summary& summary) {
  return summary.angular_momentum && summary.guarded == 0 ? summary.angular_momentum->error : 0;
}

std::string fault_in_books(const World& world, const Observation& seen, const Summary& summary) {
  const Holdings held = holdings_of(world, seen);
  if (energy_from_nothing(world, held, ledger_with_scales(seen, held)) > 0)
    return fmt::format("energy was made from nothing, since energy.dissipated is {:.3g}", summary.energy.dissipated);
  return fmt::format("the books are out by {:.2g} of what is in play",
                     std::max({summary.energy.error, summary.momentum.error, judged_angular_error(summary)}));
}

Summary summarise(const World& world, const Observation& seen, const Baseline& baseline, double tolerance) {
  const Holdings held = holdings_of(world, seen);
  const Ledger ledger = ledger_with_scales(seen, held);

  Summary summary;
  summary.dimensions = world.dimensions;
  summary.time = seen.time;
  const std::vector<Presence>& presence = seen.frame.presence;
  summary.bodies = world.size() - presence.size() + std::count(presence.begin(), presence.end(), Presence::here);
  summary.removed = ledger.removed;
  summary.removed_mass = ledger.removed_mass.value();
  summary.steps = seen.steps;
  summary.collisions = ledger.collisions;
  summary.wall_collisions = ledger.wall_collisions;
  summary.guarded = seen.guarded;
  summary.touching = seen.touching;
  summary.max_overlap = ledger.max_overlap;
  summary.bonds = seen.frame.bonds.size();
  summary.broken_bonds = ledger.broken_bonds;

  // The origin's own height is left out of the comparison, where it would only add rounding.
  const double potential = potential_of(world, held, ledger);
  const double total = held.kinetic + potential + seen.contact_energy;
  const double origin_potential = origin_potential_of(world);
  Energy& energy = summary.energy;
  energy.kinetic = held.kinetic;
  energy.rotational = held.rotational;
  energy.potential = potential + origin_potential;
  energy.contact = seen.contact_energy;
  energy.total = total + origin_potential;
  energy.initial = baseline.energy + baseline.origin_potential;
  energy.dissipated = ledger.dissipated.value();
  energy.necks = ledger.lost_in_necks.value();
  energy.bridges = ledger.lost_in_bridges.value();
  energy.breakage = ledger.lost_in_breakage.value();
  energy.work = ledger.work.value() + (origin_potential - baseline.origin_potential);
  const double made = energy_from_nothing(world, held, ledger);
  const double imbalance = std::max(made, std::abs(total + energy.dissipated - ledger.work.value() - baseline.energy));
  energy.error = ratio(imbalance, std::max(ledger.energy_scale, made));

  Momentum& momentum = summary.momentum;
  momentum.initial = baseline.momentum;
  momentum.total = held.momentum;
  momentum.external = ledger.external.value();
  momentum.error = ratio(norm(momentum.total - momentum.external - momentum.initial),
                         std::max(ledger.momentum_scale, ledger.external_size));
  if (world.dimensions > 1 && !world.box.any_periodic())
    summary.angular_momentum = angular_books(world, held, ledger, baseline, momentum_of_rounding(seen, held));

  // Where next to nothing moves, the rounding of heights is all that the energy error can show.
  summary.balanced = momentum.error <= tolerance && judged_angular_error(summary) <= tolerance &&
                     (energy.error <= tolerance || imbalance < 64 * epsilon * held.field_size);

  const Baseline::Mark* mark =
      baseline.warmed_up && baseline.warmed_up->time < seen.time ? &*baseline.warmed_up : nullptr;
  const double span = mark != nullptr ? seen.time - mark->time : 0;
  for (std::size_t i = 0; i < world.walls.size(); ++i) {
    summary.walls.push_back(
        load_on(world.walls[i], ledger.walls[i], mark != nullptr ? &mark->ledger.walls[i] : nullptr, span));
  }
  for (std::size_t i = 0; i < world.joints.size(); ++i)
    summary.joints.push_back(load_on(world.joints[i],
                                     i < seen.frame.joints.size() ? seen.frame.joints[i] : JointState{},
                                     seen.frame.holds(world.joints[i], seen.time)));
  add_bulk(world, seen, held, mark, summary);
  return summary;
}

std::string SummaryEntry::path() const {
  std::string joined;
  for (const std::string& key : keys) joined += (joined.empty() ? "" : ".") + key;
  return joined;
}

std::vector<SummaryEntry> entries_of(const Summary& summary) {
  const auto count = [](std::uint64_t number) { return Value(static_cast<double>(number)); };
  const auto maybe = [](std::optional<double> number) { return number ? Value(*number) : Value(); };
  const auto if_number = [](double number) { return std::isnan(number) ? Value() : Value(number); };
  const auto vector = [&](const Vec& v) { return std::isnan(v.x) ? Value() : Value(v, summary.dimensions); };
  const Energy& energy = summary.energy;
  const Momentum& momentum = summary.momentum;

  std::vector<SummaryEntry> entries;
  entries.reserve(72 + 4 * summary.walls.size());
  const auto add = [&](std::vector<std::string> keys, Value value) {
    entries.push_back({std::move(keys), std::move(value)});
  };
  add({"time"}, summary.time);
  if (!summary.stage.empty()) add({"stage"}, summary.stage);
  add({"bodies"}, count(summary.bodies));
  add({"removed"}, count(summary.removed));
  add({"removed_mass"}, summary.removed_mass);
  add({"contacts"}, summary.contacts == Contacts::hard ? "hard" : "soft");
  add({"step"}, maybe(summary.step));
  add({"steps"}, count(summary.steps));
  add({"stiffness"}, maybe(summary.stiffness));
  add({"safe_step"}, maybe(summary.safe_step));
  add({"contact_time"}, maybe(summary.contact_time));
  add({"collisions"}, count(summary.collisions));
  add({"wall_collisions"}, count(summary.wall_collisions));
  add({"guarded"}, count(summary.guarded));
  add({"touching"}, count(summary.touching));
  add({"bonds"}, count(summary.bonds));
  add({"broken_bonds"}, count(summary.broken_bonds));
  add({"max_overlap"}, summary.max_overlap);
  add({"pressure"}, maybe(summary.pressure));
  add_bulk_entries(summary, entries);
  add({"energy", "kinetic"}, energy.kinetic);
  add({"energy", "rotational"}, energy.rotational);
  add({"energy", "potential"}, energy.potential);
  add({"energy", "contact"}, energy.contact);
  add({"energy", "total"}, energy.total);
  add({"energy", "initial"}, energy.initial);
  add({"energy", "dissipated"}, energy.dissipated);
  add({"energy", "necks"}, energy.necks);
  add({"energy", "bridges"}, energy.bridges);
  add({"energy", "breakage"}, energy.breakage);
  add({"energy", "work"}, energy.work);
  add({"energy", "error"}, energy.error);
  add({"momentum", "initial"}, vector(momentum.initial));
  add({"momentum", "total"}, vector(momentum.total));
  add({"momentum", "external"}, vector(momentum.external));
  add({"momentum", "error"}, momentum.error);
  const Momentum angular = summary.angular_momentum.value_or(Momentum{});
  const auto if_angular = [&](const Value& value) { return summary.angular_momentum ? value : Value(); };
  const auto axial = [&](const Vec& v) { return if_angular(summary.dimensions == 3 ? Value(v, 3) : Value(v.z)); };
  add({"angular_momentum", "initial"}, axial(angular.initial));
  add({"angular_momentum", "total"}, axial(angular.total));
  add({"angular_momentum", "external"}, axial(angular.external));
  add({"angular_momentum", "error"}, if_angular(angular.error));
  add({"balanced"}, summary.balanced);
  for (const WallLoad& wall : summary.walls) {
    add({"walls", wall.name, "impulse"}, vector(wall.impulse));
    add({"walls", wall.name, "force"}, vector(wall.force));
    add({"walls", wall.name, "torque"}, if_number(wall.torque));
    add({"walls", wall.name, "angular_impulse"}, if_number(wall.angular_impulse));
    add({"walls", wall.name, "displacement"}, vector(wall.displacement));
    add({"walls", wall.name, "peak_force"}, if_number(wall.peak_force));
    add({"walls", wall.name, "work"}, if_number(wall.work));
    add({"walls", wall.name, "power"}, if_number(wall.power));
    add({"walls", wall.name, "wear"}, if_number(wall.wear));
  }
  for (const JointLoad& joint : summary.joints) {
    add({"joints", joint.name, "force"}, vector(joint.force));
    if (joint.tension) add({"joints", joint.name, "tension"}, *joint.tension);
  }
  for (const ShapeFit& shape : summary.shapes) {
    add({"shapes", shape.name, "spheres"}, count(shape.spheres));
    add({"shapes", shape.name, "covered"}, shape.covered);
    add({"shapes", shape.name, "gap"}, shape.gap);
  }
  add_yields(summary, entries);
  add_probe_entries(summary, entries);
  add({"seconds"}, summary.seconds);
  add({"threads"}, summary.threads);
  add({"ranks"}, summary.ranks);
  add({"simd"}, summary.simd);
  add({"warnings"}, Value::List(summary.warnings.begin(), summary.warnings.end()));
  return entries;
}

}  // namespace carom
