#include "collisions.hpp"

#include <algorithm>
#include <bitset>

#include "carom/explain.hpp"
#include "drawing/orientations.hpp"

namespace carom::lab {
namespace {

/// Touching bodies pass an impact to and fro in rounds, which to the eye are one hit.
struct Hit {
  Event event;
  std::uint64_t number = 0;  ///< of its first round; 0 for a contact that has not ended
  int rounds = 1;
};

Json side_of(const Event::Side& side) {
  return {{"mass", side.mass}, {"before", json_of(side.before)}, {"after", json_of(side.after)}};
}

Json collision_of(const Simulation& simulation, const Hit& hit) {
  const Event& event = hit.event;
  const bool wall_is_gone = event.with_wall && event.b >= simulation.summary().walls.size();
  return {{"number", hit.number},
          {"rounds", hit.rounds},
          {"isOpen", hit.number == 0},
          {"time", event.time},
          {"a", simulation.body_name(event.a)},
          {"b",
           wall_is_gone ? "a wall" : (event.with_wall ? simulation.wall_name(event.b) : simulation.body_name(event.b))},
          {"sides", {side_of(event.side_a), side_of(event.side_b)}},
          {"impulse", event.impulse},
          {"loss", event.loss},
          {"duration", event.duration},
          {"overlap", event.overlap}};
}

/// Null unless a shape took part.
Json levers_of(const Event& event) {
  const std::optional<Leverage> leverage = leverage_of(event);
  if (!leverage) return nullptr;
  const auto terms_of = [](const Event::Side& side, const Leverage::Side& terms) -> Json {
    return {{"inertia", side.inertia},
            {"arm", json_of(side.arm)},
            {"spinBefore", side.spin_before},
            {"spinAfter", side.spin_after},
            {"lever", terms.lever},
            {"frictionLever", terms.friction_lever},
            {"otherAngular", terms.other_angular}};
  };
  return {{"point", json_of(event.point)},
          {"friction", event.friction_impulse},
          {"sides", {terms_of(event.side_a, leverage->sides[0]), terms_of(event.side_b, leverage->sides[1])}},
          {"closing", leverage->closing},
          {"restitution", leverage->restitution},
          {"inverseMass", leverage->inverse_mass},
          {"coupling", leverage->coupling},
          {"impulse", leverage->impulse},
          {"isolated", leverage->is_isolated}};
}

/// The hit whose first round is at `index`.
Hit hit_at(const Timeline& timeline, std::size_t index) {
  const std::deque<Event>& events = timeline.collisions();
  Hit hit{events[index], timeline.collisions_forgotten() + index + 1};
  for (std::size_t i = index + 1; i < events.size() && events[i].time == hit.event.time; ++i) {
    if (!are_of_one_pair(events[i], hit.event)) continue;
    ++hit.rounds;
    add_round(hit.event, events[i]);
  }
  return hit;
}

bool is_first_round(const std::deque<Event>& events, std::size_t index) {
  for (std::size_t i = index; i > 0 && events[i - 1].time == events[index].time; --i) {
    if (are_of_one_pair(events[i - 1], events[index])) return false;
  }
  return true;
}

/// Those whose end the timeline has not seen.
std::vector<Event> unfinished_contacts(const Timeline& timeline) {
  constexpr std::size_t most_bodies = 60;  // grains in a pile touch for good
  if (timeline.now().body_count() > most_bodies) return {};
  std::vector<Event> open = timeline.now().open_events();
  const double step = timeline.now().summary().step.value_or(0);
  std::erase_if(open, [&](const Event& event) {
    return std::any_of(timeline.collisions().begin(), timeline.collisions().end(), [&](const Event& ended) {
      return are_of_one_pair(ended, event) && std::abs(ended.time - event.time) < step;
    });
  });
  std::sort(open.begin(), open.end(), [](const Event& a, const Event& b) { return a.time > b.time; });
  return open;
}

}  // namespace

Json collisions_of(const Timeline& timeline) {
  Json rows = Json::array();
  std::uint64_t number = timeline.collisions_forgotten();
  for (const Event& event : timeline.collisions()) {
    ++number;
    if (event.time <= timeline.time()) rows.push_back(collision_of(timeline.now(), {event, number}));
  }
  return rows;
}

Json latest_collisions_of(const Timeline& timeline, std::size_t count) {
  Json rows = Json::array();
  for (const Event& event : unfinished_contacts(timeline)) {
    if (rows.size() < count / 2) rows.push_back(collision_of(timeline.now(), {event}));
  }
  const std::deque<Event>& events = timeline.collisions();
  for (std::size_t index = events.size(); index-- > 0 && rows.size() < count;) {
    if (events[index].time <= timeline.time() && is_first_round(events, index))
      rows.push_back(collision_of(timeline.now(), hit_at(timeline, index)));
  }
  return rows;
}

Json ticks_of(const Timeline& timeline) {
  const double span = timeline.latest() - timeline.earliest();
  std::bitset<1001> marked;
  for (const Event& event : timeline.collisions()) {
    const double share = (event.time - timeline.earliest()) / span;
    if (share >= 0 && share <= 1) marked.set(static_cast<std::size_t>(1000 * share));
  }
  Json ticks = Json::array();
  for (std::size_t i = 0; i < marked.size(); ++i) {
    if (marked[i]) ticks.push_back(i);
  }
  return ticks;
}

Json explanation_of(const Timeline& timeline, std::uint64_t number) {
  const std::uint64_t index = number - 1 - timeline.collisions_forgotten();
  if (index >= timeline.collisions().size()) return nullptr;
  const Hit hit = hit_at(timeline, index);
  const Scene& scene = timeline.now().scene();
  const Working working = work_through(hit.event, scene.dimensions);
  Json search = Json::array();
  if (scene.run.locate == Locate::bisect && scene.run.contacts == Contacts::hard) {
    for (const Event::Probe& probe : search_for(timeline, hit.event)) search.push_back({probe.time, probe.gap});
  }
  Json force = Json::array();
  if (hit.event.duration > 0) force = force_profile(timeline, hit.event);
  return {{"collision", collision_of(timeline.now(), hit)},
          {"axis", json_of(working.axis)},
          {"before", working.before},
          {"after", working.after},
          {"push", working.push},
          {"other", working.other},
          {"vCm", working.v_cm},
          {"restitution", working.restitution},
          {"momentum", {working.momentum_before, working.momentum_after}},
          {"isolated", working.is_isolated},
          {"hasFriction", has_friction(scene)},
          {"levers", levers_of(hit.event)},
          {"search", search},
          {"force", force}};
}

}  // namespace carom::lab
