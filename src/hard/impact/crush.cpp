#include "hard/impact/crush.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "carom/error.hpp"

namespace carom::hard {
namespace {

constexpr std::uint64_t first_reading = 1U << 15U;
constexpr std::uint64_t first_verdict = first_reading << 3U;

/// The surface of the piston that has worked hardest against the bodies, or `none`.
Index busiest_piston(const Surfaces& surfaces, const Ledger& ledger) {
  Index busiest = none;
  double most = -infinity;
  for (Index i = 0; i < surfaces.size(); ++i) {
    const Surface& surface = surfaces[i];
    const double work = -dot(surface.velocity, ledger.walls[surface.wall].impulse.value());
    if (!surface.exists || !surface.is_piston() || work <= most) continue;
    most = work;
    busiest = i;
  }
  return busiest;
}

}  // namespace

void report_crush(const Trajectories& trajectories, Index wall, Index body, const Precise& now) {
  throw RunError(fmt::format(
      "at time {} the wall {} crushes {}, and hard bodies cannot be squeezed. End the run or take the wall away "
      "(until = ...) before then, or set run.contacts = \"soft\".",
      now.value(), trajectories.world().walls[wall].name, trajectories.world().names.of(body)));
}

double advance_on(const Trajectories& trajectories, const Constraint& constraint) {
  if (!constraint.other.is_wall()) return 0;
  if (constraint.kind != Constraint::contact) return norm(constraint.wall_velocity);
  return trajectories.surfaces()[constraint.other.index()].is_piston()
             ? dot(constraint.wall_velocity, constraint.normal)
             : 0;
}

void report_any_crush(const Trajectories& trajectories, std::span<const Constraint> constraints, const Precise& now) {
  for (const Constraint& constraint : constraints) {
    if (advance_on(trajectories, constraint) <= 0) continue;
    const Index wall = trajectories.surfaces()[constraint.other.index()].wall;
    if (constraint.kind == Constraint::contact) report_crush(trajectories, wall, constraint.body, now);
    throw RunError(fmt::format(
        "at time {} the wall {} carries {} to where its contacts and joints cannot follow. End the run or cut a joint "
        "(until = ...) before then, or set run.contacts = \"soft\".",
        now.value(), trajectories.world().walls[wall].name, trajectories.world().names.of(constraint.body)));
  }
}

void report_no_room(const Trajectories& trajectories, std::span<const Constraint> constraints, const Precise& now,
                    Index body) {
  report_any_crush(trajectories, constraints, now);
  throw RunError(
      fmt::format("at time {} {} is wedged or strained: no finite forces were found that meet all its contacts and "
                  "joints. Leave it some room or slack, or set run.contacts = \"soft\".",
                  now.value(), trajectories.world().names.of(body)));
}

CrushWatch::CrushWatch(const Surfaces& surfaces, const Ledger& ledger)
    : first_count_(ledger.collisions),
      next_count_(busiest_piston(surfaces, ledger) != none ? first_reading : UINT64_MAX),
      first_work_(ledger.work.value()) {}

void CrushWatch::take_reading(const Trajectories& trajectories, const Ledger& ledger, Index body, const Precise& now,
                              double goal) {
  std::rotate(readings_.begin(), readings_.begin() + 1, readings_.end());
  readings_.back() = {now, ledger.work.value() - first_work_};
  if (next_count_ == first_reading) first_energy_ = ledger.energy_scale;
  const bool has_enough = next_count_ >= first_verdict;
  next_count_ *= 2;
  if (!has_enough) return;

  const auto span = [&](int last) { return readings_[last].time - readings_[last - 1].time; };
  const double shrink = span(3) / span(2);
  const bool quickens = shrink < 0.8 && span(2) < 0.8 * span(1);
  if (!quickens || !(readings_[1].work > 0 && readings_[3].work > 2 * readings_[1].work)) return;

  // A heavy body that is being turned back looks the same for a while, but takes less work than this in all.
  const Surface& piston = trajectories.surfaces()[busiest_piston(trajectories.surfaces(), ledger)];
  if (readings_[3].work < 4 * (trajectories.world().free_mass * squared(piston.velocity) + first_energy_)) return;

  const double remaining = span(3) * shrink / (1 - shrink);
  if (std::min(goal, trajectories.surfaces().next_change()) - now.value() < 0.99 * remaining) return;
  throw RunError(fmt::format(
      "at time {} the wall {} is about to crush {}: the impacts come ever faster, without end by time {:.6g}, and hard "
      "bodies cannot be squeezed. End the run or take the wall away (until = ...) before then, or set run.contacts = "
      "\"soft\".",
      now.value(), trajectories.world().walls[piston.wall].name, trajectories.world().names.of(body),
      now.value() + remaining));
}

}  // namespace carom::hard
