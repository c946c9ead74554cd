#include "jumps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

namespace carom::lab {
namespace {

/// A moment, with the normal force on each body and then the size of each joint's force.
struct Reading {
  Simulation simulation;
  std::vector<double> forces;

  Reading(Simulation start, double time) : simulation(std::move(start)) {
    simulation.advance_to(time);
    simulation.take_events();
    forces = simulation.contact_loads();
    forces.resize(simulation.body_count());
    if (simulation.scene().joints.empty()) return;
    const Summary summary = simulation.summary();
    for (const JointLoad& joint : summary.joints) forces.push_back(norm(joint.force));
  }

  [[nodiscard]] double time() const { return simulation.time(); }
};

/// The largest change of a force, as a share of the largest force. Infinite if a body's contact begins or ends.
double change_between(const Reading& before, const Reading& after) {
  if (before.forces.size() != after.forces.size()) return 0;  // a stage has added bodies
  double change = 0;
  double largest = 0;
  for (std::size_t i = 0; i < before.forces.size(); ++i) {
    const double was = before.forces[i];
    const double is = after.forces[i];
    if (i < before.simulation.body_count() && (was == 0) != (is == 0)) return std::numeric_limits<double>::infinity();
    change = std::max(change, std::abs(is - was));
    largest = std::max({largest, was, is});
  }
  return largest > 0 ? change / largest : 0;
}

/// Halves an interval toward its greater change. One that is smooth fades as it is halved, and gives nothing.
std::optional<std::pair<Reading, Reading>> jump_between(const Reading& first, const Reading& last, double precision) {
  constexpr double least_change = 0.03;
  if (change_between(first, last) < least_change) return std::nullopt;
  Reading before = first;
  Reading after = last;
  while (change_between(before, after) >= least_change) {
    const double time = (before.time() + after.time()) / 2;
    if (after.time() - before.time() < precision || time == before.time() || time == after.time())
      return std::pair{std::move(before), std::move(after)};
    Reading middle(before.simulation, time);
    Reading& replaced = change_between(before, middle) >= change_between(middle, after) ? after : before;
    replaced = std::move(middle);
  }
  return std::nullopt;
}

}  // namespace

std::vector<double> Jumps::scout(const Simulation& now, std::vector<double> stops, double end, double precision) {
  constexpr int most_between_stops = 3;
  std::erase_if(stops, [&](double stop) { return stop <= now.time() || stop >= end; });
  stops.push_back(end);
  std::vector<double> times;
  try {
    Reading from(now, now.time());
    for (const double stop : stops) {
      Reading to(from.simulation, stop);
      for (int found = 0; found < most_between_stops; ++found) {
        auto jump = jump_between(from, to, precision);
        if (!jump) break;
        auto& [before, after] = *jump;
        times.insert(times.end(), {before.time(), after.time()});
        for (std::size_t body = 0; body < before.simulation.body_count(); ++body) {
          if (before.forces[body] > 0 && after.forces[body] == 0) note_take_off(before.simulation, body);
        }
        from = std::move(after);
      }
      from = std::move(to);
    }
  } catch (const RunError&) {
    return times;  // the real run will fail there too, and say why
  }
  return times;
}

void Jumps::note_take_off(const Simulation& simulation, std::size_t body) {
  constexpr std::size_t most_kept = 20'000;
  if (auto ride = ride_of(simulation, body)) take_offs_.push_back(std::move(*ride));
  if (take_offs_.size() > most_kept) take_offs_.pop_front();
}

void Jumps::forget_from(double time) {
  while (!take_offs_.empty() && take_offs_.back().time >= time) take_offs_.pop_back();
}

const Ride* Jumps::take_off_before(double time) const {
  const auto found =
      std::find_if(take_offs_.rbegin(), take_offs_.rend(), [&](const Ride& ride) { return ride.time < time; });
  return found == take_offs_.rend() ? nullptr : &*found;
}

}  // namespace carom::lab
