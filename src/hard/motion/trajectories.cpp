#include "hard/motion/trajectories.hpp"

#include "hard/motion/expansion.hpp"
#include "world/forces.hpp"

namespace carom::hard {

namespace {

/// Damped motion dies away until its series would underflow and look exact. It is ended long before that.
void flush(Vec& vector) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(vector[axis]) < 1e-150) vector[axis] = 0;
  }
}

}  // namespace

Trajectories::Trajectories(std::shared_ptr<const World> world, const Frame& frame, const Precise& now)
    : world_(std::move(world)),
      has_smooth_forces_(world_->gravity != Vec{} || world_->drag > 0 || world_->attraction > 0),
      has_pressure_(world_->box.periodic_volume() > 0),
      has_friction_(world_->has_friction()),
      surfaces_(*world_, now.value()),
      flights_(world_->size()),
      traits_(world_->size()),
      spin_(frame.spin),
      spring_periods_(world_->springs.size()) {
  for (Index body = 0; body < world_->size(); ++body) {
    flights_[body] = {frame.position[body], world_->radius(body), frame.velocity[body]};
    traits_[body] = {world_->fixed(body) ? fixed : halted};
    if (!world_->fixed(body)) halted_.push_back(body);
    if (world_->fixed(body) && world_->gravity == Vec{}) flights_[body].since = now.value();
  }
  if (has_friction_) spin_.resize(world_->size());
  if (const double rate = fastest_smooth_rate(*world_); rate > 0) smooth_time_ = power_of_two_below(1 / rate);
  line_up_track();
  for (Index i = 0; i < world_->springs.size(); ++i) {
    const SpringElement& spring = world_->springs[i];
    spring_periods_[i] = world_->box.periods_in(frame.spring_span[i] - spring_span(i, now));
    end_of_sprung_ = std::max({end_of_sprung_, spring.from + 1, spring.to + 1});  // an anchor wraps round to 0
    if (!spring.acts()) continue;
    has_smooth_forces_ = true;
    for (const Index end : {spring.from, spring.to}) {
      if (end == none) continue;
      if (end >= springs_of_.size()) springs_of_.resize(end + 1);
      springs_of_[end].push_back(i);
    }
  }
}

void Trajectories::line_up_track() {
  if (world_->dimensions > 1 || world_->size() == 0) return;
  std::vector<double> x;
  x.reserve(flights_.size());
  for (const Flight& flight : flights_) x.push_back(flight.position.x);
  track_ = line_up(*world_, surfaces_, x);
}

Precise Trajectories::since(Index body) const {
  if (const Island* island = island_of(body)) return island->start;
  return is_flying(body) ? flights_[body].since : 0;
}

Vec Trajectories::spin(Index body, const Precise& time) const {
  if (const Island* island = traits_[body].resting ? island_of(body) : nullptr) {
    for (const ReactionSeries& reaction : island->reactions) {
      if (reaction.body() == body) return reaction.spin_at((time - island->start) / island->unit);
    }
  }
  return launch_spin(body);
}

Kinematics Trajectories::kinematics_otherwise(Index body, const Precise& time) const {
  Kinematics seen{flights_[body].position, flights_[body].velocity};
  const Island* island = island_of(body);
  if (island == nullptr || time == island->start) return seen;
  const double s = (time - island->start) / island->unit;
  for (int axis = 0; axis < world_->dimensions; ++axis) {
    const auto [value, slope] = island->position[slot_of(body) * world_->dimensions + axis].value_and_slope_at(s);
    seen.position[axis] = value;
    seen.velocity[axis] = slope / island->unit;
  }
  return seen;
}

Series Trajectories::coordinate(Index body, int axis, const Precise& from, double unit) const {
  Series x;
  if (const Island* island = island_of(body)) {
    x = island->position[slot_of(body) * world_->dimensions + axis];
    x.shift((from - island->start) / island->unit);
    x.stretch(unit / island->unit);
  } else {
    const Kinematics seen = kinematics(body, from);
    x[0] = seen.position[axis];
    x[1] = seen.velocity[axis] * unit;
    x[2] = is_fixed(body) ? 0 : world_->gravity[axis] * unit * unit / 2;
    x.size = 3;
  }
  return x;
}

Vec Trajectories::spring_span(Index spring, const Precise& time) const {
  const SpringElement& element = world_->springs[spring];
  const auto place = [&](Index end) { return end == none ? element.anchor : kinematics(end, time).position; };
  return place(element.to) - place(element.from) + spring_periods_[spring];
}

Load Trajectories::load_on(Index body, const Precise& time) const {
  const World& world = *world_;
  const Kinematics seen = kinematics(body, time);
  Vec force;
  double size = 0;
  const auto add = [&](const Vec& term) {
    force += term;
    size += largest_component(term);
  };
  add(world.mass[body] * world.gravity);
  add(-world.drag * seen.velocity);
  if (world.attraction > 0)
    add(attraction_on(world, body, [&](Index other) { return kinematics(other, time).position; }));
  for (const Index i : springs_of(body)) {
    const SpringElement& spring = world.springs[i];
    const auto velocity = [&](Index end) { return end == none ? Vec{} : kinematics(end, time).velocity; };
    const Vec span = spring_span(i, time);
    const SpringPull pull = pull_of(spring, span, velocity(spring.to) - velocity(spring.from));
    add((spring.from == body ? 1 : -1) * (pull.elastic + pull.damping));
    size += spring.stiffness * (largest_component(seen.position) + largest_component(span) + radius(body)) +
            spring.damping * largest_component(seen.velocity);
  }
  return {force, 16 * epsilon * size};
}

Load Trajectories::net_load_on(Index body, const Precise& time) const {
  Load load = load_on(body, time);
  if (const RestingContact* rest = rest_of(body)) {
    load = {rest->along(load.force) + rest->friction_force(load.force), (2 + rest->friction) * load.blur};
  }
  return load;
}

void Trajectories::set_rest(Index body, const RestingContact* rest) {
  if (rest != nullptr) rests_[body] = *rest;
  if (rest == nullptr && traits_[body].resting) rests_.erase(body);
  traits_[body].resting = rest != nullptr;
}

/// Rounding would slowly walk a body off the walls that it rests on, or into them.
void Trajectories::keep_to_walls(Index body, const Precise& time) {
  const RestingContact& rest = rests_.at(body);
  Flight& flight = flights_[body];
  flight.velocity = rest.along(flight.velocity);
  for (int i = 0; i < rest.count; ++i) {
    const RestingContact::Face& face = rest.faces[i];
    flight.velocity += dot(face.normal, face.wall_velocity) * face.dual;
    const double gap = surfaces_.closest_to(face.surface, flight.position, time, infinity).distance - flight.radius;
    if (std::abs(gap) > blur(body, flight.position) / 4) flight.position -= gap * face.dual;
  }
}

void Trajectories::stop(Index body, const Precise& time) {
  const Kinematics seen = kinematics(body, time);
  if (has_friction_) spin_[body] = spin(body, time);
  flights_[body] = {seen.position, radius(body), seen.velocity};
  traits_[body].island = halted;
  traits_[body].last_change = ++changes_;
  halted_.push_back(body);
}

void Trajectories::halt(Index body, const Precise& time, Ledger& ledger) {
  if (traits_[body].island == in_flight) {
    book_flight(body, flights_[body], time, ledger);
    stop(body, time);
  } else if (const Island* island = island_of(body)) {
    island->book(*this, time, ledger);
    spare_islands_.push_back(traits_[body].island);
    for (const Index member : island->bodies) {
      traits_[member].rattling = island->is_rattling(time);
      stop(member, time);
      flush(flights_[member].position);
      flush(flights_[member].velocity);
    }
  }
}

void Trajectories::change_walls(double time, Ledger& ledger) {
  for (Index body = 0; body < world_->size(); ++body) {
    if (is_fixed(body)) continue;
    halt(body, time, ledger);
    wrap(body, ledger);
    set_rest(body, nullptr);
  }
  surfaces_ = Surfaces(*world_, time);
  line_up_track();
}

void Trajectories::book_all(const Precise& time, Ledger& ledger) const {
  for (Index body = 0; body < world_->size(); ++body) {
    if (traits_[body].island == in_flight) book_flight(body, flights_[body], time, ledger);
    if (island_of(body) != nullptr && slot_of(body) == 0) island_of(body)->book(*this, time, ledger);
  }
}

void Trajectories::wrap(Index body, Ledger& ledger) {
  const Vec excess = world_->box.excess(flights_[body].position);
  flights_[body].position -= excess;
  ledger.wrapped_moment += world_->mass[body] * excess;
  for (Index i = 0; body < end_of_sprung_ && i < world_->springs.size(); ++i) {
    if (world_->springs[i].to == body) spring_periods_[i] += excess;
    if (world_->springs[i].from == body) spring_periods_[i] -= excess;
  }
}

bool Trajectories::needs_island(Index body) const {
  const bool held = !track_.empty() && (track_[body].held[left] || track_[body].held[right]);
  return held || traits_[body].resting || forces_vary_on(body);
}

/// Adds a halted body to an island. Bodies in lasting contact go in together, from left to right.
void Trajectories::enlist(Index body, Index island) {
  if (body == none || traits_[body].island != halted) return;
  const auto holds = [&](int side) {
    return !track_.empty() && track_[body].held[side] && track_[body].neighbour[side].moves(*world_);
  };
  while (holds(left)) body = track_[body].neighbour[left].index();
  while (true) {
    traits_[body].island = island;
    traits_[body].slot = static_cast<Index>(islands_[island].bodies.size());
    islands_[island].bodies.push_back(body);
    if (!holds(right)) return;
    body = track_[body].neighbour[right].index();
  }
}

void Trajectories::gather(Index seed, Index island) {
  const std::vector<Index>& bodies = islands_[island].bodies;
  enlist(seed, island);
  for (Index body = 0; world_->attraction > 0 && body < world_->size(); ++body) enlist(body, island);
  for (std::size_t next = 0; next < bodies.size();) {
    for (const Index spring : springs_of(bodies[next++])) {
      enlist(world_->springs[spring].from, island);
      enlist(world_->springs[spring].to, island);
    }
  }
}

const std::vector<Index>& Trajectories::launch(const Precise& time, Expansion& expansion) {
  for (const Index body : halted_) {
    if (traits_[body].island != halted) continue;
    if (!has_smooth_forces_ || !needs_island(body)) {
      flights_[body] = flight_through(flights_[body].position, flights_[body].velocity, radius(body), time);
      traits_[body].island = in_flight;
      continue;
    }
    if (spare_islands_.empty()) {
      spare_islands_.push_back(static_cast<Index>(islands_.size()));
      islands_.emplace_back();
    }
    const Index index = spare_islands_.back();
    spare_islands_.pop_back();
    Island& island = islands_[index];
    island.start = time;
    island.order = traits_[body].rattling ? Island::brief_order : taylor_order;
    island.bodies.clear();
    gather(body, index);
    for (const Index member : island.bodies) {
      if (traits_[member].resting) keep_to_walls(member, time);
    }
    expansion.expand(*this, island);
  }
  std::swap(launched_, halted_);
  halted_.clear();
  if (halted_.capacity() > 4096) halted_.shrink_to_fit();  // the start's list holds every body
  return launched_;
}

}  // namespace carom::hard
