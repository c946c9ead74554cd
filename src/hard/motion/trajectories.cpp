#include "hard/motion/trajectories.hpp"

#include "hard/motion/expansion.hpp"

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
      has_pressure_(world_->box.periodic_volume() > 0),
      has_friction_(world_->has_friction()),
      forces_(*world_, frame),
      surfaces_(*world_, now.value()),
      flights_(world_->size()),
      traits_(world_->size()),
      spin_(frame.spin) {
  for (Index body = 0; body < world_->size(); ++body) {
    flights_[body] = {frame.position[body], world_->radius(body), frame.velocity[body]};
    traits_[body] = {world_->fixed(body) ? fixed : halted};
    if (!world_->fixed(body)) halted_.push_back(body);
    if (world_->fixed(body) && world_->gravity == Vec{}) flights_[body].since = now.value();
  }
  if (has_friction_) spin_.resize(world_->size());
  line_up_track();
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
    islands_.close(traits_[body].island);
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
  forces_.follow_wrap(body, excess);
}

bool Trajectories::needs_island(Index body) const {
  const bool held = !track_.empty() && (track_[body].held[left] || track_[body].held[right]);
  return held || traits_[body].resting || forces_.vary_on(body);
}

Island& Trajectories::form_island(Index seed, const Precise& start, int order) {
  const Index island = islands_.open(start, order);
  islands_.gather(
      island, seed, *world_, forces_, track_, [&](Index body) { return traits_[body].island == halted; },
      [&](Index body, Index slot) {
        traits_[body].island = island;
        traits_[body].slot = slot;
      });
  return islands_[island];
}

const std::vector<Index>& Trajectories::launch(const Precise& time, Expansion& expansion) {
  for (const Index body : halted_) {
    if (traits_[body].island != halted) continue;
    if (!forces_.any() || !needs_island(body)) {
      flights_[body] = flight_through(flights_[body].position, flights_[body].velocity, radius(body), time);
      traits_[body].island = in_flight;
      continue;
    }
    Island& island = form_island(body, time, traits_[body].rattling ? Island::brief_order : taylor_order);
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
