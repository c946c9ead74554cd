#include "cli/describe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal.hpp"

namespace carom::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t most_bodies_shown = 8;

std::string short_text(double number) { return fmt::format("{:.6g}", number + 0.0); }

std::string short_text(const Value& value) {
  if (value.number() != nullptr) return short_text(*value.number());
  if (value.list() == nullptr) return to_string(value);
  std::string text;
  for (const Value& item : *value.list()) text += (text.empty() ? "" : ", ") + short_text(item);
  return value.list()->size() == 1 ? text : '(' + text + ')';
}

std::string heading(const Scene& scene, const Summary& summary) {
  std::string title = scene.title;
  std::replace_if(title.begin(), title.end(), [](unsigned char byte) { return byte < 0x20; }, ' ');
  return fmt::format("{}{}{} {}, {} contacts, to time {}\n", title, title.empty() ? "" : ": ",
                     with_commas(summary.bodies), summary.bodies == 1 ? "body" : "bodies",
                     summary.contacts == Contacts::hard ? "hard" : "soft", short_text(summary.time));
}

void add_energy(const Energy& energy, Rows& rows) {
  rows.push_back(
      {"energy", fmt::format("{} at the start, {} now", short_text(energy.initial), short_text(energy.total))});
  rows.push_back({"  kinetic", short_text(energy.kinetic)});
  const auto unless_zero = [&](const char* label, double amount) {
    if (amount != 0) rows.push_back({label, short_text(amount)});
  };
  unless_zero("    of it in spin", energy.rotational);
  unless_zero("  potential", energy.potential);
  unless_zero("  in contacts", energy.contact);
  unless_zero("dissipated", energy.dissipated);
  unless_zero("  in necks", energy.necks);
  unless_zero("  in liquid bridges", energy.bridges);
  unless_zero("  in breaking bonds", energy.breakage);
  unless_zero("work put in", energy.work);
}

/// It is left out where nothing turns, since about the origin it says little that momentum does not.
const Momentum* angular_books_of(const Summary& summary, bool has_angles) {
  const bool is_of_interest = has_angles || summary.energy.rotational > 0 || !summary.balanced;
  return is_of_interest && summary.angular_momentum ? &*summary.angular_momentum : nullptr;
}

template <class Text>
void add_momentum(const char* label, const Momentum& momentum, const Text& text_of, Rows& rows) {
  rows.push_back({label, text_of(momentum.total)});
  rows.push_back({"  at the start", text_of(momentum.initial)});
  if (momentum.external != Vec{}) rows.push_back({"  from outside", text_of(momentum.external)});
}

/// Of a box that has moved. For one that has not, the pressure says enough.
void add_bulk(const Summary& summary, Rows& rows) {
  if (summary.box.strain == Vec{} && summary.box.shear_strain == 0) return;
  const auto vector = [&](const Vec& components) { return short_text(Value(components, summary.dimensions)); };
  if (const auto& stress = summary.stress) {
    rows.push_back({"  along the axes", vector({stress->xx, stress->yy, stress->zz})});
    if (summary.dimensions > 1) rows.push_back({"  shear stress xy", short_text(stress->xy)});
  }
  if (summary.temperature) rows.push_back({"temperature", short_text(*summary.temperature)});
  if (summary.inertial_number) rows.push_back({"inertial number", short_text(*summary.inertial_number)});
  rows.push_back({"size of the box", vector(summary.box.size)});
  if (summary.packing) rows.push_back({"packing", short_text(*summary.packing)});
  rows.push_back({"coordination", short_text(summary.coordination)});
}

std::string text_of_probe(const ProbeReading& probe) {
  std::string text = fmt::format("{}, of mass {}; {} has entered and {} left", with_commas(probe.count),
                                 short_text(probe.mass), short_text(probe.entered), short_text(probe.left));
  if (probe.slope) text += fmt::format("; slope {:.1f} degrees", *probe.slope);
  if (probe.mixing) text += fmt::format("; mixing {:.3f}", *probe.mixing);
  return text;
}

Rows facts(const Summary& summary, const Momentum* angular) {
  const auto vector = [&](const Vec& components) { return short_text(Value(components, summary.dimensions)); };
  Rows rows;
  rows.push_back({"collisions", with_commas(summary.collisions)});
  if (summary.wall_collisions > 0)
    rows.back()[1] += fmt::format(", {} of them with walls", with_commas(summary.wall_collisions));
  if (summary.touching > 0) rows.push_back({"touching now", with_commas(summary.touching)});
  if (summary.bonds + summary.broken_bonds > 0) {
    rows.push_back(
        {"bonds", fmt::format("{} hold, {} broken", with_commas(summary.bonds), with_commas(summary.broken_bonds))});
  }
  if (summary.guarded > 0)
    rows.push_back(
        {"inexact steps", with_commas(summary.guarded) + ", where lasting contact could not be solved exactly"});
  if (summary.removed > 0) {
    rows.push_back({"gone down sinks",
                    fmt::format("{}, of mass {}", with_commas(summary.removed), short_text(summary.removed_mass))});
  }
  if (summary.stiffness) rows.push_back({"stiffness", short_text(*summary.stiffness)});
  if (summary.contacts == Contacts::soft) rows.push_back({"deepest overlap", short_text(summary.max_overlap)});
  if (summary.step)
    rows.push_back({"steps", fmt::format("{} of {}", with_commas(summary.steps), short_text(*summary.step))});
  if (summary.rayleigh_share)
    rows.push_back({"  of Rayleigh's time", short_text(100 * *summary.rayleigh_share) + "% each"});
  add_energy(summary.energy, rows);

  add_momentum("momentum", summary.momentum, vector, rows);
  const auto axial = [&](const Vec& turn) { return summary.dimensions == 3 ? vector(turn) : short_text(turn.z); };
  if (angular != nullptr) add_momentum("angular momentum", *angular, axial, rows);
  if (summary.pressure) rows.push_back({"pressure", short_text(*summary.pressure)});
  add_bulk(summary, rows);
  for (const WallLoad& wall : summary.walls) {
    if (norm(wall.force) > 0) rows.push_back({"mean force on " + wall.name, vector(wall.force)});
  }
  for (const ProbeReading& probe : summary.probes) rows.push_back({"in " + probe.name, text_of_probe(probe)});
  for (const JointLoad& joint : summary.joints) {
    if (joint.force == Vec{} || summary.joints.size() > most_bodies_shown) continue;
    rows.push_back(joint.tension ? Rows::value_type{"tension in " + joint.name, short_text(*joint.tension)}
                                 : Rows::value_type{"force of " + joint.name, vector(joint.force)});
  }
  return rows;
}

std::string flow_text(const SinkYield& yield) {
  return "mass " + short_text(yield.mass) +
         (yield.mass_rate ? ", at a mean rate of " + short_text(*yield.mass_rate) : "");
}

void add_yields(const Summary& summary, Rows& rows) {
  for (const FillYield& fill : summary.fills) {
    rows.push_back(
        {"from " + fill.name, fmt::format("{}, of mass {}", with_commas(fill.count), short_text(fill.mass))});
    if (!fill.passing || fill.passing->empty()) continue;
    rows.push_back({"  passing its sieves", short_text(Value::List(fill.passing->begin(), fill.passing->end()))});
  }
  for (const SinkReport& sink : summary.sinks) {
    if (summary.removed == 0 || summary.sinks.size() > most_bodies_shown) continue;
    rows.push_back({"down " + sink.name, flow_text(sink)});
    for (const SinkYield& material : sink.materials) rows.push_back({"  " + material.name, flow_text(material)});
  }
}

/// What shows that a mesh has the wrong scale or place, or that a pour is not over.
void add_machine(const Simulation& simulation, const Summary& summary, Rows& rows) {
  // The box's own walls come first.
  const std::vector<Wall>& walls = simulation.scene().walls;
  for (std::size_t k = 0; k < walls.size(); ++k) {
    const double torque = summary.walls[summary.walls.size() - walls.size() + k].torque;
    const bool has_pivot = walls[k].rotate.rate != 0 || walls[k].rotate.center || walls[k].rotate.axis;
    if (has_pivot && std::abs(torque) > 0) rows.push_back({"mean torque on " + walls[k].name, short_text(torque)});
    const WallLoad& load = summary.walls[summary.walls.size() - walls.size() + k];
    if (walls[k].force != Vec{})
      rows.push_back({"displacement of " + load.name, short_text(Value(load.displacement, summary.dimensions))});
    if (walls[k].surface_velocity != Vec{} && std::abs(load.power) > 0)
      rows.push_back({"mean power of " + load.name, short_text(load.power)});
    if (load.wear >= 0) rows.push_back({"wear of " + load.name, short_text(load.wear)});
  }
  if (const std::uint64_t waiting = simulation.body_count() - summary.bodies - summary.removed; waiting > 0) {
    rows.push_back({"still to be poured", with_commas(waiting)});
  }
  add_yields(summary, rows);
  for (const ShapeFit& fit : summary.shapes) {
    rows.push_back(
        {"shape " + fit.name, fmt::format("{} spheres fill {:.1f}% of its mesh, and are within {:.3g} of its vertices",
                                          with_commas(fit.spheres), 100 * fit.covered, fit.gap)});
  }
  for (const Wall& wall : simulation.scene().walls) {
    if (!wall.mesh_triangles) continue;
    Vec low = wall.mesh_triangles->front()[0];
    Vec high = low;
    for (const Triangle& triangle : *wall.mesh_triangles) {
      for (int k = 0; k < 9; ++k) {
        low[k % 3] = std::min(low[k % 3], triangle[k / 3][k % 3]);
        high[k % 3] = std::max(high[k % 3], triangle[k / 3][k % 3]);
      }
    }
    const auto placed = [&](const Vec& corner) { return short_text(Value(wall.scale * corner + wall.offset, 3)); };
    const auto is_untouched = [&](const WallLoad& load) { return load.name == wall.name && load.impulse == Vec{}; };
    const bool untouched = summary.time > 0 && std::any_of(summary.walls.begin(), summary.walls.end(), is_untouched);
    rows.push_back(
        {"mesh " + wall.name, fmt::format("{} triangles, from {} to {}{}", with_commas(wall.mesh_triangles->size()),
                                          placed(low), placed(high), untouched ? "; nothing has touched it" : "")});
  }
}

Rows bodies(const Simulation& simulation, bool has_angles) {
  const int dimensions = simulation.scene().dimensions;
  Rows rows{{"body", "position", "velocity"}};
  if (has_angles) rows.back().insert(rows.back().end(), {"angle", "spin"});
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    if (!simulation.is_present(i)) continue;
    const BodyState body = simulation.body(i);
    rows.push_back({simulation.body_name(i), short_text(Value(body.position, dimensions)),
                    short_text(Value(body.velocity, dimensions))});
    if (has_angles) rows.back().insert(rows.back().end(), {short_text(body.angle), short_text(body.spin.z)});
  }
  return rows;
}

/// It is left out if a summary does not have the path, as it does not a body's.
void add_stage_column(const Simulation& simulation, const std::string& path, Rows& rows) {
  std::vector<std::string> cells{path};
  try {
    for (const Stage& stage : simulation.scene().stages) {
      const Value value = simulation.get(fmt::format("stages.{}.{}", stage.name, path));
      cells.push_back(value.empty() ? "" : short_text(value));
    }
  } catch (const InputError&) {
    return;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(cells[i]);
}

/// A row for each stage, with how it ended and the watched values that a summary has.
Rows stages(const Simulation& simulation, const Summary& summary, const std::vector<std::string>& watch) {
  const std::vector<Stage>& planned = simulation.scene().stages;
  Rows rows{{"stage", "from", "to", "ended"}};
  for (std::size_t i = 0; i < planned.size(); ++i) {
    const Stage& stage = planned[i];
    if (i >= summary.stages.size()) {
      const bool has_begun = i == simulation.stage();
      const std::string start = short_text(summary.stages.empty() ? 0 : summary.stages.back().end);
      rows.push_back({stage.name, has_begun ? start : "", "", has_begun ? "not yet" : "not begun"});
      continue;
    }
    const StageSummary& ended = summary.stages[i];
    const std::string reason = ended.met ? "as " + stage.until : "out of time, NOT by " + stage.until;
    rows.push_back(
        {stage.name, short_text(ended.start), short_text(ended.end), stage.until.empty() ? "on time" : reason});
  }
  std::vector<std::string> paths{"bodies", "energy.kinetic"};
  if (summary.pressure) paths.emplace_back("pressure");
  for (const std::string& path : watch) {
    if (std::find(paths.begin(), paths.end(), path) == paths.end()) paths.push_back(path);
  }
  for (const std::string& path : paths) add_stage_column(simulation, path, rows);
  return rows;
}

std::string verdict(const Summary& summary, const Momentum* angular) {
  const auto closeness = [](double error) { return error == 0 ? "exactly" : fmt::format("to {:.1e}", error); };
  if (summary.balanced) {
    return fmt::format("The books balance: energy {}, momentum {}{}.\n", closeness(summary.energy.error),
                       closeness(summary.momentum.error),
                       angular != nullptr ? ", angular momentum " + closeness(angular->error) : "");
  }
  return fmt::format("The books do NOT balance: energy is out by {:.2g}{} momentum by {:.2g}{} of what is in play.\n",
                     summary.energy.error, angular != nullptr ? "," : " and", summary.momentum.error,
                     angular != nullptr ? fmt::format(" and angular momentum by {:.2g}", angular->error) : "");
}

}  // namespace

std::string with_commas(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string describe(const Simulation& simulation, const std::vector<std::string>& watch) {
  const Summary summary = simulation.summary();
  const bool has_angles = simulation.scene().dimensions == 2 && simulation.layout().has_angles;
  const Momentum* angular = angular_books_of(summary, has_angles);
  Rows rows = facts(summary, angular);
  add_machine(simulation, summary, rows);
  if (const double warmup = simulation.scene().run.warmup;
      warmup > 0 && summary.time <= warmup && summary.stage.empty()) {
    rows.push_back({"averages", fmt::format("none yet: run.warmup is {}", short_text(warmup))});
  }
  for (const std::string& path : watch) rows.push_back({path, short_text(simulation.get(path))});
  rows.push_back({"computed in", duration_text(summary.seconds)});
  if (summary.contacts == Contacts::soft) {
    const std::string ranks = summary.ranks > 1 ? fmt::format("{} ranks of ", summary.ranks) : "";
    rows.back()[1] +=
        fmt::format(" on {}{} thread{}, {}", ranks, summary.threads, summary.threads == 1 ? "" : "s", summary.simd);
  }

  std::string text = heading(simulation.scene(), summary) + '\n' + aligned(rows) + '\n';
  if (!summary.stage.empty()) text += aligned(stages(simulation, summary, watch)) + '\n';
  if (summary.bodies > 0 && summary.bodies <= most_bodies_shown) text += aligned(bodies(simulation, has_angles)) + '\n';
  return text + verdict(summary, angular);
}

}  // namespace carom::cli
