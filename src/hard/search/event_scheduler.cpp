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

Agenda::Agenda(const World& world, double bisect_step)
    : bisect_step_(bisect_step),
      can_scan_(world.dimensions > 1 && bisect_step == 0),
      shifts_(world.box),
      queue_(world.size()),
      plans_(world.size()) {}

void Agenda::survey(const Paths& paths) {
  shells_ = Shells();  // so that the old and the new are never held together
  if (paths.world().dimensions > 1) shells_ = Shells(paths);
}

Outlook Agenda::look_around(const Paths& paths, Index body, const Precise& now) {
  if (!can_scan_ || paths.flight(body).since == infinity) return {};
  prefetch_neighbours(paths);
  const std::span<const Neighbour> neighbours = shells_.neighbours_of(body);
  return scan(paths, shifts_, body, neighbours.subspan(count_walls(neighbours)), now);
}

void Agenda::plan_for(const Paths& paths, Index body, const Outlook& outlook, const Precise& now) {
  ++plans_made_;
  const World& world = paths.world();
  Plan plan;
  double delay = infinity;
  const auto consider = [&](double candidate, Plan::Kind kind, Neighbour other) {
    if (!(candidate < delay)) return;
    delay = candidate;
    plan = {kind, other};
  };

  std::span<const Neighbour> neighbours = neighbours_of(paths, body);
  if (outlook.is_valid) {
    consider(outlook.delay, Plan::contact, outlook.first);
    neighbours = neighbours.first(count_walls(neighbours));
  }
  const auto settle = [&] {
    plan.made_at = paths.changes();
    schedule(body, delay < 1e200 ? now + std::max(delay, 0.0) : infinity, plan);
  };
  if (outlook.is_valid && neighbours.empty() && shells_.are_bounded() && world.gravity == Vec{}) {
    // Within a gas, a body's shell is all that is left to look at.
    const double leash = shells_.leash(body, paths.radius(body));
    consider(straight_escape(paths.sight(body, now), shells_.centre(body), leash), Plan::leave_shell, {});
    settle();
    return;
  }

  const Forecaster ahead(paths, body, now, bisect_step_);
  if (const Island* island = paths.island_of(body)) {
    consider(island->next_change - (now - island->start), Plan::renew_series, {});
  }
  if (shells_.are_bounded()) {
    const double leash = shells_.leash(body, paths.radius(body));
    consider(ahead.escape_from(shells_.centre(body), leash, delay), Plan::leave_shell, {});
  }
  for (std::size_t k = 0; k < neighbours.size(); ++k) {
    if (world.dimensions == 1 && (!neighbours[k].exists() || paths.track()[body].held[k])) continue;
    const Forecast forecast = ahead.contact_with(neighbours[k], delay);
    consider(forecast.delay, forecast.is_contact ? Plan::contact : Plan::look_again, neighbours[k]);
  }
  settle();
}

/// Each stage needs what the one before has loaded: a body's plan and list; then its partner's; then their neighbours.
void Agenda::prefetch(const Paths& paths) {
  constexpr Index fits_in_cache = 1500;
  if (!can_scan_ || paths.world().size() < fits_in_cache) return;
  const auto load_body = [&](Index body) {
    fetch_early(&plans_[body]);
    paths.prefetch(body);
    shells_.prefetch(body);
    queue_.prefetch(body);
  };
  const auto will_look_around = [&](Index body) { to_look_around_[to_load_++ % to_look_around_.size()] = body; };
  const auto partner_of = [&](Index body) { return plans_[body].is_with_body() ? plans_[body].other.index() : body; };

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
    if (partner != body && !plans_[body].is_void(paths)) will_look_around(partner);
  }
  while (to_load_ - loaded_ > 4) prefetch_neighbours(paths);
}

/// These loads are issued one body at a time, between the scans, since the processor can only keep so many in flight.
void Agenda::prefetch_neighbours(const Paths& paths) {
  if (loaded_ == to_load_) return;
  const std::span<const Neighbour> neighbours =
      shells_.neighbours_of(to_look_around_[loaded_++ % to_look_around_.size()]);
  for (const Neighbour other : neighbours.subspan(count_walls(neighbours))) fetch_early(&paths.flight(other.index()));
}

}  // namespace carom::hard
