#include "hard/search/event_scheduler.hpp"

#include "hard/search/forecast.hpp"

namespace carom::hard {
namespace {

std::size_t count_walls(std::span<const Neighbour> neighbours) {
  std::size_t walls = 0;
  while (walls < neighbours.size() && neighbours[walls].is_wall()) ++walls;
  return walls;
}

}  // namespace

EventScheduler::EventScheduler(const World& world, double bisect_step)
    : bisect_step_(bisect_step),
      can_scan_(world.dimensions > 1 && bisect_step == 0 && !world.has_outlines),
      shifts_(world.box),
      queue_(world.size()),
      predictions_(world.size()) {}

void EventScheduler::survey(const Trajectories& trajectories) {
  shells_ = Shells();  // so that the old and the new are never held together
  if (!trajectories.is_on_track()) shells_ = Shells(trajectories);
}

Outlook EventScheduler::look_around(const Trajectories& trajectories, Index body, const Precise& now) {
  if (!can_scan_ || trajectories.flight(body).since == infinity) return {};
  prefetch_neighbours(trajectories);
  const std::span<const Neighbour> neighbours = shells_.neighbours_of(body);
  return scan(trajectories, shifts_, body, neighbours.subspan(count_walls(neighbours)), now);
}

void EventScheduler::predict(const Trajectories& trajectories, Index body, const Outlook& outlook, const Precise& now) {
  ++predictions_made_;
  const World& world = trajectories.world();
  Prediction prediction;
  double delay = infinity;
  const auto consider = [&](double candidate, Prediction::Kind kind, Neighbour other) {
    if (!(candidate < delay)) return;
    delay = candidate;
    prediction = {kind, other};
  };

  std::span<const Neighbour> neighbours = neighbours_of(trajectories, body);
  if (outlook.is_valid) {
    consider(outlook.delay, Prediction::contact, outlook.first);
    neighbours = neighbours.first(count_walls(neighbours));
  }
  const auto settle = [&] {
    prediction.made_at = trajectories.changes();
    schedule(body, delay < 1e200 ? now + std::max(delay, 0.0) : infinity, prediction);
  };
  if (outlook.is_valid && neighbours.empty() && shells_.are_bounded() && world.gravity == Vec{}) {
    // Within a gas, a body's shell is all that is left to look at.
    const double leash = shells_.leash(body, trajectories.radius(body));
    const Kinematics seen = trajectories.kinematics(body, now);
    if (!(squared(seen.position - shells_.centre(body) + delay * seen.velocity) < 0.99 * leash * leash))
      consider(straight_escape(seen, shells_.centre(body), leash), Prediction::leave_shell, {});
    settle();
    return;
  }

  const Forecaster ahead(trajectories, body, now, bisect_step_);
  if (const Island* island = trajectories.island_of(body)) {
    consider(island->next_change - (now - island->start), Prediction::renew_series, {});
  }
  const bool is_stepped = trajectories.island_of(body) != nullptr && trajectories.island_of(body)->is_stepped();
  if (shells_.are_bounded() && !is_stepped) {
    const double leash = shells_.leash(body, trajectories.radius(body));
    consider(ahead.escape_from(shells_.centre(body), leash, delay), Prediction::leave_shell, {});
  }
  for (std::size_t k = 0; k < neighbours.size(); ++k) {
    if (trajectories.is_on_track() && (!neighbours[k].exists() || trajectories.track()[body].held[k])) continue;
    const Forecast forecast = ahead.contact_with(neighbours[k], delay);
    consider(forecast.delay, forecast.is_contact ? Prediction::contact : Prediction::look_again, neighbours[k]);
  }
  settle();
}

/// Each stage needs what the one before has loaded: a body's prediction and list; then its partner's; then their
/// neighbours.
void EventScheduler::prefetch(const Trajectories& trajectories) {
  constexpr Index fits_in_cache = 1500;
  if (!can_scan_ || trajectories.world().size() < fits_in_cache) return;
  const auto load_body = [&](Index body) {
    fetch_early(&predictions_[body]);
    trajectories.prefetch(body);
    shells_.prefetch(body);
    queue_.prefetch(body);
  };
  const auto will_look_around = [&](Index body) { to_look_around_[to_load_++ % to_look_around_.size()] = body; };
  const auto partner_of = [&](Index body) {
    return predictions_[body].is_with_body() ? predictions_[body].other.index() : body;
  };

  const std::size_t passed = queue_.passed();
  for (prefetched_ = std::max(prefetched_ + 4, passed) - 4; prefetched_ < passed; ++prefetched_) {
    if (const Index body = queue_.upcoming(prefetched_ + 14); body != none) load_body(body);
    if (const Index body = queue_.upcoming(prefetched_ + 10); body != none) load_body(partner_of(body));
    const Index body = queue_.upcoming(prefetched_ + 6);
    if (body == none) continue;
    // Both bodies of a collision may be waiting for it, one after the other.
    const Index partner = partner_of(body);
    if (partner == queue_.upcoming(prefetched_ + 5)) continue;
    will_look_around(body);
    if (partner != body && !predictions_[body].is_void(trajectories)) will_look_around(partner);
  }
  while (to_load_ - loaded_ > 4) prefetch_neighbours(trajectories);
}

/// These loads are issued one body at a time, between the scans, since the processor can only keep so many in flight.
void EventScheduler::prefetch_neighbours(const Trajectories& trajectories) {
  if (loaded_ == to_load_) return;
  const std::span<const Neighbour> neighbours =
      shells_.neighbours_of(to_look_around_[loaded_++ % to_look_around_.size()]);
  for (const Neighbour other : neighbours.subspan(count_walls(neighbours)))
    fetch_early(&trajectories.flight(other.index()));
}

}  // namespace carom::hard
